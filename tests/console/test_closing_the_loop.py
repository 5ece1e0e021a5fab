"""A support lead goes from a figure to a conversation, and from there to a fix that customers get."""

import re

import pytest
from playwright.async_api import expect

from firstline.v1 import knowledge_pb2 as pb
from firstline.v1.conversation_pb2 import SubmitFeedbackRequest
from firstline.v1.insight_pb2 import GetReportRequest, ListKnowledgeGapsRequest
from firstline.v1.playbook_pb2 import ApplyPlaybookRequest, GetPlaybookRequest
from firstline.v1.retriever_pb2 import CORPUS_ARTICLES
from firstline.v1.source_pb2 import BeginSyncRequest, SaveSyncRequest
from tests.support.company import eventually


@pytest.fixture
def lead(window, behind_envoy, company):
    async def opened(place):
        opened = await window(f"{behind_envoy}/#/{place}", company.authority.lead("Lee"))
        opened.trial = opened.page.get_by_role("complementary", name="Try a question")
        return opened

    return opened


@pytest.fixture
async def apply(company):
    async def applied(text):
        return (await company.admin.playbooks.ApplyPlaybook(ApplyPlaybookRequest(text=text))).playbook.version

    yield applied
    await applied("")


async def test_a_gap_becomes_an_article_that_is_tried_first_and_published_once(lead, company):
    question = "Can I pay my llama groomer in seashells?"
    for wording in (question, "can i pay the llama groomer with seashells"):
        await company.talk(None).say(wording)
    lee = await lead("insight")
    gap = lee.page.get_by_role("row").filter(has_text="seashells")
    await expect(gap.get_by_role("cell").nth(1)).to_have_text("2")
    await gap.locator("summary").click()
    await gap.get_by_role("link", name=question).click()
    await expect(lee.page.get_by_role("group", name="Why this reply")).to_contain_text(re.compile("Decline|Choices"))

    await lee.follow("Write an article")
    await lee.fill("Title", "Paying a llama groomer")
    await lee.fill("Text", "You can pay your llama groomer in seashells, at ten cowries a visit.")
    await lee.follow("Back to the list")
    await lee.page.reload()
    await lee.follow("Unsaved")
    await lee.sees("Unsaved changes")
    await lee.press("Try it")
    await expect(lee.trial).to_contain_text(re.compile("With your unpublished changes.*ten cowries"))
    assert "cowries" not in (await company.talk(None).reply(question)).text

    await lee.lose_response("EditArticle")
    await lee.press("Publish")
    await expect(lee.page.get_by_role("status").first).to_have_text("Published")
    await expect(lee.page.get_by_text("The connection was lost")).to_have_count(0)
    assert "cowries" in (await company.talk(None).reply(question)).text
    found = await company.admin.knowledge.ListDocuments(pb.ListDocumentsRequest(corpus=CORPUS_ARTICLES, search="llama"))
    assert len(found.documents) == 1
    assert "seashells" not in str(await company.admin.insight.ListKnowledgeGaps(ListKnowledgeGapsRequest()))

    await lee.press("Withdraw")
    await lee.press("Withdraw it")
    await lee.sees("Withdrawn")
    assert "cowries" not in (await company.talk(None).reply(question)).text


async def test_a_not_solved_becomes_a_fixed_reply_which_is_rolled_back(lead, company, apply):
    first = await apply("# Keep this comment.\nagent: Fern\n")
    talk, question = company.talk(), "Do you sell gift vouchers for birthdays?"
    answer = await talk.reply(question)
    verdict = SubmitFeedbackRequest(conversation_id=talk.id, seq=answer.seq, resolved=False, comment="No help")
    await talk.client.conversations.SubmitFeedback(verdict)
    total = (await company.admin.insight.GetReport(GetReportRequest())).total
    lee = await lead("insight")
    await lee.sees(f"{total.deflected} of {total.conversations} never reached")
    await lee.follow(f"{total.with_feedback - total.resolved} said not solved")
    await expect(lee.queue.get_by_role("link")).to_have_count(total.with_feedback - total.resolved)
    await lee.follow("gift vouchers")
    await expect(lee.messages.nth(1)).to_contain_text(re.compile("Not solved.*No help"))

    await lee.follow("Give a fixed reply")
    await lee.fill("The agent replies", "Yes: vouchers come in 10, 20 and 50 pebbles.")
    await lee.fill("Name of the new topic", "gift vouchers")
    await lee.press("Add to the draft")
    await lee.sees("Added to gift_vouchers")
    await lee.press("Try it")
    await expect(lee.trial).to_contain_text("50 pebbles")
    await lee.choose("An example for a topic")
    await lee.fill("When a customer writes", "Can I give Fernway as a present?")
    await expect(lee.page.get_by_label("It is about").locator("option[value=billing_dispute]")).to_have_count(1)
    await lee.page.get_by_label("It is about").select_option("gift_vouchers")
    await lee.press("Add to the draft")
    await expect(lee.page.get_by_label("Playbook, as YAML")).to_have_value(re.compile("Keep this.*present", re.DOTALL))

    await lee.press("Review and publish")
    await expect(lee.page.get_by_role("dialog")).to_contain_text("gift_vouchers")
    await lee.lose_response("ApplyPlaybook")
    await lee.press("Publish")
    await lee.sees("The connection was lost")
    await lee.press("Publish")
    await lee.sees(f"Version {first + 1} is live")
    assert "50 pebbles" in (await company.talk().reply("Can I give Fernway as a present?")).text

    await lee.press(f"Roll back to version {first}")
    await lee.press("Publish")
    await lee.sees(f"Version {first + 2} is live")
    assert "pebbles" not in (await company.talk().reply(question)).text


