"""A chunk, and how it is stored. A chunk never changes: its id is a digest of all that it holds."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import datetime
from functools import cached_property
from typing import Any, Literal

import numpy as np
from bson.binary import VECTOR_SUBTYPE, Binary, BinaryVectorDtype

from firstline.inference.network import Floats
from firstline.runtime.mongo import Record
from firstline.v1 import retriever_pb2
from firstline_retriever.prose import as_prose

# Each is also the name of the collection that holds its documents.
Corpus = Literal["articles", "tickets"]
CORPORA: dict[Corpus, retriever_pb2.Corpus.ValueType] = {
    "articles": retriever_pb2.CORPUS_ARTICLES,
    "tickets": retriever_pb2.CORPUS_TICKETS,
}
CORPUS_NAMES = {number: name for name, number in CORPORA.items()}

# The fields that every index can filter on. A document that is not served has no chunks, so status is not one.
FILTERS = ("audience", "language", "category", "tags")
# For each field, the values of which a chunk must have one.
Conditions = tuple[tuple[str, tuple[str, ...]], ...]

# MongoDB's own index from a document to its chunks.
BY_DOCUMENT = [("document_id", 1), ("corpus", 1)]

_FLOAT32_HEADER = BinaryVectorDtype.FLOAT32.value + b"\0"


@dataclass(frozen=True, eq=False)
class Chunk:
    """What a search returns of a chunk."""

    id: int
    corpus: Corpus
    document_id: str
    # Its passage's place in the document, from 0.
    position: int
    title: str
    breadcrumb: list[str]
    # What a caller is shown: the whole passage, or a ticket's whole resolution.
    text: str
    # What is embedded: a heading line and a part of the text. A ticket's holds its problem, so it is never shown.
    matched_text: str
    # What BM25 matches of that, parted by spaces.
    terms: str
    url: str
    tags: list[str]
    audience: str
    locale: str
    resolved_at: datetime | None
    vector: Floats

    @property
    def passage(self) -> tuple[Corpus, str, int]:
        """The same for all the chunks that show one text."""
        return self.corpus, self.document_id, self.position if self.corpus == "articles" else 0

    @cached_property
    def reranked_text(self) -> str:
        if self.corpus == "tickets":
            return self.matched_text
        heading = self.matched_text.partition("\n")[0] if self.title or self.breadcrumb else ""
        return f"{heading}\n{as_prose(self.text)}".lstrip()


_PLAIN_FIELDS = [field.name for field in fields(Chunk) if field.name not in ("id", "vector")]


def read_chunk(record: Record, dimensions: int) -> Chunk:
    vector = unpack_vector(record[vector_field(dimensions)])
    return Chunk(id=int(record["_id"]), vector=vector, **{name: record[name] for name in _PLAIN_FIELDS})


def filter_values(record: Record, field: str) -> list[str]:
    value = record[field]
    return value if isinstance(value, list) else [value]


def as_query(conditions: Conditions) -> Record:
    return {field: {"$in": list(values)} for field, values in conditions}


def digest(content: Mapping[str, Any]) -> int:
    """63 bits, which MongoDB, NumPy and tantivy all hold as one integer."""
    return int.from_bytes(hashlib.blake2b(ascii(sorted(content.items())).encode(), digest_size=8).digest()) >> 1


def vector_field(dimensions: int) -> str:
    """An Atlas vector index is for one length, and two lengths stand side by side during a change of model."""
    return f"vector_{dimensions}"


def pack_vector(vector: Floats) -> Binary:
    return Binary(_FLOAT32_HEADER + vector.astype("<f4").tobytes(), VECTOR_SUBTYPE)


def unpack_vector(packed: bytes) -> Floats:
    return np.frombuffer(packed, "<f4", offset=len(_FLOAT32_HEADER))
