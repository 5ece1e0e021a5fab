"""One request's way through the queue and the model."""

import asyncio
import time
from collections.abc import Sequence
from typing import Protocol

from firstline.errors import Overloaded
from firstline.inference.cross_encoder import Score
from firstline.inference.network import in_batches
from firstline.v1.reranker_pb2 import RankedText, RerankRequest, RerankResponse
from firstline_reranker import metrics
from firstline_reranker.admission import Queue, Work, estimate_tokens
from firstline_reranker.screening import best_first, finalist_count, ranked
from firstline_reranker.settings import RerankerSettings

_REFUSALS = {
    "queue_full": "The reranker's queue is full. Try again, or add replicas.",
    "deadline": "The reranker's queue is too long to answer before the deadline. Try again, or add replicas.",
}


class Model(Protocol):
    name: str
    backend: str
    max_pair_tokens: int

    async def score(self, query: str, texts: Sequence[str], rank: float) -> list[Score]: ...


class _Run:
    """One request's calls to the models. It holds its place in the queue for one batch of texts."""

    def __init__(self, query: str, texts: Sequence[str], arrived: float, batch_texts: int) -> None:
        self._query = query
        self._texts = texts
        self._place = arrived
        self._batch_texts = batch_texts
        self._scored: dict[Model, int] = {}

    async def score(self, model: Model, indexes: Sequence[int]) -> dict[int, Score]:
        scores: list[Score] = []
        # Longest first, so that the workers finish together.
        indexes = sorted(indexes, key=lambda index: -len(self._texts[index]))
        for batch in in_batches(indexes, self._batch_texts):
            if self._scored.get(model, 0) + len(batch) > self._batch_texts:
                self._place, self._scored[model] = time.monotonic(), 0
            self._scored[model] = self._scored.get(model, 0) + len(batch)
            scores += await model.score(self._query, [self._texts[index] for index in batch], self._place)
        return dict(zip(indexes, scores, strict=True))


class Ranker:
    def __init__(self, model: Model, screen: Model | None, adapted: Model | None, settings: RerankerSettings) -> None:
        self._model = model
        self._screen = screen
        self._adapted = adapted
        self._settings = settings
        self._queue = Queue(settings.queue_tokens)
        metrics.QUEUE_LIMIT.set(self._queue.limit)

    async def rerank(self, request: RerankRequest, time_left: float) -> RerankResponse:
        model, query, keep, texts = self._model, request.query, request.keep, list(request.texts)
        if self._adapted and request.conversation:
            model, query, keep = self._adapted, request.conversation, 0
        work = self._admit(model, query, texts, time_left)
        run = _Run(query, texts, work.arrived, self._settings.reranker_batch_texts)
        try:
            results = await self._rank(model, run, len(texts), keep)
        except asyncio.CancelledError:
            metrics.ABANDONED.inc()
            raise
        finally:
            self._queue.remove(work)
            metrics.QUEUED_TOKENS.dec(work.tokens)
        now = time.monotonic()
        waited = self._queue.answered(work, now)
        _count(work, results, waited)
        return RerankResponse(
            results=results,
            model=model.name,
            queue_milliseconds=waited * 1000,
            compute_milliseconds=(now - work.arrived - waited) * 1000,
        )

    def _admit(self, model: Model, query: str, texts: Sequence[str], time_left: float) -> Work:
        costs = estimate_tokens(query, texts, model.max_pair_tokens)
        work = Work(sum(costs), sum(sorted(costs)[-self._settings.reranker_batch_texts :]), time.monotonic())
        if reason := self._queue.refusal(work, time_left):
            metrics.REFUSED.labels(reason).inc()
            raise Overloaded(_REFUSALS[reason])
        self._queue.add(work)
        metrics.QUEUED_TOKENS.inc(work.tokens)
        return work

    async def _rank(self, model: Model, run: _Run, count: int, keep: int) -> list[RankedText]:
        finalists = finalist_count(count, keep, self._settings.reranker_finalists_per_kept)
        if self._screen is None or finalists == count:
            return ranked(await run.score(model, range(count)), {})
        estimates = await run.score(self._screen, range(count))
        return ranked(await run.score(model, best_first(estimates)[:finalists]), estimates)


def _count(work: Work, results: list[RankedText], waited: float) -> None:
    exact = sum(result.exact for result in results)
    metrics.TOKENS.inc(work.tokens)
    metrics.QUEUE_SECONDS.observe(waited)
    metrics.TEXTS.labels("exact").inc(exact)
    metrics.TEXTS.labels("estimated").inc(len(results) - exact)
    metrics.TRUNCATED.inc(sum(result.truncated for result in results))
