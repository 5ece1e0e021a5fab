"""Finds a message that names a request only to call it off, such as "I've called off the dispute with my bank".

To an embedder that is much like the request itself, so a logistic model reads the wording.
`benchmarks.understanding.fit_wording` fits it.
"""

from firstline.text.wording import chance, weights_of, words_and_pairs
from firstline_condenser.classifier.wording import words

# To ask first costs a customer one more message, and a needless handoff leaves them waiting.
CALLED_OFF_FROM = 0.4
# The examples are short, and the words of a longer message would add up to anything.
MOST_WORDS = 40


def features(tidied: str) -> set[str]:
    return words_and_pairs(words(tidied))


def may_call_off(tidied: str) -> bool:
    short = len(words(tidied)) <= MOST_WORDS
    return short and chance(features(tidied), weights_of("called_off", "firstline_condenser")) >= CALLED_OFF_FROM
