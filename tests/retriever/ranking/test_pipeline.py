"""Ranking over gRPC, with the real models and the sample company."""

import asyncio

import pytest
from pymongo import AsyncMongoClient

from firstline.cli.ingest import load
from firstline.client import Client
from firstline.errors import InvalidArgument, PermissionDenied
from firstline.sample import PATHS
from firstline.v1.calibration_pb2 import (
    Calibration,
    ClearCalibrationsRequest,
    ListCalibrationsRequest,
    LogisticModel,
    PutCalibrationRequest,
)
from firstline.v1.common_pb2 import (
    CONFIDENCE_NONE,
    CONFIDENCE_STRONG,
    CONFIDENCE_WEAK,
    ROLE_ASSISTANT,
    ROLE_CUSTOMER,
    Turn,
)
from firstline.v1.retriever_pb2 import Section, Standalone
from firstline.versions import version_tag
from firstline_reranker.app import app as reranker
from firstline_reranker.settings import DEFAULT_MODEL, DEFAULT_SCREENING_MODEL
from firstline_retriever.app import app as retriever
from tests.retriever.documents import Desk, article

SSO = "Do you support SAML SSO?"


@pytest.fixture(scope="module")
async def desk(services):
    await services.start(reranker)
    await services.start(retriever, reranker_timeout=60)
    with Client(services.addresses, services.authority.admin()) as client:
        for kind in ("articles", "tickets"):
            await asyncio.to_thread(load, client, kind, PATHS[kind])
    return Desk(services)


def calibration(**fields):
    model = LogisticModel(weights={"logit": 1}, threshold=0.5)
    return Calibration(**{"reranker_model": "m", "answerable": model, "found": model, "first": model} | fields)


async def converse(desk, *messages):
    """The last reply, with each quoted answer in the history as the orchestrator would send it."""
    history = []
    for message in messages:
        reply = await desk.ask(message, history=history, excerpts=True)
        quoted = f"{reply.passages[0].excerpt} [1]"
        history += [Turn(role=ROLE_CUSTOMER, text=message), Turn(role=ROLE_ASSISTANT, text=quoted)]
    return reply


@pytest.mark.parametrize("second", ["Is it on Pro?", "Is it available on Pro?"])
async def test_how_much_is_that_gets_the_price_of_what_was_asked_about(desk, second):
    assert (await desk.find("and how much is that?"))[0] == "shipping-rates"
    reply = await converse(desk, SSO, second, "and how much is that?")
    assert "$4 per user per month" in reply.passages[0].excerpt
    assert reply.confidence == CONFIDENCE_STRONG


async def test_a_new_question_finds_what_it_would_if_nothing_had_come_before(desk):
    alone, after = await desk.ask("How do I export invoices?"), await converse(desk, SSO, "How do I export invoices?")
    assert [each.chunk_id for each in after.passages[:3]] == [each.chunk_id for each in alone.passages[:3]]
    assert after.confidence == alone.confidence
    assert not any("SSO" in passage.text for passage in after.passages)


async def test_a_new_subject_in_two_words_wins_over_the_old_one(desk):
    assert (await converse(desk, SSO, "export invoices")).passages[0].document_id == "export-invoices"


async def test_a_rewrite_is_searched_for_in_place_of_the_history(desk):
    standalone = Standalone(question="How much does SAML SSO cost?", lean=1)
    assert (await desk.ask("how much is that?", standalone=standalone)).passages[0].breadcrumb == ["SSO pricing"]


async def test_a_rambling_message_finds_its_ticket_with_confidence(desk):
    reply = await desk.ask(
        "hi team, hope you're well, nobody can log in since this morning, okta just dumps us back at the start, "
        "please help!!"
    )
    assert (reply.passages[0].document_id, reply.confidence) == ("T-2101", CONFIDENCE_STRONG)


@pytest.mark.parametrize("question", [SSO, "What is your refund policy?", "I forgot my password", "AUTH_302"])
async def test_a_plainly_answered_question_is_strong_and_quotes_one_passage(desk, question):
    reply = await desk.ask(question, excerpts=True)
    assert reply.confidence == CONFIDENCE_STRONG
    assert [bool(passage.excerpt) for passage in reply.passages] == [True, False, False, False, False]
    assert reply.passages[0].excerpt in reply.passages[0].text


@pytest.mark.parametrize("question", ["What is the tallest mountain in Peru?", "Can I pay with Bitcoin?"])
async def test_a_question_that_nothing_answers_has_no_confidence(desk, question):
    assert (await converse(desk, SSO, question)).confidence == CONFIDENCE_NONE


async def test_the_conversation_alone_never_makes_a_follow_up_strong(desk):
    assert (await converse(desk, SSO, "banana bread?")).confidence != CONFIDENCE_STRONG


