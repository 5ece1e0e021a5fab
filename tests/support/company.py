"""All five services with the sample company loaded, and short ways to talk to them."""

import asyncio

from pymongo import AsyncMongoClient

from firstline.cli.ingest import load
from firstline.client import Client
from firstline.sample import PATHS
from firstline.v1.conversation_pb2 import GetConversationRequest
from firstline.v1.handoff_pb2 import GetHandoffRequest
from firstline_condenser.app import app as condenser
from firstline_orchestrator.app import app as orchestrator
from firstline_reranker.app import app as reranker
from firstline_retriever.app import app as retriever
from firstline_tools.app import app as tools

APPS = {app.name: app for app in (tools, reranker, retriever, condenser, orchestrator)}
KNOWLEDGE = ("retriever_format", "retriever_ledger", "articles", "tickets", "chunks")
# What the first company's retriever stored. Later ones start from a copy, so their load finds nothing to embed.
_stored_knowledge = {}


class Talk:
    """One customer's conversation."""

    def __init__(self, client):
        self.client = client
        self.id = ""

    async def say(self, message, request_id=""):
        done = await self.client.ask(message, self.id, request_id, retries=0)
        self.id = done.conversation_id
        return done

    async def reply(self, message):
        return (await self.say(message)).reply

    async def read(self):
        request = GetConversationRequest(conversation_id=self.id, page_size=200)
        return await self.client.conversations.GetConversation(request)


class Company:
    def __init__(self, services, mongo_uri):
        self.services = services
        self.authority = services.authority
        self.database = AsyncMongoClient(mongo_uri, tz_aware=True)[services.database]
        self.admin = services.client(self.authority.admin())
        self._settings = {}

    async def start(self, llm=None, **settings):
        """`settings` are by process, such as `orchestrator={"lease": 1}`."""
        with_llm = {"llm_base_url": llm.base_url} if llm else {}
        is_usual = "retriever" not in settings
        if is_usual:
            for name, (indexes, records) in _stored_knowledge.items():
                # An index is much quicker to make on an empty collection.
                await self.database.command("createIndexes", name, indexes=indexes)
                await self.database[name].insert_many(records)
        for name in APPS:
            self._settings[name] = (with_llm if name in ("condenser", "orchestrator") else {}) | settings.get(name, {})
            await self.start_again(name)
        with Client(self.services.addresses, self.authority.admin()) as client:
            for kind, path in PATHS.items():
                await asyncio.to_thread(load, client, kind, path)
        if is_usual and not _stored_knowledge:
            for name in KNOWLEDGE:
                indexes = await self.database[name].list_indexes()
                _stored_knowledge[name] = await indexes.to_list(), await self.database[name].find().to_list()
        return self

    async def start_again(self, name):
        await self.services.start(APPS[name], **self._settings[name])

    async def replica(self, name, **settings):
        """Another orchestrator's address."""
        return await self.services.start(orchestrator, name, **self._settings["orchestrator"] | settings)

    def talk(self, subject="pro", address=None, inspect=True):
        """A subject of None is a guest."""
        authority = self.authority
        token = authority.customer(subject, inspect=inspect) if subject else authority.guest(inspect=inspect)
        talk = Talk(self.services.client(token, address))
        talk.token = token
        return talk

    def staff(self, name="Sam", address=None):
        return self.services.client(self.authority.agent(name), address)

    async def handoff(self, handoff_id):
        return (await self.staff().handoffs.GetHandoff(GetHandoffRequest(handoff_id=handoff_id))).handoff


async def eventually(look, seconds=20):
    """Returns the first true thing that `look` gives."""
    async with asyncio.timeout(seconds):
        while not (found := await look()):
            await asyncio.sleep(0.05)
    return found
