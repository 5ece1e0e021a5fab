"""Answer quality on the public conversation sets, through the real services, with no LLM.

    python -m benchmarks.quality.public_sets CONVERSATIONS [--dir STATE] [--no-rerank]

Each corpus is embedded once, and kept under STATE.
"""

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path

from firstline.cli.evaluation_report import CONFIDENCE, RANKING, REST, print_figures
from firstline.evaluation.figures import by_group
from firstline.evaluation.labelled import LabelledSet, read_set
from firstline.evaluation.scratch import scratch_services
from firstline.evaluation.trials import Method, Trial, run_turns
from firstline.v1.calibration_pb2 import Calibration

FOLDERS = {"doc2dial": "doc2dial-dmv-ssa", "cloud": "mtrag-cloud", "fiqa": "mtrag-fiqa"}


def ask(
    state: Path,
    labelled: LabelledSet,
    settings: Mapping[str, str],
    calibrations: Sequence[Calibration] = (),
    rerank: bool = True,
) -> list[Trial]:
    with scratch_services(state, labelled, {"FIRSTLINE_LLM": "off", **settings}, calibrations, lambda *_: None) as run:
        method = Method(rerank=rerank, by_section=labelled.by_section)
        return run_turns(run.client, labelled.turns, method, lambda *_: None)


def show(title: str, runs: Mapping[str, Sequence[Trial]]) -> None:
    groups = {name: by_group(trials) for name, trials in runs.items()}
    parts = {"first_turns": ("nDCG@5, first turns", ".3f"), "follow_ups": ("nDCG@5, follow-ups", ".3f")}
    columns = {name: group["all"] | {part: group[part]["ndcg@5"] for part in parts} for name, group in groups.items()}
    print(f"\n{title}")
    print_figures(columns, RANKING | parts | CONFIDENCE | REST)


def parser_of(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("conversations", type=Path)
    parser.add_argument("--dir", type=Path, default=Path(".firstline/quality"))
    return parser


def main() -> None:
    parser = parser_of(__doc__)
    parser.add_argument("--no-rerank", action="store_true")
    options = parser.parse_args()
    sets = {name: read_set(options.conversations / folder) for name, folder in FOLDERS.items()}
    show("Firstline", {name: ask(options.dir, each, {}, rerank=not options.no_rerank) for name, each in sets.items()})


if __name__ == "__main__":
    main()
