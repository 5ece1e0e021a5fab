"""Tells a question by its form."""

from firstline.text.words import words

_ASKS_WHETHER = frozenset({"can", "do", "does", "is", "are", "will"})
_ASKS = _ASKS_WHETHER | {"how", "what", "where", "when", "why", "which", "who"}


def asks_whether(text: str) -> bool:
    return any(word in _ASKS_WHETHER for word, _ in words(text)[:1])


def is_question(text: str) -> bool:
    return text.endswith(("?", "？")) or any(word in _ASKS for word, _ in words(text)[:1])
