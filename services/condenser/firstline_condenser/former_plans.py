"""Finds a clause that tells what the customer had meant to do, such as "I was going to merge them".

The plan can be anything, so its meaning is no guide, and a logistic model reads how the clause opens.
`benchmarks.understanding.fit_wording` fits it.
"""

from itertools import pairwise

from firstline.text.wording import chance, weights_of
from firstline_condenser.classifier.wording import words

# The plan itself has begun by the end of this many words.
OPENING_WORDS = 6
# A wish in the past tense, such as "I wanted to", may still hold, and has a chance near a half.
GIVEN_UP_FROM = 0.75


def features(tidied: str) -> set[str]:
    opening = ["^", *words(tidied)[:OPENING_WORDS]]
    return {*opening, *map(" ".join, pairwise(opening))}


def tells_a_former_plan(tidied: str) -> bool:
    return chance(features(tidied), weights_of("former_plan", __package__)) >= GIVEN_UP_FROM
