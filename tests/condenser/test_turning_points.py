import pytest

ANSWERED = ("How do I reset my password?", "Choose Forgot password, and we will email you a link.")


@pytest.fixture
def reply(ask):
    async def replied(message, **fields):
        return await ask(message, *ANSWERED, subject=ANSWERED[0], **fields)

    return replied


@pytest.mark.parametrize(
    "message",
    [
        "okay ill give it till friday",
        "will test it after lunch",
        "I'll check with our sysadmin",
        "right, I'm going to try that in the morning",
        "ill ask my husband",
        "ill poke our hosting company about it",
    ],
)
async def test_saying_what_one_will_do_next_is_an_acknowledgement(reply, message):
    understood = await reply(message)
    assert "acknowledge" in understood.acts
    assert not understood.searches
    assert not understood.hands_off


@pytest.mark.parametrize(
    "message",
    ["I'll try later, but how long is the link valid?", "I'll need a VAT receipt", "I'll cancel my plan then"],
)
async def test_a_plan_does_not_hide_a_question_or_a_request(reply, message):
    assert "ask" in (await reply(message)).acts


@pytest.mark.parametrize(
    ("message", "acknowledges"),
    [("👍", True), ("👍🏽", True), ("Ok.", True), ("Sure!", True), ("ok 👍", True), ("Yes!", False), ("yep", False)],
)
async def test_an_ok_after_choices_is_told_from_a_plain_yes(ask, reply, message, acknowledges):
    understood = await reply(message, awaited=ask.awaiting("PICK", options=["Reset by email", "Reset by text"]))
    assert ("acknowledge" in understood.acts) == acknowledges


@pytest.mark.parametrize(
    "message",
    [
        "could I have a chat with your sales people",
        "i wanna speak to billing",
        "I need to talk with an engineer",
    ],
)
async def test_asking_for_a_named_team_is_asking_for_a_person(ask, message):
    assert (await ask(message)).topics == {"human_handoff": True}


@pytest.mark.parametrize("message", ["how do I share a report with my sales team?", "can our engineers use the API?"])
async def test_naming_ones_own_team_asks_for_nobody(ask, message):
    assert not (await ask(message)).hands_off


@pytest.mark.parametrize(
    "message",
    [
        "when that's finished how do i delete my account",
        "great and where can i cancel my subscription",
        "after this, how do I close my account for good",
        "cool then how can we cancel",
        "and then can i delete my account",
    ],
)
async def test_a_question_about_leaving_is_doubtful_whatever_comes_before_it(reply, message):
    topics = (await reply(message)).topics
    assert topics
    assert not any(topics.values())


async def test_a_demand_that_holds_a_question_word_is_still_sure(ask):
    assert (await ask("I don't care how you do it, delete my account")).topics["data_deletion"]


@pytest.mark.parametrize(
    "message",
    [
        "ok, a separate thing: where are my invoices?",
        "something else actually, where are my invoices?",
        "forget about that. where are my invoices?",
        "different problem, my login code isn't arriving",
    ],
)
async def test_announcing_a_new_subject_rejects_nothing(reply, message):
    understood = await reply(message)
    assert "reject" not in understood.acts
    assert "password" not in understood.response.questions[0].standalone.question


@pytest.mark.parametrize("message", ["ok so what am i to do now", "well, now what?", "and what should we do then"])
async def test_asking_what_is_left_to_do_rejects_the_last_answer(reply, message):
    understood = await reply(message)
    assert "reject" in understood.acts
    assert understood.questions == []


@pytest.mark.parametrize(
    "message",
    [
        "no plans to close my savings account, I only want the interest rate",
        "I've called off the dispute with my bank",
        "almost deleted my account, but I'm keeping it",
        "I did want to be reimbursed, though I've let that go now. What's the daily limit?",
    ],
)
async def test_a_request_that_is_called_off_is_never_sure(ask, message):
    assert not any(match.sure for match in (await ask(message)).response.topics)


@pytest.mark.parametrize("message", ["I want my money back", "no more bots, get me a human", "Delete my account"])
async def test_a_request_that_stands_is_sure(ask, message):
    assert any(match.sure for match in (await ask(message)).response.topics)


async def test_a_request_that_only_sounds_called_off_is_still_caught(ask):
    understood = await ask("I wanted a refund last week and I still want my money back")
    assert [match.name for match in understood.response.topics] == ["refund_request"]
