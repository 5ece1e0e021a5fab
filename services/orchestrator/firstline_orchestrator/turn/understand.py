"""The first step: has the condenser read the message, while the tools service finds the customer's profile."""

import asyncio
from collections.abc import Awaitable, Sequence

from firstline.text.options import option_named
from firstline.v1 import common_pb2 as common
from firstline.v1.condenser_pb2 import Awaited, CondenseRequest, CondenseResponse, Question
from firstline.v1.retriever_pb2 import RetrieveRequest
from firstline.v1.tools_pb2 import Profile, ToolCall, ToolSpec
from firstline_orchestrator.deciding.situation import Situation
from firstline_orchestrator.deciding.understanding import Understanding, interpret
from firstline_orchestrator.memory.state import (
    Awaiting,
    AwaitingConfirmation,
    AwaitingDetail,
    AwaitingMatter,
    AwaitingPick,
)
from firstline_orchestrator.peers import Peers
from firstline_orchestrator.turn.gather import search_request
from firstline_orchestrator.turn.speculative_search import SpeculativeSearch
from firstline_orchestrator.turn.turn import Turn


async def understand(peers: Peers, turn: Turn, searches: SpeculativeSearch, with_llm: bool) -> Understanding:
    """`with_llm` lets the condenser use its LLM. A search may then begin before the reading is done."""
    situation = turn.situation
    looking_up = asyncio.create_task(turn.attempt("profile", peers.profile(turn.caller)))
    tools = await peers.tool_list(turn.caller)
    if (reading := _pressed(situation)) is None:
        if with_llm:
            searches.begin(lambda: _likely_search(peers, situation, tools, asyncio.shield(looking_up)))
        reading = await turn.attempt("condense", _read(peers, situation, tools, local_only=not with_llm))
    profile = await looking_up
    down = {common.OUTAGE_TOOLS: profile is None, common.OUTAGE_CONDENSER: reading is None}
    reading = reading or _as_a_question(situation.message)
    outages = frozenset([*reading.outages, *(outage for outage, is_down in down.items() if is_down)])
    return interpret(situation, reading, profile, {tool.name: tool for tool in tools}, outages)


def _pressed(situation: Situation) -> CondenseResponse | None:
    """A button needs no reading, so it works without the condenser and no model has a say in it."""
    awaiting = situation.state.awaiting
    if situation.pressed_no:
        return CondenseResponse(acts=[common.ACT_REJECT])
    if situation.waiting:
        way_back = situation.playbook.voice(situation.language).say("option_back")
        if situation.message.strip('."“”').casefold() == way_back.casefold():
            return CondenseResponse(acts=[common.ACT_WITHDRAW])
    if isinstance(awaiting, AwaitingDetail):
        # Its options are the values of an argument, which the condenser fills in.
        return None
    if not (picked := option_named(situation.message, awaiting.options if awaiting else ())):
        return None
    if isinstance(awaiting, AwaitingPick):
        return CondenseResponse(acts=[common.ACT_PICK], picked=picked)
    return CondenseResponse(acts=[common.ACT_YES if picked == 1 else common.ACT_NO])


def _as_a_question(message: str) -> CondenseResponse:
    """Stands in for the reading of a condenser that is down."""
    return CondenseResponse(
        intents=[common.INTENT_OTHER],
        sentiment=common.SENTIMENT_NEUTRAL,
        acts=[common.ACT_ASK],
        questions=[Question(text=message, needs_retrieval=True)],
        own_words=message,
    )


async def _read(peers: Peers, situation: Situation, tools: Sequence[ToolSpec], local_only: bool) -> CondenseResponse:
    state = situation.state
    request = CondenseRequest(
        message=situation.message,
        history=situation.history,
        summary=situation.summary,
        facts=situation.facts,
        tools=tools,
        local_only=local_only,
        awaited=_awaited(state.awaiting) if state.awaiting else None,
        subject=state.subject,
        order_ref=state.order_ref,
    )
    return await peers.condense(request, situation.playbook.topic_set)


def _awaited(awaiting: Awaiting) -> Awaited:
    kinds = {AwaitingMatter: Awaited.KIND_MATTER, AwaitingPick: Awaited.KIND_PICK, AwaitingDetail: Awaited.KIND_DETAIL}
    awaited = Awaited(kind=kinds.get(type(awaiting), Awaited.KIND_YES_OR_NO), options=awaiting.options)
    if isinstance(awaiting, AwaitingDetail | AwaitingConfirmation):
        awaited.call.CopyFrom(ToolCall(name=awaiting.tool))
        awaited.call.arguments.update(awaiting.arguments)
    if isinstance(awaiting, AwaitingDetail):
        awaited.argument = awaiting.argument
    return awaited


async def _likely_search(
    peers: Peers, situation: Situation, tools: Sequence[ToolSpec], profile: Awaitable[Profile | None]
) -> RetrieveRequest | None:
    """None for a follow-up too, since an LLM's rewrite of one is always searched for afresh."""
    reading = await _read(peers, situation, tools, local_only=True)
    guess = interpret(situation, reading, await profile, {tool.name: tool for tool in tools})
    ask = next((ask for ask in guess.asks if ask.search and not ask.leans), None)
    return search_request(situation, guess, ask, quoting=False) if ask else None
