"""RerankerService."""

from firstline.runtime.call import time_left
from firstline.v1.reranker_pb2 import InfoRequest, InfoResponse, RerankRequest, RerankResponse
from firstline_reranker.ranker import Ranker


class RerankerServicer:
    def __init__(self, ranker: Ranker, info: InfoResponse) -> None:
        self._ranker = ranker
        self._info = info

    async def Rerank(self, request: RerankRequest) -> RerankResponse:
        return await self._ranker.rerank(request, time_left())

    async def Info(self, _: InfoRequest) -> InfoResponse:
        return self._info
