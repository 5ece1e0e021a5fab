"""Conversations of several turns, with no LLM."""

import pytest

from firstline import errors
from firstline.v1 import conversation_pb2 as pb
from firstline.v1 import transcript_pb2 as kinds
from firstline.v1.handoff_pb2 import ClaimHandoffRequest, SendReplyRequest
from firstline.v1.insight_pb2 import ListKnowledgeGapsRequest
from firstline.v1.knowledge_pb2 import UpsertDocumentsRequest
from tests.retriever.documents import article

PRINTER = """\
## Printer not found on Windows
If the label printer is not found, open Device Manager and update the printer driver.

## Printer not found on Android
If the label printer is not found, turn on Nearby devices under App permissions.

## Printer not found on iPhone
If the label printer is not found, allow Local Network under Privacy.
"""


def sources(reply):
    return {(citation.document_id, *citation.breadcrumb) for citation in reply.citations}


@pytest.fixture(scope="module", autouse=True)
async def printers(company):
    documents = [article("printer", PRINTER, "Label printer not found")]
    await company.admin.knowledge.UpsertDocuments(UpsertDocumentsRequest(documents=documents))


async def gaps(company):
    return [gap.question for gap in (await company.admin.insight.ListKnowledgeGaps(ListKnowledgeGapsRequest())).gaps]


async def test_rejected_answers_never_come_again_and_lead_to_a_person(company):
    talk = company.talk()
    seen = sources(await talk.reply("How do I turn on two-factor authentication?"))
    assert seen
    for count, rejection in enumerate(["no luck with that", "still not working", "that isn't it either"], 1):
        done = await talk.say(rejection)
        assert done.reply.inspection.failed_turns == count
        assert seen.isdisjoint(sources(done.reply))
        seen |= sources(done.reply)
    assert (done.reply.kind, done.handoff.reason) == (kinds.REPLY_KIND_HANDOFF, "repeated_low_confidence")
    assert "How do I turn on two-factor authentication?" in await gaps(company)


async def test_what_is_offered_next_fits_the_customers_device(company):
    talk = company.talk()
    first = await talk.reply("My Android phone says the label printer is not found")
    assert "Nearby devices" in first.text
    second = await talk.reply("that didn't help")
    assert not [words for words in ("Nearby devices", "Device Manager", "Local Network") if words in second.text]


async def test_a_vague_opener_is_asked_about_and_is_neither_a_failure_nor_a_gap(company):
    talk = company.talk()
    for opener in ("hi, could someone help me out", "something is broken"):
        reply = await talk.reply(opener)
        assert (reply.kind, reply.inspection.failed_turns) == (kinds.REPLY_KIND_QUESTION, 0)
        assert opener not in await gaps(company)
    assert (await talk.reply("exporting my invoices")).citations[0].document_id == "export-invoices"


async def test_a_customer_who_opens_upset_is_asked_what_is_wrong_and_then_answered(company):
    talk = company.talk()
    done = await talk.say("ugh this is really frustrating")
    assert (done.reply.kind, done.handoff.reason) == (kinds.REPLY_KIND_QUESTION, "")
    assert "sorry" in done.reply.text
    assert (await talk.reply("How do I export invoices?")).citations[0].document_id == "export-invoices"


@pytest.mark.parametrize("by_label", [False, True])
async def test_a_choice_is_picked_by_number_or_label_on_another_replica(company, by_label):
    talk = company.talk()
    offered = await talk.reply("The label printer is not found")
    assert offered.kind == kinds.REPLY_KIND_CHOICES
    assert len(offered.options) == len(offered.citations) > 1
    there = company.talk(address=await company.replica(f"other-{by_label}"))
    there.id = talk.id
    picked = await there.reply(offered.options[1] if by_label else "2")
    assert picked.kind == kinds.REPLY_KIND_ANSWER
    assert picked.citations[0].breadcrumb == offered.citations[1].breadcrumb


