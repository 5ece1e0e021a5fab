import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstline.errors import NotFound
from firstline.inference.cross_encoder import Score
from firstline_reranker.models import load_models
from firstline_reranker.screening import best_first, finalist_count, ranked
from firstline_reranker.settings import DEFAULT_SCREENING_MODEL, ModelSettings

LOGITS = st.floats(-25, 25, width=32)


@given(st.lists(st.tuples(LOGITS, LOGITS), min_size=1, max_size=40), st.integers(0, 50))
def test_each_text_appears_once_with_exact_scores_untouched_and_first(logits, keep):
    estimates = {index: Score(estimate, False) for index, (estimate, _) in enumerate(logits)}
    finalists = best_first(estimates)[: finalist_count(len(logits), keep, 2)]
    results = ranked({index: Score(logits[index][1], False) for index in finalists}, estimates)
    exact, rest = results[: len(finalists)], results[len(finalists) :]
    assert sorted(result.index for result in results) == list(range(len(logits)))
    assert len(exact) >= min(keep or len(logits), len(logits))
    assert all(result.exact and result.score == logits[result.index][1] for result in exact)
    assert all(not result.exact and result.score < exact[-1].score for result in rest)
    assert results == sorted(results, key=lambda result: -result.score)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, DEFAULT_SCREENING_MODEL),
        ({"reranker_screening_model": "off"}, None),
        ({"reranker_model": "acme/multilingual"}, None),
        ({"reranker_model": "acme/large", "reranker_screening_model": "acme/small"}, "acme/small"),
    ],
)
def test_only_the_default_model_is_screened_unless_a_screen_is_named(settings, expected):
    assert ModelSettings(**settings).screening_model == expected


def test_a_screen_that_cannot_be_had_stops_only_a_reranker_that_named_it(monkeypatch):
    monkeypatch.setattr("firstline_reranker.settings.DEFAULT_SCREENING_MODEL", "/no/such/model")
    model, screen, _ = load_models(ModelSettings())
    model.workers.close()
    assert screen is None
    with pytest.raises(NotFound):
        load_models(ModelSettings(reranker_screening_model="/no/such/model"))
