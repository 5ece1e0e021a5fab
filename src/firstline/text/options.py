"""Matches a reply to the options that it answers."""

import unicodedata
from collections.abc import Sequence


def option_named(reply: str, options: Sequence[str]) -> int:
    """Returns the place, from 1, of the option whose label or number the reply is, or else 0."""
    labels = [_spelling(option) for option in options]
    numbers = [str(place) for place in range(1, len(options) + 1)]
    said = _spelling(reply)
    # "Yes?" doubts the option that it names, unless the label is itself a question.
    doubts = reply.rstrip().endswith(("?", "？"))
    if said in labels and (not doubts or options[labels.index(said)].endswith(("?", "？"))):
        return labels.index(said) + 1
    return numbers.index(said) + 1 if said in numbers and not doubts else 0


def _spelling(text: str) -> str:
    """Leaves out letter case, punctuation and the mark between headings. An emoji stays: it may undo a yes."""
    kept = (" " if unicodedata.category(letter).startswith("P") else letter for letter in text.casefold())
    return " ".join("".join(kept).split()) or text.strip()
