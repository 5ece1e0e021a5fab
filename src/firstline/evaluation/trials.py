"""Puts each turn to the condenser and the retriever, as the orchestrator does."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from firstline.client import Client
from firstline.errors import Unavailable
from firstline.evaluation.labelled import LabelledTurn, section_name
from firstline.evaluation.scratch import Progress
from firstline.labels import label
from firstline.v1.common_pb2 import CONFIDENCE_NONE, CONFIDENCE_STRONG, INTENT_CANCELLATION, Confidence, Outage
from firstline.v1.condenser_pb2 import CondenseRequest
from firstline.v1.retriever_pb2 import RetrieveRequest, Standalone

DEPTH = 5
# Several passages can come from one document, and scoring is by document. Asking for more reranks no more.
PASSAGES = 30


@dataclass(frozen=True)
class Method:
    context: bool = True
    rerank: bool = True
    # The set's own rewrites stand in for the condenser's.
    rewrites: bool = False
    # Each section of a document is scored by itself.
    by_section: bool = False


@dataclass(frozen=True)
class Trial:
    turn: LabelledTurn
    question: str
    # Best first, each once.
    documents: Sequence[str]
    confidence: Confidence.ValueType
    signals: Mapping[str, float]
    # The message was taken for a request that only a person may act on.
    for_a_person: bool
    by_llm: bool
    milliseconds: float
    # Each returned passage's document and signals, to which an order can be fitted.
    passages: Sequence[tuple[str, Mapping[str, float]]] = field(default=(), repr=False)

    @property
    def first_is_right(self) -> bool:
        return not set(self.turn.relevant).isdisjoint(self.documents[:1])

    @property
    def found(self) -> bool:
        return not set(self.turn.relevant).isdisjoint(self.documents[:DEPTH])

    @property
    def strong(self) -> bool:
        return self.confidence == CONFIDENCE_STRONG

    @property
    def unanswered(self) -> bool:
        return self.confidence == CONFIDENCE_NONE


def run_turns(client: Client, turns: Sequence[LabelledTurn], method: Method, progress: Progress) -> list[Trial]:
    """One at a time, so that each latency is that of an idle system."""
    trials: list[Trial] = []
    for turn in turns:
        progress("Asking", len(trials), len(turns))
        trials.append(_run(client, turn, method))
    return trials


def _run(client: Client, turn: LabelledTurn, method: Method) -> Trial:
    history = turn.recent() if method.context else []
    started = time.perf_counter()
    reading = client.condenser.Condense(CondenseRequest(message=turn.message, history=history))
    standalone = reading.standalone
    if method.rewrites and turn.rewrite:
        standalone = Standalone(question=turn.rewrite, lean=standalone.lean)
    reply = client.retriever.Retrieve(
        RetrieveRequest(
            query=turn.message,
            history=history,
            standalone=standalone,
            top_k=PASSAGES,
            rerank=method.rerank,
            # With no LLM the first passage is quoted, and confidence is about that one.
            excerpts=not (reading.by_llm or method.rewrites),
        )
    )
    milliseconds = (time.perf_counter() - started) * 1000
    if outages := [*reading.outages, *reply.outages]:
        down = label(Outage, outages[0])
        raise Unavailable(f"The {down} did not answer on turn {turn.id}, so the figures would not be the product's.")
    names = [
        section_name(each.document_id, each.breadcrumb) if method.by_section else each.document_id
        for each in reply.passages
    ]
    return Trial(
        turn=turn,
        question=standalone.question,
        documents=list(dict.fromkeys(names)),
        confidence=reply.confidence,
        signals=dict(reply.signals),
        for_a_person=any(intent >= INTENT_CANCELLATION for intent in reading.intents),
        by_llm=reading.by_llm,
        milliseconds=milliseconds,
        passages=[(name, dict(passage.signals)) for name, passage in zip(names, reply.passages, strict=True)],
    )
