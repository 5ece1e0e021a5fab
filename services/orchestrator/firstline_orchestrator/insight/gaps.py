"""Knowledge gaps: the questions that found no good answer, grouped by topic."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from heapq import nlargest
from operator import itemgetter

from pymongo import DESCENDING

from firstline.runtime.mongo import Record
from firstline.v1.insight_pb2 import Asking, KnowledgeGap, ListKnowledgeGapsRequest, ListKnowledgeGapsResponse
from firstline_orchestrator.insight.window import bounds, created_within
from firstline_orchestrator.memory.store import Store
from firstline_orchestrator.peers import Peers

DEFAULT_LIMIT = 20
EXAMPLES = 4
ASKINGS = 10

# Takes the gaps in order of rank, and leaves out those that have been mended.
StillOpen = Callable[[Sequence[KnowledgeGap]], Awaitable[list[KnowledgeGap]]]


async def knowledge_gaps(
    store: Store, peers: Peers, still_open: StillOpen, request: ListKnowledgeGapsRequest, at_most: int
) -> ListKnowledgeGapsResponse:
    failed = {"gap": {"$exists": True}, **created_within(*bounds(request.window))}
    newest = store.messages.find(failed, ["gap", "conversation", "seq", "created_at"]).sort("created_at", DESCENDING)
    records = await newest.limit(at_most + 1).to_list()
    askings = defaultdict[str, list[Record]](list)
    for record in records[:at_most]:
        askings[record["gap"]].append(record)
    questions = list(askings)
    gaps = []
    for group in await peers.group(questions) if questions else ():
        typical, *others = wordings = [questions[index] for index in group.indexes]
        asked = [record for wording in wordings for record in askings[wording]]
        latest = {record["conversation"]: record for record in sorted(asked, key=itemgetter("created_at"))}
        gaps.append(
            KnowledgeGap(
                question=typical,
                examples=others[:EXAMPLES],
                times_asked=len(asked),
                conversations=len(latest),
                last_asked_at=max(record["created_at"] for record in asked),
                askings=map(_asking, nlargest(ASKINGS, latest.values(), key=itemgetter("created_at"))),
            )
        )
    gaps.sort(key=lambda gap: (gap.conversations, gap.times_asked, gap.last_asked_at.ToMilliseconds()), reverse=True)
    gaps = await still_open(gaps)
    shown = gaps[: request.limit or DEFAULT_LIMIT]
    return ListKnowledgeGapsResponse(gaps=shown, total=len(gaps), truncated=len(records) > at_most)


def _asking(record: Record) -> Asking:
    return Asking(
        conversation_id=record["conversation"], seq=record["seq"], question=record["gap"], asked_at=record["created_at"]
    )
