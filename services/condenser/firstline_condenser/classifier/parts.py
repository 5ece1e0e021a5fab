"""Cuts a message into the parts that can each hold a request."""

import re
from collections.abc import Iterator

from firstline.text.identifiers import Span

# However a message is punctuated, reading it costs a bounded number of model runs.
MAX_PARTS = 64
# Words in one part of unpunctuated text. Parts overlap by half, so that no request is cut in two.
_WINDOW = 24

_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|(?<=[。！？!?])(?=[^\W\d])|\n")
_CLAUSE_END = re.compile(
    r",\s|,(?=[^\x00-\x7f])|[、，]|\s[-–—]+\s|:\s|\s(?=(?:but|also|anyway|however|btw|oh and|plus i)\s)"
    r"|\s(?=(?:and|so|or) (?:i|we|please|can|could|do|does|is|how|what|where|when|why|which|who|now|just)\b)"
    r"|\s(?=and (?:(?:are|will|would|have|did) (?:you|there)|whats|wheres)\b)",
    re.IGNORECASE,
)
_JOINER = re.compile(
    r"\s*(?:(?:and|but|also|so|or|oh|plus|anyway|however|btw|actually|instead)\b[ ,]*)*(?=[^\s.!?])", re.IGNORECASE
)
# "If I cancel my plan" asks for nothing, so it stays with the clause after it. "When do you open" does ask.
_DEPENDS = re.compile(
    r"(?!when(?:'s| (?:is|are|do|does|did|can|will|was|were|would|should))\b)"
    r"(?:if|when|after|before|once|in case|suppose|say|assuming|should|unless)\b|.*(?:如果|ば$|たら$|면$)",
    re.IGNORECASE,
)
_SPACED_WORD = re.compile(r"\S+")


def parts(text: str) -> list[Span]:
    """Returns where each part starts and ends, in order."""
    found: list[Span] = []
    for sentence in _between(_SENTENCE_END, text, 0, len(text)):
        held = None
        for start, end in _between(_CLAUSE_END, text, *sentence):
            start = joiner.end() if (joiner := _JOINER.match(text, start, min(end + 3, sentence[1]))) else start
            if start >= end:
                # The "Also," that opens a sentence only joins it to the one before.
                continue
            if held is None and end < sentence[1] and _DEPENDS.match(text, start, end):
                held = start
            else:
                found += _windows(text, start if held is None else held, end)
                held = None
        if held is not None:
            found += _windows(text, held, sentence[1])
    size = -(-len(found) // MAX_PARTS) or 1
    return [(found[at][0], found[at : at + size][-1][1]) for at in range(0, len(found), size)]


def _between(boundary: re.Pattern[str], text: str, start: int, end: int) -> Iterator[Span]:
    """Yields the stretches between boundaries that have a letter or a digit."""
    for cut, resume in [*(match.span() for match in boundary.finditer(text, start, end)), (end, end)]:
        if any(map(str.isalnum, text[start:cut])):
            yield start, cut
        start = resume


def _windows(text: str, start: int, end: int) -> list[Span]:
    spaced = [word.span() for word in _SPACED_WORD.finditer(text, start, end)]
    firsts = range(0, max(len(spaced) - _WINDOW // 2, 1), _WINDOW // 2)
    return [(spaced[first][0], spaced[first : first + _WINDOW][-1][1]) for first in firsts]
