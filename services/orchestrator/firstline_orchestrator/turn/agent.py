"""What happens between a turn's two transactions: understand, gather, decide and carry out."""

from dataclasses import replace

from firstline.llm.client import Llm
from firstline.runtime.telemetry import stage
from firstline.v1 import conversation_pb2 as pb
from firstline.v1.common_pb2 import LlmUsage
from firstline_orchestrator.deciding.decide import decide
from firstline_orchestrator.deciding.evidence import Writer
from firstline_orchestrator.limits import Limits
from firstline_orchestrator.peers import Peers
from firstline_orchestrator.turn.execute import execute
from firstline_orchestrator.turn.gather import find, gather
from firstline_orchestrator.turn.outcome import Outcome
from firstline_orchestrator.turn.speculative_search import SpeculativeSearch
from firstline_orchestrator.turn.turn import Turn
from firstline_orchestrator.turn.understand import understand
from firstline_orchestrator.turn.write import write


class Agent:
    def __init__(self, peers: Peers, llm: Llm | None, limits: Limits) -> None:
        self._peers = peers
        self._llm = llm
        self._limits = limits

    def through(self, peers: Peers) -> "Agent":
        """Returns the same agent with other peers, for a turn that no customer is having."""
        return Agent(peers, self._llm, self._limits)

    async def respond(self, turn: Turn) -> Outcome:
        """Uses the LLM only within the budget, and never for someone who is waiting for a person."""
        if self._llm is None or turn.situation.waiting or not await self._limits.may_use_llm(turn.caller):
            return await self._respond(turn, None)
        usage, calls = LlmUsage(), 1
        try:
            outcome = await self._respond(turn, self._llm)
            usage, calls = outcome.usage, outcome.understanding.reading.by_llm + (outcome.written is not None)
            if outcome.written and not outcome.written.usage.input_tokens:
                # A stream that was stopped never reported what it cost.
                usage = LlmUsage()
        finally:
            await self._limits.record_llm_use(turn.caller, usage, calls)
        return outcome

    async def _respond(self, turn: Turn, llm: Llm | None) -> Outcome:
        peers, situation, written = self._peers, turn.situation, None
        with SpeculativeSearch(peers.retrieve) as searches:
            turn.send(pb.ChatResponse(stage=pb.STAGE_UNDERSTANDING))
            understanding = await understand(peers, turn, searches, with_llm=llm is not None)

            if (searching := any(ask.search for ask in understanding.asks)) or understanding.look_ups:
                turn.send(pb.ChatResponse(stage=pb.STAGE_SEARCHING if searching else pb.STAGE_LOOKING_UP))
            evidence = await gather(peers, turn, understanding, searches, Writer.READY if llm else Writer.ABSENT)

            decision = decide(situation, understanding, evidence)

            if decision.execute:
                evidence = replace(evidence, answered=await execute(peers, turn, decision.execute))
                decision = decide(situation, understanding, evidence)
            elif llm and decision.write_from is not None:
                turn.send(pb.ChatResponse(stage=pb.STAGE_WRITING))
                with stage("answer", turn.timings):
                    written = await write(llm, turn, understanding, evidence, decision.write_from)
                evidence = replace(evidence, writer=written.verdict, cited=written.citations)
                if written.verdict is Writer.ABSENT and understanding.reading.by_llm and not turn.stop.is_set():
                    # That search was for the LLM, and a quotation must be surer of its one passage than an LLM of five.
                    evidence = replace(evidence, findings=await find(turn, understanding, searches, quoting=True))
                decision = decide(situation, understanding, evidence)

        return Outcome(turn, understanding, evidence, decision, written)
