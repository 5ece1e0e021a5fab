"""Keeps every version of the playbook, and holds the newest ready for each turn."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime

from pymongo.errors import DuplicateKeyError

from firstline import yaml_files
from firstline.errors import DeadlineExceeded, FailedPrecondition, NotFound, Unavailable
from firstline.plans import Ladder
from firstline.runtime.background import repeating
from firstline.runtime.mongo import Database, Record
from firstline.v1 import playbook_pb2 as pb
from firstline.v1.condenser_pb2 import TopicSet
from firstline_orchestrator.playbook.checks import doubts, parse
from firstline_orchestrator.playbook.differences import differences
from firstline_orchestrator.playbook.model import Playbook
from firstline_orchestrator.reasons import BUILT_IN

# Has the condenser fit the topics, and returns its warnings.
Fit = Callable[[TopicSet], Awaitable[Sequence[str]]]

# How often a replica looks for a version that another has applied, in seconds.
POLL = 1.0
HISTORY = 200
UNCHECKED = "The condenser did not answer, so the topics have not been checked for ones that cannot be told apart."


@dataclass(frozen=True)
class Live:
    """A playbook and its number. Version 0 is a draft, or the empty playbook that holds until one is applied."""

    version: int
    playbook: Playbook


class Playbooks:
    """Each version is one record whose id is its number, so of two applies at once only one can take that number."""

    def __init__(self, database: Database, ladder: Ladder, fit: Fit) -> None:
        self.live = Live(0, Playbook())
        self._versions = database["playbooks"]
        self._ladder = ladder
        self._fit = fit
        self._fitted = ""

    def parse(self, text: str, file_name: str) -> Playbook:
        """Raises InvalidArgument with the file and line of each fault."""
        return parse(text, file_name or "playbook", self._ladder)

    async def apply(self, request: pb.ApplyPlaybookRequest, author: str) -> pb.ApplyPlaybookResponse:
        playbook = await asyncio.to_thread(self.parse, request.text, request.file_name)
        warnings = [*doubts(playbook), *await self._warnings(playbook.topic_set)]
        while True:
            await self.follow()
            before = self.live
            current = await self._stored(before.version)
            if current.text == request.text:
                return pb.ApplyPlaybookResponse(playbook=current, warnings=warnings, unchanged=True)
            if request.HasField("expected_version") and request.expected_version != before.version:
                by = f", applied by {current.applied_by}" if before.version else ""
                raise FailedPrecondition(
                    f"This change was made to version {request.expected_version}, and the live playbook is now "
                    f"version {before.version}{by}. Make the change to that version."
                )
            record: Record = {
                "_id": before.version + 1,
                "text": request.text,
                "applied_at": datetime.now(UTC),
                "applied_by": author,
                "changes": differences(before.playbook, playbook),
            }
            if not request.dry_run:
                try:
                    await self._versions.insert_one(record)
                except DuplicateKeyError:
                    continue
                self._advance(Live(record["_id"], playbook))
            return pb.ApplyPlaybookResponse(playbook=_version(record), warnings=warnings)

    async def get(self, version: int) -> pb.GetPlaybookResponse:
        """Version 0 stands for the live one."""
        await self.follow()
        live = self.live
        stored = await self._stored(version or live.version)
        playbook = live.playbook if stored.version == live.version else await _reread(stored.version, stored.text)
        return pb.GetPlaybookResponse(playbook=stored, topics=playbook.topic_set, built_in_topics=BUILT_IN)

    async def as_of(self, version: int) -> Playbook:
        """Version 0 stands for the time before any playbook, as it does in a reply."""
        return await _reread(version, (await self._stored(version)).text) if version else Playbook()

    async def history(self) -> list[pb.PlaybookVersion]:
        return [_version(r) async for r in self._versions.find({}, {"text": 0}, sort=[("_id", -1)], limit=HISTORY)]

    async def follow(self) -> None:
        """Takes up the newest version, if another replica has applied one."""
        if newer := await self._versions.find_one({"_id": {"$gt": self.live.version}}, sort=[("_id", -1)]):
            self._advance(Live(newer["_id"], await _reread(newer["_id"], newer["text"])))

    async def warm(self) -> None:
        """Has the condenser fit the live topics once, so that no customer waits for that."""
        topics = self.live.playbook.topic_set
        if topics.topics and topics.digest != self._fitted:
            await self._fit(topics)
            self._fitted = topics.digest

    def _advance(self, live: Live) -> None:
        if live.version > self.live.version:
            self.live = live

    async def _warnings(self, topics: TopicSet) -> Sequence[str]:
        try:
            return await self._fit(topics) if topics.topics else ()
        except (Unavailable, DeadlineExceeded):
            return [UNCHECKED]

    async def _stored(self, version: int) -> pb.PlaybookVersion:
        if not version:
            return pb.PlaybookVersion()
        if record := await self._versions.find_one({"_id": version}):
            return _version(record)
        newest = f"The newest is {self.live.version}." if self.live.version else "None has been applied."
        raise NotFound(f"There is no version {version} of the playbook. {newest}")


async def _reread(version: int, text: str) -> Playbook:
    """Leaves out the checks of `parse`, so that a plan or sentence that has since gone cannot stop a start."""
    return await asyncio.to_thread(yaml_files.load, text, f"version {version}", Playbook)


def _version(record: Record) -> pb.PlaybookVersion:
    return pb.PlaybookVersion(version=record["_id"], **{key: value for key, value in record.items() if key != "_id"})


@asynccontextmanager
async def open_playbooks(database: Database, ladder: Ladder, fit: Fit) -> AsyncIterator[Playbooks]:
    playbooks = Playbooks(database, ladder, fit)
    await playbooks.follow()
    async with (
        repeating("following the playbook", playbooks.follow, POLL),
        repeating("fitting the playbook's topics", playbooks.warm, POLL),
    ):
        yield playbooks