async def test_a_faulty_playbook_names_its_line_and_a_colleagues_version_is_not_overwritten(lead, company, apply):
    lee = await lead("playbook")
    await lee.fill("Playbook, as YAML", "agent: Lark\ncompnay: Larkspur\n")
    await lee.press("Review and publish")
    await lee.sees("playbook:2: compnay is not a known key")
    theirs = await apply("agent: Wren\n")
    await lee.fill("Playbook, as YAML", "agent: Lark\n")
    await lee.press("Review and publish")
    await lee.sees(f"has published version {theirs} since you began")
    await expect(lee.page.get_by_label("Playbook, as YAML")).to_have_value("agent: Lark\n")
    assert (await company.admin.playbooks.GetPlaybook(GetPlaybookRequest())).playbook.version == theirs


async def test_a_synced_article_is_found_previewed_as_a_plan_and_edited_while_its_source_changes(lead, company):
    async def sync(price):
        article = {"id": "docs/kayak+hire?", "title": "Kayak hire", "text": f"Kayak hire costs {price} acorns a day."}
        documents = [{"article": article | {"audience": "pro"}}]
        await company.admin.knowledge.UpsertDocuments(pb.UpsertDocumentsRequest(documents=documents, source="docs"))

    await sync(4)
    await company.admin.sources.BeginSync(BeginSyncRequest(source={"name": "docs", "type": "site"}, sync_id="1"))
    await company.admin.sources.SaveSync(SaveSyncRequest(name="docs", sync_id="1", result={"failure": "It gave 503."}))
    lee = await lead("knowledge/sources")
    await expect(lee.page.get_by_role("region", name="Sources")).to_contain_text(re.compile("docsFailedIt gave 503"))
    await lee.fill("Question", "How much does kayak hire cost?")
    await lee.press("Try it")
    await lee.sees("As customers get it now")
    await expect(lee.trial).not_to_contain_text("acorns")
    await lee.page.get_by_label("Ask as").select_option("pro")
    await lee.press("Try it")
    await expect(lee.trial).to_contain_text("4 acorns")

    await lee.choose("Articles")
    await lee.fill("Search", "acorns")
    await lee.follow("Kayak hire")
    await lee.fill("Text", "Kayak hire costs 5 acorns a day.")
    await sync(6)
    await lee.press("Publish")
    await lee.page.get_by_text("This article has changed since you began").click()
    await lee.press("Save over it")
    await lee.press("Publish")
    await lee.sees("A sync keeps this edit")
    await sync(7)
    await lee.follow("Back to the list")
    await lee.follow("Source changed")
    await lee.page.get_by_text("The source has changed since").click()
    await lee.press("Use the source's version")
    await lee.press("Publish")
    await lee.sees("What you change here outlasts a sync")
    assert "7 acorns" in (await company.talk().reply("How much does kayak hire cost?")).text


async def test_an_agent_approves_a_held_ticket_and_is_offered_nothing_to_publish(window, behind_envoy, company):
    ticket = {"id": "held/1", "subject": "Theremin hums", "problem": "The theremin hums when it is switched on"}
    ticket |= {"resolution": "Earth the theremin.", "audience": "all", "held": "it came from a chat"}
    await company.admin.knowledge.UpsertDocuments(pb.UpsertDocumentsRequest(documents=[{"ticket": ticket}]))
    sam = await window(f"{behind_envoy}/#/knowledge", company.authority.agent("Sam"))
    await sam.follow("Theremin hums")
    await sam.fill("Resolution", "A theremin that hums needs an earthed socket.")
    await sam.lose_response("ApproveTicket")
    await sam.press("Approve")
    await sam.sees("The agent is answering with this")
    assert "earthed socket" in (await company.talk().reply("My theremin hums when it is switched on")).text
    await sam.follow("Playbook")
    await sam.sees("You are signed in without this access")


async def test_insight_draws_each_day_says_what_has_expired_and_refreshes_after_an_outage(lead, company):
    talk = company.talk()
    await talk.say("I was charged twice and want a refund")
    await talk.client.conversations.SubmitFeedback(SubmitFeedbackRequest(conversation_id=talk.id, resolved=True))
    lee = await lead("insight")
    rates = lee.page.get_by_role("img", name="Deflection and Resolution, by day")
    await expect(rates.locator(".first rect").first).to_be_visible()
    await lee.choose("90 days")
    await expect(rates.locator(".second circle").first).to_be_visible()
    await lee.sees("have expired")
    await expect(lee.page.locator(".figures tbody tr")).to_have_count(90)

    figure = lee.page.locator(".tile .big").first
    before = int(await figure.inner_text())
    await company.talk().say("Hello")
    await lee.page.route("**/GetReport", lambda route: route.abort(), times=1)
    await lee.press("Refresh")
    await lee.sees("The connection was lost")
    await expect(figure).to_have_text(str(before))
    await lee.press("Try again")
    await expect(figure).to_have_text(str(before + 1))
    await lee.page.get_by_role("link", name=re.compile("Billing dispute|Refund request")).first.click()
    await expect(lee.queue).to_contain_text("refund")


async def test_the_widget_gives_a_reply_the_playbooks_name_for_the_agent(widget, customer, company, written, apply):
    version = await apply("agent: Wren\n")

    async def has_reached_the_widgets_replica():
        return (await company.talk(None, written).reply("hello")).playbook_version == version

    await eventually(has_reached_the_widgets_replica)
    chat = await widget(customer)
    await expect((await chat.ask("Do you support SAML SSO?")).locator(".byline bdi")).to_have_text("Wren")
    events = [event async for event in company.talk().client.chat("Hello")]
    assert events[0].accepted.agent == "Wren"
