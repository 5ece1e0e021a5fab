"""What is asked: the message, and as much of the conversation as it leans on. Pure."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from firstline.inference.conversation_encoder import EARLIER_MESSAGES, Exchange
from firstline.language.followups import customer_messages
from firstline.text.asking import is_question
from firstline.text.pleasantries import without_pleasantries
from firstline.v1.common_pb2 import ROLE_CUSTOMER, ROLE_NOTICE
from firstline.v1.retriever_pb2 import RetrieveRequest, Standalone
from firstline_retriever.prose import without_addresses

# The models read this much of a message, which is about 100 tokens. The reranker pays for each once a passage.
MESSAGE_CHARACTERS = 400
# The embedder reads this much of what the customer said before, latest first, and of the last reply.
EARLIER_CHARACTERS = 400
# Passages are compared with this much of this many replies.
REPLY_CHARACTERS, REPLIES = 1000, 6
# Of a longer message, this many sentences are weighed: its questions, and then its first and last.
MOST_SENTENCES = 8
# A sentence is an aside when its nearest chunk is this much less near than the best sentence's.
ASIDE_BELOW = 0.6

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n\s*\n")


@dataclass(frozen=True)
class Question:
    # The asker's own words, without pleasantries.
    own: str
    # The same, made to stand alone.
    standalone: str
    lean: float
    # What the customer said before, latest first, and what they were told, oldest first.
    said: Sequence[str]
    replies: Sequence[str]
    # A message that was too long for the models. BM25 still searches for all of it, since a log may hold a code.
    uncut: str = ""

    @property
    def earlier(self) -> str:
        return " ".join(self.said)[:EARLIER_CHARACTERS]

    @property
    def last_reply(self) -> str:
        return self.replies[-1][:EARLIER_CHARACTERS] if self.replies else ""

    @property
    def exchange(self) -> Exchange:
        return Exchange(self.own, self.said, without_addresses(self.last_reply))

    @property
    def is_rewritten(self) -> bool:
        """Tells whether the caller has worded the question anew, and not just put its subject before it."""
        added = self.standalone.removesuffix(self.own).strip()
        return bool(added) and not any(added.startswith(each) for each in self.said)


def question_of(request: RetrieveRequest, standalone: Standalone) -> Question:
    own = without_pleasantries(request.query) or request.query
    replies = [turn.text for turn in request.history if turn.role not in (ROLE_CUSTOMER, ROLE_NOTICE)]
    said = customer_messages(request.history)[::-1]
    if request.subject and request.subject not in said[:EARLIER_MESSAGES]:
        # A long run of follow-ups would push the subject out of what the encoder reads.
        said.insert(EARLIER_MESSAGES - 1, request.subject[:EARLIER_CHARACTERS])
    return Question(
        own=own,
        standalone=without_pleasantries(standalone.question) or own,
        lean=standalone.lean,
        said=said,
        replies=[reply[:REPLY_CHARACTERS] for reply in replies[-REPLIES:]],
    )


def sentences_of(message: str) -> list[str]:
    """Returns the sentences that are worth weighing, in their order."""
    found = list(dict.fromkeys(filter(None, _SENTENCE_END.split(message))))
    inwards = sorted(range(len(found)), key=lambda at: (not is_question(found[at]), min(at, len(found) - 1 - at)))
    return [_both_ends(found[at], MESSAGE_CHARACTERS) for at in sorted(inwards[:MOST_SENTENCES])]


def focused(question: Question, nearness: Mapping[str, float]) -> Question:
    """Drops the asides, such as a mail's footer, and cuts the rest to what the models read.

    `nearness` holds each of `sentences_of` the asker's words, with its cosine to the nearest chunk.
    """
    least, kept, room = ASIDE_BELOW * max(nearness.values(), default=0), set(), MESSAGE_CHARACTERS
    for sentence in sorted(nearness, key=lambda each: (is_question(each), nearness[each]), reverse=True):
        if len(sentence) <= room and (is_question(sentence) or nearness[sentence] >= least):
            kept.add(sentence)
            room -= len(sentence)
    own = " ".join(sentence for sentence in nearness if sentence in kept) or question.own[:MESSAGE_CHARACTERS]
    return replace(
        question,
        own=own,
        standalone=_both_ends(question.standalone.replace(question.own, own), 2 * MESSAGE_CHARACTERS),
        uncut=question.own if len(question.own) > MESSAGE_CHARACTERS else "",
    )


def _both_ends(text: str, room: int) -> str:
    """The question comes before or after what was pasted."""
    return text if len(text) <= room else f"{text[: room // 2]} {text[1 - room // 2 :]}"
