"""Properties that hold for every decision, whatever the readings and the evidence."""

import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firstline.plans import Ladder
from firstline.v1 import common_pb2 as common
from firstline.v1 import tools_pb2
from firstline.v1 import transcript_pb2 as kinds
from firstline.v1.condenser_pb2 import CondenseResponse, Question, TopicMatch
from firstline.v1.retriever_pb2 import Passage, RetrieveResponse
from firstline_orchestrator import reasons
from firstline_orchestrator.deciding.decide import decide
from firstline_orchestrator.deciding.evidence import Evidence, Finding, Writer
from firstline_orchestrator.deciding.platforms import fits
from firstline_orchestrator.deciding.situation import Policy, Situation
from firstline_orchestrator.deciding.understanding import interpret
from firstline_orchestrator.memory.state import AwaitingConfirmation, Source, State
from firstline_orchestrator.playbook.model import Playbook

LIMIT = 3
START = Situation(
    "words", State(), Playbook(), Policy(Ladder(("free",)), "en", LIMIT), datetime(2030, 1, 1, tzinfo=UTC)
)
PASSAGES = [Passage(chunk_id=str(n), document_id=f"d{n}", corpus=1, title=f"T{n}", text=f"Text {n}.") for n in range(8)]
TOOLS = {"move": tools_pb2.ToolSpec(name="move", action=True, arguments_schema=json.dumps({"required": []}))}


@st.composite
def readings(draw):
    acts = draw(st.sets(st.sampled_from(common.Act.values()[1:]), min_size=1, max_size=2))
    topics = draw(
        st.lists(st.builds(TopicMatch, name=st.sampled_from(reasons.BUILT_IN), sure=st.booleans()), max_size=2)
    )
    topics = topics * (common.ACT_ASK in acts and draw(st.integers(0, 3)) == 0)
    count = draw(st.integers(1, 2)) * (common.ACT_ASK in acts)
    return CondenseResponse(
        acts=acts,
        picked=1,
        own_words="words",
        sentiment=draw(st.sampled_from([common.SENTIMENT_NEUTRAL] * 5 + [common.SENTIMENT_ANGRY])),
        topics=topics,
        questions=[
            Question(text=f"q{n}?", needs_retrieval=True, unmet_request=draw(st.booleans())) for n in range(count)
        ],
        wanted_call=tools_pb2.ToolCall(name="move") if count and draw(st.integers(0, 2)) == 0 else None,
    )


TURNS = st.lists(
    st.tuples(
        readings(),
        st.sampled_from(common.Confidence.values()[1:]),
        st.sampled_from(Writer),
        st.sampled_from([frozenset()] * 4 + [frozenset([common.OUTAGE_RERANKER])]),
    ),
    min_size=1,
    max_size=8,
)


def conversation(turns, guest=False):
    """Yields each turn's situation, understanding, evidence and decision. It searches as the retriever would."""
    situation = replace(START, guest=guest)
    for reading, confidence, writer, outages in turns:
        understanding = interpret(situation, reading, tools_pb2.Profile(), TOOLS)
        allowed = [each for each in PASSAGES if Source.of(each) not in understanding.state.rejected]
        findings = []
        for ask in understanding.asks:
            passages = [each for each in allowed if ask.picked in (None, Source.of(each))][:5]
            findings.append(Finding(ask, RetrieveResponse(passages=passages, confidence=confidence)))
        proposed = (
            tools_pb2.Action(id="a", call=understanding.wanted, question="Move?") if understanding.wanted else None
        )
        evidence = Evidence(findings, proposed=proposed, outages=outages, writer=writer)
        decision = decide(situation, understanding, evidence)
        yield situation, understanding, evidence, decision
        if decision.handoff or decision.execute:
            return
        situation = replace(situation, state=State.model_validate(json.loads(json.dumps(decision.state.record))))


