"""InsightService."""

from collections.abc import AsyncIterator
from functools import partial

from firstline.runtime.call import caller
from firstline.v1 import insight_pb2 as pb
from firstline_orchestrator.insight import subjects
from firstline_orchestrator.insight.gaps import knowledge_gaps
from firstline_orchestrator.insight.report import report
from firstline_orchestrator.insight.ticket_text import erase_ticket_text
from firstline_orchestrator.limits import Limits
from firstline_orchestrator.memory.store import Store
from firstline_orchestrator.peers import Peers
from firstline_orchestrator.settings import OrchestratorSettings
from firstline_orchestrator.turn.mended_gaps import MendedGaps


class InsightServicer:
    def __init__(
        self, store: Store, peers: Peers, mended: MendedGaps, limits: Limits, settings: OrchestratorSettings
    ) -> None:
        self._store = store
        self._peers = peers
        self._mended = mended
        self._limits = limits
        self._settings = settings

    async def GetReport(self, request: pb.GetReportRequest) -> pb.GetReportResponse:
        return await report(self._store, request.window, self._settings.guest_retention_days)

    async def ListKnowledgeGaps(self, request: pb.ListKnowledgeGapsRequest) -> pb.ListKnowledgeGapsResponse:
        still_open = partial(self._mended.still_open, caller())
        return await knowledge_gaps(self._store, self._peers, still_open, request, self._settings.max_gap_questions)

    def ExportConversations(
        self, request: pb.ExportConversationsRequest
    ) -> AsyncIterator[pb.ExportConversationsResponse]:
        return subjects.export(self._store, request.subject)

    async def EraseConversations(self, request: pb.EraseConversationsRequest) -> pb.EraseConversationsResponse:
        return await subjects.erase(self._store, self._limits, request.subject)

    async def EraseTicketText(self, request: pb.EraseTicketTextRequest) -> pb.EraseTicketTextResponse:
        return pb.EraseTicketTextResponse(conversations=await erase_ticket_text(self._store, set(request.ticket_ids)))

    async def FindSubjects(self, request: pb.FindSubjectsRequest) -> pb.FindSubjectsResponse:
        return pb.FindSubjectsResponse(subjects=await subjects.with_email(self._store, request.email))
