"""`Retrieve` over gRPC beside Haystack at its best, and beside an earlier checkout of Firstline.

    python -m benchmarks.retrieve.side_by_side CONVERSATIONS [--earlier CHECKOUT] [--turns N] [--pasted]

Every side holds the whole corpus, indexed once and kept under --dir. After a warm-up they take each turn one after the
other, on the same cores, with one caller. Firstline gets the message and the history, and makes an excerpt.

The peer follows the best simple recipe that uses the history. It searches with the message, and with the customer's two
messages before it in front, and fuses the four rankings. It then reranks on either query or on the mean of both, as
many passages as Firstline at most does, or 16. Its in-memory store is slow at this size, so its time is also given as
if the search were free. Speeds are ratios of means.
"""

import argparse
import itertools
import json
import os
import random
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.retrieve.peer import SHORTLIST, Peer, running_peer
from benchmarks.retrieve.product import Product, passage_ids
from benchmarks.retrieve.rows import Row, print_method, print_table, settle
from benchmarks.retrieve.sample import Sample, parser_of, samples, sized
from firstline.client import Client
from firstline.evaluation.labelled import LabelledSet, LabelledTurn
from firstline.evaluation.scratch import load_corpus, store_folder

CHECKOUT = Path(__file__).parents[2]
WARM_UP = ("How do I get started?", "What does it cost, and how do I pay?")
SHORTLISTS = [SHORTLIST, 16]
LONGEST_MESSAGE = 8000


@contextmanager
def loaded_product(state: Path, labelled: LabelledSet, checkout: Path) -> Iterator[Product]:
    folder, pipe = store_folder(state.resolve(), labelled), subprocess.PIPE
    path = os.pathsep.join(map(str, [checkout / "src", *checkout.glob("services/*")]))
    command = [sys.executable, "-P", Path(__file__).with_name("launch.py"), folder]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=os.environ | {"PYTHONPATH": path}) as launcher:
        endpoints, token, pids = json.loads(launcher.stdout.readline() or sys.exit(f"{checkout} did not start."))
        with Client(endpoints, token, timeout=600) as client:
            load_corpus(client, labelled, lambda *_: None)
            product = Product(client, pids)
            for question in WARM_UP:
                product.retrieve(query=question)
            yield product


def load_peer(peer: Peer, file: Path, labelled: LabelledSet) -> None:
    if file.exists():
        peer.call("load", str(file))
    else:
        peer.index([passage for passage in labelled.corpus if passage.text])
        peer.call("save", str(file))


def add_recipes(rows: Mapping[str, Row], turn: LabelledTurn, peer: Peer) -> None:
    before = [said.text for said in turn.history if said.role in ("user", "customer")][-2:]
    queries = list(dict.fromkeys((turn.message, " ".join([*before, turn.message]))))
    done: dict[str, Any] = peer.call("retrieve", queries, SHORTLISTS)[1]
    for parts, size in enumerate(SHORTLISTS, 1):
        readings = [each[:parts] for each in done["reranked"]]
        for name, used in (("the message", readings[:1]), ("the conversation", readings[-1:]), ("both", readings)):
            logits = np.mean([[logit for _, part in each for logit in part] for each in used], axis=0)
            reading = np.sum([seconds for each in used for seconds, _ in each], axis=0)
            row = rows[f"Haystack, {size} on {name}"]
            row.add(turn, reading[0] + done["search"][0], [done["passages"][at] for at in np.argsort(-logits)])
            row.cpu.append(reading[1] + done["search"][1])
            row.stages["rerank"].append(reading[0] * 1000)


def with_pasted_text(turn: LabelledTurn, labelled: LabelledSet) -> LabelledTurn:
    """Fills the message up to the longest that is allowed, with passages taken at random."""
    pasted = "\n\n".join(each.text for each in random.Random(turn.id).sample(labelled.corpus, 100))
    return turn.model_copy(update={"message": f"{turn.message}\n\n{pasted}"[:LONGEST_MESSAGE]})


def compare(sample: Sample, options: argparse.Namespace) -> None:
    turns, rows = sample.turns(), defaultdict[str, Row](lambda: Row(""))
    with ExitStack() as running:
        products = {"Firstline": running.enter_context(loaded_product(options.dir / "now", sample.labelled, CHECKOUT))}
        if options.earlier:
            earlier = loaded_product(options.dir / "earlier", sample.labelled, options.earlier.resolve())
            products["Firstline, earlier"] = running.enter_context(earlier)
        peer = None if options.no_peer else running.enter_context(running_peer(options.split_words))
        if peer:
            load_peer(peer, options.dir / f"{sample.labelled.folder.name}-{options.split_words}.json", sample.labelled)
            print(f"\nHaystack reranks with {peer.call('tune', turns[0].message)[1]}.")
        for turn in map(with_pasted_text, turns, itertools.repeat(sample.labelled)) if options.pasted else turns:
            for name, product in products.items():
                settle()
                cpu = product.cpu_seconds
                seconds, response = product.retrieve(query=turn.message, history=turn.recent(), excerpts=True)
                rows[name].cpu.append(product.cpu_seconds - cpu)
                rows[name].add(turn, seconds, passage_ids(response), response.timings)
            if peer:
                settle()
                add_recipes(rows, turn, peer)
    ours = rows["Firstline"]
    table = [
        {
            "": name,
            **row.times(),
            "mean ms": f"{np.mean(row.seconds) * 1000:.0f}",
            "× ours": f"{np.mean(row.seconds) / np.mean(ours.seconds):.2f}",
            "reranking alone": f"{np.mean(row.stages['rerank']) / 1000 / np.mean(ours.seconds):.2f}",
            "CPU ms": f"{np.mean(row.cpu) * 1000:.0f}",
            "× our CPU": f"{np.mean(row.cpu) / np.mean(ours.cpu):.2f}",
            **row.quality(ours),
        }
        for name, row in rows.items()
    ]
    print_table(f"Retrieve, {sample.title}: {len(turns)} turns over {len(sample.labelled.corpus)} passages", table)
    ours.name = "Firstline"
    ours.print_stages()


def main() -> None:
    parser = parser_of(__doc__, turns=None)
    parser.add_argument("--dir", type=Path, default=Path(".firstline/side-by-side"), help="keeps the indexes")
    parser.add_argument("--earlier", type=Path, help="a checkout of another version, with its stubs generated")
    parser.add_argument("--no-peer", action="store_true", help="leave Haystack out")
    parser.add_argument("--pasted", action="store_true", help="fill each message up to 8,000 characters")
    options = sized(parser.parse_args(), (None, None))
    print_method(options.split_words)
    for sample in samples(options):
        compare(sample, options)


if __name__ == "__main__":
    main()
