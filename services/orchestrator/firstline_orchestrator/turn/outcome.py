"""All that came of a turn, and the reply that is made of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from firstline.v1.common_pb2 import CONFIDENCE_UNSPECIFIED, OUTAGE_LLM, ROLE_ASSISTANT, LlmUsage
from firstline.v1.retriever_pb2 import RetrieveResponse
from firstline.v1.transcript_pb2 import REPLY_KIND_ANSWER, Citation, Inspection, Message
from firstline_orchestrator.deciding.decide import decide
from firstline_orchestrator.deciding.decision import Decision
from firstline_orchestrator.deciding.evidence import Evidence, Writer
from firstline_orchestrator.deciding.understanding import Understanding
from firstline_orchestrator.memory.state import Source
from firstline_orchestrator.turn.gather import keeping
from firstline_orchestrator.turn.turn import Turn
from firstline_orchestrator.turn.write import Written

RECORDED_PASSAGES = 5


@dataclass(frozen=True)
class Outcome:
    turn: Turn
    understanding: Understanding
    evidence: Evidence
    decision: Decision
    # None when the LLM was not asked to write.
    written: Written | None

    @property
    def sent(self) -> Written:
        """What the customer has been sent already, which is nothing unless the LLM wrote."""
        return self.written or Written()

    @property
    def usage(self) -> LlmUsage:
        read, written = self.understanding.reading.usage, self.sent.usage
        return LlmUsage(
            input_tokens=read.input_tokens + written.input_tokens,
            output_tokens=read.output_tokens + written.output_tokens,
        )

    def with_no_more_handoffs(self) -> Self:
        evidence = replace(self.evidence, no_more_handoffs=True)
        return replace(self, evidence=evidence, decision=decide(self.turn.situation, self.understanding, evidence))

    def reply(self) -> Message:
        """Its text begins with exactly what has been sent, and is empty when the agent stays quiet."""
        written, decision = self.sent, self.decision
        broke_off = bool(written.text) and written.verdict is Writer.ABSENT
        note = self.understanding.voice.say("broken_off") if broke_off else ""
        reply = self._as_far_as_sent()
        reply.text = "\n\n".join(filter(None, [written.text, note, *decision.paragraphs]))
        reply.kind, reply.interrupted = decision.kind, broke_off
        reply.citations.extend(decision.citations)
        reply.options.extend(decision.options)
        if decision.action:
            reply.action.CopyFrom(decision.action)
        return reply

    def interrupted_reply(self) -> Message:
        """For a turn that a person overtook. Its text is empty unless the LLM had begun."""
        reply = self._as_far_as_sent()
        reply.kind, reply.interrupted = REPLY_KIND_ANSWER, True
        return reply

    def _as_far_as_sent(self) -> Message:
        reading, evidence, written = self.understanding.reading, self.evidence, self.sent
        search = next((finding.search for finding in evidence.findings if finding.search), None)
        asked = next((ask.standalone for ask in self.understanding.asks if ask.standalone), reading.standalone)
        return Message(
            role=ROLE_ASSISTANT,
            author=self.turn.situation.playbook.agent,
            text=written.text,
            citations=written.citations,
            confidence=search.confidence if search else CONFIDENCE_UNSPECIFIED,
            outages=sorted({*evidence.outages, *[OUTAGE_LLM] * written.failed}),
            playbook_version=self.turn.playbook_version,
            inspection=Inspection(
                standalone=asked,
                intents=reading.intents,
                sentiment=reading.sentiment,
                acts=sorted(self.understanding.acts),
                topics=[match.name for match in reading.topics],
                tool_results=evidence.tool_results,
                retrieval=search and _recorded(search, self.decision.citations),
                timings=self.turn.timings,
                condensed_by_llm=reading.by_llm,
                answered_by_llm=written.verdict is Writer.READY,
                rewrite_rejected=reading.rewrite_rejected,
                stopped=written.stopped,
                why=self.decision.why,
                failed_turns=self.decision.state.failed_turns,
                usage=self.usage,
            ),
        )


def _recorded(search: RetrieveResponse, citations: Sequence[Citation]) -> RetrieveResponse:
    """A search looks deep for choices. Its best passages and those that were shown are enough to explain the turn."""
    cited = set(map(Source.of, citations))
    kept = (each for at, each in enumerate(search.passages) if at < RECORDED_PASSAGES or Source.of(each) in cited)
    return keeping(search, kept)
