"""What a message means in this conversation: the condenser's reading, set against the state and the playbook."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from firstline.catalogues import Voice
from firstline.v1 import common_pb2 as common
from firstline.v1.common_pb2 import Act, Outage
from firstline.v1.condenser_pb2 import CondenseResponse, Question, TopicMatch
from firstline.v1.retriever_pb2 import Standalone
from firstline.v1.tools_pb2 import Profile, ToolCall, ToolSpec
from firstline_orchestrator import reasons
from firstline_orchestrator.deciding.platforms import platforms_in
from firstline_orchestrator.deciding.situation import Situation
from firstline_orchestrator.memory.records import clipped
from firstline_orchestrator.memory.state import AwaitingConfirmation, AwaitingConsent, AwaitingPick, Source, State

QUESTION_LENGTH = 600
# Beside any of these, a yes is not a clear one.
UNDOES_A_YES = frozenset(
    (common.ACT_NO, common.ACT_DOUBT, common.ACT_SUPPLY, common.ACT_WITHDRAW, common.ACT_REJECT, common.ACT_AUTO_REPLY)
)


@dataclass(frozen=True)
class Ask:
    """One thing to answer."""

    text: str
    # Absent when the condenser is down, and the retriever must read the message with its history.
    standalone: Standalone | None = None
    search: bool = True
    # The source that the customer picked for it, and the sections that go with that. Then the passage that was shown.
    picked: Sequence[Source] = ()
    chunk_id: str = ""
    # The topic whose fixed reply answers it.
    fixed_reply: str = ""
    # It asks for a change that no action can make.
    unmet: bool = False
    translated: bool = False

    @property
    def leans(self) -> bool:
        return bool(self.standalone and self.standalone.lean)

    @property
    def question(self) -> str:
        """As it reads without the conversation."""
        return clipped(self.standalone.question if self.standalone and self.leans else self.text, QUESTION_LENGTH)


@dataclass(frozen=True)
class Understanding:
    reading: CondenseResponse
    # None when the tools service did not answer, which means the lowest plan.
    profile: Profile | None
    voice: Voice
    # The conversation's state, with what this message rejects or tells taken in.
    state: State
    acts: frozenset[Act.ValueType]
    asks: Sequence[Ask] = ()
    # A topic that hands off, and whether the reading of it is sure.
    handoff_topic: TopicMatch | None = None
    look_ups: Sequence[ToolCall] = ()
    # An action, or a look-up that lacks an argument, with its tool and the first argument that it lacks.
    wanted: ToolCall | None = None
    tool: ToolSpec = field(default_factory=ToolSpec)
    lacking: str = ""
    outages: frozenset[Outage.ValueType] = frozenset()

    @property
    def says_yes(self) -> bool:
        return common.ACT_YES in self.acts and self.acts.isdisjoint(UNDOES_A_YES) and not self.reading.questions

    @property
    def rejects(self) -> bool:
        return common.ACT_REJECT in self.acts

    @property
    def upset(self) -> bool:
        return self.reading.sentiment in (common.SENTIMENT_FRUSTRATED, common.SENTIMENT_ANGRY)

    @property
    def ambiguous(self) -> bool:
        return len(self.reading.candidates) >= 2 and not (self.look_ups or self.rejects)


def interpret(
    situation: Situation,
    reading: CondenseResponse,
    profile: Profile | None,
    tools: Mapping[str, ToolSpec],
    outages: frozenset[Outage.ValueType] = frozenset(),
) -> Understanding:
    acts, state = _acts(situation.state, reading), situation.state
    if common.ACT_REJECT in acts:
        state = state.rejecting()
    state = state.but(platforms=platforms_in(reading.own_words) or state.platforms)
    voice = situation.playbook.voice(reading.language or situation.language)
    understanding = Understanding(reading, profile, voice, state, acts, outages=outages)
    if common.ACT_AUTO_REPLY in acts or (situation.waiting and common.ACT_WITHDRAW not in acts):
        return understanding

    wanted = reading.wanted_call if reading.wanted_call.name in tools else None
    topic = _handoff_topic(situation, reading, acting=bool(wanted and tools[wanted.name].action))
    if topic and topic.sure:
        # What the look-ups find goes into the packet.
        return replace(understanding, handoff_topic=topic, look_ups=reading.tool_calls)
    look_ups = list(reading.tool_calls)
    if wanted:
        tool = tools[wanted.name]
        required = json.loads(tool.arguments_schema or "{}").get("required", ())
        lacking = next((name for name in required if name not in wanted.arguments), "")
        if tool.action or lacking:
            understanding = replace(understanding, wanted=wanted, tool=tool, lacking=lacking)
            look_ups = []
        else:
            look_ups.append(wanted)
    asks = [] if understanding.wanted else _asks(situation, understanding, doubtful=topic is not None)
    return replace(understanding, asks=asks, handoff_topic=topic, look_ups=look_ups)


def _acts(state: State, reading: CondenseResponse) -> frozenset[Act.ValueType]:
    """The same words do different things, depending on what the agent said last."""
    acts, awaiting = frozenset(reading.acts), state.awaiting
    if state.unsettled_action:
        return acts - {common.ACT_WITHDRAW}
    if isinstance(awaiting, AwaitingConsent | AwaitingConfirmation) and common.ACT_PICK in acts:
        # Only an option's very label or number confirms an action, and that arrives as a yes already.
        agreed = reading.picked == 1 and isinstance(awaiting, AwaitingConsent)
        return frozenset([common.ACT_YES if agreed else common.ACT_NO])
    if isinstance(awaiting, AwaitingPick) and awaiting.sources:
        if acts == {common.ACT_YES} and len(awaiting.sources) == 1:
            return frozenset([common.ACT_PICK])
        if acts - {common.ACT_ASK} == {common.ACT_NO}:
            return acts - {common.ACT_NO} | {common.ACT_REJECT}
    if acts == {common.ACT_NO} and state.just_answered and awaiting is None:
        return frozenset([common.ACT_REJECT])
    if common.ACT_REJECT in acts and (not state.question or isinstance(awaiting, AwaitingConfirmation)):
        # There is no answer to reject: "it's not working" opens a conversation, and "that's wrong" ends a proposal.
        instead = common.ACT_NO if isinstance(awaiting, AwaitingConfirmation) else common.ACT_VAGUE
        return acts - {common.ACT_REJECT} | (set() if reading.questions else {instead})
    return acts


def _handoff_topic(situation: Situation, reading: CondenseResponse, acting: bool) -> TopicMatch | None:
    """A sure match comes before a doubtful one, and then the order of the reasons holds."""
    rules = {match.name: rule for match in reading.topics if (rule := situation.playbook.rule(match.name))}
    matches = [match for match in reading.topics if match.name in rules]
    handing_off = [match for match in matches if rules[match.name].then == "handoff"]
    # The company has its own way with this message, such as an action that cancels an order.
    own_way = any(match.sure and match.name not in reasons.BUILT_IN and match not in handing_off for match in matches)
    if (acting or own_way) and len(reading.questions) <= 1:
        handing_off = [match for match in handing_off if match.name not in reasons.GIVE_WAY]
    return min(handing_off, key=lambda match: (not match.sure, reasons.precedence(match.name)), default=None)


def _asks(situation: Situation, understanding: Understanding, doubtful: bool) -> list[Ask]:
    reading, state, acts = understanding.reading, understanding.state, understanding.acts
    awaiting = state.awaiting
    if isinstance(awaiting, AwaitingPick) and common.ACT_PICK in acts:
        place = min(max(reading.picked, 1), len(awaiting.options)) - 1
        if awaiting.sources:
            picked = (awaiting.sources[place], *awaiting.further[place])
            return [replace(_again(awaiting.question), picked=picked, chunk_id=awaiting.chunk_ids[place])]
        return [_again(f"{awaiting.options[place]}: {awaiting.question}")]
    if isinstance(awaiting, AwaitingConsent) and awaiting.question and common.ACT_NO in acts and not reading.questions:
        return [_again(awaiting.question)]

    questions = list(reading.questions)
    if not questions and common.ACT_REJECT in acts:
        # What is next best is worth offering once. After that, only a new detail is worth another search.
        return [replace(_again(state.question), search=not state.failed_turns)]
    if not questions and reading.topics and not reading.tool_calls:
        questions = [Question(text=reading.own_words, standalone=reading.standalone, topics=reading.topics)]
    asks = [_ask(situation, understanding, question, doubtful) for question in questions]
    if common.ACT_REJECT in acts and (asks[0].leans or "?" not in asks[0].text) and not asks[0].translated:
        # "That didn't work, I'm on an iPhone" is the same question with a detail more.
        detailed = Standalone(question=f"{state.subject} {asks[0].text}", lean=1)
        asks[0] = replace(asks[0], standalone=detailed)
    return asks


def _ask(situation: Situation, understanding: Understanding, question: Question, doubtful: bool) -> Ask:
    ask = Ask(
        question.text,
        question.standalone if question.standalone.question else None,
        search=question.needs_retrieval or doubtful,
        unmet=question.unmet_request,
        translated=question.translated,
    )
    plan = understanding.profile.plan if understanding.profile else ""
    for match in question.topics:
        rule = situation.playbook.rule(match.name)
        if rule is None or rule.then not in ("reply", "search"):
            continue
        visible = rule.is_for(plan, situation.policy.ladder)
        # A built-in topic is doubtful only as a reason to hand off, as with "how do I cancel?".
        matched = match.sure or match.name in reasons.BUILT_IN
        if rule.then == "reply" and matched and visible and match.name not in understanding.state.rejected_topics:
            return replace(ask, search=False, unmet=False, fixed_reply=match.name)
        # The documentation can answer "cancel my plan", but cannot change the order that a look-up has found.
        documented = rule.then == "search" and not understanding.reading.tool_calls
        ask = replace(ask, search=True, unmet=ask.unmet and not documented)
        if rule.then == "search" and match.sure and match.name in reasons.BUILT_IN and not ask.translated:
            # A demand shares few words with the policy that answers it.
            policy = f"What is the {match.name.removesuffix('_request').replace('_', ' ')} policy?"
            ask = replace(ask, standalone=Standalone(question=f"{policy} {ask.text}"))
    return ask


def _again(question: str) -> Ask:
    return Ask(question, Standalone(question=question))
