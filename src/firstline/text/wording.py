"""Logistic models over a message's wording. `benchmarks.quality.fit_wording` fits the weights beside this file."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise

# Every text has this feature, so its weight is the model's bias.
BIAS = ""


@cache
def weights_of(model: str, package: str = __package__) -> Mapping[str, float]:
    weights: dict[str, float] = json.loads(files(package).joinpath(f"{model}.json").read_bytes())
    return weights


def words_and_pairs(words: Sequence[str]) -> set[str]:
    """The start and the end of the text count as neighbours too."""
    return {*words, *map(" ".join, pairwise(["^", *words, "$"]))}


def chance(features: Iterable[str], weights: Mapping[str, float]) -> float:
    log_odds = sum(weights.get(feature, 0) for feature in sorted({BIAS, *features}))
    return 0.5 + 0.5 * math.tanh(log_odds / 2)
