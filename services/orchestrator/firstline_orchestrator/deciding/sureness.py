"""Whether a passage that the search is sure of may be given, in this conversation, with no hedge."""

from firstline.text.asking import is_question
from firstline.text.words import stems
from firstline.v1.retriever_pb2 import Passage
from firstline_orchestrator.deciding.evidence import Finding
from firstline_orchestrator.deciding.platforms import differ_by_platform, platforms_in
from firstline_orchestrator.deciding.understanding import Understanding
from firstline_orchestrator.deciding.wording import fingerprint
from firstline_orchestrator.memory.state import AwaitingPick, Source, State

# After choices that the customer did not pick from, the subject is still a guess. The score must then be this share of
# the way from strong to certain.
AFTER_CHOICES = 0.4


def is_sure(finding: Finding, state: State) -> bool:
    if finding.ask.picked or not (finding.search and finding.sure):
        return finding.sure
    best, text, strong = finding.passages[0], finding.ask.text, finding.search.thresholds.strong
    if not state.platforms and differ_by_platform(finding.passages):
        # Only the customer knows which device's steps are theirs.
        return False
    if was_given(best, state) and text != state.question:
        # "Is it on Pro?" may be answered by the very sentence that answered "Do you have it?". An objection is not.
        return is_question(text) and share_named(text, best.excerpt or best.text) == 1
    unsettled = isinstance(state.awaiting, AwaitingPick) and state.awaiting.sources
    return not unsettled or finding.search.confidence_score >= strong + AFTER_CHOICES * (1 - strong)


def is_second_best(understanding: Understanding) -> bool:
    """What is left for the same question after a rejection may be the same advice from another page.

    So it is offered and not asserted, unless the customer asks something new or says which device they have.
    """
    asks = understanding.asks if understanding.reading.questions else ()
    return understanding.rejects and all(ask.leans and not platforms_in(ask.text) for ask in asks)


def was_given(passage: Passage, state: State) -> bool:
    return fingerprint(passage) in state.quoted or Source.of(passage) in state.shown.sources


def share_named(message: str, text: str) -> float:
    """The share of the things that a message names which a text names too, going by the words' beginnings."""
    return len(asked & stems(text)) / len(asked) if (asked := stems(message)) else 0