async def test_a_pick_gives_the_sections_that_its_choice_named_and_a_rejection_covers_them_all(company):
    rooms = ("kitchen", "office", "garage")
    care = "\n".join(f"## Ferns in the {room}\nWater ferns in the {room} when the soil is dry.\n" for room in rooms)
    others = [
        article(name, f"Water ferns {name} when the soil is dry.", f"Ferns {name}") for name in ("outdoors", "in pots")
    ]
    documents = [article("ferns", care, "Ferns at home"), *others]
    await company.admin.knowledge.UpsertDocuments(UpsertDocumentsRequest(documents=documents))
    talk = company.talk()
    offered = await talk.reply("when should I water ferns?")
    place = [citation.document_id for citation in offered.citations].index("ferns")
    assert len({citation.document_id for citation in offered.citations}) == 3
    assert all(room in offered.text for room in rooms)
    picked = await talk.reply(offered.options[place])
    assert [picked.text.count(f"Water ferns in the {room}") for room in rooms] == [1, 1, 1]
    assert picked.text.startswith(offered.citations[place].text)
    assert "ferns" not in {citation.document_id for citation in (await talk.reply("that didn't help")).citations}


async def test_steps_that_an_opening_brought_with_it_are_rejected_with_it(company):
    steps = "1. Open the hatch.\n2. Press the lever twice."
    page = f"Here is how to descale the kettle.\n\n## Procedure\n\n{steps}\n\n## Afterwards\n\nRinse it."
    await company.admin.knowledge.UpsertDocuments(
        UpsertDocumentsRequest(documents=[article("kettle", page, "Descale")])
    )
    talk = company.talk()
    assert "Press the lever" in (await talk.reply("How do I descale the kettle?")).text
    assert "Press the lever" not in (await talk.reply("that didn't work")).text


async def test_steps_for_one_device_are_only_offered_until_the_customer_names_theirs(company):
    reply = await company.talk().reply("label printer not found, should I update the driver?")
    assert reply.kind == kinds.REPLY_KIND_CHOICES and len(reply.options) > 1


async def test_trouble_told_after_choices_is_a_detail_and_no_rejection(company):
    talk = company.talk()
    assert (await talk.reply("label printer")).kind == kinds.REPLY_KIND_CHOICES
    reply = await talk.reply("my iphone says that the label printer cannot be found")
    assert (reply.citations[0].breadcrumb, reply.inspection.failed_turns) == (["Printer not found on iPhone"], 0)


async def test_an_objection_is_not_given_the_same_answer_again(company):
    talk = company.talk()
    first = await talk.reply("How do I reset my password?")
    second = await talk.reply("the password reset goes to my old work email")
    assert first.kind == kinds.REPLY_KIND_ANSWER != second.kind
    assert first.text not in second.text


async def test_two_questions_get_two_answers_or_the_second_is_named(company):
    both = await company.talk().reply("How do I export invoices? And how do I reset my password?")
    assert {citation.document_id for citation in both.citations} >= {"export-invoices", "reset-password"}
    one = await company.talk().reply("How do I export invoices? Also, what do hedgehogs eat?")
    assert one.citations[0].document_id == "export-invoices"
    assert "hedgehogs" in one.text


async def test_a_change_that_no_action_makes_is_declined_beside_the_orders_status(company):
    talk = company.talk()
    reply = await talk.reply("Please gift wrap order ORD-1049 and change its colour to red")
    assert "can't make that change" in reply.text
    assert (await talk.say("yes please")).handoff.reason == "explicit_request"


async def test_the_order_under_discussion_is_the_last_one_that_was_found(company):
    talk = company.talk()
    assert "ORD-1049" in (await talk.reply("what's up with order #1049")).text
    assert "can't find" in (await talk.reply("and ORD-10490?")).text
    assert "Order ORD-1049" in (await talk.reply("has it shipped yet?")).text


async def test_an_offer_of_a_person_lapses_when_the_subject_changes(company):
    talk = company.talk()
    declined = await talk.reply("What do hedgehogs eat?")
    assert (declined.kind, len(declined.options)) == (kinds.REPLY_KIND_DECLINE, 2)
    await talk.say("How do I export invoices?")
    done = await talk.say("yes")
    assert (done.reply.kind, done.reply.citations, done.HasField("handoff")) == (kinds.REPLY_KIND_SMALLTALK, [], False)


async def test_small_talk_is_answered_in_kind_and_truthfully(company):
    talk = company.talk()
    assert "automated assistant" in (await talk.reply("am I talking to a human being?")).text
    assert (await talk.reply("see you later")).text.startswith("Goodbye")


async def test_a_question_in_another_language_is_told_in_it_what_can_be_done_and_is_no_gap(company):
    reply = await company.talk().reply(question := "Où puis-je télécharger mes anciennes factures ?")
    assert reply.kind == kinds.REPLY_KIND_DECLINE
    assert "en anglais" in reply.text
    assert question not in await gaps(company)


