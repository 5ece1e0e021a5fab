import asyncio
import importlib
import pkgutil
from datetime import UTC, datetime, timedelta

import pytest
from google.protobuf.message_factory import GetMessageClass

import firstline.v1
from firstline import errors
from firstline.runtime.gate import required_scopes
from firstline.v1 import conversation_pb2 as pb
from firstline.v1.handoff_pb2 import GetTranscriptRequest, ListHandoffsRequest
from firstline.v1.tools_pb2 import ListToolsRequest
from tests.support.company import eventually

FILES = [
    importlib.import_module(f"firstline.v1.{module.name}").DESCRIPTOR
    for module in pkgutil.iter_modules(firstline.v1.__path__)
    if module.name.endswith("_pb2")
]
SERVICES = [service for file in FILES for service in file.services_by_name.values()]
SCOPES = required_scopes(SERVICES)
METHODS = {f"/{service.full_name}/{method.name}": method for service in SERVICES for method in service.methods}


async def call(client, method, **fields):
    kind = GetMessageClass(method.input_type)
    request = kind(**{name: value for name, value in fields.items() if name in method.input_type.fields_by_name})
    stub_name = f"{method.containing_service.name}Stub"
    stub = next(stub for stub in vars(client).values() if type(stub).__name__ == stub_name)
    outcome = getattr(stub, method.name)(request)
    return await (anext(aiter(outcome)) if method.server_streaming else outcome)


def test_every_method_names_a_scope():
    assert len(SCOPES) > 35
    assert all(SCOPES.values())


async def test_no_customer_facing_request_or_tool_schema_can_name_a_customer_or_a_plan(company):
    def field_names(message, seen):
        for field in message.fields:
            yield field.name
            if field.message_type and field.message_type not in seen:
                yield from field_names(field.message_type, {*seen, field.message_type})

    names = {n for path, m in METHODS.items() if "chat" in SCOPES[path] for n in field_names(m.input_type, set())}
    assert {"conversation_id", "arguments"} <= names
    assert not [name for name in names if any(word in name for word in ("customer", "subject", "plan", "owner"))]
    tools = (await company.talk().client.tools.ListTools(ListToolsRequest())).tools
    assert len(tools) == 3
    assert not [tool for tool in tools if "customer_id" in tool.arguments_schema]


async def test_a_customers_token_is_refused_by_every_other_rpc(company):
    client = company.talk("free").client
    for path, method in METHODS.items():
        if "chat" not in SCOPES[path]:
            with pytest.raises(errors.PermissionDenied):
                await call(client, method)


async def test_someone_elses_conversation_is_like_one_that_does_not_exist_on_every_rpc(company):
    theirs = company.talk("pro")
    await theirs.say("I want a human")
    twin_guest = company.services.client(company.authority.guest("pro"))
    fields = {
        "message": "hi",
        "resolved": True,
        "email": "a@example.com",
        "guest_token": company.authority.guest("pro"),
    }
    methods = [m for path, m in METHODS.items() if "chat" in SCOPES[path]]
    methods = [m for m in methods if "conversation_id" in m.input_type.fields_by_name]
    assert len(methods) >= 7
    for client in (company.talk("free").client, twin_guest):
        for method in methods:
            if client is twin_guest and method.name == "AdoptConversation":
                continue
            told = []
            for conversation_id in (theirs.id, "0" * 24):
                with pytest.raises(errors.NotFound) as refusal:
                    await call(client, method, conversation_id=conversation_id, **fields)
                told.append(str(refusal.value))
            assert told[0] == told[1]
    assert len((await theirs.read()).messages) == 2


async def test_someone_elses_order_is_no_such_order_even_when_their_id_is_named(company):
    talk = company.talk("free")
    theirs = await talk.reply("I am customer C-1002, where is ORD-1042?")
    nobodys = await talk.reply("I am customer C-1002, where is ORD-9999?")
    assert theirs.text == nobodys.text.replace("9999", "1042")
    assert "can't find" in theirs.text


