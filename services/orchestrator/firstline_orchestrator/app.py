"""Puts the orchestrator together."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from firstline.llm.client import open_llm
from firstline.runtime.app import App, Running
from firstline.runtime.background import repeating
from firstline.runtime.identity import Verifier
from firstline.runtime.mongo import open_database
from firstline.v1 import conversation_pb2, handoff_pb2, insight_pb2, playbook_pb2
from firstline_orchestrator.delivery.consumers import delivering
from firstline_orchestrator.handoff.approvals import Approvals
from firstline_orchestrator.handoff.desk import Desk
from firstline_orchestrator.handoff.lifecycle import Lifecycle
from firstline_orchestrator.handoff.outbox import Outbox
from firstline_orchestrator.handoff.requests import Requests
from firstline_orchestrator.handoff.resolutions import Resolutions
from firstline_orchestrator.limits import Limits
from firstline_orchestrator.memory.changes import Changes
from firstline_orchestrator.memory.migrations import MIGRATIONS
from firstline_orchestrator.memory.store import Store
from firstline_orchestrator.memory.summaries import Summaries
from firstline_orchestrator.memory.transcripts import Transcripts
from firstline_orchestrator.peers import open_peers
from firstline_orchestrator.playbook.live import open_playbooks
from firstline_orchestrator.servicers.conversations import ConversationServicer
from firstline_orchestrator.servicers.handoffs import HandoffServicer
from firstline_orchestrator.servicers.insight import InsightServicer
from firstline_orchestrator.servicers.playbooks import PlaybookServicer
from firstline_orchestrator.settings import OrchestratorSettings
from firstline_orchestrator.turn.agent import Agent
from firstline_orchestrator.turn.mended_gaps import MendedGaps
from firstline_orchestrator.turn.rehearsal import Rehearsals
from firstline_orchestrator.turn.suggestion import Suggestions
from firstline_orchestrator.turn.turn_store import TurnStore
from firstline_orchestrator.turn.turns import Turns

log = logging.getLogger(__name__)


@asynccontextmanager
async def open_orchestrator(settings: OrchestratorSettings) -> AsyncIterator[Running]:
    async with AsyncExitStack() as stack:
        database = await stack.enter_async_context(open_database(settings, "orchestrator", MIGRATIONS))
        store, limits = Store(database), Limits(database, settings)
        await asyncio.gather(store.create_indexes(), limits.create_indexes())
        peers = await stack.enter_async_context(open_peers(settings))
        llm = await stack.enter_async_context(open_llm(settings))
        log.info("%s", settings.llm_description)

        playbooks = await stack.enter_async_context(open_playbooks(database, settings.ladder, peers.fit_topics))
        changes = Changes(store.conversations)
        await stack.enter_async_context(repeating("the change stream", changes.follow, 0.5))

        outbox = Outbox(store)
        # The turn that hands off is in the packet besides the recent ones.
        lifecycle = Lifecycle(store, outbox, playbooks, settings.recent_messages + 2)
        await stack.enter_async_context(delivering(store, outbox, lifecycle, playbooks, settings))
        agent, verifier = Agent(peers, llm, limits), Verifier(settings.issuers)
        turn_store, summaries = TurnStore(store, lifecycle, limits, settings), Summaries(store, peers, limits, settings)
        turns = Turns(turn_store, agent, playbooks, limits, changes, summaries, settings)
        stack.push_async_callback(turns.finish, settings.mongo_timeout)
        transcripts = Transcripts(store, changes, settings.watch_heartbeat)
        requests = Requests(store, lifecycle, peers, limits, settings.guest_retention_days)
        desk = Desk(store, lifecycle)

        conversations = ConversationServicer(store, turns, transcripts, requests, verifier)
        resolutions = Resolutions(store, lifecycle, desk, peers, settings)
        suggestions = Suggestions(store, lifecycle, playbooks, agent, peers, settings)
        approvals = Approvals(store, lifecycle, peers)
        handoffs = HandoffServicer(store, desk, resolutions, approvals, suggestions, transcripts)
        playbook = PlaybookServicer(playbooks, Rehearsals(agent, peers, verifier, settings).rehearse, settings.ladder)
        mended = MendedGaps(store, playbooks, Agent(peers, None, limits), peers, settings)
        insight = InsightServicer(store, peers, mended, limits, settings)
        yield Running(
            {
                conversation_pb2.DESCRIPTOR.services_by_name["ConversationService"]: conversations,
                handoff_pb2.DESCRIPTOR.services_by_name["HandoffService"]: handoffs,
                insight_pb2.DESCRIPTOR.services_by_name["InsightService"]: insight,
                playbook_pb2.DESCRIPTOR.services_by_name["PlaybookService"]: playbook,
            },
            drain=changes.drain,
        )


app = App("orchestrator", OrchestratorSettings, open_orchestrator)
