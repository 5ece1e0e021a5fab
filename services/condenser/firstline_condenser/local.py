"""The local condenser: the default with no LLM, the fallback when it fails, and the check on it when it works."""

from collections.abc import Sequence
from typing import NamedTuple

from firstline.language.followups import FollowUps
from firstline.text.identifiers import find_order_refs
from firstline.text.options import option_named
from firstline.v1.common_pb2 import ROLE_CUSTOMER
from firstline.v1.condenser_pb2 import Awaited, CondenseRequest, CondenseResponse, Question
from firstline.v1.retriever_pb2 import Standalone
from firstline_condenser.acts import Acts, read_acts
from firstline_condenser.awaited import Reply, changes_the_subject, read_reply
from firstline_condenser.calls.choosing import Calls, ToolChooser
from firstline_condenser.calls.requests import asks_for_a_change, asks_for_it
from firstline_condenser.calls.schemas import Wanted, checked_calls
from firstline_condenser.classifier.labelled import ACTS, INTENTS, PERSON_ONLY, SENTIMENTS
from firstline_condenser.classifier.model import Classifier, Scored
from firstline_condenser.classifier.wording import declined, opens_a_question
from firstline_condenser.intents import clear_intents, likeliest_intent, sentiment
from firstline_condenser.languages import Languages
from firstline_condenser.message import Message, Part, read_message
from firstline_condenser.questions import separate
from firstline_condenser.remarks import as_a_remark
from firstline_condenser.topics.built_in import acts_on_a_pronoun, enquires, in_order, person_only
from firstline_condenser.topics.fits import Fits
from firstline_condenser.topics.model import TopicModel

# A detail added to a rejection, or told after a vague opener, leans at least this far on what came before.
_PARTLY = 0.5


class LocalReading(NamedTuple):
    response: CondenseResponse
    # The message is the reply that was awaited, which leaves an LLM nothing to add.
    settled: bool = False
    # The message is like a counter-example of each of these topics.
    ruled_out: frozenset[str] = frozenset()
    # These are made whatever an LLM says: those of the orders that the message names, and of a topic's tool.
    due_look_ups: Sequence[Wanted] = ()
    runs_a_topics_tool: bool = False
    # The message negates its request, or only asks whether something can be done.
    forbids_actions: bool = False
    # The message asks how or whether something is done that only a person may do.
    enquires: bool = False
    looks_english: bool = False


class _Asked(NamedTuple):
    question: Question
    calls: Calls
    # These parts are not requests for a person to act on.
    ordinary: Sequence[Part]
    ruled_out: frozenset[str]
    # This is the tool that the question's topic runs.
    runs: str


