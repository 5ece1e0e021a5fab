"""What a customer says after a list of choices, when it is not one of them."""

import pytest

from firstline.v1 import transcript_pb2 as kinds
from firstline.v1.knowledge_pb2 import UpsertDocumentsRequest
from tests.orchestrator.turn.test_dialogue import PRINTER
from tests.retriever.documents import article


@pytest.fixture
async def talk(company):
    documents = [article("printer", PRINTER, "Label printer not found")]
    await company.admin.knowledge.UpsertDocuments(UpsertDocumentsRequest(documents=documents))
    talk = company.talk()
    assert (await talk.reply("The label printer is not found")).kind == kinds.REPLY_KIND_CHOICES
    return talk


async def test_only_a_plain_yes_is_asked_which_and_the_choices_stand(talk):
    for message in ("👍", "Okay.", "Sure!", "I'll have a go this evening"):
        assert (await talk.reply(message)).kind == kinds.REPLY_KIND_SMALLTALK
    assert (await talk.reply("yes please")).text == "Which one do you mean?"
    assert (await talk.reply("2")).kind == kinds.REPLY_KIND_ANSWER


async def test_a_customer_who_is_stuck_is_not_offered_the_same_again(talk):
    reply = await talk.reply("well, what am I to do then?")
    assert reply.inspection.failed_turns == 1
    assert not [option for option in reply.options if "Windows" in option]


async def test_a_no_before_a_question_turns_the_choices_down(talk):
    reply = await talk.reply("nope, why is the label printer not found?")
    assert reply.inspection.failed_turns == 1
    assert not [option for option in reply.options if "Windows" in option]
