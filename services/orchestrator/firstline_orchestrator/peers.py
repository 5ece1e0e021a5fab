"""The calls that the orchestrator makes, and whose token each carries. Any of them can raise `Unavailable`."""

import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from firstline.errors import FailedPrecondition, NotFound, Unavailable
from firstline.runtime.call import CALLER
from firstline.runtime.identity import Caller
from firstline.runtime.peer import Peer
from firstline.v1.condenser_pb2 import (
    CondenseRequest,
    CondenseResponse,
    FitTopicsRequest,
    GroupQuestionsRequest,
    QuestionGroup,
    SummarizeRequest,
    SummarizeResponse,
    TopicSet,
)
from firstline.v1.condenser_pb2_grpc import CondenserServiceStub
from firstline.v1.knowledge_pb2 import (
    Document,
    GetDocumentRequest,
    GetDocumentResponse,
    Ticket,
    UpsertDocumentsRequest,
    UpsertResult,
)
from firstline.v1.knowledge_pb2_grpc import KnowledgeServiceStub
from firstline.v1.retriever_pb2 import CORPUS_TICKETS, Corpus, RetrieveRequest, RetrieveResponse
from firstline.v1.retriever_pb2_grpc import RetrieverServiceStub
from firstline.v1.tools_pb2 import (
    Action,
    AnswerActionRequest,
    CallToolsRequest,
    GetProfileRequest,
    ListToolsRequest,
    Profile,
    ProposeActionRequest,
    ProposeActionResponse,
    ReviewActionRequest,
    ToolResult,
    ToolSpec,
)
from firstline.v1.tools_pb2_grpc import ToolsServiceStub
from firstline_orchestrator.settings import OrchestratorSettings

# Seconds for the calls that no customer is waiting for.
UNHURRIED = 60
# Seconds for a call that may execute an action in the company's own system.
ACTING = 20


class Peers:
    def __init__(self, condenser: Peer, retriever: Peer, tools: Peer, tool_list_lifetime: float) -> None:
        self._condenser = condenser
        self._condensing = CondenserServiceStub(condenser.channel)
        self._retriever = retriever
        self._retrieving = RetrieverServiceStub(retriever.channel)
        self._knowledge = KnowledgeServiceStub(retriever.channel)
        self._tools = tools
        self._looking_up = ToolsServiceStub(tools.channel)
        self._tool_list_lifetime = tool_list_lifetime
        self._tool_list: Sequence[ToolSpec] = ()
        self._tool_list_due = 0.0

    async def condense(self, request: CondenseRequest, topics: TopicSet) -> CondenseResponse:
        """A playbook's topics can be large, so they are sent only to a replica that does not know their digest."""
        if topics.topics:
            request.topics.digest = topics.digest
        try:
            return await self._condenser.call(self._condensing.Condense, request, expecting=(NotFound,))
        except NotFound:
            request.topics.CopyFrom(topics)
            return await self._condenser.call(self._condensing.Condense, request)

    async def fit_topics(self, topics: TopicSet) -> Sequence[str]:
        """Returns the warnings for the playbook's author."""
        request = FitTopicsRequest(topics=topics)
        fitted = await self._condenser.call(self._condensing.FitTopics, request, timeout=UNHURRIED)
        # Only someone who applies a playbook reads the warnings, and only their token can list the tools.
        author, running = CALLER.get(None), [topic for topic in topics.topics if topic.tool]
        tools = {tool.name for tool in await self.tool_list(author)} if author and running else set()
        unknown = [topic for topic in running if tools and topic.tool not in tools]
        return [
            *fitted.warnings,
            *(f"The topic {each.name} runs {each.tool}, and there is no such tool." for each in unknown),
        ]

    async def summarize(self, request: SummarizeRequest) -> SummarizeResponse:
        return await self._condenser.call(self._condensing.Summarize, request, timeout=UNHURRIED)

    async def group(self, questions: Sequence[str]) -> Sequence[QuestionGroup]:
        request = GroupQuestionsRequest(questions=questions)
        return (await self._condenser.call(self._condensing.GroupQuestions, request, timeout=UNHURRIED)).groups

    async def retrieve(self, request: RetrieveRequest) -> RetrieveResponse:
        return await self._retriever.call(self._retrieving.Retrieve, request)

    async def save_ticket(self, ticket: Ticket, source: str, *, dry_run: bool) -> UpsertResult:
        request = UpsertDocumentsRequest(
            documents=[Document(ticket=ticket)], source=source, dry_run=dry_run, show_tickets=True
        )
        return (await self._retriever.call(self._knowledge.UpsertDocuments, request, timeout=UNHURRIED)).results[0]

    async def saved_ticket(self, ticket_id: str) -> Ticket:
        return (await self.document(CORPUS_TICKETS, ticket_id)).document.ticket

    async def document(self, corpus: Corpus.ValueType, document_id: str) -> GetDocumentResponse:
        request = GetDocumentRequest(corpus=corpus, id=document_id)
        return await self._retriever.call(self._knowledge.GetDocument, request)

    # The tools service alone is shown the customer's token.

    async def profile(self, caller: Caller, timeout: float | None = None) -> Profile:
        call = self._tools.call(self._looking_up.GetProfile, GetProfileRequest(), token=caller.token, timeout=timeout)
        return (await call).profile

    async def call_tools(self, caller: Caller, request: CallToolsRequest) -> Sequence[ToolResult]:
        return (await self._tools.call(self._looking_up.CallTools, request, token=caller.token)).results

    async def propose_action(self, caller: Caller, request: ProposeActionRequest) -> ProposeActionResponse:
        return await self._tools.call(self._looking_up.ProposeAction, request, token=caller.token)

    async def answer_action(self, caller: Caller, action_id: str, *, confirmed: bool) -> Action:
        request = AnswerActionRequest(action_id=action_id, confirmed=confirmed)
        call = self._tools.call(self._looking_up.AnswerAction, request, token=caller.token, timeout=ACTING)
        return (await call).action

    async def review_action(self, staff: Caller, action_id: str, approved: bool) -> Action:
        request, refusals = ReviewActionRequest(action_id=action_id, approved=approved), (NotFound, FailedPrecondition)
        call = self._tools.call(
            self._looking_up.ReviewAction, request, token=staff.token, timeout=ACTING, expecting=refusals
        )
        return (await call).action

    async def tool_list(self, caller: Caller) -> Sequence[ToolSpec]:
        """The same for every caller. The last one known stands in while the service is down."""
        if time.monotonic() >= self._tool_list_due:
            with suppress(Unavailable):
                listed = await self._tools.call(self._looking_up.ListTools, ListToolsRequest(), token=caller.token)
                self._tool_list = listed.tools
                self._tool_list_due = time.monotonic() + self._tool_list_lifetime
        return self._tool_list


@asynccontextmanager
async def open_peers(settings: OrchestratorSettings) -> AsyncIterator[Peers]:
    async with (
        Peer("condenser", settings.condenser_address, settings.condenser_timeout, settings) as condenser,
        Peer("retriever", settings.retriever_address, settings.retriever_timeout, settings) as retriever,
        Peer("tools", settings.tools_address, settings.tools_timeout, settings) as tools,
    ):
        yield Peers(condenser, retriever, tools, settings.tool_list_lifetime)
