"""What the agent keeps in mind from one turn to the next. It is stored with the conversation."""

from itertools import chain
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from firstline.runtime.mongo import Record
from firstline.v1.retriever_pb2 import Corpus, Passage, Section
from firstline.v1.transcript_pb2 import Citation

# `Retrieve` takes 100 exclusions, and a turn adds a few of its own.
MOST_REJECTED = 80


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Source(Frozen):
    """One section of a document. An answer is rejected by its section, since neighbouring chunks repeat it."""

    corpus: int
    document_id: str
    breadcrumb: tuple[str, ...]

    @classmethod
    def of(cls, passage: Passage | Citation | Section) -> Self:
        return cls(corpus=passage.corpus, document_id=passage.document_id, breadcrumb=tuple(passage.breadcrumb))

    @property
    def section(self) -> Section:
        return Section(corpus=Corpus.ValueType(self.corpus), document_id=self.document_id, breadcrumb=self.breadcrumb)


class AwaitingMatter(Frozen):
    """The agent has asked what the matter is."""

    kind: Literal["matter"] = "matter"
    options: tuple[str, ...] = ()


class AwaitingPick(Frozen):
    """The agent has offered sources for a question, or, with no sources, asked which thing the question is about."""

    kind: Literal["pick"] = "pick"
    options: tuple[str, ...]
    question: str
    sources: tuple[Source, ...] = ()
    # For each source, the passage that was shown, and the other sections of its article that a pick of it gives too.
    chunk_ids: tuple[str, ...] = ()
    further: tuple[tuple[Source, ...], ...] = ()


class AwaitingConsent(Frozen):
    """The agent has offered a person."""

    kind: Literal["consent"] = "consent"
    options: tuple[str, ...]
    # The topic that a yes hands off under. With none, a yes is an explicit request.
    topic: str = ""
    # The question to search for after a no, when the agent asked before it tried to answer.
    question: str = ""


class AwaitingDetail(Frozen):
    """The agent has asked for an argument that a tool needs."""

    kind: Literal["detail"] = "detail"
    options: tuple[str, ...] = ()
    tool: str
    arguments: dict[str, Any]
    argument: str


class AwaitingConfirmation(Frozen):
    """The agent has proposed an action. The tools service holds the proposal that a yes executes."""

    kind: Literal["confirmation"] = "confirmation"
    options: tuple[str, ...]
    tool: str
    arguments: dict[str, Any]
    action_id: str


Awaiting = AwaitingMatter | AwaitingPick | AwaitingConsent | AwaitingDetail | AwaitingConfirmation


class Shown(Frozen):
    """What the latest answer was made of, so that the customer can reject it."""

    sources: tuple[Source, ...] = ()
    # The topics whose fixed replies it gave.
    topics: tuple[str, ...] = ()


class State(Frozen):
    awaiting: Annotated[Awaiting, Field(discriminator="kind")] | None = None
    # The question that began the current subject, and the latest question on it as it reads alone.
    subject: str = ""
    question: str = ""
    # The order under discussion. Only an order that a look-up has found gets here.
    order_ref: str = ""
    # The kinds of device that the customer last said they use.
    platforms: tuple[str, ...] = ()
    shown: Shown = Shown()
    # Digests of the latest quotations, by which a repeat is noticed.
    quoted: tuple[str, ...] = ()
    # Whether the very last reply was an answer, which makes a bare "no" a rejection.
    just_answered: bool = False
    rejected: tuple[Source, ...] = ()
    rejected_topics: tuple[str, ...] = ()
    # Failed turns in a row.
    failed_turns: int = 0
    # Whether the customer has been reminded that their request for a person is waiting.
    reminded: bool = False
    # The `ActionStatus` of an action that the open handoff is to settle. Such a handoff cannot be withdrawn.
    unsettled_action: int = 0

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def rejecting(self) -> Self:
        """The state once the customer has turned down the latest answer or choices."""
        pick = self.awaiting if isinstance(self.awaiting, AwaitingPick) else None
        offered = chain(pick.sources, *pick.further) if pick else ()
        sources = tuple(dict.fromkeys([*self.rejected, *self.shown.sources, *offered]))
        topics = tuple(dict.fromkeys([*self.rejected_topics, *self.shown.topics]))
        return self.but(rejected=sources[-MOST_REJECTED:], rejected_topics=topics, shown=Shown())

    def across_a_handoff(self) -> Self:
        """Nothing that was pending or counted outlives a handoff's start or its end."""
        return self.but(awaiting=None, just_answered=False, failed_turns=0, reminded=False)

    @property
    def record(self) -> Record:
        return self.model_dump(mode="json")


def state_of(conversation: Record) -> State:
    return State.model_validate(conversation["state"])
