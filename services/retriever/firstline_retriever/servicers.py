"""`RetrieverService`."""

from firstline.labels import label
from firstline.runtime.call import caller
from firstline.v1.common_pb2 import Confidence
from firstline.v1.retriever_pb2 import RetrieveRequest, RetrieveResponse
from firstline_retriever.entitlement import scope_of
from firstline_retriever.knowledge.drafts import with_draft
from firstline_retriever.knowledge.editions import Editions
from firstline_retriever.knowledge.settings import KnowledgeSettings
from firstline_retriever.metrics import RETRIEVALS, RETURNED
from firstline_retriever.ranking.pipeline import Ranking
from firstline_retriever.search.visible import Visible


class RetrieverServicer:
    def __init__(self, editions: Editions, ranking: Ranking, settings: KnowledgeSettings) -> None:
        self._editions = editions
        self._ranking = ranking
        self._settings = settings

    async def Retrieve(self, request: RetrieveRequest) -> RetrieveResponse:
        scope = scope_of(request, caller().plan, self._settings.ladder, self._settings.default_locale)
        with self._editions.served() as edition:
            if request.HasField("draft_article"):
                visible = await with_draft(request.draft_article, scope, edition, self._settings)
            else:
                visible = Visible(scope, edition.embedder, edition.backend, edition.store.chunks)
            response = await self._ranking.rank(request, visible, edition.encoder)
            response.plan, response.visible_chunks = scope.plan, await visible.count()
        RETRIEVALS.labels(label(Confidence, response.confidence)).inc()
        for passage in response.passages:
            for ranker in passage.ranks:
                RETURNED.labels(ranker).inc()
        return response
