"""The decision for a message that asks something: an answer, choices or a decline."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from google.protobuf.json_format import MessageToDict

from firstline.text.markdown import inert
from firstline.v1 import common_pb2 as common
from firstline.v1 import tools_pb2
from firstline.v1 import transcript_pb2 as kinds
from firstline.v1.retriever_pb2 import CORPUS_TICKETS, Passage
from firstline.v1.transcript_pb2 import Citation
from firstline_orchestrator.deciding import handing_off, wording
from firstline_orchestrator.deciding.choices import Choice, choices_among, shared
from firstline_orchestrator.deciding.decision import Decision
from firstline_orchestrator.deciding.evidence import Evidence, Finding, Writer
from firstline_orchestrator.deciding.platforms import fits
from firstline_orchestrator.deciding.situation import Situation
from firstline_orchestrator.deciding.sureness import is_second_best, is_sure
from firstline_orchestrator.deciding.understanding import QUESTION_LENGTH, Understanding
from firstline_orchestrator.memory.records import clipped
from firstline_orchestrator.memory.state import AwaitingConsent, AwaitingPick, Shown, Source, State
from firstline_orchestrator.reasons import ASKS_FOR_A_PERSON

# An LLM reads this many passages for each question.
READ_BY_THE_LLM = 5
# About as many as the customer can still see.
REMEMBERED_QUOTATIONS = 4
GAP_LENGTH = 300
# Of a question that is named as unanswered.
NAMED_LENGTH = 120
CAVEATS = {
    common.OUTAGE_RETRIEVER: "retriever_down",
    common.OUTAGE_TOOLS: "tools_down",
    common.OUTAGE_CONDENSER: "condenser_down",
}


def answer(situation: Situation, understanding: Understanding, evidence: Evidence) -> Decision:
    state, topic = _on_the_subject(understanding, evidence), understanding.handoff_topic
    decision, left = _what_is_sure(situation, understanding, evidence, state)
    answered = bool(decision.paragraphs) or decision.write_from is not None
    unmet = any(ask.unmet for ask in understanding.asks)
    # Choices may hold the answer to "how do I cancel a booking?", and they name a person as well.
    wants_a_person = any(match.name == ASKS_FOR_A_PERSON for match in understanding.reading.topics)
    enquiry = topic is not None and topic.enquiry and not (wants_a_person or answered)
    offer = not ((unmet and answered) or (topic and not enquiry) or evidence.writer is Writer.FOUND_NO_ANSWER)
    offered = [choices_among(_fitting(situation, understanding, finding)) if offer else [] for finding in left]
    doubtful = list(compress(left, offered))
    missed = [finding for finding in left if finding not in doubtful]
    if topic and not (answered or doubtful):
        why = f"The message may be about {topic.name}, and the documentation has no sure answer to it."
        asking = Decision(kinds.REPLY_KIND_QUESTION, why, state)
        return handing_off.offering_a_person(asking, understanding, "ask_first", topic.name, state.question)

    if answered or doubtful:
        decision = _saying(decision, *(_unanswered(understanding, each) for each in missed))
    if doubtful:
        # The documentation may say how customers make that change themselves.
        decision = _saying(decision, understanding.voice.say("cannot_do") if unmet else "")
        decision = _with_choices(understanding, evidence, decision, doubtful, shared(offered), answered)
    decision = _saying(decision, *(understanding.voice.say(CAVEATS[o]) for o in CAVEATS if o in evidence.outages))
    if not (answered or doubtful):
        decision = _declining(situation, understanding, evidence, state, unmet)
    elif unmet and answered:
        # An order's status is no answer to a request to change it.
        met = decision.citations or decision.write_from
        decision = replace(decision, kind=kinds.REPLY_KIND_ANSWER if met else kinds.REPLY_KIND_DECLINE)
        decision = _saying(decision, understanding.voice.say("cannot_do"))
        decision = handing_off.offering_a_person(decision, understanding, topic=topic.name if topic else "")
    elif len(decision.paragraphs) == 1 and tools_pb2.TOOL_STATUS_NO_ACCOUNT in (
        result.status for result in evidence.account
    ):
        refusal = replace(decision, kind=kinds.REPLY_KIND_DECLINE, why="The customer has no account to look in.")
        decision = handing_off.offering_a_person(refusal, understanding)
    elif topic and not doubtful:
        decision = handing_off.offering_a_person(decision, understanding, "offer_instead", topic.name)
    # The nearest sources are offered for a thing that none of them names, but the documentation still lacks it.
    unnamed = [each for each in doubtful if each.search and each.search.signals.get("unnamed")]
    return _counted(situation, understanding, evidence, decision, [*missed, *unnamed])


def _on_the_subject(understanding: Understanding, evidence: Evidence) -> State:
    """The state with this message's question and order in it. What was pending lapses."""
    state = understanding.state.but(awaiting=None)
    if understanding.asks:
        ask = understanding.asks[-1]
        same_subject = state.subject and (ask.leans or ask.text == state.question)
        state = state.but(subject=state.subject if same_subject else ask.question, question=ask.question)
    orders = [MessageToDict(result.data).get("order_ref") for result in evidence.found_in_account]
    return state.but(order_ref=str(next(filter(None, reversed(orders)), state.order_ref)))


