from dataclasses import replace
from types import SimpleNamespace

import pytest

from firstline.v1 import common_pb2 as common
from firstline.v1.condenser_pb2 import CondenseResponse, Question
from firstline.v1.retriever_pb2 import Passage, RetrieveResponse, Standalone, Thresholds
from firstline_orchestrator.deciding.understanding import interpret
from firstline_orchestrator.memory.state import AwaitingPick, Shown, Source, State
from firstline_orchestrator.turn.gather import find
from tests.orchestrator.deciding.test_decide import START

FOUND = RetrieveResponse(
    confidence=common.CONFIDENCE_WEAK,
    thresholds=Thresholds(strong=0.6, weak=0.4),
    passages=[
        Passage(document_id="ink", title="Ordering ink", text="Printer ink ships on Mondays.", score=0.55),
        Passage(document_id="printing", title="Restarting", text="Switch the printer off and on.", score=0.5),
        Passage(document_id="jams", title="Paper jams", text="Open the tray and pull the paper out.", score=0.45),
    ],
)


async def finding_for(situation, reading, retrieve):
    turn = SimpleNamespace(situation=situation, attempt=lambda _, search: search)
    understanding = interpret(situation, reading, None, {})
    (finding,) = await find(turn, understanding, SimpleNamespace(retrieve=retrieve), quoting=True)
    return finding


@pytest.mark.parametrize(
    ("detail", "kept"),
    [
        ("", ["printing"]),
        ("the tray is full of paper", ["jams"]),
        ("it smells of smoke", []),
        ("the switch is stuck, melted and smoking", ["printing"]),
    ],
)
async def test_after_a_rejection_only_what_fits_it_is_kept(detail, kept):
    async def retrieve(_):
        return FOUND

    shown = Shown(sources=(Source(corpus=1, document_id="printing", breadcrumb=("Cables",)),))
    situation = replace(START, state=State(subject="It won't print", question="It won't print", shown=shown))
    questions = [Question(text=detail, needs_retrieval=True)] if detail else []
    finding = await finding_for(situation, CondenseResponse(acts=[common.ACT_REJECT], questions=questions), retrieve)
    assert [passage.document_id for passage in finding.passages] == kept


async def test_rejected_choices_take_their_further_sections_with_them_and_leave_no_article_to_go_on_in():
    requests = []

    async def retrieve(request):
        requests.append(request)
        return FOUND

    first, further = (Source(corpus=1, document_id="printing", breadcrumb=(name,)) for name in ("Cables", "Drivers"))
    offer = AwaitingPick(
        options=("Cables",), question="It won't print", sources=(first,), chunk_ids=("1",), further=((further,),)
    )
    situation = replace(START, state=State(subject=offer.question, question=offer.question, awaiting=offer))
    finding = await finding_for(situation, CondenseResponse(acts=[common.ACT_REJECT]), retrieve)
    assert list(requests[0].exclude) == [first.section, further.section]
    assert not finding.passages


@pytest.mark.parametrize(("last", "unnamed", "kept"), [("ink", 0, ["ink"]), ("ink", 1, ["ink"]), ("jams", 0, [])])
async def test_a_follow_up_that_scores_badly_gets_the_last_article_only_if_it_leads_there(last, unnamed, kept):
    async def retrieve(_):
        nothing = {"confidence": common.CONFIDENCE_NONE, "signals": {"unnamed": unnamed}}
        return RetrieveResponse(passages=FOUND.passages, thresholds=FOUND.thresholds, **nothing)

    situation = replace(START, state=State(shown=Shown(sources=(Source(corpus=1, document_id=last, breadcrumb=()),))))
    question = Question(text="when?", standalone=Standalone(question="Ink when?", lean=1), needs_retrieval=True)
    finding = await finding_for(situation, CondenseResponse(acts=[common.ACT_ASK], questions=[question]), retrieve)
    assert [passage.document_id for passage in finding.passages] == kept
    assert (finding.search.doubtful, finding.sure) == (bool(kept), False)
