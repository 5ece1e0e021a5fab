"""Scores how well texts answer a query."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from firstline.inference.loading import load_network
from firstline.inference.network import Network, in_batches
from firstline.inference.settings import InferenceSettings
from firstline.inference.tokenizer import Beginning
from firstline.inference.workers import Workers


class Score(NamedTuple):
    logit: float
    # The query or the text was cut to fit the model.
    truncated: bool


def share_room(query: int, text: int, room: int) -> tuple[int, int]:
    """How many of their tokens a query and a text keep. Each gets half, and what the other leaves."""
    query = min(query, max(room // 2, room - text))
    return query, min(text, room - query)


class CrossEncoder:
    def __init__(self, name: str, network: Network, workers: Workers) -> None:
        self.name = name
        self.backend = network.backend
        self.max_pair_tokens = network.max_length
        self.workers = workers
        self._network = network
        self._room = network.max_length - network.tokenizer.special_tokens(2)
        self._score_batch(self._read("Warm up."), ["Warm up."])

    async def score(self, query: str, texts: Sequence[str], rank: float = 0) -> list[Score]:
        """The raw logit of each text. Calls of a lower rank go first."""
        query_ids = cache(lambda: self._read_query(query))
        batches = await self.workers.map(
            lambda batch: self._score_batch(query_ids(), batch), in_batches(texts, self._network.batch_size), rank
        )
        return [score for batch in batches for score in batch]

    def _read_query(self, query: str) -> Beginning:
        return self._read(query)

    def _read(self, text: str) -> Beginning:
        return self._network.tokenizer.beginning(text, self._room)

    def _score_batch(self, query: Beginning, texts: Sequence[str]) -> list[Score]:
        pairs, cuts = [], []
        for text in map(self._read, texts):
            of_query, of_text = share_room(len(query.ids), len(text.ids), self._room)
            pairs.append(self._network.tokenizer.join(query.ids[:of_query], text.ids[:of_text]))
            cuts.append(not (query.whole and text.whole) or len(query.ids) + len(text.ids) > self._room)
        return [Score(float(row[0]), cut) for row, cut in zip(self._network(pairs), cuts, strict=True)]


def load_cross_encoder(name: str, settings: InferenceSettings, workers: Workers | None = None) -> CrossEncoder:
    """The model, warmed up, on workers of its own or on another model's. Blocks."""
    network = load_network(name, "rerank", settings)
    return CrossEncoder(name, network, workers or Workers(network.workers))