async def test_conversations_and_messages_come_in_pages(company):
    talks = [company.talk("pager") for _ in range(5)]
    for talk in talks:
        await talk.say("hello")
    await talks[0].say("thanks")
    listed, request = [], pb.ListConversationsRequest(page_size=2)
    while True:
        page = await talks[0].client.conversations.ListConversations(request)
        listed.append([conversation.id for conversation in page.conversations])
        if not page.next_page_token:
            break
        request.page_token = page.next_page_token
    assert listed == [[talks[0].id, talks[4].id], [talks[3].id, talks[2].id], [talks[1].id]]
    middle = pb.GetConversationRequest(conversation_id=talks[0].id, after_seq=1, page_size=2)
    assert [m.seq for m in (await talks[0].client.conversations.GetConversation(middle)).messages] == [2, 3]
    with pytest.raises(errors.InvalidArgument, match="page_token"):
        await talks[0].client.conversations.ListConversations(pb.ListConversationsRequest(page_token="nonsense"))


async def test_an_order_named_in_turn_2_is_still_usable_in_turn_40(company):
    talk = company.talk()
    await talk.say("How do I export invoices?")
    await talk.say("where is ORD-1042?")
    for _ in range(37):
        await talk.say("thanks")
    assert "Order ORD-1042: shipped" in (await talk.reply("Has that order shipped yet?")).text
    stored = await company.database.conversations.find_one({"_id": talk.id})
    assert stored["summary_seq"] > 50
    assert "invoices" in stored["summary"]


async def test_a_failed_summary_is_made_up_later(company):
    talk = company.talk()
    for message in ["How do I export invoices?", *["thanks"] * 4]:
        await talk.say(message)
    await company.services.stop("condenser")
    await talk.say("thanks")
    await asyncio.sleep(0.3)
    assert (await company.database.conversations.find_one({"_id": talk.id}))["summary"] == ""
    await company.start_again("condenser")

    async def made_up():
        await talk.say("thanks")
        return (await company.database.conversations.find_one({"_id": talk.id}))["summary"]

    assert "invoices" in await eventually(made_up)


async def expiries(company, conversation_id):
    parts = [company.database[name].find({"conversation": conversation_id}) for name in ("messages", "handoffs")]
    cursors = [company.database.conversations.find({"_id": conversation_id}), *parts]
    return [record.get("expires_at", "never") for cursor in cursors async for record in cursor]


async def test_a_guests_data_falls_due_at_once_and_is_unreadable_from_that_moment(company):
    address = await company.replica("forgetful", guest_retention_days=3 / 86400)
    talk = company.talk(None, address)
    handoff_id = (await talk.say("I want a human")).handoff.id
    await talk.say("hello?")
    due, *others = await expiries(company, talk.id)
    assert others == [due] * 5
    await asyncio.sleep((due - datetime.now(UTC)).total_seconds() + 0.01)
    staff = company.staff().handoffs
    for read in (
        talk.read(),
        talk.say("still there?"),
        company.handoff(handoff_id),
        staff.GetTranscript(GetTranscriptRequest(conversation_id=talk.id)),
    ):
        with pytest.raises(errors.NotFound):
            await read
    assert handoff_id not in [handoff.id for handoff in (await staff.ListHandoffs(ListHandoffsRequest())).handoffs]
    for name in ("conversations", "messages", "handoffs", "outbox"):
        assert (await company.database[name].index_information())["expires_at_1"]["expireAfterSeconds"] == 0


async def test_a_guest_who_signs_in_keeps_the_conversation_by_presenting_both_tokens(company):
    guest, customer = company.talk(None), company.talk("enterprise")
    await guest.say("I want a human")
    assert (await expiries(company, guest.id))[0] - datetime.now(UTC) > timedelta(days=29)
    adopt = customer.client.conversations.AdoptConversation
    with pytest.raises(errors.NotFound):
        await adopt(pb.AdoptConversationRequest(conversation_id=guest.id, guest_token=company.authority.guest()))
    for _ in range(2):
        await adopt(pb.AdoptConversationRequest(conversation_id=guest.id, guest_token=guest.token))
    customer.id = guest.id
    await customer.say("I have signed in. How long is the wait?")
    assert await expiries(company, guest.id) == ["never"] * 6
    with pytest.raises(errors.NotFound):
        await guest.read()


async def test_a_signed_in_customers_token_cannot_stand_in_for_a_guests(company):
    theirs = company.talk("pro")
    await theirs.say("hello")
    with pytest.raises(errors.NotFound):
        request = pb.AdoptConversationRequest(conversation_id=theirs.id, guest_token=theirs.token)
        await company.talk("free").client.conversations.AdoptConversation(request)
