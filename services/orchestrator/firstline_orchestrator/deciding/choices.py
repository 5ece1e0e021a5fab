"""Which sources are offered when no passage is surely the answer."""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

from firstline.v1.retriever_pb2 import Passage
from firstline_orchestrator.deciding.wording import label_of

MOST_CHOICES = 3
# The search more often finds the right article than the right section of it. So a choice is an article's best
# section, with as many of its next best as make about a screenful.
MOST_SECTIONS, MOST_CHARACTERS = 3, 2800
# Choices are made from this many passages.
DEPTH = 20

# These are passages of one article, best first. The first gives the choice its label.
Choice = Sequence[Passage]


def choices_among(passages: Iterable[Passage]) -> list[Choice]:
    """Takes the passages best first. Sections share a choice only as far as other articles need the places."""
    by_label: dict[str, Passage] = {}
    for passage in passages:
        by_label.setdefault(label_of(passage), passage)
    ranked = list(by_label.values())
    spare, choices = MOST_CHOICES - len(set(map(_article, ranked))), list[list[Passage]]()
    for passage in ranked:
        choice = next((each for each in choices if _has_room(each, passage)), None)
        if choice and (spare <= 0 or len(choices) == MOST_CHOICES):
            choice.append(passage)
        elif len(choices) < MOST_CHOICES:
            spare -= any(_article(each[0]) == _article(passage) for each in choices)
            choices.append([passage])
    return list(choices)


def shared(by_question: Iterable[Sequence[Choice]]) -> list[Choice]:
    """Several questions share the places, and each has its best choice among them."""
    in_turn = filter(None, chain(*zip_longest(*by_question)))
    by_label: dict[str, Choice] = {}
    for choice in in_turn:
        by_label.setdefault(label_of(choice[0]), choice)
    return list(by_label.values())[:MOST_CHOICES]


def _has_room(choice: Choice, passage: Passage) -> bool:
    length = sum(len(each.text) for each in (*choice, passage))
    return _article(choice[0]) == _article(passage) and len(choice) < MOST_SECTIONS and length <= MOST_CHARACTERS


def _article(passage: Passage) -> tuple[int, str]:
    return passage.corpus, passage.document_id
