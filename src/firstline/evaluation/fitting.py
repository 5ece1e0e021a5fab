"""Fits the models of order and of confidence to trials. Pure."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from firstline.errors import FailedPrecondition
from firstline.evaluation.labelled import LabelledSet, LabelledTurn
from firstline.evaluation.regression import Array, logistic, sigmoid, softmax_choice
from firstline.evaluation.trials import Trial
from firstline.v1.calibration_pb2 import Calibration, LogisticModel
from firstline.v1.common_pb2 import CONFIDENCE_NONE, CONFIDENCE_STRONG, CONFIDENCE_WEAK

# With fewer labelled turns than this, a fit says more about them than about the models.
LEAST_TURNS = 20
# These keep the weights finite when a small set splits perfectly, and the order near the one that it starts from.
RIDGE, ORDER_RIDGE = 2.0, 0.5
FOLDS = 5
# An order is fitted to more passages than a search reranks, whether or not they could still come first.
READ_WIDELY = {"FIRSTLINE_SHORTLIST": "10", "FIRSTLINE_SHORTLIST_REACH": "1000"}
# The signals of whether the documents speak of a question, and of whether the passages found are the right ones.
ANSWERABLE = (
    "best_logit",
    "best_cosine",
    "own_cosine",
    "spread",
    "length",
    "whether",
    "unnamed",
    "unmentioned",
    "ignored",
)
RIGHT = ("logit", "best_cosine", "phrases", "coverage", "share", "length", "whether")
# About this share of customers' questions have no answer in the documents, whatever a labelled set holds.
UNANSWERABLE_SHARE = 0.25
# No more than this share of the turns that found their answer may be declined.
MOST_FOUND_DECLINED = 0.008
# However few its misses in the set, a turn is not strong unless it is likelier right than wrong.
LEAST_STRONG_CHANCE = 0.5
# A handful of turns at the very top can all be right by luck. A threshold needs this many above it, and this share.
LEAST_STRONG_TURNS, LEAST_STRONG_SHARE = 10, 0.05

# Model-written. Labelled sets seldom hold a question that is simply about something else, and customers ask them.
OFF_TOPIC = tuple(
    LabelledTurn(id=f"off-topic-{number}", message=message, relevant=[], answerable=False)
    for number, message in enumerate(
        (
            "What is the capital of Mongolia?",
            "How long should I boil an egg?",
            "Who won the football last night?",
            "Can you write me a poem about autumn?",
            "Why is my tomato plant turning yellow?",
            "Will it rain tomorrow?",
            "How do I tune a ukulele?",
            "What's a good name for a puppy",
            "my bread never rises, what am I doing wrong",
            "How far away is the moon?",
            "Recommend a film for tonight",
            "Do penguins have knees?",
            "What time does the swimming pool open?",
            "How do I get red wine out of a carpet?",
            "Is it safe to freeze cooked rice?",
            "tell me a joke",
            "Where did I leave my glasses?",
            "What are the rules of backgammon?",
            "Do you sell garden furniture?",
            "asdf qwer zxcv",
        )
    )
)


def with_off_topic(labelled: LabelledSet) -> LabelledSet:
    """Adds the off-topic questions twice: as openings, and in the middle of the set's conversations."""
    under_way = [turn for turn in labelled.turns if turn.history]
    later = (
        question.model_copy(update={"id": f"{question.id}-later", "history": turn.history})
        for question, turn in zip(OFF_TOPIC, under_way[:: len(under_way) // len(OFF_TOPIC) or 1], strict=False)
    )
    return replace(labelled, turns=[*labelled.turns, *OFF_TOPIC, *later])


def on_topic(trials: Sequence[Trial]) -> list[Trial]:
    """Leaves out what `with_off_topic` added."""
    return [trial for trial in trials if not trial.turn.id.startswith("off-topic-")]


def check_enough(turns: Sequence[LabelledTurn]) -> None:
    if (count := sum(bool(turn.relevant) for turn in turns)) < LEAST_TURNS:
        raise FailedPrecondition(f"A fit needs {LEAST_TURNS} turns with a relevant passage, and there are {count}.")


def fit_order(trials: Sequence[Trial], start: Mapping[str, float]) -> dict[str, float]:
    """Returns new weights for the signals in `start`. Only passages that have all of them are fitted to."""
    names, lists = sorted(start), []
    for trial in trials:
        usable = [(document, signals) for document, signals in trial.passages if signals.keys() >= set(names)]
        relevant = np.array([document in trial.turn.relevant for document, _ in usable])
        if relevant.any():
            lists.append((np.array([[signals[name] for name in names] for _, signals in usable]), relevant))
    weights = softmax_choice(lists, np.array([start[name] for name in names], float), ORDER_RIDGE)
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def fit_confidence(trials: Sequence[Trial], precision: float, left_out: Sequence[str] = ()) -> Calibration:
    """Strong begins at the lowest chance from which `precision` of the turns are right.

    An unanswerable turn counts as wrong. The signals in `left_out` get no weight.
    """
    usable = [trial for trial in trials if trial.signals and (trial.turn.relevant or trial.turn.unanswerable)]
    asked = on_topic(usable)
    answerable, right = ([name for name in names if name not in left_out] for names in (ANSWERABLE, RIGHT))
    return Calibration(
        answerable=_answerable([trial for trial in usable if trial.found or trial.turn.unanswerable], answerable),
        found=_right(asked, np.array([trial.found for trial in asked]), right, precision),
        first=_right(asked, np.array([trial.first_is_right for trial in asked]), right, precision),
    )


def judged(trials: Sequence[Trial], calibration: Calibration) -> list[Trial]:
    """Returns the trials with the confidence that this calibration would have given their first passages."""
    weak, strong = (_chances(trials, model) >= model.threshold for model in (calibration.answerable, calibration.first))
    complete, unnamed = _rows(trials, ["complete", "unnamed"]).T
    weak &= [bool(trial.signals) for trial in trials] & (
        (unnamed == 0) | (_chances(trials, calibration.answerable) >= 0.5)
    )
    strong &= weak & ~_rows(trials, ["unnamed", "unmentioned", "ignored"]).any(axis=1)
    weak |= complete > 0
    return [
        replace(trial, confidence=(CONFIDENCE_STRONG if sure else CONFIDENCE_WEAK) if answered else CONFIDENCE_NONE)
        for trial, answered, sure in zip(trials, weak, strong, strict=True)
    ]


def cross_validated(trials: Sequence[Trial], precision: float) -> list[Trial]:
    """Returns each trial as it is judged by confidence models that were fitted without its conversation."""
    threads = list(dict.fromkeys(trial.turn.thread for trial in trials))
    folds = [set(threads[start::FOLDS]) for start in range(min(FOLDS, len(threads)))]
    return [
        held_out
        for fold in folds
        for held_out in judged(
            [trial for trial in trials if trial.turn.thread in fold],
            fit_confidence([trial for trial in trials if trial.turn.thread not in fold], precision),
        )
    ]


def _answerable(trials: Sequence[Trial], signals: Sequence[str]) -> LogisticModel:
    found = np.array([trial.found for trial in trials], bool)
    if found.all() or not found.any():
        raise FailedPrecondition("A fit needs turns that find a relevant passage, and these do not. Check the labels.")
    counts = np.where(found, (1 - UNANSWERABLE_SHARE) / found.mean(), UNANSWERABLE_SHARE / (1 - found.mean()))
    model = _model(trials, found, signals, counts)
    model.threshold = _rounded(min(0.5, float(np.quantile(_chances(trials, model)[found], MOST_FOUND_DECLINED))))
    return model


def _right(
    trials: Sequence[Trial], right: NDArray[np.bool_], signals: Sequence[str], precision: float
) -> LogisticModel:
    model = _model(trials, right, signals, 1)
    model.threshold = _rounded(max(_least_chance(_chances(trials, model), right, precision), LEAST_STRONG_CHANCE))
    return model


def _model(
    trials: Sequence[Trial], outcomes: NDArray[np.bool_], signals: Sequence[str], counts: Array | float
) -> LogisticModel:
    """The signals are standardised for the fit, so that the ridge treats them alike."""
    rows = _rows(trials, signals)
    mean, spread = rows.mean(axis=0), np.maximum(rows.std(axis=0), 0.05)
    weights, bias = logistic((rows - mean) / spread, outcomes, RIDGE, counts)
    return LogisticModel(
        weights=dict(zip(signals, (weights / spread).round(4), strict=True)),
        bias=round(bias - weights @ (mean / spread), 4),
    )


def _rows(trials: Sequence[Trial], signals: Sequence[str]) -> Array:
    return np.array([[trial.signals.get(name, 0) for name in signals] for trial in trials], float)


def _chances(trials: Sequence[Trial], model: LogisticModel) -> Array:
    names = sorted(model.weights)
    return sigmoid(_rows(trials, names) @ np.array([model.weights[name] for name in names]) + model.bias)


def _rounded(threshold: float) -> float:
    return min(max(math.floor(threshold * 10_000) / 10_000, 0.001), 0.999)


def _least_chance(chances: Array, right: NDArray[np.bool_], precision: float) -> float:
    """Returns 1 if no threshold gives that precision."""
    order = np.argsort(-chances)
    above = np.arange(1, len(order) + 1)
    enough = above >= max(LEAST_STRONG_TURNS, LEAST_STRONG_SHARE * len(order))
    reached = np.flatnonzero(enough & (np.cumsum(right[order]) >= precision * above))
    return float(chances[order[reached[-1]]]) if len(reached) else 1.0
