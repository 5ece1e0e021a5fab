import pytest

PROPOSED = {"order_ref": "ORD-1042", "address": "5 Elm St"}
OPTIONS = ["Reset your password", "Two-factor authentication", "Change your email address"]


@pytest.fixture
def answer(ask):
    async def answered(message, kind, *call, **fields):
        awaited = ask.awaiting(kind, *call, **fields)
        return await ask(message, "Earlier", "A question", tools=ask.shop, awaited=awaited)

    return answered


@pytest.mark.parametrize(
    "message",
    [
        "Yes please!",
        "yep, go ahead",
        "ok",
        "yes, change it",
        "yes send it to 5 Elm St",
        "👍",
        "Sí",
        "yes\n\nThanks,\nAl Roy",
    ],
)
async def test_a_clear_yes_confirms(answer, message):
    assert "yes" in (await answer(message, "YES_OR_NO", "change_address", **PROPOSED)).acts


@pytest.mark.parametrize(
    "message",
    [
        "no",
        "I suppose",
        "yes?",
        "yes 👎",
        "yes but not yet",
        "yes, if it costs nothing",
        "yes, and close my account",
        "yes cancel it",
        "yes, change ORD-1043",
        "is that right",
        "ok I want to change that",
        "ok, I'll do it",
        "yes, that's what I want to change",
        "yesterday",
        "yes\n\nThanks,\nbut only after Friday",
        "不是",
    ],
)
async def test_nothing_else_confirms(answer, message):
    assert "yes" not in (await answer(message, "YES_OR_NO", "change_address", **PROPOSED)).acts


@pytest.mark.parametrize(
    ("message", "act"),
    [
        ("yes, cancel the order", "yes"),
        ("no, don't cancel it", "no"),
        ("cancel", "doubt"),
        ("cancel ORD-1043", "supply"),
    ],
)
async def test_the_answer_to_a_proposed_cancellation_is_no_request_for_a_person(answer, message, act):
    understood = await answer(message, "YES_OR_NO", "cancel_order", order_ref="ORD-1042")
    assert (act in understood.acts, understood.topics) == (True, {})


@pytest.mark.parametrize(("message", "intent"), [("sure", "human_handoff"), ("1", "human_handoff"), ("2", "smalltalk")])
async def test_a_yes_to_the_offer_of_a_person_asks_for_one(answer, message, intent):
    assert (await answer(message, "YES_OR_NO", options=["Yes", "No"])).intents == [intent]


@pytest.mark.parametrize(
    ("message", "changed"),
    [
        ("no, 1600 Oak Road", {"address": "1600 Oak Road"}),
        ("yes but to 7 Oak Road, York", {"address": "7 Oak Road, York"}),
        ("sorry, 6 not 5", {"address": "6 Elm St"}),
        ("no, it's ORD-1043", {"order_ref": "ORD-1043"}),
    ],
)
async def test_a_correction_changes_the_proposal(answer, message, changed):
    understood = await answer(message, "YES_OR_NO", "change_address", **PROPOSED)
    assert (understood.acts, understood.wanted) == (["supply"], ("change_address", PROPOSED | changed))


@pytest.mark.parametrize(
    ("message", "address"),
    [
        ("12 High Street, York YO1 7HH", "12 High Street, York YO1 7HH"),
        ("It's Rose Cottage, Mill Lane, thanks", "Rose Cottage, Mill Lane"),
        ("the new address is Hauptstraße 5", "Hauptstraße 5"),
        ("No 10 Dock Road\nHull", "No 10 Dock Road\nHull"),
    ],
)
async def test_a_bare_reply_is_the_detail_word_for_word(answer, message, address):
    understood = await answer(message, "DETAIL", "change_address", "address", order_ref="ORD-1042")
    assert (understood.acts, understood.wanted) == (["supply"], ("change_address", PROPOSED | {"address": address}))


@pytest.mark.parametrize(
    "message", ["never mind", "no", "how do I add 5 users?", "I want a human", "I can't log in", "give me 3 minutes"]
)
@pytest.mark.parametrize("awaited", [("DETAIL", "change_address", "address"), ("YES_OR_NO", "change_address")])
async def test_a_new_subject_or_a_refusal_is_no_value(answer, message, awaited):
    assert "supply" not in (await answer(message, *awaited, **PROPOSED)).acts


@pytest.mark.parametrize(("message", "ref"), [("it's ord-1042", "ORD-1042"), ("1042", "1042")])
async def test_an_order_is_taken_as_it_is_typed(answer, message, ref):
    assert (await answer(message, "DETAIL", "cancel_order", "order_ref")).wanted == ("cancel_order", {"order_ref": ref})


@pytest.mark.parametrize(
    ("message", "place"),
    [
        ("2", 2),
        ("reset your password", 1),
        ("the last one please", 3),
        ("la segunda", 2),
        ("the email one", 3),
        ("4", 0),
        ("your", 0),
        ("not the first one", 0),
        ("how do I reset my password on Android?", 0),
    ],
)
async def test_a_pick_singles_out_one_option(answer, message, place):
    understood = await answer(message, "PICK", options=OPTIONS)
    assert (understood.response.picked, "pick" in understood.acts) == (place, bool(place))


async def test_a_goodbye_picks_nothing(answer):
    assert (await answer("bye", "PICK", options=["Pay by card", "Invoices"])).acts == ["goodbye"]


@pytest.mark.parametrize(("message", "place"), [("I never got any email", 2), ("my invoice is missing", 0)])
async def test_an_option_may_be_put_in_other_words(answer, message, place):
    options = ["Passwords › Your account is locked", "Passwords › The email does not arrive"]
    assert (await answer(message, "PICK", options=options)).response.picked == place


@pytest.mark.parametrize("message", ["none of those, sorry", "no"])
async def test_refusing_every_option_rejects(answer, message):
    assert "reject" in (await answer(message, "PICK", options=OPTIONS)).acts
