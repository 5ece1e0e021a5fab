from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstline_retriever.chunks import Chunk
from firstline_retriever.ranking.fusion import Found, freshness, fuse, picked
from firstline_retriever.ranking.ordering import by_merit, shortlist
from firstline_retriever.ranking.settings import RankingSettings
from firstline_retriever.search.backend import best_first

NOW = datetime(2027, 1, 1, tzinfo=UTC)
SETTINGS = RankingSettings.model_construct(article_candidates=10, ticket_candidates=4)


def chunk(id, cosine=0.5, corpus="articles", days_old=0):
    vector = np.array([cosine, np.sqrt(1 - cosine**2)], np.float32)
    resolved_at = None if days_old is None else NOW - timedelta(days=days_old)
    # Two chunks to a document.
    return Chunk(id, corpus, f"doc-{id // 2}", id % 2, "", [], "", "", "", "", [], "all", "en", resolved_at, vector)


@st.composite
def searches(draw):
    found, chunks = [], {}
    for corpus, first in (("articles", 0), ("tickets", 100)):
        cosines = dict(enumerate(draw(st.lists(st.floats(0, 1), max_size=30)), first))
        chunks |= {id: chunk(id, cosine, corpus) for id, cosine in cosines.items()}
        words = {id: draw(st.floats(0.1, 30)) for id in cosines if draw(st.booleans())}
        found.append(Found(corpus, best_first(cosines, cosines.values())[:15], best_first(words, words.values())))
    return found, chunks


def fused(found, chunks):
    read = {id: chunks[id] for id in picked(found, SETTINGS) if id in chunks}
    return fuse(found, read, NOW, SETTINGS)


@given(searches())
def test_the_best_come_first_and_a_ticket_comes_once(search):
    candidates = fused(*search)
    scores = [candidate.fused for candidate in candidates]
    tickets = [candidate.chunk.document_id for candidate in candidates if candidate.chunk.corpus == "tickets"]
    assert scores == sorted(scores, reverse=True)
    assert len(tickets) == len(set(tickets))


@given(searches())
def test_each_rankers_best_hit_is_a_candidate(search):
    found, chunks = search
    leaders = [hits[0] for each in found for hits in (each.by_vector, each.by_words) if hits]
    assert {chunks[hit.chunk_id].passage for hit in leaders} <= {each.chunk.passage for each in fused(found, chunks)}


@given(searches())
def test_the_fused_score_is_the_weighted_sum_of_reciprocal_ranks(search):
    weights = {"articles_vector": 1, "articles_bm25": 0.7, "tickets_vector": 0.8, "tickets_bm25": 0.56}
    for each in fused(*search):
        assert each.fused == pytest.approx(sum(weights[ranker] / (60 + rank) for ranker, rank in each.ranks.items()))


@given(searches())
def test_the_best_ticket_and_every_contender_is_reranked_and_nothing_else(search):
    passages = [(each, {"bm25": each.bm25, "age": 0, "locale": 0}) for each in fused(*search)]
    ranked = by_merit(passages, {"bm25": 10}, SETTINGS)
    chosen = shortlist(ranked, False, SETTINGS.model_copy(update={"shortlist": 100, "shortlist_reach": 3}))
    ticket = [each for each in ranked if each.candidate.chunk.corpus == "tickets"][:1]
    contenders = [each for each in ranked if each.merit >= ranked[0].merit - 3]
    assert {each.candidate for each in chosen} == {each.candidate for each in (*ranked[:2], *ticket, *contenders)}
    assert len(shortlist(ranked, False, SETTINGS)) <= SETTINGS.shortlist


@given(searches())
def test_the_scale_of_bm25_scores_changes_nothing(search):
    found, chunks = search
    scaled = [each._replace(by_words=[hit._replace(score=hit.score * 4) for hit in each.by_words]) for each in found]
    assert [each.chunk.id for each in fused(scaled, chunks)] == [each.chunk.id for each in fused(found, chunks)]


@given(searches())
def test_a_hit_that_mongodb_no_longer_has_is_left_out(search):
    found, chunks = search
    kept = {id: each for id, each in chunks.items() if id % 3}
    assert all(candidate.chunk.id in kept for candidate in fused(found, kept))


@pytest.mark.parametrize(("days_old", "weight"), [(0, 1), (180, 0.5), (540, 0.125), (None, 0.5), (-30, 1)])
def test_a_tickets_weight_halves_with_age(days_old, weight):
    assert freshness(chunk(1, corpus="tickets", days_old=days_old), NOW, 180) == pytest.approx(weight)
