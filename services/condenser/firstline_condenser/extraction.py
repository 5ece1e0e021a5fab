"""A summary with no LLM: the lines most worth keeping, in the order in which they were said. Pure."""

import re
from collections.abc import Iterable, Sequence

from firstline.v1.common_pb2 import ROLE_ASSISTANT, ROLE_CUSTOMER, ROLE_STAFF, Turn

_SPEAKERS = {ROLE_CUSTOMER: "Customer", ROLE_ASSISTANT: "Agent", ROLE_STAFF: "Staff"}
_LINE_CHARACTERS = 200
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")
_CITATION = re.compile(r" ?\[\d+\]")
_IDENTIFIER = re.compile(r"[A-Za-z][-_#]?\d{3}|#\d{3}|[$€£]\d|\d{5}")


def extract(summary: str, turns: Iterable[Turn], characters: int) -> str:
    """How the conversation began, then its newest lines, then the weightiest of those between."""
    new = [f"{_SPEAKERS[turn.role]}: {_gist(turn)}" for turn in turns if turn.role in _SPEAKERS and turn.text.strip()]
    # An LLM's summary is one long line, and keeps half of the room.
    lines = list(
        dict.fromkeys(shorten(line, characters // 2) for line in [*summary.splitlines(), *new] if line.strip())
    )
    places = range(len(lines))
    kept = _fitting(lines, places[:1], characters, set())
    kept = _fitting(lines, reversed(places), _size(lines, kept) + characters // 3, kept, stop=True)
    kept = _fitting(lines, sorted(places, key=lambda place: -_weight(lines[place])), characters, kept)
    return "\n".join(lines[place] for place in sorted(kept))


def shorten(text: str, characters: int) -> str:
    """Cuts at a space where there is one, so that no identifier is left half written."""
    if len(text) <= characters:
        return text
    head = text[: characters - 1]
    return (head.rpartition(" ")[0] if " " in head[-40:] else head) + "…"


def _gist(turn: Turn) -> str:
    sentences = list(filter(None, _SENTENCE_END.split(_CITATION.sub("", " ".join(turn.text.split())))))
    if turn.role == ROLE_ASSISTANT:
        return shorten(" ".join(sentences[:1]), _LINE_CHARACTERS * 2 // 3)
    sentences = [shorten(sentence, _LINE_CHARACTERS - 1) for sentence in sentences]
    order = sorted(range(len(sentences)), key=lambda place: -_weight(sentences[place]) - ("?" in sentences[place]))
    return " ".join(sentences[place] for place in sorted(_fitting(sentences, order, _LINE_CHARACTERS, set())))


def _weight(line: str) -> int:
    if line.startswith("Agent: "):
        return -1
    return 3 * line.startswith("Staff: ") + 2 * bool(_IDENTIFIER.search(line))


def _fitting(lines: Sequence[str], order: Iterable[int], room: int, kept: set[int], stop: bool = False) -> set[int]:
    """Adds lines to those kept while there is room. With `stop`, the first that does not fit ends it."""
    kept, used = set(kept), _size(lines, kept)
    for place in order:
        if place in kept:
            continue
        if used + len(lines[place]) + 1 <= room:
            kept.add(place)
            used += len(lines[place]) + 1
        elif stop:
            break
    return kept


def _size(lines: Sequence[str], places: Iterable[int]) -> int:
    return sum(len(lines[place]) + 1 for place in places)
