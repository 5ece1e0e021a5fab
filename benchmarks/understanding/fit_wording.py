"""Fits the condenser's wording models: of remarks, of plans that are given up and of requests that are called off.

    python -m benchmarks.understanding.fit_wording [--write]

The examples beside this file are joined by the classifier's own, and by the statements that customers make to the help
centres. Without --write, the whole condenser is scored on remarks that were left out.
"""

import argparse
import asyncio
import json
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from pathlib import Path

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.quality.help_centres import CONVERSATIONS, GOES_ON
from benchmarks.understanding.condensing import condense_all, local_condenser, share
from firstline.cli.output import print_table
from firstline.text.asking import is_question
from firstline.text.wording import BIAS
from firstline.v1.common_pb2 import ACT_ASK, ACT_REJECT, ACT_VAGUE, ROLE_ASSISTANT, ROLE_CUSTOMER, Turn
from firstline.v1.condenser_pb2 import CondenseRequest, CondenseResponse
from firstline_condenser import former_plans, remarks
from firstline_condenser.classifier.labelled import PERSON_ONLY, read_examples
from firstline_condenser.classifier.wording import normalise
from firstline_condenser.settings import UnderstandingSettings
from firstline_condenser.topics import calling_off

KINDS = ("closing", "opening", "asking")
# A statement that was written to look like a remark counts this many times.
LOOK_ALIKE_COUNTS = 3
# A feature needs this many examples, and a weight of this size, to be kept.
LEAST_EXAMPLES, LEAST_WEIGHT = 3, 0.1
# An opening can go on to say what is wanted. Such examples are made by putting these in place of "how do I".
LEAD_INS = (
    "i need help to", "help me", "i have a problem when i", "hello, i would like to know if i can", "trouble trying to",
    "i have a question about how to", "hi there. i need some information on how to", "having an issue, i cannot",
    "need assistance with how to", "good morning, i am here to", "explain how to", "i need to know more about how to",
)  # fmt: skip
# Each opening of a plan is fitted with this many aims after it.
AIMS_AN_OPENING = 30
GIVEN_UP = {"given up": [True], "holds": [False], "either": [True, False]}
HISTORY = Turn(role=ROLE_CUSTOMER, text="How do I set this up?"), Turn(role=ROLE_ASSISTANT, text="Open Settings.")


def labelled(name: str) -> Iterator[tuple[str, str]]:
    kind = ""
    for line in Path(__file__).with_name(name).read_text().splitlines():
        if line.startswith("[") and line.endswith("]"):
            kind = line[1:-1]
        elif line and not line.startswith("#"):
            yield line, kind


def examples() -> Iterator[tuple[str, str, int]]:
    """Yields each text with its kind, and how many times it counts."""
    for text, kind in labelled("remarks.txt"):
        yield text, kind, LOOK_ALIKE_COUNTS if kind == "asking" else 1
    for text, labels in read_examples(None):
        if labels & {"ask", "reject"}:
            yield text, "asking", 1
        elif labels & {"vague", "acknowledge", "goodbye", "thank"} and "yes" not in labels:
            yield text, "opening" if "vague" in labels else "closing", 1
    lead_ins = cycle(LEAD_INS)
    for message in messages():
        if not is_question(message):
            yield message, "asking", 1
        elif aim := aim_of(message):
            yield f"{next(lead_ins)} {aim}", "asking", 1


def plans() -> Iterator[tuple[str, bool, int]]:
    """The same aims follow both kinds of opening, so only the opening can tell them apart."""
    written = messages()
    aims, chance = list(filter(None, map(aim_of, written))), random.Random(0)
    for opening, kind in labelled("former_plans.txt"):
        for place, aim in enumerate(chance.sample(aims, AIMS_AN_OPENING)):
            # People often leave the "I" out.
            text = f"{opening if place % 3 else opening.removeprefix('i ')} {aim}"
            yield from ((text, outcome, LOOK_ALIKE_COUNTS) for outcome in GIVEN_UP[kind])
    yield from ((message, False, 1) for message in written if not is_question(message))


def requests() -> Iterator[tuple[str, bool, int]]:
    yield from ((text, kind == "called off", LOOK_ALIKE_COUNTS) for text, kind in labelled("called_off.txt"))
    yield from ((text, False, 1) for text, labels in read_examples(None) if not labels.isdisjoint(PERSON_ONLY))


def messages() -> list[str]:
    lines = (line for file in sorted(CONVERSATIONS.rglob("*.txt")) for line in file.read_text().splitlines())
    return list(dict.fromkeys(line.lstrip(f"{GOES_ON}+").rpartition("=")[0] for line in lines if line[0] != "<"))


def aim_of(message: str) -> str:
    before, _, aim = message.lower().partition("how do i ")
    return "" if before else aim.rstrip("?")


def fit(
    rows: Sequence[tuple[str, bool, int]], features: Callable[[str], set[str]] = remarks.features
) -> dict[str, float]:
    texts, outcomes, counts = zip(*rows, strict=True)
    pattern = UnderstandingSettings().order_ref_pattern
    vectorizer = CountVectorizer(analyzer=lambda text: features(normalise(text, pattern)), min_df=LEAST_EXAMPLES)
    model = LogisticRegression(C=2, max_iter=500)
    model.fit(vectorizer.fit_transform(texts), outcomes, counts)
    weights = zip(vectorizer.get_feature_names_out(), model.coef_[0].round(2).tolist(), strict=True)
    return {BIAS: round(model.intercept_[0], 2)} | {name: each for name, each in weights if abs(each) >= LEAST_WEIGHT}


def kind_of(response: CondenseResponse) -> str:
    if ACT_ASK in response.acts or ACT_REJECT in response.acts:
        return "asking"
    return "opening" if ACT_VAGUE in response.acts else "closing"


async def check() -> None:
    cases = list(labelled("remarks_left_out.txt"))
    requests = [CondenseRequest(message=text, history=() if kind == "opening" else HISTORY) for text, kind in cases]
    async with local_condenser() as condenser:
        read = Counter(
            (kind, kind_of(each))
            for (_, kind), each in zip(cases, await condense_all(condenser, requests), strict=True)
        )
    outcomes = {kind: [found for own, found in read.elements() if own == kind] for kind in KINDS}
    rows = [[kind, *(share([each == other for each in outcomes[kind]]) for other in KINDS)] for kind in KINDS]
    print_table(["", *(f"read as {kind}" for kind in KINDS)], rows)


def write() -> None:
    rows = list(examples())
    models = {
        "remark": fit([(text, kind != "asking", count) for text, kind, count in rows]),
        "opening": fit([(text, kind == "opening", count) for text, kind, count in rows if kind != "asking"]),
        "former_plan": fit(list(plans()), former_plans.features),
        "called_off": fit(list(requests()), calling_off.features),
    }
    for name, weights in models.items():
        text = json.dumps(weights, ensure_ascii=False, indent=0, sort_keys=True)
        Path(remarks.__file__).with_name(f"{name}.json").write_text(f"{text}\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--write", action="store_true", help="replace the shipped weights, and check nothing")
    if parser.parse_args().write:
        write()
    else:
        asyncio.run(check())
