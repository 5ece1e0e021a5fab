"""The help centres' labelled turns, each with its centre's chunks as the retriever would index them."""

import argparse
import asyncio
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.quality.help_centres import GOES_ON
from firstline.evaluation.labelled import LabelledSet, section_name
from firstline.inference.embedder import Embedder
from firstline.inference.network import Floats
from firstline.language.followups import FollowUps
from firstline.v1.knowledge_pb2 import Article, Document
from firstline.v1.retriever_pb2 import RetrieveRequest
from firstline_retriever.chunks import Chunk, pack_vector, read_chunk, vector_field
from firstline_retriever.knowledge.admission import admit
from firstline_retriever.knowledge.recipe import Recipe
from firstline_retriever.knowledge.settings import KnowledgeSettings
from firstline_retriever.ranking.question import Question, question_of
from firstline_retriever.search.local.words import WordIndex
from firstline_retriever.terms import query_terms

# What earlier messages weigh in BM25, on average.
EARLIER_WORDS = 0.2
# A chunk's log-odds of being the answer, as the fitted order roughly has them.
ODDS_PER_COSINE, ODDS_PER_BM25 = 20, 2.3


@dataclass(frozen=True)
class TrainingTurn:
    question: Question
    goes_on: bool
    chunks: list[Chunk]
    # Each of these has a row for each chunk. BM25 is a share of the best score.
    vectors: Floats
    bm25: Floats
    relevant: NDArray[np.bool_]

    def log_odds(self, vector: Floats) -> Floats:
        return ODDS_PER_COSINE * (self.vectors @ vector) + ODDS_PER_BM25 * self.bm25


def training_options(description: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", type=Path, help="the folder for the help centres' repositories")
    parser.add_argument("--dir", type=Path, default=Path(".firstline/quality"))
    return parser.parse_args()


def training_turns(labelled: LabelledSet, embedder: Embedder, folder: Path) -> Iterator[TrainingTurn]:
    """The vectors are kept in `folder`."""
    settings = KnowledgeSettings()
    articles = (Article(id=page.id, title=page.title or "", text=page.text) for page in labelled.corpus)
    recipe = Recipe(embedder, settings)
    records = [record for each in articles for record in recipe.chunks(admit(Document(article=each), settings))]
    texts = [record["matched_text"] for record in records]
    if not (file := folder / f"{hashlib.sha256(ascii([embedder.name, texts]).encode()).hexdigest()[:16]}.npy").exists():
        folder.mkdir(parents=True, exist_ok=True)
        np.save(file, asyncio.run(embedder.embed(texts)))
    vectors, field = np.load(file), vector_field(embedder.dimensions)
    chunks = [
        read_chunk(record | {field: pack_vector(vector)}, embedder.dimensions)
        for record, vector in zip(records, vectors, strict=True)
    ]
    places, names = {each.id: at for at, each in enumerate(chunks)}, [_name(each) for each in chunks]
    index = WordIndex()
    index.apply((), records)
    index.commit()
    for turn in (each for each in labelled.turns if each.relevant or each.unanswerable):
        request = RetrieveRequest(query=turn.message, history=turn.recent())
        question = question_of(request, asyncio.run(FollowUps(embedder).resolve(turn.message, request.history)))
        terms = dict.fromkeys(query_terms(question.earlier, ["en"]), EARLIER_WORDS)
        terms |= dict.fromkeys(query_terms(question.own, ["en"]), 1.0)
        bm25 = np.zeros(len(chunks), np.float32)
        for hit in index.matching((), terms, 100) if terms else ():
            bm25[places[hit.chunk_id]] = hit.score
        relevant = np.array([name in turn.relevant for name in names])
        yield TrainingTurn(question, turn.id.startswith(GOES_ON), chunks, vectors, bm25 / (bm25.max() or 1), relevant)


def _name(chunk: Chunk) -> str:
    return section_name(chunk.document_id, chunk.breadcrumb)