class LocalCondenser:
    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier
        self._settings = classifier.settings
        self._tools = ToolChooser(classifier)
        self._follow_ups = FollowUps(classifier.meanings.embedder)
        self._languages = Languages()
        self.playbooks = Fits(classifier)

    async def condense(self, request: CondenseRequest) -> LocalReading:
        playbook = await self.playbooks.fitted(request.topics)
        text, awaited = request.message, request.awaited
        if awaited.kind == Awaited.KIND_YES_OR_NO and (place := option_named(text, awaited.options)):
            text = awaited.options[place - 1]
        message = await read_message(text, self._classifier)
        acts = await read_acts(message, request, self._classifier)
        reply = await read_reply(message, acts, request, self._classifier)
        if reply and not reply.lacks_value:
            reading = self._as_reply(request, reply)
        else:
            acts = (None if reply else as_a_remark(message, acts, request, self._classifier)) or acts
            reading = await self._afresh(request, message, acts, playbook)
            if reply and not changes_the_subject(reading.response, reply):
                reading = self._as_reply(request, reply)
        response = reading.response
        response.own_words = message.own_words
        response.sentiment = SENTIMENTS[sentiment(message, self._settings)]
        # An address or an option's label says nothing of the language that the customer writes in.
        response.language = "" if reply else self._languages.of(message.own_words, message.whole.text)
        return reading._replace(looks_english=self._languages.looks_english(message.whole.text))

    async def is_small_talk(self, text: str) -> bool:
        message = await read_message(text, self._classifier)
        return {"ask", "vague"}.isdisjoint((await read_acts(message, CondenseRequest(), self._classifier)).names)

    def _as_reply(self, request: CondenseRequest, reply: Reply) -> LocalReading:
        awaited = request.awaited
        offered_a_person = awaited.kind == Awaited.KIND_YES_OR_NO and not awaited.HasField("call")
        intent = "other" if reply.picked or reply.call or "reject" in reply.acts else "smalltalk"
        response = CondenseResponse(
            standalone=Standalone(question=request.message),
            intents=[INTENTS["human_handoff" if offered_a_person and "yes" in reply.acts else intent]],
            acts=[ACTS[act] for act in reply.acts],
            picked=reply.picked,
            wanted_call=reply.call,
        )
        return LocalReading(response, settled=bool(awaited.kind) and not reply.lacks_value)

    async def _afresh(
        self, request: CondenseRequest, message: Message, acts: Acts, playbook: TopicModel
    ) -> LocalReading:
        settings = self._settings
        groups = separate(message, acts.substance, await _topics_asked(message, acts, playbook), self._classifier)
        asked = [await self._question(request, message, acts, group, len(groups) == 1, playbook) for group in groups]
        questions = [each.question for each in asked]
        topics = [match for question in questions for match in question.topics]
        if not asked and "auto_reply" not in acts.names and not (request.history and "reject" in acts.names):
            # A playbook may have its own reply to a greeting, or to "who are you?".
            topics = list((await playbook.judge(message.own_words, message.whole)).matches)
        if len(asked) == 1 and asked[0].calls.declined and not any(match.sure for match in topics):
            return self._as_reply(request, Reply(["acknowledge", "no"]))._replace(settled=True)
        requests = [match.name for match in in_order(topics) if match.name in PERSON_ONLY]
        ordinary = [part for each in asked for part in each.ordinary]
        intents = requests + clear_intents(ordinary, settings)
        complains = not {"vague", "reject"}.isdisjoint(acts.names)
        if not intents and (asked or complains):
            intents = [likeliest_intent(message.whole, settings)]
        wanted = next((each.calls.wanted for each in asked if each.calls.wanted), None)
        # "I changed my mind, cancel the order" takes nothing back.
        asks_for_more = wanted or any(match.sure for match in topics)
        response = CondenseResponse(
            standalone=questions[0].standalone
            if len(questions) == 1
            else await self._follow_ups.resolve(message.own_words, request.history, request.subject),
            intents=[INTENTS[intent] for intent in intents or ["smalltalk"]],
            needs_retrieval=any(question.needs_retrieval for question in questions) or (complains and not asked),
            tool_calls=checked_calls([call for each in asked for call in each.calls.look_ups], request.tools),
            acts=[ACTS[act] for act in acts.names if not (act == "withdraw" and asks_for_more)],
            questions=questions,
            topics=in_order(topics),
            wanted_call=wanted,
        )
        if len(questions) == 1 and response.needs_retrieval and not (response.tool_calls or topics):
            response.candidates.extend(await self._follow_ups.candidates(message.own_words, request.history))
        refs = [] if wanted else find_order_refs(message.own_words, settings.order_ref_pattern)
        return LocalReading(
            response,
            settled="auto_reply" in acts.names,
            ruled_out=frozenset(name for each in asked for name in each.ruled_out),
            due_look_ups=[
                *(("lookup_order", {"order_ref": ref}) for ref in refs),
                *(call for each in asked for call in each.calls.look_ups if call[0] == each.runs),
            ],
            runs_a_topics_tool=any(each.runs for each in asked),
            forbids_actions=bool(acts.substance)
            and not wanted
            and (bool(declined(message.whole.text)) or not any(asks_for_it(part.text) for part in acts.substance)),
            enquires=any(map(enquires, acts.substance)),
        )

    async def _question(
        self,
        request: CondenseRequest,
        message: Message,
        acts: Acts,
        parts: Sequence[Part],
        alone: bool,
        playbook: TopicModel,
    ) -> _Asked:
        settings = self._settings
        whole = alone and {"reject", "withdraw", "no"}.isdisjoint(acts.names) and not acts.has_a_preamble
        text = message.own_words if whole else message.written(parts)
        scored = await self._scored(text, message)
        verdict = await playbook.judge(
            text, scored, [part for part in parts if part.text != scored.text and not part.quoted]
        )
        built_in = person_only(message, parts, await self._in_context(request, message), settings)
        if "withdraw" in acts.names:
            built_in = [match for match in built_in if match.sure]
        topics = in_order([*verdict.matches, *(match for match in built_in if match.name not in verdict.ruled_out)])

        runs = playbook.tools.get(topics[0].name, "") if topics else ""
        calls = await self._tools.choose(request, text, parts, runs)
        for match in topics:
            # Where an action does what is asked, a person is only the second choice.
            match.sure &= not (calls.wanted and match.name in PERSON_ONLY and match.name != "human_handoff")
        requested = any(match.sure and match.name in PERSON_ONLY for match in topics)
        changes = any(asks_for_a_change(part, settings.label_score) for part in parts)
        question = Question(
            text=text,
            standalone=await self._standalone(request, text, scored, "reject" in acts.names),
            needs_retrieval=not calls.suffice,
            unmet_request=(calls.unmet or (changes and not calls.wanted)) and not requested,
            topics=topics,
        )
        ordinary = [part for part in parts if not (built_in and part.person_only >= settings.person_only_score)]
        return _Asked(question, calls, ordinary, verdict.ruled_out, runs)

    async def _standalone(self, request: CondenseRequest, text: str, scored: Scored, rejects: bool) -> Standalone:
        if request.awaited.kind == Awaited.KIND_MATTER:
            return Standalone(question=f"{text} {_last_said(request)}".strip() if len(text.split()) < 4 else text)
        # An offer of a person, or a proposal, is no part of what the customer goes on to tell.
        history = request.history[:-1] if request.awaited.kind == Awaited.KIND_YES_OR_NO else request.history
        standalone = await self._follow_ups.resolve(text, history, request.subject)
        if rejects and request.subject and not standalone.lean and not opens_a_question(scored.text):
            return Standalone(question=f"{request.subject} {text}", lean=_PARTLY)
        return standalone

    async def _scored(self, text: str, message: Message) -> Scored:
        if text == message.own_words:
            return message.whole
        tidied = self._classifier.tidy(text)
        known = [part for part in message.parts if part.text == tidied]
        return (known or await self._classifier.score([tidied]))[0]

    async def _in_context(self, request: CondenseRequest, message: Message) -> Scored:
        if len(message.parts) == 1 and acts_on_a_pronoun(message.whole.text) and (before := _last_said(request)):
            return (await self._classifier.score([f"{self._classifier.tidy(before[-200:])} {message.whole.text}"]))[0]
        return message.whole


async def _topics_asked(message: Message, acts: Acts, playbook: TopicModel) -> dict[str, str]:
    """Returns the playbook's topic for each of several parts that by itself surely asks about one."""
    topics = {}
    for part in acts.substance if len(acts.substance) > 1 else ():
        if opens_a_question(part.text) and not part.quoted:
            matches = (await playbook.judge(message.written([part]), part)).matches
            if name := next((match.name for match in matches if match.sure), ""):
                topics[part.text] = name
    return topics


def _last_said(request: CondenseRequest) -> str:
    return next((turn.text for turn in reversed(request.history) if turn.role == ROLE_CUSTOMER), "")
