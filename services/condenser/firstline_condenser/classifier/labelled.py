"""Reads example messages: one a line, under headings such as `[troubleshooting frustrated]`."""

import difflib
from pathlib import Path
from typing import NamedTuple

from firstline.errors import InvalidArgument
from firstline.labels import by_label
from firstline.v1.common_pb2 import Act, Intent, Sentiment

INTENTS = by_label(Intent)
ACTS = by_label(Act)
SENTIMENTS = by_label(Sentiment)
PERSON_ONLY = tuple(name for name, value in INTENTS.items() if value >= Intent.INTENT_CANCELLATION)
ORDINARY = tuple(name for name in INTENTS if name not in PERSON_ONLY)
LOOKUPS = ("lookup_order", "list_recent_orders", "lookup_subscription")
# A pick and a supplied detail are told by what was awaited, so they have no examples.
LEARNED_ACTS = tuple(name for name in ACTS if name not in ("pick", "supply"))
# In order: a mail's legal footer, a request that the agent change something, a person-only matter put as a question
# about how or whether, a question about the order under discussion that does not mention an order, words that
# announce another subject, and what the customer will do next.
MARKS = ("footer", "change", "enquiry", "same_order", "new_subject", "next_step")
LABELS = (*INTENTS, *SENTIMENTS, *LOOKUPS, *LEARNED_ACTS, *MARKS)

BUILT_IN = sorted((Path(__file__).parent / "examples").glob("*.txt"))
# Fitting takes memory by the square of the count and time by its cube: here, 1 GB and some seconds.
MAX_EXAMPLES = 8000


class Example(NamedTuple):
    text: str
    labels: frozenset[str]


def read_examples(own: Path | None) -> list[Example]:
    """The built-in examples and a team's own. A message that both have takes the team's labels."""
    files = [*BUILT_IN, own] if own else BUILT_IN
    examples = {example.text.casefold().rstrip("?.!"): example for file in files for example in _read(file)}
    if len(examples) > MAX_EXAMPLES:
        raise InvalidArgument(f"{own} brings the examples to {len(examples)}; the limit is {MAX_EXAMPLES}.")
    return list(examples.values())


def _read(file: Path) -> list[Example]:
    try:
        lines = file.read_text("utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise InvalidArgument(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    examples, labels = [], frozenset[str]()
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.startswith("[") and line.endswith("]"):
            labels = _labels(line[1:-1], f"{file}, line {number}")
        elif line and line != "#" and not line.startswith("# "):
            if not labels:
                raise InvalidArgument(f"{file}, line {number}: a message needs a heading above it, such as [how_to].")
            examples.append(Example(line, labels))
    return examples


def _labels(heading: str, place: str) -> frozenset[str]:
    labels = frozenset(heading.lower().replace(",", " ").replace("-", "_").split())
    for unknown in sorted(labels.difference(LABELS)):
        choices = difflib.get_close_matches(unknown, LABELS) or LABELS
        raise InvalidArgument(f"{place}: there is no label {unknown!r}. Use one of: {', '.join(choices)}.")
    if labels.isdisjoint(INTENTS):
        raise InvalidArgument(f"{place}: a heading needs an intent, one of: {', '.join(INTENTS)}.")
    if labels.isdisjoint((*LEARNED_ACTS, "footer")):
        return labels | {"ask" if "smalltalk" not in labels else "thank" if "positive" in labels else "acknowledge"}
    return labels
