"""The knowledge as one embedding model sees it: the model, how chunks are made for it, and their indexes."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from firstline.errors import Unavailable
from firstline.inference.conversation_encoder import ConversationEncoder, load_conversation_encoder
from firstline.inference.embedder import Embedder, load_embedder
from firstline.runtime.mongo import Record
from firstline_retriever.chunks import Corpus, pack_vector, vector_field
from firstline_retriever.knowledge.recipe import Recipe
from firstline_retriever.knowledge.store import Store
from firstline_retriever.metrics import EMBEDDED_CHUNKS
from firstline_retriever.search.backend import Backend
from firstline_retriever.search.choice import open_backend
from firstline_retriever.settings import RetrieverSettings


@dataclass(frozen=True)
class Edition:
    embedder: Embedder
    encoder: ConversationEncoder | None
    recipe: Recipe
    backend: Backend
    store: Store
    searchable_timeout: float

    @property
    def model(self) -> str:
        return self.embedder.name

    async def add_vectors(self, corpus: Corpus, chunks: Sequence[Record], dry_run: bool = False) -> list[str]:
        """Embeds only text that has no vector yet, and returns the document id of each chunk that it embedded."""
        dimensions = self.embedder.dimensions
        vectors = await self.store.vectors(corpus, {chunk["document_id"] for chunk in chunks}, self.model, dimensions)
        missing = {
            chunk["matched_text"]: chunk["document_id"] for chunk in chunks if chunk["matched_text"] not in vectors
        }
        if not dry_run:
            embedded = await self.embedder.embed(list(missing), bulk=True)
            EMBEDDED_CHUNKS.inc(len(missing))
            vectors.update(zip(missing, map(pack_vector, embedded), strict=True))
            for chunk in chunks:
                chunk[vector_field(dimensions)] = vectors[chunk["matched_text"]]
        return list(missing.values())

    async def searchable(self, version: int, chunks: Sequence[Record] = ()) -> None:
        try:
            await asyncio.wait_for(self.backend.absorb(version, chunks), self.searchable_timeout)
        except TimeoutError:
            await self.backend.check()
            raise Unavailable("The documents are stored, but the search index has not caught up yet.") from None


@asynccontextmanager
async def open_edition(model: str, store: Store, settings: RetrieverSettings) -> AsyncIterator[Edition]:
    embedder = await asyncio.to_thread(load_embedder, model, settings)
    try:
        encoder = await asyncio.to_thread(load_conversation_encoder, model, settings, embedder.workers)
        async with open_backend(store.database, model, embedder.dimensions, settings) as backend:
            yield Edition(embedder, encoder, Recipe(embedder, settings), backend, store, settings.searchable_timeout)
    finally:
        embedder.close()
