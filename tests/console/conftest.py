"""One company, one browser and a few consoles serve every test of the page."""

import os
import shutil
from contextlib import AsyncExitStack

import pytest
from playwright.async_api import async_playwright, expect

from firstline.console.demo.personas import demo_site
from firstline.console.settings import ConsoleSettings
from firstline.console.site import site
from tests.console.serving import serving
from tests.console.shop import Shop
from tests.console.visitors import Visitor
from tests.console.window import PATIENCE, Window
from tests.console.wire import Wire
from tests.support.company import Company
from tests.support.envoy import running_envoy
from tests.support.services import Services

# The headless shell is the same engine without the browser's own window, which is costly to draw for each profile.
CHROMIUMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]


@pytest.fixture(scope="session")
async def browser(request):
    """It is Chromium, unless `pytest --firefox` asks for Firefox, which is driven by WebDriver BiDi."""
    firefox = request.config.getoption("firefox")
    names = ["firefox-esr", "firefox"] if firefox else CHROMIUMS
    if (program := next(filter(None, map(shutil.which, names)), None)) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"The console's tests need {names[0]} on the PATH.")
    expect.set_options(timeout=PATIENCE)
    async with async_playwright() as playwright:
        if firefox:
            yield await playwright.firefox.launch(channel="moz-firefox", executable_path=program)
        else:
            yield await playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture(scope="session")
async def company(browser, request, authority, mongo_uri, tmp_path_factory):
    """With no LLM."""
    async with Services(authority, tmp_path_factory.mktemp("services"), request) as services:
        company = await Company(services, mongo_uri).start()
        yield company
        await company.database.client.close()


@pytest.fixture(scope="session")
async def demo(company):
    async with serving(demo_site(company.services.addresses, ConsoleSettings(), company.authority)) as url:
        yield url


@pytest.fixture(scope="session")
async def shop():
    shop = Shop()
    async with serving(shop.app) as shop.url:
        yield shop


@pytest.fixture(scope="session")
def wire():
    return Wire()


@pytest.fixture(scope="session")
async def written(company, scripted):
    """The address of an orchestrator whose answers the scripted LLM writes."""
    return await company.replica("written", llm_base_url=scripted.base_url)


@pytest.fixture(scope="session")
async def console(company, written, shop, wire):
    """As `firstline console` serves it, before that orchestrator."""
    app = site(
        company.services.addresses | {"orchestrator": written}, ConsoleSettings(console_allowed_origins=shop.url)
    )
    async with serving(wire.around(app)) as url:
        shop.console = url
        yield url


@pytest.fixture
async def window(browser, company):
    """Opens a URL in a browser profile of its own. An uncaught error or a blocked resource fails the test."""
    windows = []
    async with AsyncExitStack() as contexts:

        async def opened(url, token=None, **options):
            context = await contexts.enter_async_context(await browser.new_context(locale="en-US", **options))
            context.set_default_timeout(PATIENCE)
            windows.append(window := Window(await context.new_page()))
            await window.page.goto(url)
            if token:
                await window.paste_token(token)
            return window

        yield opened
    assert [fault for window in windows for fault in window.faults] == []


@pytest.fixture(scope="session")
async def bridged(company):
    """As `firstline console` serves it, with no LLM."""
    async with serving(site(company.services.addresses, ConsoleSettings())) as url:
        yield url


@pytest.fixture(scope="session")
async def behind_envoy(company, tmp_path_factory):
    """As a deployment serves it: the page and every call come through Envoy."""
    async with serving(site({}, ConsoleSettings())) as page:
        upstreams = company.services.addresses | {"console": page.removeprefix("http://")}
        with running_envoy(tmp_path_factory.mktemp("envoy"), upstreams, [company.authority.issuer]) as envoy:
            yield envoy.url


@pytest.fixture
def customer(company):
    return Visitor(company)


@pytest.fixture
def guest(company):
    return Visitor(company, guest=True)


@pytest.fixture
def widget(window, console, shop):
    """Opens the widget on the shop's site for a visitor."""

    async def opened(visitor, path="/", **options):
        shop.token = visitor.token
        opened = await window(shop.url + path, **options)
        await opened.press("Support")
        await opened.box.wait_for()
        return opened

    return opened
