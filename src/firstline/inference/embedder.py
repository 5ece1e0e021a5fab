"""Text to unit vectors."""

from collections.abc import Sequence

import numpy as np

from firstline.inference.loading import load_network
from firstline.inference.network import Floats, Network, in_batches
from firstline.inference.settings import InferenceSettings
from firstline.inference.workers import Workers


class Embedder:
    def __init__(self, name: str, network: Network) -> None:
        self.name = name
        self.backend = network.backend
        # The room for text: what lies past it is not read.
        self.max_tokens = network.max_length - network.tokenizer.special_tokens(1)
        self._network = network
        self.dimensions: int = self._embed_batch(["Warm up."]).shape[1]
        self.workers = Workers(network.workers)

    def token_spans(self, text: str) -> list[tuple[int, int]]:
        """Where each token starts and ends, in characters, however long the text."""
        return self._network.tokenizer.spans(text)

    def count_tokens(self, text: str) -> int:
        return len(self._network.tokenizer.ids(text))

    async def embed(self, texts: Sequence[str], bulk: bool = False) -> Floats:
        """A unit vector for each text. Bulk work gives way, text by text, to any other call."""
        batches = in_batches(texts, self._network.batch_size)
        vectors = await self.workers.map(self._embed_batch, batches, rank=bulk)
        return np.concatenate(vectors) if vectors else np.empty((0, self.dimensions), np.float32)

    def close(self) -> None:
        self.workers.close()

    def _embed_batch(self, texts: Sequence[str]) -> Floats:
        tokenizer = self._network.tokenizer
        vectors = self._network([tokenizer.join(tokenizer.beginning(text, self.max_tokens).ids) for text in texts])
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
        return vectors


def load_embedder(name: str, settings: InferenceSettings) -> Embedder:
    """The model of that Hugging Face name or folder, warmed up. Blocks; a first call downloads and builds."""
    return Embedder(name, load_network(name, "embed", settings))
