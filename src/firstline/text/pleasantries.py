"""Takes greetings, thanks and pleas out of a message. A cross-encoder marks a passage down for each that it lacks."""

import re

from firstline.text.wording import chance, weights_of, words_and_pairs
from firstline.text.words import words

_CLAUSE_END = re.compile(r"((?<![,.;!?])[,.;!?]+(?: |$)|[，。；！？]+ ?)")
_LONGEST_COURTESY = 80


def without_pleasantries(message: str) -> str:
    """What is left is on one line, and is empty if the message was all courtesy."""
    pieces = _CLAUSE_END.split(" ".join(message.split()))
    kept = [
        clause + ending
        for clause, ending in zip(pieces[::2], [*pieces[1::2], ""], strict=True)
        if clause and not _is_courtesy(clause)
    ]
    return "".join(kept).rstrip(" ,;，；")


def features(clause: str) -> set[str]:
    return words_and_pairs([word for word, _ in words(clause)])


def _is_courtesy(clause: str) -> bool:
    """The model has a weight for each word of courtesy, so a clause with any other word says something."""
    if len(clause) > _LONGEST_COURTESY:
        return False
    weights, read = weights_of("courtesy"), words(clause)
    return bool(read) and all(word in weights for word, _ in read) and chance(features(clause), weights) > 0.5