async def test_asking_for_more_passages_only_adds_to_the_end(desk):
    replies = [await desk.ask("How do I export my data?", top_k=count) for count in (3, 8, 30)]
    three, eight, thirty = ([passage.chunk_id for passage in reply.passages] for reply in replies)
    assert (three, eight, len(set(thirty))) == (thirty[:3], thirty[:8], 30)
    assert len({reply.confidence_score for reply in replies}) == 1


async def test_steps_longer_than_a_chunk_are_quoted_whole(desk):
    steps = [
        f"{n}. Turn dial number {n} of the loom slowly to the left until the lamp beside it glows."
        for n in range(1, 25)
    ]
    await desk.store(article("loom", "\n".join(steps), "Calibrate the loom"))
    quoted = (await desk.ask("How do I calibrate the loom?", excerpts=True)).passages[0].excerpt
    assert [line for line in quoted.splitlines() if line] == steps


async def test_a_model_is_never_strong_until_it_has_a_calibration(desk, services):
    other = await services.start(reranker, "other-reranker", reranker_model=DEFAULT_SCREENING_MODEL)
    address = await services.start(retriever, "other-retriever", reranker_address=other, reranker_timeout=60)
    ask, scales = Desk(services, address).ask, services.client(services.authority.admin(), address).calibrations
    assert (await ask(SSO)).confidence == CONFIDENCE_WEAK

    scale = calibration(reranker_model=DEFAULT_SCREENING_MODEL)
    await scales.PutCalibration(PutCalibrationRequest(calibration=scale))
    listed = await scales.ListCalibrations(ListCalibrationsRequest())
    assert (list(listed.calibrations), listed.reranker_model) == ([scale], DEFAULT_SCREENING_MODEL)
    assert (await ask(SSO)).confidence == CONFIDENCE_STRONG

    assert (await scales.ClearCalibrations(ClearCalibrationsRequest())).deleted == 1
    assert (await ask(SSO)).confidence == CONFIDENCE_WEAK


async def test_only_an_admin_stores_a_calibration_and_only_a_sound_one(desk, services):
    def put(token, **fields):
        return services.client(token).calibrations.PutCalibration(
            PutCalibrationRequest(calibration=calibration(**fields))
        )

    with pytest.raises(PermissionDenied):
        await put(services.authority.service("enterprise"))
    with pytest.raises(InvalidArgument, match="cannot weigh 'luck'"):
        await put(services.authority.admin(), order={"luck": 1})
    with pytest.raises(InvalidArgument, match="threshold"):
        await put(services.authority.admin(), first=LogisticModel(threshold=1))


@pytest.mark.parametrize("question", ["Can I import from Wrike?", "does the slack integration work with mattermost"])
async def test_a_question_about_something_that_no_passage_names_is_never_strong(desk, question):
    for excerpts in (True, False):
        assert (await desk.ask(question, excerpts=excerpts)).confidence != CONFIDENCE_STRONG


async def test_a_british_spelling_is_not_taken_for_a_name(desk):
    assert not (await desk.ask("how do I export invoices in colour")).signals["unnamed"]


async def test_an_unknown_error_code_is_not_answered_with_a_known_one(desk):
    assert (await desk.ask("I get error AUTH_877 when signing in", excerpts=True)).confidence != CONFIDENCE_STRONG


async def test_the_customers_own_order_number_buries_no_article_that_shows_another(desk):
    await desk.store(article("engrave", "To engrave an order, quote its number, such as ORD-5555.", "Engraving"))
    reply = await desk.ask("How do I engrave order ORD-2871?", excerpts=True)
    assert (reply.passages[0].document_id, reply.confidence) == ("engrave", CONFIDENCE_STRONG)


@pytest.mark.parametrize(
    "aside", ["No need for a person.", "Think of the trees before you print. Registered in Wales, number 5512."]
)
async def test_an_aside_changes_neither_the_quote_nor_the_confidence(desk, aside):
    question = "How do I rotate an API token?"
    plain, padded = [await desk.ask(text, plan="pro", excerpts=True) for text in (question, f"{question} {aside}")]
    assert (padded.passages[0].excerpt, padded.confidence_score) == (plain.passages[0].excerpt, plain.confidence_score)


async def test_a_question_after_a_pasted_log_is_answered(desk):
    log = " ".join(f"12:{second:02} worker-{second} heartbeat ok." for second in range(250))
    assert (await desk.find(f"{log} How do I restore a deleted task?"))[0] == "restore-deleted"


async def test_a_follow_up_moves_on_from_the_passage_just_quoted(desk):
    reply = await converse(desk, "Can I use SSO?", "Is it available on Pro?", "How do I set it up?")
    assert reply.passages[0].breadcrumb == ["Turn on SSO"]


