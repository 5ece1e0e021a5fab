"""The six built-in topics, which are the requests that only a person may act on. Pure."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from firstline.v1.condenser_pb2 import TopicMatch
from firstline_condenser.calls.requests import asks_for_it
from firstline_condenser.classifier.labelled import PERSON_ONLY
from firstline_condenser.classifier.model import Scored
from firstline_condenser.classifier.wording import opens_a_question, words
from firstline_condenser.message import Message, Part
from firstline_condenser.settings import UnderstandingSettings
from firstline_condenser.topics.calling_off import may_call_off

# What "cancel it" asks for depends on what "it" is.
_ACTS_ON_IT = re.compile(
    r"\b(?:cancel|delete|remove|close|erase|stop|end|terminate|undo|reverse|revert|get rid of) "
    r"(?:it|them|that|this|one)"
    r"(?=\W*$| (?:now|please|for|from|in|on|and|before|if|right|again|myself|completely|permanently)\b)"
    r"|\b(?:it|they|that|this) (?:be |get )?(?:cancell?ed|deleted|removed|closed|stopped|reversed)\b"
)
# To an embedder "I want to cancel" is much like "how do I cancel", so the form of a question counts too.
_ENQUIRY = 0.6
_ENQUIRY_IN_A_QUESTION = 0.25


def acts_on_a_pronoun(text: str) -> bool:
    return _ACTS_ON_IT.search(text) is not None


def enquires(piece: Scored) -> bool:
    """Says whether it asks how or whether something is done, which the documentation may answer."""
    return piece.scores["enquiry"] >= (_ENQUIRY_IN_A_QUESTION if _is_a_question(piece.text) else _ENQUIRY)


def person_only(
    message: Message, among: Sequence[Part], in_context: Scored, settings: UnderstandingSettings
) -> list[TopicMatch]:
    """Finds the requests in those parts. `in_context` is the message after the one that it follows on from."""
    pieces: list[tuple[Scored, Scored, float]] = [
        (part, part, settings.part_margin if len(message.parts) > 1 else 0)
        for part in among
        # A lone word in a longer message is a heading or an item of a list.
        if not part.quoted and (len(message.parts) == 1 or len(words(part.text)) > 1)
    ]
    if len(message.parts) > 1 and not any(part.quoted for part in message.parts):
        # The whole speaks for the part that is most like a request, and is a question if that part is.
        likeliest = max(message.parts, key=lambda part: part.person_only)
        pieces += [(message.whole, likeliest, 0)] if any(part is likeliest for part in among) else []
    matches = in_order(match for piece in pieces for match in _matches(*piece, in_context, settings))
    if any(_is_a_question(part.text) for part in among):
        # What only sounds like a request may be the background to a question.
        for match in matches:
            match.enquiry = not match.sure
    if matches and may_call_off(message.whole.text):
        for match in matches:
            match.sure = False
    return matches


def in_order(matches: Iterable[TopicMatch]) -> list[TopicMatch]:
    """Keeps the best match of each topic. The playbook's own come first, and each group has its best first."""
    best: dict[str, TopicMatch] = {}
    for match in sorted(matches, key=lambda match: (match.sure, match.score), reverse=True):
        best.setdefault(match.name, match)
    return sorted(best.values(), key=lambda match: (match.name in PERSON_ONLY, -match.score))


def _is_a_question(text: str) -> bool:
    """Other words may come first, as in "when it ends how do I cancel", where the order of words marks a question."""
    said = words(text)
    for at, (word, following) in enumerate(pairwise(said)):
        inverted = word in ("can", "could") and following in ("i", "we")
        if inverted or (word in ("how", "where") and opens_a_question(" ".join(said[at + 1 : at + 4]))):
            return not asks_for_it(" ".join(said[at:]))
    return opens_a_question(text) and not asks_for_it(text)


def _matches(
    piece: Scored, form: Scored, margin: float, in_context: Scored, settings: UnderstandingSettings
) -> Iterator[TopicMatch]:
    score = piece.person_only - margin
    if acts_on_a_pronoun(piece.text):
        score = min(score, in_context.person_only + settings.part_margin)
    if score < settings.person_only_score:
        return
    sure = score >= settings.person_only_sure_score and not (enquires(piece) or enquires(form))
    best = max(PERSON_ONLY, key=piece.scores.__getitem__)
    asks = _is_a_question(form.text)
    if best in ("cancellation", "data_deletion") and asks:
        # Nobody's account is closed on the strength of a question about closing it.
        sure = False
    for name in PERSON_ONLY:
        if name == best or piece.scores[name] >= settings.label_score:
            own = score if name == best else piece.scores[name]
            yield TopicMatch(name=name, score=min(own, 1), sure=sure, enquiry=asks and not sure)
