"""A hotel's tools, whose arguments are references, choices, dates, numbers and free text."""

import pytest

from tests.condenser.conftest import spec

STAY = {"type": "string", "pattern": r"^RM-\d+$"}
HOTEL = [
    spec("stay_status", ["stay"], ["What is the status of RM-1?", "Is my stay confirmed?"], stay=STAY),
    spec("stay_bill", ["stay"], ["How much is the bill for RM-1?", "What do I owe for my stay?"], stay=STAY),
    spec(
        "add_item",
        ["stay", "item"],
        ["Add a cot to my stay", "I'd like breakfast on RM-1", "I need a towel as well"],
        action=True,
        stay=STAY,
        item={"enum": ["cot", "breakfast", "towel", "beach towel"]},
    ),
    spec(
        "move_stay",
        ["stay", "day"],
        ["Move my stay to another day", "Can you move RM-1 to 2031-03-01?"],
        action=True,
        stay=STAY,
        day={"type": "string", "format": "date"},
    ),
    spec(
        "refund_stay",
        ["stay", "amount", "why"],
        ["Refund $10 of RM-1", "I want a partial refund on my stay"],
        action=True,
        stay=STAY,
        amount={"type": "number", "minimum": 1, "maximum": 2000},
        why={"type": "string", "maxLength": 60},
    ),
]
REFUND = {"stay": "RM-7", "amount": 30, "why": "30 minutes of noise"}


@pytest.mark.parametrize(
    ("message", "tool", "given", "more"),
    [
        ("add a cot to rm7, not a towel", "add_item", {"item": "cot"}, False),
        ("add a beach towel to RM-7", "add_item", {"item": "beach towel"}, False),
        ("add a cot and a towel to RM-7", "add_item", {}, True),
        ("move RM-7 from 2031-05-02 to 9 May 2031", "move_stay", {"day": "2031-05-09"}, False),
        ("move RM-7 to 2031-04-31", "move_stay", {}, False),
        ("refund $1,200 of RM-7", "refund_stay", {"amount": 1200}, False),
        ("refund 7,50 of RM-7", "refund_stay", {"amount": 7.5}, False),
        ("I want a partial refund on RM-7 after 3 nights of noise", "refund_stay", {}, False),
        ("I want a partial refund on RM-7, which cost $300", "refund_stay", {}, False),
    ],
)
async def test_an_action_takes_only_what_is_plainly_its_argument(ask, message, tool, given, more):
    understood = await ask(message, tools=HOTEL)
    assert understood.wanted == (tool, {"stay": "RM-7", **given})
    assert understood.response.questions[0].unmet_request == more


async def test_a_second_request_is_marked_as_left_over(ask):
    understood = await ask("move RM-7 to 2031-05-09 and add a cot", tools=HOTEL)
    assert understood.wanted
    assert len(understood.questions) > 1 or understood.response.questions[0].unmet_request


@pytest.mark.parametrize("message", ["remove the cot from RM-7", "please take breakfast off RM-7", "cancel RM-7"])
async def test_a_change_that_no_action_makes_is_not_taken_for_another(ask, message):
    understood = await ask(message, tools=HOTEL)
    assert (understood.wanted, understood.response.questions[0].unmet_request) == (None, True)


async def test_a_report_starts_nothing_and_a_refusal_is_a_no(ask):
    assert (await ask("my towel was dirty", tools=HOTEL)).wanted is None
    refusal = await ask("please don't move RM-7 to 2031-05-09", tools=HOTEL)
    assert (refusal.wanted, "no" in refusal.acts, refusal.searches) == (None, True, False)


@pytest.mark.parametrize(("before", "tool"), [("is RM-7 confirmed?", "stay_status"), ("bill for RM-7?", "stay_bill")])
async def test_another_reference_repeats_the_look_up(ask, before, tool):
    understood = await ask("what about RM-9?", before, "Here it is.", "and RM-8?", "Here it is.", tools=HOTEL)
    assert (understood.wanted, understood.calls) == (None, [(tool, {"stay": "RM-9"})])