def _what_is_sure(
    situation: Situation, understanding: Understanding, evidence: Evidence, state: State
) -> tuple[Decision, list[Finding]]:
    """An answer to all that can be answered with no hedge, and the searches that it leaves open."""
    voice = understanding.voice
    topics = tuple(ask.fixed_reply for ask in understanding.asks if ask.fixed_reply)
    fixed = [rule.text_in(voice.language) for name in topics if (rule := situation.playbook.rule(name))]
    account = list(dict.fromkeys(result.summary for result in evidence.account))
    searched = [finding for finding in evidence.findings if finding.ask.search]
    if account and len(evidence.findings) == 1:
        # The account has answered this very question, and beside that a doubtful passage is only noise.
        searched = [finding for finding in searched if finding.sure]

    readable = [finding for finding in searched if finding.passages]
    picked = any(finding.ask.picked for finding in readable)
    if evidence.writer is Writer.READY and (readable or evidence.found_in_account) and not picked:
        found = (passage for finding in readable for passage in finding.passages[:READ_BY_THE_LLM])
        passages = list({passage.chunk_id: passage for passage in found if fits(passage, state.platforms)}.values())
        why = "The LLM wrote the answer from what was found."
        state = state.but(shown=Shown(sources=tuple(map(Source.of, evidence.cited or passages[:1])), topics=topics))
        decision = Decision(kinds.REPLY_KIND_ANSWER, why, state, fixed, write_from=passages)
        return decision, [finding for finding in searched if finding not in readable]

    doubted = is_second_best(understanding) or evidence.writer is Writer.FOUND_NO_ANSWER
    sure = [finding for finding in searched if not doubted and is_sure(finding, understanding.state)]
    quoted = list({wording.fingerprint(each.passages[0]): each.passages[0] for each in sure}.values())
    paragraphs, first = [*account, *fixed], _next_number(evidence.cited)
    for number, passage in enumerate(quoted, first):
        if understanding.rejects:
            paragraphs.append(voice.say("try_instead"))
        elif passage.corpus == CORPUS_TICKETS:
            paragraphs.append(voice.say("from_ticket"))
        elif len(evidence.findings) > 1:
            paragraphs.append(f"**{inert(wording.label_of(passage))}**")
        paragraphs.append(wording.quotation(passage, number))
    grounds = {"a look-up": account, "the playbook": fixed, "a picked source" if picked else "a strong passage": quoted}
    joined = (Source.of(section) for passage in quoted for section in passage.joined)
    shown = Shown(sources=(*map(Source.of, quoted), *joined), topics=topics)
    digests = (*state.quoted, *map(wording.fingerprint, quoted))[-REMEMBERED_QUOTATIONS:]
    decision = Decision(
        kinds.REPLY_KIND_ANSWER,
        f"The answer is from {' and '.join(name for name, used in grounds.items() if used)}.",
        state.but(shown=shown, quoted=digests),
        paragraphs,
        [wording.citation(passage, number) for number, passage in enumerate(quoted, first)],
    )
    return decision, [finding for finding in searched if finding not in sure]


def _fitting(situation: Situation, understanding: Understanding, finding: Finding) -> list[Passage]:
    """The passages that are worth offering to this customer."""
    floor, foreign = finding.search.thresholds.weak if finding.search else 0, _foreign(situation, understanding)
    return [
        passage
        for passage in finding.passages
        if passage.score >= floor and fits(passage, understanding.state.platforms)
        # A search in a language that the documentation lacks finds only chance likenesses.
        if not foreign or passage.locale.startswith(understanding.voice.language)
    ]