@pytest.mark.parametrize("words", ["Back to the assistant", "never mind, I no longer need a human"])
async def test_someone_who_waits_can_go_back_in_words(company, words):
    talk = company.talk()
    await talk.say("I want a human")
    assert not (await talk.say(words)).HasField("handoff")
    assert (await talk.read()).conversation.handoff.status == kinds.HANDOFF_STATUS_WITHDRAWN
    assert (await talk.reply("How do I export invoices?")).kind == kinds.REPLY_KIND_ANSWER


async def test_pressing_no_rejects_the_answer_once_and_each_answer_keeps_its_feedback(company):
    talk = company.talk()
    answer = await talk.reply("The label printer is not found on Windows")

    async def press(**fields):
        request = pb.SubmitFeedbackRequest(conversation_id=talk.id, resolved=False, **fields)
        return await talk.client.conversations.SubmitFeedback(request)

    following = (await press()).turn.reply
    assert following.inspection.failed_turns == 1
    assert sources(answer).isdisjoint(sources(following))
    for again in ({"comment": "No such menu"}, {"seq": answer.seq}):
        assert not (await press(**again)).HasField("turn")
    messages = (await talk.read()).messages
    assert [message.feedback.comment for message in messages] == ["", "No such menu", "", ""]


async def test_a_guest_is_asked_for_an_address_and_only_an_address_alone_is_taken(company):
    talk = company.talk(None)
    assert "e-mail address" in (await talk.reply("I want a human")).text
    await talk.say("my colleague kit@example.org has it too")
    assert (await talk.read()).conversation.wants_email
    with pytest.raises(errors.InvalidArgument, match="domain"):
        await talk.client.conversations.SetContactEmail(
            pb.SetContactEmailRequest(conversation_id=talk.id, email="jo@x")
        )
    assert "jo@example.org" in (await talk.reply("jo@example.org")).text
    conversation = (await talk.read()).conversation
    assert (conversation.wants_email, conversation.contact_email) == (False, "jo@example.org")
    customer = company.talk("free")
    adopted = await customer.client.conversations.AdoptConversation(pb.AdoptConversationRequest(guest_token=talk.token))
    assert (adopted.conversation.id, adopted.conversation.contact_email) == (talk.id, "")
    with pytest.raises(errors.FailedPrecondition):
        request = pb.SetContactEmailRequest(conversation_id=talk.id, email="jo@example.org")
        await customer.client.conversations.SetContactEmail(request)


async def test_asking_twice_opens_one_handoff_and_staffs_replies_are_unread_until_marked(company):
    talk, staff = company.talk(), company.staff().handoffs
    request = pb.RequestHandoffRequest(request_id="pressed")
    first, second = [(await talk.client.conversations.RequestHandoff(request)).conversation for _ in range(2)]
    assert first == second
    talk.id = first.id
    await staff.ClaimHandoff(ClaimHandoffRequest(handoff_id=first.handoff.id))
    sent = [await staff.SendReply(SendReplyRequest(handoff_id=first.handoff.id, text=text)) for text in "ab"]
    assert (await talk.read()).conversation.unread == 2
    await talk.client.conversations.MarkRead(pb.MarkReadRequest(conversation_id=talk.id, seq=sent[0].message.seq))
    assert (await talk.read()).conversation.unread == 1


async def test_a_request_that_is_taken_back_in_the_same_breath_is_neither_answered_nor_handed_off(company):
    reply = await company.talk().reply("I meant to close my account, but never mind")
    assert reply.kind == kinds.REPLY_KIND_SMALLTALK


async def test_what_is_turned_down_twice_leads_to_a_person_and_not_to_worse_choices(company):
    talk = company.talk()
    assert (await talk.reply("The label printer is not found")).kind == kinds.REPLY_KIND_CHOICES
    await talk.say("none of those")
    declined = await talk.reply("no luck")
    assert (declined.kind, declined.inspection.failed_turns) == (kinds.REPLY_KIND_DECLINE, 2)


async def test_a_follow_up_that_the_last_answer_does_not_speak_of_is_not_given_it_again(company):
    talk = company.talk()
    first = await talk.reply("How do I export invoices?")
    second = await talk.reply("can that be done from a smartwatch?")
    assert first.text not in second.text


async def test_a_follow_up_is_not_given_an_answer_from_two_turns_before(company):
    talk = company.talk()
    messages = ("Can we sign in with SAML?", "which plans have it?", "how is it set up?")
    first, _, third = [await talk.reply(message) for message in messages]
    assert third.text != first.text
    assert list(third.citations[0].breadcrumb) == ["Turn on SSO"]