async def test_a_page_of_an_old_version_answers_only_a_question_that_names_it(desk):
    await desk.store(article("spindle-1", "A spindle holds 5 reels.", "Spindle limits", tags=[version_tag("1.0")]))
    assert "spindle-1" not in await desk.find("How many reels does a spindle hold?")
    assert (await desk.find("How many reels does a spindle hold in version 1.0?"))[0] == "spindle-1"


async def test_a_calibration_of_the_last_release_is_kept_and_named_but_not_used(desk, services, mongo_uri):
    scale = {"reranker_model": DEFAULT_MODEL, "weights": {"lead": 1}, "bias": -99, "weak_at": 0.2, "strong_at": 0.7}
    record = {"_id": {"reranker": DEFAULT_MODEL, "embedder": ""}, "format": 1, "scale": scale}
    mongo = AsyncMongoClient(mongo_uri)
    await mongo[services.database]["calibrations"].insert_one(record)
    listed = await services.client(services.authority.admin()).calibrations.ListCalibrations(ListCalibrationsRequest())
    assert listed.outdated == [DEFAULT_MODEL]
    assert (await desk.ask(SSO)).confidence == CONFIDENCE_STRONG
    assert await mongo[services.database]["calibrations"].find_one() == record
    await mongo.close()


async def test_a_follow_up_that_names_another_page_leaves_the_one_just_quoted(desk):
    reply = await converse(desk, "How do I export the whole workspace?", "what about invoices?")
    assert reply.passages[0].document_id == "export-invoices"


async def test_a_question_about_nothing_but_an_unknown_product_is_declined(desk):
    assert (await desk.ask("is there a smartsheet integration", excerpts=True)).confidence == CONFIDENCE_NONE


async def test_a_follow_up_is_not_strong_on_a_passage_that_lacks_what_it_adds(desk):
    reply = await converse(desk, "How do I connect Slack?", "how do I mute it?")
    assert reply.confidence != CONFIDENCE_STRONG


async def test_a_pick_in_a_long_section_gives_the_passage_that_was_offered(desk):
    paragraphs = [f"Loom number {number} weaves cloth from its yarn, by day and by night." for number in range(90)]
    await desk.store(article("looms", "\n\n".join(paragraphs), "Looms"))
    only = [Section(document_id="looms")]
    last = (await desk.ask("looms", only=only)).passages[-1]
    first = (await desk.ask("looms", only=only, chunk_id=last.chunk_id, excerpts=True)).passages[0]
    assert (first.chunk_id, first.excerpt) == (last.chunk_id, last.text)


async def test_a_picked_section_is_quoted_whole(desk):
    paragraphs = [f"Paragraph {number} tells of the kiln, which fires clay at a great heat." for number in range(40)]
    await desk.store(article("kiln", "\n\n".join(paragraphs), "Kilns"))
    reply = await desk.ask("paragraph 30", only=[Section(document_id="kiln")], excerpts=True)
    assert reply.passages[0].excerpt == "\n\n".join(paragraphs)


@pytest.mark.parametrize(
    ("question", "doubtful"),
    [("Can the audit log be faxed to our lawyers?", True), ("billing", False)],
)
async def test_choices_are_doubtful_when_the_documents_only_come_near_the_question(desk, question, doubtful):
    reply = await desk.ask(question, plan="enterprise", excerpts=True)
    assert (reply.confidence, reply.doubtful) == (CONFIDENCE_WEAK, doubtful)


@pytest.mark.parametrize(("question", "with_steps"), [("how do I felt a hat", True), ("felt hat shrinkage", False)])
async def test_a_preamble_that_was_found_for_its_pages_title_brings_the_pages_steps(desk, question, with_steps):
    about = "Wool fibres lock together in hot water, and the fabric ends a third smaller than it began. " * 6
    await desk.store(article("felt", f"## Shrinkage\n\n{about}\n\n## Method\n\n1. Wet it.\n2. Rub it.", "Felt a hat"))
    reply = await desk.ask(question, only=[Section(document_id="felt", breadcrumb=["Shrinkage"])], excerpts=True)
    assert reply.passages[0].excerpt.endswith("2. Rub it.") == with_steps


async def test_the_only_article_that_there_is_answers_its_own_question_and_no_other(desk):
    await desk.store(article("bees", "Feed the bees sugar syrup in early spring.", "Feeding bees", tags=["apiary"]))
    questions = ("When should I feed my bees?", "How do I renew a passport?", "my laptop will not start")
    replies = [await desk.ask(question, tags=["apiary"], excerpts=True) for question in questions]
    assert [each.confidence for each in replies] == [CONFIDENCE_STRONG, CONFIDENCE_NONE, CONFIDENCE_NONE]
