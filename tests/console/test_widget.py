import pytest
from playwright.async_api import expect

from firstline.catalogues import LANGUAGES, catalogue
from tests.console.visitors import Visitor

SSO = "Do you support SAML SSO?"


async def test_one_tag_gives_another_site_a_chat_that_announces_a_reply_while_closed(widget, customer):
    chat = await widget(customer)
    await expect(chat.box).to_be_focused()
    await expect(chat.box).to_have_css("letter-spacing", "normal")
    await chat.ask("I want to talk to a human")
    await chat.page.reload()
    await chat.sees("Waiting for a person")
    await chat.box.press("Escape")
    await expect(chat.button("Support")).to_be_focused()
    await customer.gets_reply("Reset it at https://help.fernway.example/reset?key=1.")
    await chat.sees("New message")
    await chat.page.reload()
    await chat.sees("New message")

    await chat.page.route("**/MarkRead", lambda route: route.abort(), times=1)
    async with chat.page.expect_response("**/MarkRead"):
        await chat.press("Support")
    link = chat.messages.last.get_by_role("link")
    await expect(link).to_have_attribute("href", "https://help.fernway.example/reset?key=1")
    assert [each.unread for each in await customer.conversations()] == [0]
    await chat.press("Close")
    await expect(chat.page.get_by_text("New message")).to_have_count(0)


async def test_replies_from_while_away_show_on_a_new_device_and_in_any_conversation(window, console, shop, customer):
    for text in ("The older reply", "The newer reply"):
        await customer.gets_reply(text, await customer.hand_off())
    shop.token = customer.token
    chat = await window(shop.url)
    await chat.sees("New message")
    await chat.press("Support")
    await chat.sees("The newer reply")
    await chat.sees("A reply in another conversation")
    await chat.press("Open")
    await chat.sees("The older reply")
    await expect(chat.page.get_by_text("A reply in another conversation")).to_have_count(0)


async def test_a_mailed_link_opens_its_conversation_once_its_owner_has_signed_in(window, console, shop, company, guest):
    customer = Visitor(company)
    conversation_id = await customer.hand_off()
    await customer.gets_reply("Here is the answer")
    shop.token = guest.token
    chat = await window(f"{shop.url}/#firstline-conversation={conversation_id}")
    await chat.sees("You may need to sign in to see it")
    shop.token = customer.token
    await chat.page.reload()
    await chat.sees("Here is the answer")
    assert chat.page.url == f"{shop.url}/"


async def test_a_guest_who_is_handed_off_can_leave_an_address_and_is_promised_no_mail(widget, guest):
    chat = await widget(guest)
    await chat.press("Talk to a person")
    await chat.lose_response("SetContactEmail")
    await chat.page.get_by_label("Your email address").fill("kim@example.org")
    await chat.press("Save")
    await chat.sees("Our team can reach you at kim@example.org.")
    assert [each.wants_email for each in await guest.conversations()] == [False]


async def test_each_answer_keeps_its_feedback_and_a_no_brings_the_next_reply(widget, customer, llm):
    llm.answer = "Here is how [1]."
    chat = await widget(customer)
    first = await chat.ask(SSO)
    await chat.lose_response("SubmitFeedback")
    await first.get_by_role("button", name="No", exact=True).click()
    await expect(chat.messages).to_have_count(4)
    await chat.page.get_by_label("What was missing?").fill("The price")
    await chat.page.keyboard.press("Enter")
    await expect(chat.page.get_by_label("What was missing?")).to_have_count(0)
    replies = len(await customer.messages())
    assert replies == 4

    await chat.page.reload()
    await expect(chat.messages).to_have_count(replies)
    await expect(first).to_contain_text("did not solve it")
    second = await chat.ask("How do I reset my password?")
    await second.get_by_role("button", name="Yes", exact=True).click()
    await expect(second).to_contain_text("this solved it")
    rated = [message.feedback for message in await customer.messages() if message.HasField("feedback")]
    assert [(each.resolved, each.comment) for each in rated] == [(False, "The price"), (True, "")]


async def test_options_are_buttons_under_the_latest_reply_and_a_double_tap_sends_one(widget, customer):
    chat = await widget(customer)
    reply = await chat.ask("Which volcano has the quietest penguins?")
    options = reply.get_by_role("group", name="Suggested replies")
    offered = list((await customer.messages())[-1].options)
    await expect(options.get_by_role("button")).to_have_text(offered)
    await options.get_by_role("button").first.evaluate("(button) => { button.click(); button.click() }")
    await expect(chat.messages.nth(3)).to_be_visible()
    await expect(options).to_have_count(0)
    assert [message.text for message in await customer.messages()].count(offered[0]) == 1


async def test_the_inline_chat_shows_and_keeps_its_keys_from_the_pages_shortcuts(window, console, shop, customer):
    shop.token = customer.token
    chat = await window(f"{shop.url}/inline")
    await chat.page.evaluate(
        """() => {
            for (const capture of [true, false]) {
                document.addEventListener("keydown", (key) => key.key === "/" && key.preventDefault(), capture);
            }
        }"""
    )
    await chat.box.press_sequentially("Hi / hello\n")
    await expect(chat.messages.first).to_contain_text("Hi / hello")
    await expect(chat.messages.nth(1)).to_be_in_viewport()


async def test_a_table_is_readable_on_a_phone(widget, customer, llm):
    rows = ["Provider | Protocol | Provisioning | Notes", "-|-|-|-", "Okta | SAML | Automatic | For organisations"]
    llm.answer = "It does [1].\n\n" + "\n".join(f"| {row} |" for row in rows)
    chat = await widget(customer, viewport={"width": 340, "height": 700})
    table = (await chat.ask(SSO)).locator(".bubble table")
    assert await table.evaluate("(table) => table.scrollWidth <= table.clientWidth")
    heading = "(cell) => getComputedStyle(cell, '::before').content"
    assert await table.locator("td").last.evaluate(heading) == '"Notes"'


@pytest.mark.parametrize(
    ("lang", "heading", "problem", "retry", "person"),
    [
        ("ko-KR", "고객 지원", "채팅을 이용할 수 없습니다", "다시 시도", "상담원 연결"),
        ("pt-BR", "Ajuda", "não está disponível", "Tentar novamente", "Falar com uma pessoa"),
    ],
)
async def test_it_speaks_the_pages_language_even_with_no_token(
    window, console, shop, guest, lang, heading, problem, retry, person
):
    shop.token = "<html>Please sign in"
    chat = await window(f"{shop.url}/?lang={lang}")
    await chat.press(heading)
    await chat.sees(problem)
    await chat.press(retry)
    shop.token = guest.token
    await expect(chat.button(person)).to_be_visible()


async def test_it_has_each_language_of_the_agent_and_the_button_that_a_reply_names(widget, customer, console):
    chat = await widget(customer)
    load = f"async (tags) => tags.map((await import('{console}/shared/words.js')).wordsFor)"
    words = {each["language"]: each for each in await chat.page.evaluate(load, list(LANGUAGES))}
    assert words.keys() == set(LANGUAGES)
    for language in ("en", "zh", "ja", "ko"):
        assert words[language]["person"] in catalogue(language)["condenser_down"]
    await chat.ask("你好")
    await expect(chat.button("转人工")).to_be_visible()


async def test_the_demo_shows_it_on_a_site(window, demo):
    opened = await window(f"{demo}/#/widget")
    await opened.sees(f'<script src="{demo}/widget.js"')
    await opened.page.get_by_role("link", name="See it on a site").click()
    await opened.press("Fernway support")
    await expect(await opened.ask("Where is ORD-1042?")).to_contain_text("UPS")
