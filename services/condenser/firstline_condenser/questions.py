"""Tells the separate things that one message asks. Pure.

Most messages with several sentences ask one thing, so a part opens a new question only when every sign agrees.
"""

from collections.abc import Mapping, Sequence

from firstline.text.leaning import lean_of
from firstline_condenser.classifier.model import Classifier
from firstline_condenser.classifier.wording import opens_a_question, words
from firstline_condenser.message import Message, Part

MAX_QUESTIONS = 3
# Two parts with a higher cosine than this are one question, put twice.
_SAME_QUESTION = 0.5
# After "and" or "also", the writer means another question, however near its subject is.
_SAME_THOUGH_ADDED = 0.7
_ADDS = frozenset({"also", "btw", "plus", "separately", "secondly"})
_GOES_ON = frozenset({"or", "but", "so", "however"})


def separate(
    message: Message, substance: Sequence[Part], topics: Mapping[str, str], classifier: Classifier
) -> list[list[Part]]:
    """Groups the parts by question. What only gives background stays with the question before it.

    `topics` has, by its text, each part that asks a question which is surely one of the playbook's topics.
    """
    groups: list[list[Part]] = []
    for part in substance:
        if not groups or (
            len(groups) < MAX_QUESTIONS
            and (
                _changes_topic(part, groups[-1], message, topics, classifier)
                or _is_new(part, groups[-1], message, classifier)
            )
        ):
            groups.append([part])
        else:
            groups[-1].append(part)
    return groups


def _changes_topic(
    part: Part, group: Sequence[Part], message: Message, topics: Mapping[str, str], classifier: Classifier
) -> bool:
    """A topic answers only its own question, so another that is joined to it by "and" would be lost."""
    last = group[-1]
    joined = "and" in words(message.own_words[last.end : part.start].lower())
    if not joined or topics.get(part.text) == topics.get(last.text):
        return False
    if part.text not in topics and lean_of(part.text):
        return False
    return all(each.text in topics or _asks(each, classifier) for each in (last, part))


def _is_new(part: Part, group: Sequence[Part], message: Message, classifier: Classifier) -> bool:
    said = words(part.text)
    link = words(message.own_words[group[-1].end : part.start].lower())
    if part.start < group[-1].end or part.quoted or not _GOES_ON.isdisjoint(link) or lean_of(part.text):
        return False
    added = not _ADDS.isdisjoint([*link, *said[:3]])
    reports = added and len(said) > 2 and part.scores["other"] < classifier.settings.label_score
    if not (reports or _asks(part, classifier)) or not (added or any(_asks(each, classifier) for each in group)):
        return False
    if (
        len(said) < 3
        or not _has_a_subject(part, classifier)
        or not any(_has_a_subject(each, classifier) for each in group)
    ):
        return False
    same = _SAME_THOUGH_ADDED if added or "and" in link else _SAME_QUESTION
    return all(float(part.vector @ earlier.vector) < same for earlier in group)


def _asks(part: Part, classifier: Classifier) -> bool:
    requests = max(part.person_only, part.scores["change"]) >= classifier.settings.no_search_score
    return requests or (opens_a_question(part.text) and _has_a_subject(part, classifier))


def _has_a_subject(part: Part, classifier: Classifier) -> bool:
    return bool(classifier.subject_words(part.text))
