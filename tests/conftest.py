import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

from firstline.launcher.authority import Authority
from firstline.launcher.mongodb import start_mongodb
from firstline.launcher.ports import addresses
from firstline.launcher.processes import Processes
from firstline.launcher.state import State
from tests.support.scripted_llm import ScriptedLlm
from tests.support.services import Services

# The slow folders go first, so that the processes finish together on short files. Those that keep both cores busy (e2e
# and console) come just before those that mostly wait (orchestrator and deploy), and so run beside them.
FIRST = ("e2e", "orchestrator", "cli", "inference", "console", "deploy")
# Each of these stays in one process, because it starts whole stacks or a browser.
KEPT_WHOLE = ("e2e", "console", "deploy")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")

# A developer's own key or deployment must never be reached by a test.
for name in list(os.environ):
    if name.startswith(("OPENAI_", "OTEL_", "FIRSTLINE_")) and not name.startswith(
        ("FIRSTLINE_TEST_", "FIRSTLINE_CACHE_DIR")
    ):
        del os.environ[name]


@pytest.fixture(scope="session")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("keys"))


@pytest.fixture(scope="session")
def mongo_uri(tmp_path_factory):
    state = State(tmp_path_factory.mktemp("mongodb"))
    with Processes(state.folder("logs")) as processes:
        yield start_mongodb(state, addresses(["mongodb"], 0)["mongodb"], processes)


@pytest.fixture(scope="session")
async def scripted():
    async with ScriptedLlm() as llm:
        yield llm


@pytest.fixture
def llm(scripted):
    scripted.reset()
    return scripted


@pytest.fixture(scope="module")
async def services(request, authority, tmp_path_factory):
    """Starts services for a module's tests, on one database of their own."""
    async with Services(authority, tmp_path_factory.mktemp("services"), request) as started:
        yield started


@pytest.fixture
async def own_services(request, authority, tmp_path):
    """The same, for one test."""
    async with Services(authority, tmp_path, request) as started:
        yield started


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Orders the tests, and marks those that xdist must give to one process: a file's, or a whole folder's."""
    paths = {item: item.path.relative_to(Path(__file__).parent) for item in items}
    places = {folder: place for place, folder in enumerate(FIRST)}
    items.sort(key=lambda item: places.get(paths[item].parts[0], len(FIRST)))
    for item, path in paths.items():
        item.add_marker(pytest.mark.xdist_group(path.parts[0] if path.parts[0] in KEPT_WHOLE else str(path)))


def pytest_collection_finish():
    # What has been imported by now is never garbage, and each full collection would search all of it again.
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_addoption(parser):
    parser.addoption("--firefox", action="store_true", help="Run the console's tests in Firefox, not in Chromium.")