@pytest.mark.parametrize(
    ("tool", "name", "reply", "value"),
    [
        ("add_item", "stay", "7", "RM-7"),
        ("add_item", "stay", "it's rm 7", "RM-7"),
        ("add_item", "stay", "next week", None),
        ("add_item", "item", "towels please", "towel"),
        ("add_item", "item", "2", "breakfast"),
        ("add_item", "item", "a hairdryer", None),
        ("add_item", "item", "yes", None),
        ("add_item", "item", "cot or towel", None),
        ("move_stay", "day", "how about May 9th 2031?", "2031-05-09"),
        ("move_stay", "day", "5/9/2031", None),
        ("refund_stay", "amount", "$12.50", 12.5),
        ("refund_stay", "amount", "9000", None),
        ("refund_stay", "amount", "-5", None),
        ("refund_stay", "why", "shower kept running cold", "shower kept running cold"),
        ("refund_stay", "why", "the lift is broken", "the lift is broken"),
        ("refund_stay", "why", "It doesn't work", "It doesn't work"),
        ("refund_stay", "why", "the room was noisy and " * 4, None),
    ],
)
async def test_a_detail_is_taken_or_the_call_is_kept_without_it(ask, tool, name, reply, value):
    known = {} if name == "stay" else {"stay": "RM-7"}
    awaited = ask.awaiting("DETAIL", tool, name, ["cot", "breakfast"] if name == "item" else (), **known)
    understood = await ask(reply, "Earlier", "A question", tools=HOTEL, awaited=awaited)
    assert (understood.acts, understood.wanted) == (["supply"], (tool, known | ({name: value} if value else {})))


@pytest.mark.parametrize("reply", ["no", "never mind", "I want a human", "how do I add 5 users?", "give me 3 minutes"])
async def test_a_refusal_or_a_new_subject_is_no_attempt_at_a_number(ask, reply):
    awaited = ask.awaiting("DETAIL", "refund_stay", "amount", stay="RM-7")
    assert "supply" not in (await ask(reply, "Earlier", "A question", tools=HOTEL, awaited=awaited)).acts


@pytest.mark.parametrize(
    ("reply", "amount"),
    [("no, make it 45", 45), ("45 dollars", 45), ("45 not 30", 45), ("make it 9000", None), ("30", 30)],
)
async def test_a_corrected_number_leaves_the_free_text_alone(ask, reply, amount):
    awaited = ask.awaiting("YES_OR_NO", "refund_stay", **REFUND)
    understood = await ask(reply, "Earlier", "A question", tools=HOTEL, awaited=awaited)
    assert understood.wanted == ("refund_stay", {k: v for k, v in (REFUND | {"amount": amount}).items() if v})


@pytest.mark.parametrize(
    ("message", "given"),
    [("cancel ORD-3002, not ORD-3001", {"order_ref": "ORD-3002"}), ("cancel ORD-3001 and ORD-3002", {})],
)
async def test_of_two_orders_neither_is_guessed(ask, message, given):
    assert (await ask(message, tools=ask.shop, order_ref="ORD-1042")).wanted == ("cancel_order", given)


@pytest.mark.parametrize(("reply", "value"), [("yes please", True), ("no", False)])
async def test_a_yes_or_a_no_is_the_value_of_a_boolean(ask, reply, value):
    tool = spec("book_taxi", ["shared"], action=True, shared={"type": "boolean"})
    awaited = ask.awaiting("DETAIL", "book_taxi", "shared")
    understood = await ask(reply, "Earlier", "A question", tools=[tool], awaited=awaited)
    assert (understood.acts, understood.wanted) == (["supply"], ("book_taxi", {"shared": value}))


@pytest.mark.parametrize(
    ("message", "tool"),
    [
        ("the cot on RM-7 has been taken away", None),
        ("wondering if moving my stay to another day is possible", None),
        ("I need my stay moved to another day", "move_stay"),
    ],
)
async def test_a_wish_proposes_an_action_and_a_report_or_a_supposition_does_not(ask, message, tool):
    assert ((await ask(message, tools=HOTEL)).wanted or [None])[0] == tool


async def test_an_action_is_not_proposed_for_its_opposite(ask):
    pause = spec("pause_plan", [], ["Pause my subscription", "I want to pause my plan"], action=True)
    assert (await ask("resume my subscription", tools=[pause])).wanted is None


async def test_a_bare_reply_is_the_order_that_was_asked_for(ask):
    understood = await ask("A-77", awaited=ask.awaiting("DETAIL", "lookup_order", "order_ref"))
    assert understood.wanted == ("lookup_order", {"order_ref": "A-77"})


async def test_a_number_corrects_the_number_and_not_the_free_text(ask):
    properties = {"street": {"type": "string"}, "boxes": {"type": "integer"}}
    send = spec("send_boxes", properties, ["Send 2 boxes to 1 Elm St"], action=True, **properties)
    awaited = ask.awaiting("YES_OR_NO", "send_boxes", street="5 Elm St", boxes=2)
    understood = await ask("make it 4", tools=[send], awaited=awaited)
    assert understood.wanted == ("send_boxes", {"street": "5 Elm St", "boxes": 4})
