import pytest

from firstline.errors import InvalidArgument, NotFound
from firstline.v1.condenser_pb2 import FitTopicsRequest, Topic, TopicSet
from firstline_condenser.topics.fits import KEPT

HACKED = Topic(name="security_incident", examples=["Someone else is in my account", "I think we were hacked"])
CRM = Topic(name="crm", examples=["Do you work with Pipedrive?", "Is there a Pipedrive connector?"], fixed_reply=True)
PUPILS = Topic(
    name="student_discount",
    examples=["Is there a student price?"],
    counter_examples=["Is there a price for charities?"],
    fixed_reply=True,
)
SMALL = TopicSet(digest="small", topics=[HACKED, CRM, PUPILS])


@pytest.mark.parametrize(
    ("message", "topics"),
    [
        ("I want to cancel my subscription now", {"cancellation": True}),
        ("could I talk to a real person?", {"human_handoff": True}),
        ("how would I go about deleting my account?", {"data_deletion": False}),
        ("where can I cancel my plan", {"cancellation": False}),
        ("I want to leave this room", {}),
        ("How do I ring a teammate?", {}),
    ],
)
async def test_a_built_in_topic_is_sure_only_for_a_request(ask, message, topics):
    understood = await ask(message)
    assert understood.topics == topics
    assert set(topics) <= set(understood.intents)


@pytest.mark.parametrize(
    ("message", "name"),
    [
        ("I think my account was hacked", "security_incident"),
        ("can i connect pipedrive", "crm"),
        ("is there a pipedirve connector", "crm"),
        ("do students get a discount?", "student_discount"),
    ],
)
async def test_a_few_examples_make_a_topic(ask, message, name):
    assert (await ask(message, topics=SMALL)).topics == {name: True}


@pytest.mark.parametrize(
    "message",
    [
        "How do I reset my password?",
        "I can't log in",
        "What is the price?",
        "Is there a price for a charity?",
        "Is there a teacher price?",
        "Do you work with HubSpot?",
        "is there a slack connector",
        "Can I sync Pipedrive to Zoho?",
    ],
)
async def test_an_ordinary_question_or_the_same_one_about_another_thing_matches_nothing(ask, message):
    assert (await ask(message, topics=SMALL)).topics == {}


async def test_a_topic_is_found_at_the_end_of_a_long_message(ask):
    message = "Hello. We moved offices last week and all went well. Now somebody has hacked us!"
    assert list((await ask(message, topics=SMALL)).topics) == ["security_incident"]


async def test_a_playbook_adds_to_a_built_in_topic_and_takes_from_it(ask):
    own = Topic(name="cancellation", examples=["We are offboarding"], counter_examples=["cancel my hotel booking"])
    topics = TopicSet(digest="own words", topics=[own])
    assert (await ask("we are offboarding in May", topics=topics)).intents[0] == "cancellation"
    assert (await ask("please cancel my hotel booking", topics=topics)).topics == {}
    assert (await ask("cancel my subscription", topics=topics)).topics == {"cancellation": True}


async def test_a_topic_runs_its_tool_and_comes_before_a_built_in_one(ask):
    own = Topic(name="credit", examples=["I want my money back as store credit"], tool="balance")
    tools, topics = [ask.spec("balance")], TopicSet(digest="tool", topics=[own])
    understood = await ask("I want my money back in store credit", tools=tools, topics=topics)
    assert (next(iter(understood.topics)), understood.calls) == ("credit", [("balance", {})])


async def test_a_digest_stands_for_its_topics_and_drafts_do_not_evict_one_in_use(ask):
    live = TopicSet(digest="live")
    with pytest.raises(NotFound):
        await ask("we were hacked", topics=live)
    await ask.stub.FitTopics(FitTopicsRequest(topics=TopicSet(digest="live", topics=[HACKED])))
    for draft in range(KEPT + 1):
        await ask.stub.FitTopics(FitTopicsRequest(topics=TopicSet(digest=f"draft {draft}", topics=[CRM])))
        assert list((await ask("we were hacked", topics=live)).topics) == ["security_incident"]
    with pytest.raises(NotFound):
        await ask("hello", topics=TopicSet(digest="draft 0"))


async def test_topics_that_cannot_be_told_apart_are_named(ask):
    twin = Topic(name="break_in", examples=["Somebody else is in my account", "We have been hacked"])
    response = await ask.stub.FitTopics(FitTopicsRequest(topics=TopicSet(digest="twins", topics=[HACKED, CRM, twin])))
    (warning,) = response.warnings
    assert ("security_incident" in warning, "break_in" in warning) == (True, True)
    assert list((await ask.stub.FitTopics(FitTopicsRequest(topics=SMALL))).warnings) == []


@pytest.mark.parametrize(
    ("topics", "problem"),
    [
        ([HACKED, HACKED], "2 topics named"),
        ([Topic(name="many", examples=["x"] * 8001)], "the limit is 8000"),
        ([Topic(name="long", examples=["x" * 2001])], "the limit is 2000"),
    ],
)
async def test_topics_past_a_limit_are_refused(ask, topics, problem):
    with pytest.raises(InvalidArgument, match=problem):
        await ask.stub.FitTopics(FitTopicsRequest(topics=TopicSet(digest="bad", topics=topics)))


KENNEL = TopicSet(
    digest="kennel",
    topics=[
        HACKED,
        Topic(
            name="dogs_in_rooms",
            examples=["Can my dog sleep in the room?", "Are dogs allowed in your rooms?"],
            fixed_reply=True,
        ),
        Topic(name="opening_times", examples=["When do you open?", "What are your hours?"], fixed_reply=True),
        Topic(name="no_parcel", examples=["My parcel has not arrived", "The parcel never arrived"]),
    ],
)


@pytest.mark.parametrize(
    ("message", "topics"),
    [
        ("can my dog sleep in the car?", {}),
        ("are dogs allowed in the restaurant", {}),
        ("can my cat sleep in the room?", {}),
        ("may my dog stay in our room", {"dogs_in_rooms": True}),
    ],
)
async def test_a_fixed_reply_needs_the_nouns_that_all_its_examples_name(ask, message, topics):
    assert (await ask(message, topics=KENNEL)).topics == topics


@pytest.mark.parametrize(
    ("message", "sure"),
    [
        ("we were not hacked, I only mislaid my phone", []),
        ("my account hasn't been hacked", []),
        ("I didn't think it possible, but we were hacked", ["security_incident"]),
        ("my parcel hasn't arrived", ["no_parcel"]),
    ],
)
async def test_what_a_message_denies_is_no_sure_match(ask, message, sure):
    assert [name for name, is_sure in (await ask(message, topics=KENNEL)).topics.items() if is_sure] == sure


@pytest.mark.parametrize(
    ("message", "topics"),
    [
        ("when do you open and how much is a double?", [["opening_times"], []]),
        ("how much is breakfast and when do you open?", [[], ["opening_times"]]),
        ("what are your hours and can my dog sleep in the room", [["opening_times"], ["dogs_in_rooms"]]),
        ("how big is the suite and can my dog sleep in that room?", [[], ["dogs_in_rooms"]]),
    ],
)
async def test_questions_joined_by_and_each_get_their_topic_or_search(ask, message, topics):
    questions = (await ask(message, topics=KENNEL)).response.questions
    assert [[match.name for match in question.topics if match.sure] for question in questions] == topics


async def test_a_fixed_reply_is_not_given_when_a_second_name_is_asked_about(ask):
    assert (await ask("Do you work with Pipedrive and Box?", topics=SMALL)).topics == {}