def _with_choices(
    understanding: Understanding,
    evidence: Evidence,
    decision: Decision,
    findings: Sequence[Finding],
    choices: Sequence[Choice],
    answered: bool,
) -> Decision:
    passages, voice = [choice[0] for choice in choices], understanding.voice
    first = _next_number([*evidence.cited, *decision.citations])
    awaiting = AwaitingPick(
        options=tuple(map(wording.label_of, passages)),
        question=clipped(" ".join(finding.ask.question for finding in findings), QUESTION_LENGTH),
        sources=tuple(map(Source.of, passages)),
        chunk_ids=tuple(passage.chunk_id for passage in passages),
        further=tuple(tuple(map(Source.of, choice[1:])) for choice in choices),
    )
    nearest = all(each.search and each.search.doubtful for each in findings)
    opening = voice.say("choices_instead" if understanding.rejects else "choices_nearest" if nearest else "choices")
    if len(findings) < len(understanding.asks) or answered:
        opening = voice.say("choices_for", question=" ".join(map(_named, findings)))
    if not answered:
        why = "No passage is surely the answer, so the likeliest are offered."
        decision = replace(decision, kind=kinds.REPLY_KIND_CHOICES, why=why)
    listing = wording.listing(choices, first, " ".join(each.ask.text for each in findings), voice)
    return replace(
        _saying(decision, opening, listing),
        state=decision.state.but(awaiting=awaiting),
        citations=[*decision.citations, *(wording.citation(each, n) for n, each in enumerate(passages, first))],
    )


def _declining(
    situation: Situation, understanding: Understanding, evidence: Evidence, state: State, unmet: bool
) -> Decision:
    if common.OUTAGE_RETRIEVER in evidence.outages:
        sentence, why = "retriever_down", "The retriever is down."
    elif common.OUTAGE_TOOLS in evidence.outages:
        sentence, why = "lookup_down", "The account cannot be reached."
    elif unmet:
        sentence, why = "cannot_do", "The customer asks for a change that no action makes."
    elif _foreign(situation, understanding):
        sentence, why = "other_language", "The message is not in the documentation's language."
    elif understanding.rejects:
        sentence, why = "nothing_else", "Nothing else fits the question."
    elif evidence.writer is Writer.FOUND_NO_ANSWER:
        sentence, why = "nothing", "The LLM found no answer in the passages."
    else:
        sentence, why = "nothing", "No passage answers the question."
    voice, english = understanding.voice, situation.policy.corpus_language == "en"
    said = voice.say(sentence, language=voice.say("language_en" if english else "language_other"))
    decline = Decision(kinds.REPLY_KIND_DECLINE, why, state.but(shown=Shown()), [said])
    turned_down = isinstance(understanding.state.awaiting, AwaitingConsent) and common.ACT_NO in understanding.acts
    return decline if turned_down else handing_off.offering_a_person(decline, understanding)


def _counted(
    situation: Situation, understanding: Understanding, evidence: Evidence, decision: Decision, left: Sequence[Finding]
) -> Decision:
    """Judges whether the turn failed. An outage says nothing about whether the agent can help."""
    before, now = understanding.state.awaiting, decision.state.awaiting
    if understanding.rejects:
        why = f"The customer rejected the last answer. {decision.why}"
        # One question is one gap, however many answers to it are rejected.
        gap = "" if understanding.state.failed_turns else clipped(situation.state.question, GAP_LENGTH)
        return handing_off.after_a_failure(situation, understanding, evidence, replace(decision, why=why, gap=gap))
    if evidence.outages:
        return decision
    gaps = [each.ask for each in left if not (each.ask.unmet or _foreign(situation, understanding))]
    decision = replace(decision, gap=clipped(gaps[0].question, GAP_LENGTH) if gaps else "")
    helped = evidence.found_in_account or decision.write_from or decision.state.shown != Shown()
    if any(ask.picked for ask in understanding.asks) and helped:
        # A pick is only the second half of an offer, so the failures before it still count.
        return decision
    if decision.kind == kinds.REPLY_KIND_ANSWER and helped:
        return replace(decision, state=decision.state.but(failed_turns=0))
    if isinstance(now, AwaitingPick):
        # The customer put it another way, and is offered the same again.
        stuck = isinstance(before, AwaitingPick) and set(now.sources) <= set(before.sources)
        failed = stuck or understanding.reading.sentiment == common.SENTIMENT_ANGRY
    else:
        # "Please sign in" and "there is no such order" are true, and only an upset customer is let down by them.
        told = any(result.status != tools_pb2.TOOL_STATUS_OK for result in evidence.account)
        failed = understanding.upset or not told
    return handing_off.after_a_failure(situation, understanding, evidence, decision) if failed else decision


def _foreign(situation: Situation, understanding: Understanding) -> bool:
    translated = any(ask.translated for ask in understanding.asks)
    return understanding.voice.language != situation.policy.corpus_language and not translated


def _unanswered(understanding: Understanding, finding: Finding) -> str:
    # An unmet request is named by the sentence that offers a person for it.
    return "" if finding.ask.unmet else understanding.voice.say("unanswered", question=_named(finding))


def _next_number(citations: Sequence[Citation]) -> int:
    return max((citation.number for citation in citations), default=0) + 1


def _named(finding: Finding) -> str:
    return inert(clipped(finding.ask.text, NAMED_LENGTH))


def _saying(decision: Decision, *paragraphs: str) -> Decision:
    return replace(decision, paragraphs=[*decision.paragraphs, *filter(None, paragraphs)])
