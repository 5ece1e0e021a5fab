"""The retriever's calls to the reranker."""

from collections.abc import Sequence

from firstline.errors import Unavailable
from firstline.runtime.peer import Peer
from firstline.v1.reranker_pb2 import InfoRequest, RerankRequest
from firstline.v1.reranker_pb2_grpc import RerankerServiceStub


class Reranker:
    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self._stub = RerankerServiceStub(peer.channel)

    async def logits(self, query: str, conversation: Sequence[str], texts: Sequence[str]) -> tuple[str, list[float]]:
        """The model's name, and its logits in the order of the texts."""
        lines = "\n".join(" ".join(said.split()) for said in conversation)
        reply = await self._peer.call(self._stub.Rerank, RerankRequest(query=query, conversation=lines, texts=texts))
        return reply.model, [result.score for result in sorted(reply.results, key=lambda result: result.index)]

    async def model(self) -> str:
        """The name of the model that scores searches. Empty while the reranker is down."""
        try:
            info = await self._peer.call(self._stub.Info, InfoRequest())
        except Unavailable:
            return ""
        return info.conversation_model or info.model
