"""How sure it is that what the asker is shown holds the answer. Pure."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from firstline.text.asking import asks_whether
from firstline.text.words import subject_words
from firstline.v1 import common_pb2
from firstline.v1.calibration_pb2 import Calibration, LogisticModel
from firstline.v1.retriever_pb2 import Thresholds
from firstline_retriever.ranking.ordering import Ranked
from firstline_retriever.ranking.question import Question

# How many passages a caller gets by default. Without excerpts, confidence is about these.
DEPTH = 5
# The scores that a calibration's thresholds stand for.
WEAK, STRONG = 0.45, 0.6
# Below this chance that the documents answer, the best few passages miss about as often as they hold the answer.
DOUBTFUL_BELOW = 0.8
# Under any of these, a passage can score well though it lacks the very thing that is asked about.
NEVER_STRONG = ("unnamed", "unmentioned", "ignored")
# Those that mean the same with any embedder, and all.
RERANKER_SIGNALS = ("logit", "best_logit", "phrases", "share", "length", "whether", "coverage", *NEVER_STRONG)
SIGNALS = (*RERANKER_SIGNALS, "best_cosine", "own_cosine", "spread")
# A question is no more specific for going on past this many words.
ENOUGH_WORDS = 12
# A passage that is this far behind the first in merit is right too seldom to be offered beside it.
TOO_FAR_BEHIND = 4.0
# Among very few passages, any stands out. So they are judged in a crowd of this many, made up with unrelated ones.
CROWD = 30
STRANGER = {"cosine": 0.15, "own_cosine": 0.15, "length": 1.25}
_ON_A_LOGIT = LogisticModel(weights={"best_logit": 0.25}, threshold=0.35)
UNCALIBRATED = Calibration(answerable=_ON_A_LOGIT, found=_ON_A_LOGIT, first=_ON_A_LOGIT)


def signals_of(
    reranked: Sequence[Ranked], first_stage: Sequence[Ranked], question: Question, weights: Mapping[str, float]
) -> dict[str, float]:
    """Both lists are best first, and `weights` are those of the first order."""
    first = reranked[0]
    strangers = [sum(weights.get(name, 0) * value for name, value in STRANGER.items())] * (CROWD - len(first_stage))
    before, read = _shares([each.merit for each in first_stage] + strangers), {each.candidate for each in reranked}
    was_read = [at for at, each in enumerate(first_stage) if each.candidate in read]
    return {
        "logit": first.signals["logit"],
        "phrases": first.signals["phrases"],
        "best_logit": max(each.signals["logit"] for each in reranked),
        "best_cosine": max(each.signals["cosine"] for each in reranked),
        "own_cosine": max(each.signals["own_cosine"] for each in reranked),
        # The chance that the answer is among those reranked, times the first one's chance among them.
        "share": float(before[was_read].sum() * _shares([each.merit for each in reranked])[0]),
        # The entropy of the first order. It is high when many passages are about as near, and none stands out.
        "spread": float(-before @ np.log(before + 1e-9)),
        # Documents seldom say what a product cannot do, so a question of whether it can is often unanswered.
        "whether": float(asks_whether(question.own)),
        "length": math.log1p(min(len(set(subject_words(question.own))), ENOUGH_WORDS)),
        "coverage": first.signals["coverage"],
        "complete": first.signals["complete"],
        "ignored": first.signals["ignored"],
    }


def score_of(signals: Mapping[str, float], calibration: Calibration, quoted: bool) -> float:
    """Returns a score from 0 to 1. One model says whether it reaches weak, and another whether it reaches strong."""
    answerable, right = calibration.answerable, calibration.first if quoted else calibration.found
    chance = _chance(signals, answerable)
    if signals["unnamed"] and chance < 0.5:
        # No passage names the thing, and the rest of the question is probably not answered either.
        chance = min(chance, answerable.threshold / 2)
    if chance < answerable.threshold:
        # The models can miss a passage that has every one of the question's subject words. It is still worth offering.
        return WEAK if signals["complete"] else WEAK * chance / answerable.threshold
    return float(np.interp(_chance(signals, right), (0, right.threshold, 1), (WEAK, STRONG, 1)))


def is_doubtful(signals: Mapping[str, float], calibration: Calibration) -> bool:
    """Tells whether the documents may well not answer at all."""
    return bool(signals["unnamed"]) or _chance(signals, calibration.answerable) < DOUBTFUL_BELOW


def trailing(score: float, behind: float, thresholds: Thresholds) -> float:
    """Returns the score of a passage whose merit is that far behind the first, which has `score`."""
    steps = (score, min(score, thresholds.weak), 0)
    return float(np.interp(behind, (0, TOO_FAR_BEHIND, 3 * TOO_FAR_BEHIND), steps))


def unproven(score: float, thresholds: Thresholds) -> float:
    """Keeps a score that nothing stands behind out of the strong band, without changing any order."""
    ceiling = 0.99 * thresholds.strong
    kept = min(thresholds.weak, 0.9 * ceiling)
    return float(np.interp(score, (0, kept, 1), (0, kept, ceiling)))


def band(score: float, thresholds: Thresholds) -> common_pb2.Confidence.ValueType:
    if score >= thresholds.strong:
        return common_pb2.CONFIDENCE_STRONG
    return common_pb2.CONFIDENCE_WEAK if score >= thresholds.weak else common_pb2.CONFIDENCE_NONE


def _shares(merits: Sequence[float]) -> NDArray[np.float64]:
    """Returns each passage's chance of being the answer, if one of them is."""
    odds = np.exp(np.subtract(merits, max(merits)))
    return np.asarray(odds / odds.sum())


def _chance(signals: Mapping[str, float], model: LogisticModel) -> float:
    log_odds = model.bias + sum(weight * signals[name] for name, weight in sorted(model.weights.items()))
    return 0.5 + 0.5 * math.tanh(log_odds / 2)
