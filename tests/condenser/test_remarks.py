import pytest

ANSWERED = ("How do I pair the scanner?", "Hold its button until the light blinks.")


@pytest.mark.parametrize(
    "message",
    [
        "ah it was the battery, scanner is paired now",
        "great the barcodes are coming through again, cheers",
        "found it under the lid, all sorted",
        "meh ok. thanks for checking",
    ],
)
async def test_a_report_of_success_or_a_sign_off_is_not_searched_for(ask, message):
    understood = await ask(message, *ANSWERED, subject=ANSWERED[0])
    assert not understood.searches
    assert {"ask", "reject", "vague"}.isdisjoint(understood.acts)


@pytest.mark.parametrize(
    "message",
    [
        "paired now but it still wont read anything",
        "ok thats sorted, how do i charge it",
        "thanks, now the light is red",
        "all good, and ORD-1042 arrived",
        "great, now close my account",
    ],
)
async def test_what_comes_with_a_remark_is_not_lost(ask, message):
    assert "ask" in (await ask(message, *ANSWERED, subject=ANSWERED[0])).acts


@pytest.mark.parametrize(
    "message", ["hi, im new here and have a couple of questions", "it doesnt work", "honestly this is infuriating"]
)
async def test_an_opening_that_names_no_matter_is_vague(ask, message):
    understood = await ask(message)
    assert "vague" in understood.acts
    assert not understood.questions


async def test_an_awaited_value_is_no_remark(ask):
    awaited = ask.awaiting("DETAIL", "change_address", "address", order_ref="ORD-1042")
    understood = await ask("12 Goodnow Close, Thankerton", *ANSWERED, tools=ask.shop, awaited=awaited)
    assert understood.wanted[1]["address"] == "12 Goodnow Close, Thankerton"


@pytest.mark.parametrize("message", ["pls get somebody to phone me this afternoon", "could your team call me back"])
async def test_asking_to_be_called_is_asking_for_a_person(ask, message):
    assert "human_handoff" in (await ask(message, *ANSWERED)).topics


@pytest.mark.parametrize(
    ("message", "asked"),
    [
        ("I don't want to end my plan, just remove an old photo album", "just remove an old photo album"),
        (
            "I don't want alerts at night, how do I stop them?",
            "I don't want alerts at night, how do I stop them?",
        ),
    ],
)
async def test_what_is_disavowed_is_not_searched_for_if_the_rest_stands_alone(ask, message, asked):
    assert (await ask(message)).questions == [asked]


async def test_what_sounds_like_a_request_before_a_question_is_an_enquiry(ask):
    understood = await ask("we are ending our contract with the cleaners, where do I edit the rota?")
    assert [(match.sure, match.enquiry) for match in understood.response.topics] == [(False, True)]


async def test_an_offer_of_a_person_is_no_part_of_the_next_question(ask):
    history = ("The scanner is dead", "I couldn't find an answer. Would you like me to pass this to a person?")
    understood = await ask("it was fine until yesterday", *history, awaited=ask.awaiting("YES_OR_NO"))
    assert understood.response.standalone.question == "The scanner is dead it was fine until yesterday"


@pytest.mark.parametrize("message", ["question about payroll", "something is off with my totals"])
async def test_an_opening_that_names_only_a_subject_is_vague_and_still_searched_for(ask, message):
    understood = await ask(message)
    assert (understood.acts, understood.questions) == (["ask", "vague"], [message])
