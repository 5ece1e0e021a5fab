"""What is searched for: one vector for the message in its conversation, and weighted texts for BM25."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from firstline.inference.conversation_encoder import ConversationEncoder, Exchange, InContext
from firstline.inference.embedder import Embedder
from firstline.inference.network import Floats
from firstline_retriever.ranking.question import Question
from firstline_retriever.ranking.settings import RankingSettings

# From this continuity, the reranker reads a message together with those before it.
GOES_ON_FROM = 0.5


@dataclass(frozen=True)
class Query:
    # The vector that is searched for, and that of the asker's own words alone.
    vector: Floats
    own_vector: Floats
    # Texts and their weights, for BM25.
    words: Sequence[tuple[str, float]]
    # How far the message goes on with the conversation's subject, from 0 to 1.
    continuity: float


async def query_of(
    question: Question, embedder: Embedder, encoder: ConversationEncoder | None, settings: RankingSettings
) -> Query:
    if encoder:
        (own,), (vector, continuity) = await asyncio.gather(embedder.embed([question.own]), _encoded(question, encoder))
    else:
        own, (vector, continuity) = await _mixed(question, embedder, settings)
    words = [
        (question.own, 1.0),
        (question.standalone, settings.context_word_weight),
        (question.uncut, settings.context_word_weight),
        (question.earlier, settings.conversation_weight * continuity),
    ]
    return Query(vector / np.linalg.norm(vector), own, [each for each in words if all(each)], continuity)


def conversation_of(question: Question, query: Query) -> list[str]:
    """Returns what the conversation reranker reads: the message, and those before it if it goes on from them."""
    if question.is_rewritten and not question.lean:
        return [question.standalone]
    return [question.own, *(question.said if question.lean or query.continuity > GOES_ON_FROM else ())]


async def _encoded(question: Question, encoder: ConversationEncoder) -> InContext:
    """A caller's own rewrite of the message may know more than the last few turns do, so it counts as much."""
    rewrites = [Exchange(question.standalone)] if question.is_rewritten else []
    read = await encoder.read([question.exchange, *rewrites])
    return InContext(np.sum([each.vector for each in read], axis=0), read[0].continuity)


async def _mixed(question: Question, embedder: Embedder, settings: RankingSettings) -> tuple[Floats, InContext]:
    """For an embedder with no adapter, the conversation's vectors are added to the message's. Also returns that one."""
    texts = list(
        dict.fromkeys(filter(None, (question.own, question.standalone, question.earlier, question.last_reply)))
    )
    vectors = dict(zip(texts, await embedder.embed(texts), strict=True))
    own = vectors[question.own]
    earlier, reply = (vectors.get(text, np.zeros_like(own)) for text in (question.earlier, question.last_reply))
    # A question that stands alone takes something from the conversation only as far as it is on the same subject.
    nearness, bounds = max(own @ earlier, own @ reply), (settings.new_subject_below, settings.same_subject_above)
    continuity = 1 if question.lean else float(np.interp(nearness, bounds, (0, 1)))
    carried = settings.conversation_weight * continuity * (earlier + settings.reply_weight * reply)
    return own, InContext((own + vectors[question.standalone]) / 2 + carried, continuity)
