"""Finds the gaps that staff have mended, by putting each one's question to the agent again."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC

from firstline.errors import NotFound, Unavailable
from firstline.runtime.identity import Caller
from firstline.v1.insight_pb2 import KnowledgeGap
from firstline.v1.tools_pb2 import Profile
from firstline_orchestrator.deciding.situation import Situation
from firstline_orchestrator.memory.records import as_message
from firstline_orchestrator.memory.state import State
from firstline_orchestrator.memory.store import Store, now
from firstline_orchestrator.peers import Peers
from firstline_orchestrator.playbook.live import Playbooks
from firstline_orchestrator.playbook.model import Playbook
from firstline_orchestrator.settings import OrchestratorSettings
from firstline_orchestrator.turn.agent import Agent
from firstline_orchestrator.turn.stand_in import StandIn
from firstline_orchestrator.turn.turn import Turn, policy_of

# Each question costs a search that customers could have had. So only this many, a first page, are asked every time.
ALWAYS_ASKED = 20
# The others take turns for this many seconds of each listing.
SECONDS_FOR_THE_REST = 1.0
REMEMBERED = 10_000


@dataclass(frozen=True)
class Failure:
    """A gap's typical question, and the reply with which the gap was last met."""

    question: str
    conversation_id: str
    seq: int


@dataclass(frozen=True)
class Verdict:
    mended: bool = False
    reached_at: float = 0.0


class MendedGaps:
    def __init__(
        self, store: Store, playbooks: Playbooks, agent: Agent, peers: Peers, settings: OrchestratorSettings
    ) -> None:
        """The agent should have no LLM, so that looking at the gaps costs no tokens."""
        self._store = store
        self._playbooks = playbooks
        self._agent = agent
        self._peers = peers
        self._settings = settings
        self._verdicts: dict[Failure, Verdict] = {}

    async def still_open(self, staff: Caller, gaps: Sequence[KnowledgeGap]) -> list[KnowledgeGap]:
        """During an outage the earlier verdicts stand, and a gap with none counts as open."""
        ranked = [Failure(gap.question, gap.askings[0].conversation_id, gap.askings[0].seq) for gap in gaps]
        earlier: dict[int, Playbook] = {}
        with suppress(Unavailable):
            for failure in ranked[:ALWAYS_ASKED]:
                await self._judge(staff, failure, earlier)
            until = time.monotonic() + SECONDS_FOR_THE_REST
            for failure in sorted(ranked[ALWAYS_ASKED:], key=lambda each: self._verdict(each).reached_at):
                if time.monotonic() < until:
                    await self._judge(staff, failure, earlier)
        return [gap for gap, failure in zip(gaps, ranked, strict=True) if not self._verdict(failure).mended]

    def _verdict(self, failure: Failure) -> Verdict:
        return self._verdicts.get(failure, Verdict())

    async def _judge(self, staff: Caller, failure: Failure, earlier: dict[int, Playbook]) -> None:
        try:
            mended = await self._is_mended(staff, failure, earlier)
        except NotFound:
            # The conversation expired or was erased a moment ago.
            mended = False
        self._verdicts[failure] = Verdict(mended, time.monotonic())
        if len(self._verdicts) > REMEMBERED:
            del self._verdicts[next(iter(self._verdicts))]

    async def _is_mended(self, staff: Caller, failure: Failure, earlier: dict[int, Playbook]) -> bool:
        """An answer is not enough, since the customer may have rejected that very one. Its source must be newer."""
        conversation = await self._store.conversation(failure.conversation_id, {})
        if not (records := await self._store.messages_after(failure.conversation_id, failure.seq - 1, 1)):
            return False
        failed, live = as_message(records[0], inspect=False), self._playbooks.live
        situation = Situation(
            failure.question,
            State(),
            live.playbook,
            policy_of(self._settings),
            now(),
            language=conversation["language"],
        )
        profile = Profile.FromString(conversation["profile"])
        profile.plan = profile.plan or self._settings.ladder.plans[0]
        agent = self._agent.through(StandIn.of(self._peers, profile))
        outcome = await agent.respond(Turn(staff, situation, live.version, rehearsal=True))
        if (reply := outcome.reply()).outages:
            raise Unavailable("The agent cannot answer in full just now.")
        if outcome.decision.gap:
            return False
        if reply.citations:
            source = reply.citations[0]
            stored = await self._peers.document(source.corpus, source.document_id)
            if stored.updated_at.ToDatetime(UTC) > failed.created_at.ToDatetime(UTC):
                return True
        if (version := failed.playbook_version) == live.version:
            return False
        if version not in earlier:
            earlier[version] = await self._playbooks.as_of(version)
        return any(earlier[version].rule(name) != live.playbook.rule(name) for name in reply.inspection.topics)
