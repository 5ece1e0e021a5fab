"""Resolves a handoff, and can make its resolution a ticket that answers the next customer."""

import asyncio
import hashlib
from collections.abc import Iterator, Sequence

from google.protobuf.json_format import MessageToDict

from firstline.errors import InvalidArgument
from firstline.runtime.identity import Caller
from firstline.subjects import ticket_source
from firstline.text.masking import mask
from firstline.text.screening.people import known_words, searchable
from firstline.text.words import subject_words
from firstline.v1.common_pb2 import ROLE_CUSTOMER, ROLE_STAFF
from firstline.v1.handoff_pb2 import (
    GetHandoffResponse,
    Handoff,
    PreviewTicketRequest,
    ResolveHandoffRequest,
    ResolveHandoffResponse,
    TicketDraft,
)
from firstline.v1.knowledge_pb2 import Ticket
from firstline.v1.transcript_pb2 import Message
from firstline_orchestrator.handoff.desk import Desk, check_held
from firstline_orchestrator.handoff.lifecycle import Lifecycle, check_decided
from firstline_orchestrator.handoff.problem import problem_of
from firstline_orchestrator.handoff.records import as_handoff
from firstline_orchestrator.memory.records import as_message
from firstline_orchestrator.memory.store import Store
from firstline_orchestrator.peers import Peers
from firstline_orchestrator.settings import OrchestratorSettings

PROBLEM_LENGTH = 2000
# A ticket draws on this many messages, which start this many before the packet's.
MOST_MESSAGES = 300
EARLIER = 50
MOST_DETAILS = 500
DETAIL_LENGTH = 200
_PERSONAL_FACTS = ("order_ref", "invoice_ref", "ticket_ref", "tracking_code", "serial_number")
# The fields of a tool's result or an action's arguments that are about the person, by a part of their name.
_PERSONAL_FIELDS = ("name", "mail", "phone", "address", "street", "city", "post", "zip", "company", "ref", "tracking")


class Resolutions:
    def __init__(
        self, store: Store, lifecycle: Lifecycle, desk: Desk, peers: Peers, settings: OrchestratorSettings
    ) -> None:
        self._store = store
        self._lifecycle = lifecycle
        self._desk = desk
        self._peers = peers
        self._settings = settings

    async def with_draft(self, handoff_id: str) -> GetHandoffResponse:
        handoff = as_handoff(await self._lifecycle.find(handoff_id))
        audiences = self._settings.ladder.all_audiences
        problem = await asyncio.to_thread(self._problem, handoff, await self._messages(handoff), "")
        return GetHandoffResponse(
            handoff=handoff, ticket_draft=TicketDraft(problem=problem, audience=audiences[-1]), audiences=audiences
        )

    async def preview(self, request: PreviewTicketRequest) -> Ticket:
        handoff = as_handoff(await self._lifecycle.find(request.handoff_id))
        return await self._save(handoff, mask(request.resolution.strip()), request.ticket, dry_run=True)

    async def resolve(self, staff: Caller, request: ResolveHandoffRequest) -> ResolveHandoffResponse:
        record = await self._lifecycle.find(request.handoff_id)
        check_held(record, staff, "resolved")
        check_decided(record)
        fields = {"resolution": mask(request.resolution.strip()), "ticket_id": "", "ticket_digest": ""}
        if request.HasField("ticket"):
            fields["ticket_id"] = _ticket_id(request.handoff_id)
            fields["ticket_digest"] = hashlib.sha256(request.ticket.SerializeToString(deterministic=True)).hexdigest()
            # The ticket goes first, under an id that a retry repeats: a failure then leaves the handoff open.
            if record["status"] == "claimed":
                await self._save(as_handoff(record), fields["resolution"], request.ticket, dry_run=False)
        handoff = await self._desk.close(staff, request.handoff_id, "resolved", **fields)
        ticket = await self._peers.saved_ticket(handoff.ticket_id) if handoff.ticket_id else None
        return ResolveHandoffResponse(handoff=handoff, ticket=ticket)

    async def _save(self, handoff: Handoff, resolution: str, draft: TicketDraft, *, dry_run: bool) -> Ticket:
        conversation = await self._store.conversation(handoff.conversation_id, {})
        messages = await self._messages(handoff)
        ticket = Ticket(
            id=_ticket_id(handoff.id),
            title=draft.subject,
            problem=draft.problem.strip() or await asyncio.to_thread(self._problem, handoff, messages, resolution),
            resolution=resolution,
            audience=draft.audience,
            personal_details=await asyncio.to_thread(_personal_details, handoff, messages),
            requester=filter(
                None, [conversation["subject"], handoff.packet.profile.email, conversation["contact_email"]]
            ),
        )
        if not subject_words(ticket.problem):
            raise InvalidArgument("A ticket is found by its problem, and this one has none. Say what went wrong.")
        ticket.resolved_at.GetCurrentTime()
        result = await self._peers.save_ticket(ticket, ticket_source(conversation["subject"]), dry_run=dry_run)
        if result.error:
            raise InvalidArgument(f"The ticket was refused, and the handoff is still open: {result.error}")
        return result.ticket

    async def _messages(self, handoff: Handoff) -> list[Message]:
        """Returns the conversation around the handoff, with its inspections."""
        first = min((message.seq for message in handoff.packet.messages), default=1)
        records = await self._store.messages_after(handoff.conversation_id, max(first - EARLIER, 0), MOST_MESSAGES)
        return [as_message(record, inspect=True) for record in records]

    def _problem(self, handoff: Handoff, messages: Sequence[Message], resolution: str) -> str:
        handed_off_at = max((message.seq for message in handoff.packet.messages), default=0)
        problem = problem_of(messages, handed_off_at, resolution)[: 2 * PROBLEM_LENGTH]
        known = known_words(_personal_details(handoff, messages), problem, "")
        return searchable(problem, known, self._settings.order_ref_pattern)[:PROBLEM_LENGTH].strip()


def _ticket_id(handoff_id: str) -> str:
    return f"handoff-{handoff_id}"


def _personal_details(handoff: Handoff, messages: Sequence[Message]) -> list[str]:
    """Returns all that the profile, the conversation and its tool results tell about the people in it."""
    packet = handoff.packet
    said = "\n".join(message.text for message in messages if message.role == ROLE_CUSTOMER)
    details = [packet.profile.name, packet.profile.email, handoff.staff_name, *known_words([], said, "")]
    details += (message.author for message in messages if message.role == ROLE_STAFF)
    details += (fact.value for fact in packet.facts if fact.kind in _PERSONAL_FACTS)
    for fields in (*(each.data for each in packet.tool_results), *(each.call.arguments for each in packet.actions)):
        details += _personal_values(MessageToDict(fields))
    return list(dict.fromkeys(detail[:DETAIL_LENGTH] for detail in details if detail))[:MOST_DETAILS]


def _personal_values(value: object, field: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _personal_values(inner, f"{field} {name}".lower())
    elif isinstance(value, list):
        for inner in value:
            yield from _personal_values(inner, field)
    elif isinstance(value, str) and any(part in field for part in _PERSONAL_FIELDS):
        is_product = any(part in field for part in ("item", "product", "plan", "carrier"))
        yield "" if is_product else value