@settings(max_examples=300)
@given(TURNS)
def test_every_turn_has_a_kind_something_to_say_and_a_reason(turns):
    for _, understanding, _, decision in conversation(turns):
        assert decision.kind != kinds.REPLY_KIND_UNSPECIFIED
        assert decision.why
        assert decision.paragraphs or decision.write_from or decision.execute
        assert (decision.kind == kinds.REPLY_KIND_HANDOFF) == bool(decision.handoff)
        assert len(decision.options) <= 3
        offers = decision.kind == kinds.REPLY_KIND_DECLINE and common.ACT_NO not in understanding.acts
        assert decision.options or not (offers or decision.kind == kinds.REPLY_KIND_CHOICES)


@settings(max_examples=300)
@given(TURNS)
def test_what_was_rejected_is_never_given_again(turns):
    rejected, last = set(), set()
    for _, understanding, _, decision in conversation(turns):
        rejected |= last if understanding.rejects else set()
        given_now = {citation.document_id for citation in decision.citations}
        assert given_now.isdisjoint(rejected)
        last = given_now


@settings(max_examples=300)
@given(TURNS, st.booleans())
def test_only_a_clear_yes_to_the_last_replys_proposal_executes_and_never_a_guests(turns, guest):
    before = None
    for situation, understanding, _, decision in conversation(turns, guest):
        if decision.execute:
            assert not guest
            assert before == kinds.REPLY_KIND_CONFIRM
            assert isinstance(situation.state.awaiting, AwaitingConfirmation)
            said = set(understanding.reading.acts)
            assert common.ACT_YES in said
            assert said.isdisjoint({common.ACT_NO, common.ACT_DOUBT, common.ACT_SUPPLY, common.ACT_ASK})
        before = decision.kind


@settings(max_examples=300)
@given(TURNS)
def test_failures_end_in_a_person_and_an_outage_is_no_failure(turns):
    for situation, understanding, evidence, decision in conversation(turns):
        assert decision.state.failed_turns < LIMIT or decision.handoff
        if evidence.outages and not understanding.rejects:
            assert decision.state.failed_turns <= situation.state.failed_turns
            assert not decision.gap


@given(st.sets(st.sampled_from(reasons.BUILT_IN), min_size=1), st.randoms())
def test_the_first_reason_in_order_names_the_handoff(names, random):
    topics = [TopicMatch(name=name, sure=True) for name in random.sample(sorted(names), len(names))]
    reading = CondenseResponse(acts=[common.ACT_ASK], topics=topics, sentiment=common.SENTIMENT_ANGRY)
    ((*_, decision),) = conversation([(reading, common.CONFIDENCE_NONE, Writer.ABSENT, frozenset())])
    order = ["legal", "data_deletion", "billing_dispute", "refund_request", "cancellation"]
    assert decision.handoff.reason == next((f"policy:{name}" for name in order if name in names), "explicit_request")


def decided_on(reading, *searches, situation=START):
    understanding = interpret(situation, reading, tools_pb2.Profile(), TOOLS)
    return decide(situation, understanding, Evidence(list(map(Finding, understanding.asks, searches))))


def decided(reading, *found):
    """Each question's search finds those passages, and is weak if there are any."""
    searches = [RetrieveResponse(passages=each, confidence=common.CONFIDENCE_WEAK if each else 0) for each in found]
    return decided_on(reading, *searches)


def asking(*texts, acts=(common.ACT_ASK,), **fields):
    questions = [Question(text=text, needs_retrieval=True) for text in texts]
    return CondenseResponse(acts=acts, questions=questions, **fields)


def test_two_doubtful_questions_share_the_choices():
    assert list(decided(asking("a?", "b?"), PASSAGES[:3], PASSAGES[3:6]).options) == ["T0", "T3", "T1"]


def test_a_question_with_no_choices_is_named_beside_the_choices_for_another():
    decision = decided(asking("Do owls fly?", "Do eels swim?"), PASSAGES[:2], [])
    assert decision.paragraphs[0] == 'I couldn\'t find an answer to "Do eels swim?".'
    assert "Do owls fly?" in decision.paragraphs[1]
    assert (decision.kind, decision.gap) == (kinds.REPLY_KIND_CHOICES, "Do eels swim?")


