import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstline.v1.retriever_pb2 import Thresholds
from firstline_retriever.ranking.calibrations import shipped
from firstline_retriever.ranking.confidence import SIGNALS, UNCALIBRATED, WEAK, score_of, trailing, unproven

DEFAULT = next(iter(shipped().values()))


@pytest.mark.parametrize("calibration", [UNCALIBRATED, *shipped().values()])
def test_very_high_logits_keep_their_order(calibration):
    def score(logit):
        return score_of(
            dict.fromkeys(SIGNALS, 0.5) | {"logit": logit, "best_logit": logit, "unnamed": 0, "complete": 0},
            calibration,
            quoted=True,
        )

    assert 0 < score(-20) < score(0) < score(18) < score(20) < 1


@given(st.floats(0, 1), st.floats(0.01, 1), st.floats(0.01, 1))
def test_an_unproven_score_is_never_strong_whatever_the_thresholds(score, strong, weak):
    thresholds = Thresholds(strong=strong, weak=weak)
    assert unproven(score, thresholds) < thresholds.strong


@given(st.floats(0, 1), st.floats(0, 50), st.floats(0, 50))
def test_a_passage_further_behind_never_scores_more(score, behind, further):
    thresholds = Thresholds(strong=0.6, weak=0.45)
    assert (
        0 <= trailing(score, behind + further, thresholds) <= trailing(score, behind, thresholds) + 1e-9 <= score + 1e-8
    )


def test_a_passage_that_only_shares_the_questions_words_is_offered_and_never_sure():
    signals = dict.fromkeys(SIGNALS, 0) | {"logit": -9, "best_logit": -9, "spread": 3}
    shares_them, does_not = (score_of(signals | {"complete": flag}, DEFAULT, quoted=True) for flag in (1, 0))
    assert does_not < shares_them == WEAK
