"""Runs each turn to its commit, whatever becomes of the call that asked for it."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Coroutine
from contextlib import aclosing, suppress
from contextvars import Context
from typing import Any

from pymongo.errors import PyMongoError

from firstline.errors import Aborted, Unavailable
from firstline.labels import label
from firstline.runtime.identity import Caller
from firstline.runtime.mongo import Record
from firstline.runtime.telemetry import stage
from firstline.text.masking import mask
from firstline.v1.common_pb2 import Confidence, Outage, Timing
from firstline.v1.conversation_pb2 import ChatAccepted, ChatDone, ChatRequest, ChatResponse
from firstline.v1.transcript_pb2 import Message, ReplyKind
from firstline_orchestrator import metrics
from firstline_orchestrator.limits import Limits
from firstline_orchestrator.memory.changes import Changes, Listener
from firstline_orchestrator.memory.feedback import REJECTION
from firstline_orchestrator.memory.records import first_id
from firstline_orchestrator.memory.summaries import Summaries
from firstline_orchestrator.playbook.live import Playbooks
from firstline_orchestrator.settings import OrchestratorSettings
from firstline_orchestrator.turn.agent import Agent
from firstline_orchestrator.turn.turn import Turn
from firstline_orchestrator.turn.turn_store import Accepted, Incoming, Settled, TurnStore, done_event

MAX_MESSAGE = 8000
# A lease that lapses changes nothing in the database, so a waiting turn also looks this often, in seconds.
LEASE_POLL = 0.5

Send = Callable[[ChatResponse], None]


class Turns:
    def __init__(
        self,
        store: TurnStore,
        agent: Agent,
        playbooks: Playbooks,
        limits: Limits,
        changes: Changes,
        summaries: Summaries,
        settings: OrchestratorSettings,
    ) -> None:
        self._store = store
        self._agent = agent
        self._playbooks = playbooks
        self._limits = limits
        self._changes = changes
        self._summaries = summaries
        self._settings = settings
        self._running: set[asyncio.Task[None]] = set()

    def chat(self, caller: Caller, request: ChatRequest) -> AsyncIterator[ChatResponse]:
        incoming = Incoming(
            caller,
            request.conversation_id or first_id(caller, request.request_id),
            may_start=not request.conversation_id,
            # A placeholder can be longer than what it stands for.
            text=mask(request.message.strip())[:MAX_MESSAGE],
            request_id=request.request_id,
        )
        return self._events(incoming)

    async def reject(self, caller: Caller, conversation: Record, seq: int) -> ChatDone | None:
        """The turn that pressing No under the conversation's last message sets off, unless more has been said."""
        text = self._playbooks.live.playbook.voice(conversation["language"]).say("pressed_no")
        incoming = Incoming(caller, conversation["_id"], False, text, f"{REJECTION}{seq}", rejects_seq=seq)
        with suppress(Aborted):
            async with aclosing(self._events(incoming)) as events:
                return [event async for event in events][-1].done
        return None

    async def finish(self, patience: float) -> None:
        """Lets commits end. A turn that is cut short is run again by its retry, and a summary is made up later."""
        if self._running:
            await asyncio.wait(self._running, timeout=patience)
        for task in self._running:
            task.cancel()

    async def _events(self, incoming: Incoming) -> AsyncGenerator[ChatResponse, None]:
        await self._limits.admit_message(incoming.caller)
        events = asyncio.Queue[ChatResponse | None]()
        turn = self._spawn(self._run(incoming, events.put_nowait))
        turn.add_done_callback(lambda _: events.put_nowait(None))
        while (event := await events.get()) is not None:
            if event.done.HasField("reply") and "inspect" not in incoming.caller.scopes:
                event.done.reply.ClearField("inspection")
            yield event
        if turn.cancelled():
            raise Unavailable("The service is stopping. Send this again with the same request id.")
        turn.result()

    async def _run(self, incoming: Incoming, send: Send) -> None:
        timings, live = list[Timing](), self._playbooks.live
        with self._changes.listening(incoming.conversation_id, only_handoffs=True) as handoffs:
            with stage("accept", timings):
                accepted = await self._admit(incoming)
            receipt = ChatAccepted(
                conversation_id=incoming.conversation_id, message=accepted.message, agent=live.playbook.agent
            )
            send(ChatResponse(accepted=receipt))
            if isinstance(accepted, Settled):
                _close(send, accepted.done, "")
                return
            turn = Turn(
                incoming.caller,
                self._store.situation(accepted, live.playbook),
                live.version,
                send=send,
                timings=timings,
            )
            holding = asyncio.create_task(self._hold(accepted, handoffs, turn.stop))
            try:
                outcome = await self._agent.respond(turn)
            except BaseException:
                with suppress(PyMongoError):
                    await self._store.release(accepted)
                raise
            finally:
                holding.cancel()
        with stage("commit", []):
            conversation, reply, opened = await self._store.commit(accepted, outcome)
        self._afterwards(incoming.caller, conversation, reply, opened)
        _close(send, done_event(conversation, reply), outcome.sent.text)

    async def _admit(self, incoming: Incoming) -> Accepted | Settled:
        """Waits for the turn before this one. A message whose sender has left is still stored."""
        give_up = time.monotonic() + self._settings.turn_wait
        with self._changes.listening(incoming.conversation_id) as changes:
            while (accepted := await self._store.accept(incoming)) is None:
                if time.monotonic() > give_up:
                    raise Aborted("An earlier message is still being answered. Send this one again.")
                await changes.wait(LEASE_POLL)
        return accepted

    async def _hold(self, accepted: Accepted, handoffs: Listener, stop: asyncio.Event) -> None:
        """Keeps the lease, and says when the turn must stop writing."""
        while True:
            await handoffs.wait(self._settings.lease / 3)
            # The commit is fenced, so an unreachable database is no reason to stop.
            with suppress(PyMongoError):
                if not await self._store.renew(accepted):
                    stop.set()

    def _afterwards(self, caller: Caller, conversation: Record, reply: Message | None, opened: str) -> None:
        if reply is None:
            return
        metrics.TURNS.labels(label(Confidence, reply.confidence)).inc()
        metrics.REPLIES.labels(label(ReplyKind, reply.kind)).inc()
        metrics.STOPPED_ANSWERS.inc(bool(reply.inspection.stopped))
        for outage in reply.outages:
            metrics.DEGRADED_TURNS.labels(label(Outage, outage)).inc()
        if opened:
            metrics.HANDOFFS.labels(opened).inc()
        if self._summaries.due(conversation):
            # In a context of its own, free of this call's deadline.
            self._spawn(self._summaries.catch_up(caller, conversation), Context())

    def _spawn(self, work: Coroutine[Any, Any, None], context: Context | None = None) -> asyncio.Task[None]:
        task = asyncio.create_task(work, context=context)
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        # Marks a failure as seen when the caller has gone.
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        return task


def _close(send: Send, done: ChatDone, sent: str) -> None:
    """What code wrote is sent only now, so that nobody is told of a handoff or a question that was not stored."""
    if unsent := done.reply.text[len(sent) :]:
        send(ChatResponse(delta=unsent))
    send(ChatResponse(done=done))
