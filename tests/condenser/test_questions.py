import pytest


@pytest.mark.parametrize(
    ("message", "questions"),
    [
        ("Do you have an API and how much is Pro?", ["Do you have an API", "how much is Pro?"]),
        ("When do you open and how much is Pro?", ["When do you open", "how much is Pro?"]),
        ("How much is Pro and are there any discounts?", ["How much is Pro", "are there any discounts?"]),
        ("Hi! How do I add a site? Do you use cookies?", ["How do I add a site?", "Do you use cookies?"]),
        ("Do you use cookies? Also, where are your servers?", ["Do you use cookies?", "where are your servers?"]),
        ("Is there an API and which browsers are supported?", ["Is there an API", "which browsers are supported?"]),
        (
            "Who founded Fernway? How do I pause a site without losing its data?",
            ["Who founded Fernway?", "How do I pause a site without losing its data?"],
        ),
        ("I can't log in. Also my invoice is missing", ["I can't log in.", "my invoice is missing"]),
    ],
)
async def test_separate_questions_are_split(ask, message, questions):
    assert (await ask(message)).questions == questions


@pytest.mark.parametrize(
    "message",
    [
        "My export fails. Why? What can I do?",
        "Do you support SSO? Is it on Pro?",
        "Can I pay by card, or do you need a bank transfer?",
        "We moved offices last week. How do I change the billing address?",
    ],
)
async def test_one_question_in_several_sentences_stays_whole(ask, message):
    assert (await ask(message)).questions == [message]


@pytest.mark.parametrize(
    "plan",
    [
        "I was going to merge two boards but",
        "we were about to rotate the keys, but actually",
        "we were planning to close our merchant account, but",
        "I meant to dispute the duplicate charge, but instead",
        "I was thinking of asking for my money back but",
        "I almost cancelled the family plan, but",
    ],
)
async def test_a_plan_that_was_given_up_is_left_out_of_the_question(ask, plan):
    assert (await ask(f"{plan} how do I download an invoice?")).questions == ["how do I download an invoice?"]


@pytest.mark.parametrize(
    "message",
    [
        "I was going to merge two boards but how do I do that?",
        "I was going to merge two boards but the button doesn't work, where is the error log?",
        "I was planning a trip to Peru, does the card work abroad?",
        "I'm going to import from Trello but how do I keep the labels?",
        "We had a yearly plan but where are the old invoices kept?",
        "I edited my newsletter template but where is the preview button?",
        "I was going through my orders but where is the date filter?",
    ],
)
async def test_a_plan_that_still_holds_stays_in_the_question(ask, message):
    assert (await ask(message)).questions == [message]


async def test_there_are_at_most_three(ask):
    message = "Do you have an API? How much is Pro? Do you use cookies? Where are your servers? Who founded Fernway?"
    questions = (await ask(message)).questions
    assert (len(questions), " ".join(questions)) == (3, message)


async def test_each_question_has_its_own_needs(ask):
    first, second = (await ask("Where is ORD-1042? And please delete my account")).response.questions
    assert (first.needs_retrieval, list(first.topics)) == (False, [])
    assert [match.name for match in second.topics] == ["data_deletion"]
