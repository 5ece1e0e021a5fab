"""Puts the reranker together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, closing

from firstline.runtime.app import App, Running
from firstline.v1 import reranker_pb2
from firstline_reranker.models import load_models
from firstline_reranker.ranker import Model, Ranker
from firstline_reranker.servicer import RerankerServicer
from firstline_reranker.settings import RerankerSettings

SERVICE = reranker_pb2.DESCRIPTOR.services_by_name["RerankerService"]
# As RerankRequest's rules have it.
MAX_TEXTS = 256


@asynccontextmanager
async def _open(settings: RerankerSettings) -> AsyncIterator[Running]:
    if settings.reranker_remote_url:
        # An HTTP client would add to every local replica's start.
        from firstline_reranker.remote import RemoteModel

        async with aclosing(RemoteModel(settings)) as remote:
            yield Running({SERVICE: _servicer(remote, None, None, 0, settings)}, check=remote.check)
    else:
        model, screen, adapted = await asyncio.to_thread(load_models, settings)
        with closing(model.workers):
            yield Running({SERVICE: _servicer(model, screen, adapted, model.workers.count, settings)})


def _servicer(
    model: Model, screen: Model | None, adapted: Model | None, workers: int, settings: RerankerSettings
) -> RerankerServicer:
    info = reranker_pb2.InfoResponse(
        model=model.name,
        backend=model.backend,
        max_pair_tokens=model.max_pair_tokens,
        max_texts=MAX_TEXTS,
        max_queued_tokens=settings.queue_tokens,
        workers=workers,
        screening_model=screen.name if screen else "",
        conversation_model=adapted.name if adapted else "",
    )
    return RerankerServicer(Ranker(model, screen, adapted, settings), info)


app = App("reranker", RerankerSettings, _open)
