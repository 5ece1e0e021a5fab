import pytest

ANSWERED = ("How do I reset my password?", "Choose Forgot password, and we will email you a link.")


@pytest.fixture
def reply(ask):
    async def replied(message):
        return await ask(message, *ANSWERED, subject=ANSWERED[0])

    return replied


@pytest.mark.parametrize(
    "message",
    ["nope, still broken", "Thanks, but I did that already", "that isn't what I was asking", "das hat nicht geholfen"],
)
async def test_a_bare_rejection_asks_nothing(reply, message):
    understood = await reply(message)
    assert "reject" in understood.acts
    assert {"ask", "thank"}.isdisjoint(understood.acts)
    assert understood.questions == []


@pytest.mark.parametrize("message", ["the reset email never turned up", "did that, but the link says it has expired"])
async def test_a_rejection_with_a_detail_is_searched_with_the_subject(reply, message):
    understood = await reply(message)
    assert understood.acts == ["ask", "reject"]
    assert "password" in understood.response.questions[0].standalone.question


async def test_a_rejection_can_bring_a_new_question(reply):
    understood = await reply("That didn't help. How do I download an invoice?")
    assert (understood.acts, understood.questions) == (["ask", "reject"], ["How do I download an invoice?"])


@pytest.mark.parametrize("message", ["my dashboard is blank", "how long does the link last?", "Red Hat OpenShift"])
async def test_a_follow_up_or_another_problem_rejects_nothing(reply, message):
    assert (await reply(message)).acts == ["ask"]


@pytest.mark.parametrize(
    "message", ["hiya, I've got a bit of a problem", "this isn't working at all", "need some help"]
)
async def test_an_opener_that_names_nothing_is_vague(ask, message):
    understood = await ask(message)
    assert "vague" in understood.acts
    assert understood.questions == []


@pytest.mark.parametrize("message", ["I have a problem with webhooks", "help with SCIM", "Zapier isn't working"])
async def test_an_opener_that_names_something_asks(ask, message):
    assert (await ask(message)).acts == ["ask"]


async def test_the_reply_to_what_is_the_matter_rejects_nothing(ask):
    history = ("it's not working", "What is going wrong?")
    understood = await ask("the export", *history, awaited=ask.awaiting("MATTER"))
    assert understood.acts == ["ask"]
    assert understood.response.questions[0].standalone.question == "the export it's not working"
    assert (await ask("it just doesn't work", *history, awaited=ask.awaiting("MATTER"))).acts == ["vague"]


@pytest.mark.parametrize(
    ("message", "act"),
    [
        ("hey, good morning!", "greet"),
        ("that sorted it, thanks Priya", "thank"),
        ("ok, I'm heading off now", "goodbye"),
        ("is this an actual human or a bot?", "ask_identity"),
        ("hang on a moment", "acknowledge"),
        ("actually I don't need an agent now", "withdraw"),
        ("I was thinking of cancelling, but I've changed my mind", "withdraw"),
        ("I am away until 9 May. For anything urgent, please speak to a member of our team.", "auto_reply"),
    ],
)
async def test_small_talk_has_its_act_and_no_topic(reply, message, act):
    understood = await reply(message)
    assert act in understood.acts
    assert understood.topics == {}


async def test_someone_who_mentions_being_away_is_no_machine(ask):
    understood = await ask("I am on holiday until Friday. Please cancel my subscription.")
    assert (understood.acts, understood.topics) == (["ask"], {"cancellation": True})


async def test_a_question_that_names_something_rejects_nothing(reply):
    assert (await reply("what is different about the other link")).acts == ["ask"]


async def test_background_does_not_turn_a_question_about_how_into_a_request(ask):
    (match,) = (await ask("The parcel came last week. How do I get my money back?")).response.topics
    assert (match.name, match.sure, match.enquiry) == ("refund_request", False, True)


@pytest.mark.parametrize("message", ["can I sign in with a passkey, no password", "how do I print it, no colour"])
async def test_a_denial_that_narrows_a_question_stays_in_it(reply, message):
    understood = await reply(message)
    assert (understood.acts, understood.questions) == (["ask"], [message])


@pytest.mark.parametrize(
    "message",
    ["I pressed the link, no luck", "I chose Forgot password, not working", "I asked for it, no reset email came"],
)
async def test_a_denial_that_tells_the_outcome_rejects(reply, message):
    assert (await reply(message)).acts == ["ask", "reject"]


@pytest.mark.parametrize(
    ("message", "topics"),
    [
        ("please pass my case along to one of your staff", ["human_handoff"]),
        ("right. could you put us through to someone who can extend the trial?", ["human_handoff"]),
        ("how do I pass a case to my staff", []),
        ("how do I invite someone who can sign for me", []),
    ],
)
async def test_passing_something_on_asks_for_a_person_only_among_ours(ask, message, topics):
    assert list((await ask(message)).topics) == topics
