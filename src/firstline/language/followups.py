"""Reads a message in the light of the conversation, with no LLM."""

import re
from collections.abc import Sequence

from firstline.inference.embedder import Embedder
from firstline.text.asking import is_question
from firstline.text.leaning import lean_of
from firstline.text.pleasantries import without_pleasantries
from firstline.text.words import subject_words, words
from firstline.v1.common_pb2 import ROLE_CUSTOMER, ROLE_NOTICE, Turn
from firstline.v1.retriever_pb2 import Standalone

# Of each earlier message. The subject is named early, and the reranker pays for every word once a passage.
CONTEXT_CHARACTERS = 200
# How many of the customer's messages are searched for the one that named the subject.
REACH = 6
# Two things whose vectors are nearer than this are one matter, as "import" and "export" are.
ONE_MATTER = 0.45

_LAST_QUESTION = re.compile(r"(?:^|[.!?。！？\n])\s?([^.!?。！？\n]+[?？])\s*$")
_THING = r"(?:(?:the|a|an|your) )?((?:[\w-]+ ){0,2}[\w-]+)"
_TWO_THINGS = (
    re.compile(rf"\b(?:support|offer|have|sell|between)(?: both)? {_THING} (?:and|or) {_THING}\W*$", re.IGNORECASE),
    re.compile(r"(?:支持|提供) ?([\w -]{2,20}?) ?(?:和|或者?|与) ?([\w -]{2,20}?) ?[吗嗎]"),
    re.compile(r"^([\w -]{2,20}?)[와과] ([\w -]{2,20}?)[을를] (?:지원|제공)"),
)
_SINGULAR = ("it", "that", "this", "它", "那个", "这个", "그거", "그건", "그게", "이거", "이건", "이게")


class FollowUps:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder

    async def resolve(self, message: str, history: Sequence[Turn], subject: str = "") -> Standalone:
        """Returns the question as it reads without the conversation, and how far the message leans on it.

        Nothing is reworded: the subject, or else the earlier message that names it, is put in front of the message.
        """
        own = without_pleasantries(message)
        if not own or not (lean := lean_of(own)):
            return Standalone(question=message)
        asked = "" if is_question(own) else _question_put(history)
        context = list(filter(None, (subject.strip()[:CONTEXT_CHARACTERS] or _subject_of(history), asked)))
        return Standalone(question=" ".join([*context, message]), lean=lean if context else 0)

    async def candidates(self, message: str, history: Sequence[Turn]) -> list[str]:
        """Returns the two things that a follow-up could equally be about, as "it" can after "SSO and audit logs"."""
        own, said = without_pleasantries(message), customer_messages(history)
        if not said or not lean_of(own) or not any(word in _SINGULAR for word, _ in words(own)):
            return []
        if not (pair := next(filter(None, (pattern.search(said[-1]) for pattern in _TWO_THINGS)), None)):
            return []
        things = [thing.strip() for thing in pair.groups()]
        first, second = (set(subject_words(thing)) for thing in things)
        if not first or not second or (first | second) & set(subject_words(own)) or "to" in things[0].split():
            return []
        one, other = await self._embedder.embed(things)
        # An English embedder finds any two Chinese or Korean words alike.
        return [] if pair[0].isascii() and one @ other > ONE_MATTER else things


def customer_messages(history: Sequence[Turn]) -> list[str]:
    """Returns the last few that say anything, oldest first, cut short and without their pleasantries."""
    texts = [turn.text for turn in history if turn.role == ROLE_CUSTOMER][-REACH:]
    return [own[:CONTEXT_CHARACTERS] for text in texts if (own := without_pleasantries(text[: 4 * CONTEXT_CHARACTERS]))]


def _subject_of(history: Sequence[Turn]) -> str:
    """Returns the last message that stood alone. The follow-ups since then would only find their own answers again."""
    said = [text for text in customer_messages(history) if subject_words(text)]
    return next((text for text in reversed(said) if not lean_of(text)), said[0] if said else "")


def _question_put(history: Sequence[Turn]) -> str:
    """Returns what the customer has just been asked, if it was about anything."""
    if not history or history[-1].role in (ROLE_CUSTOMER, ROLE_NOTICE):
        return ""
    match = _LAST_QUESTION.search(history[-1].text[-CONTEXT_CHARACTERS:])
    return match[1].strip() if match and subject_words(match[1]) else ""