@pytest.mark.parametrize(
    ("name", "enquiry", "found", "kind"),
    [
        ("cancellation", True, PASSAGES, kinds.REPLY_KIND_CHOICES),
        ("cancellation", True, [], kinds.REPLY_KIND_QUESTION),
        ("cancellation", False, PASSAGES, kinds.REPLY_KIND_QUESTION),
        ("human_handoff", True, PASSAGES, kinds.REPLY_KIND_QUESTION),
    ],
)
def test_a_doubtful_topic_gets_choices_only_when_it_asks_how_something_is_done(name, enquiry, found, kind):
    decision = decided(asking("a?", topics=[TopicMatch(name=name, enquiry=enquiry)]), found)
    assert decision.kind == kind
    assert "a person" in " ".join(decision.paragraphs)


def test_the_innermost_heading_that_names_a_device_says_whom_a_passage_fits():
    steps = Passage(title="Sync on Mac and Android", breadcrumb=["On Android"], text="Open the app.")
    assert (fits(steps, ["android"]), fits(steps, ["macos"]), fits(steps, [])) == (True, False, True)
    assert fits(Passage(title="Sync", text="Open the app."), ["ios"])
    tabs = Passage(title="Sync", text=f"**Windows**\n\n{'Open the tray menu. ' * 9}\n\n**Linux**\n\nRun sync.")
    assert (fits(tabs, ["linux"]), fits(tabs, ["ios"])) == (True, False)
    filed = Passage(document_id="apps/android/sync", title="Sync", text="Open the app.")
    assert (fits(filed, ["android"]), fits(filed, ["ios"])) == (True, False)


@given(st.booleans())
def test_choices_say_so_when_the_documents_may_not_answer_at_all(doubtful):
    search = RetrieveResponse(passages=PASSAGES, confidence=common.CONFIDENCE_WEAK, doubtful=doubtful)
    decision = decided_on(asking("q?"), search)
    assert decision.kind == kinds.REPLY_KIND_CHOICES
    assert ("may not cover that" in decision.paragraphs[0]) == doubtful


NEAR = {"passages": PASSAGES, "confidence": common.CONFIDENCE_WEAK}


def test_a_bare_subject_is_asked_about_once_unless_the_documents_plainly_speak_of_it():
    bare, doubtful = asking("q?", acts=[common.ACT_ASK, common.ACT_VAGUE]), RetrieveResponse(**NEAR, doubtful=True)
    assert decided_on(bare, RetrieveResponse(**NEAR)).kind == kinds.REPLY_KIND_CHOICES
    for search in (doubtful, RetrieveResponse(confidence=common.CONFIDENCE_NONE)):
        asked = decided_on(bare, search)
        assert (asked.kind, asked.gap, asked.state.failed_turns) == (kinds.REPLY_KIND_QUESTION, "", 0)
    assert decided_on(bare, doubtful, situation=replace(START, state=asked.state)).kind == kinds.REPLY_KIND_CHOICES


@given(st.booleans())
def test_choices_for_a_thing_that_no_passage_names_are_still_a_gap(unnamed):
    decision = decided_on(asking("q?"), RetrieveResponse(**NEAR, doubtful=True, signals={"unnamed": unnamed}))
    assert (decision.kind, decision.gap) == (kinds.REPLY_KIND_CHOICES, "q?" if unnamed else "")


def test_someone_who_may_want_a_person_is_asked_whatever_else_they_may_want():
    topics = [TopicMatch(name=name, enquiry=True) for name in ("refund_request", "human_handoff")]
    assert decided(asking("q?", topics=topics), PASSAGES).kind == kinds.REPLY_KIND_QUESTION
    assert decided(asking("q?", topics=topics[:1]), PASSAGES).kind == kinds.REPLY_KIND_CHOICES
