"""Gives the chance that a sentence is advice or a fact for any customer, and not about one customer's case.

The model is a logistic regression on the sentence's wording and its embedding. `benchmarks.quality.fit_generality`
fits one for each embedding model that is offered, and one on wording alone for any other.
"""

import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from firstline.text.screening.lexicon import is_bare_verb, is_past_form
from firstline.text.screening.phrases import is_advice, pattern, precedes
from firstline.text.screening.shapes import UNSPACED
from firstline.text.wording import words_and_pairs

WEIGHTS = Path(__file__).with_suffix(".json")
WORDING_ALONE = ""

_WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+|[>?!:£$€%]")
# Words of one class say the same about a sentence, so that the model need not have seen each.
_CLASSES = {
    "BE": "is are isn aren re",
    "WAS": "was were wasn weren been had did didn",
    "MAY": "can cannot must may might need needs",
    "ALWAYS": "only usually often always never any every each most some per automatically normally within until",
    "IF": "if when unless once whenever before otherwise",
    "NOW": "now today tomorrow yesterday tonight morning afternoon already currently recently earlier soon shortly",
    "DAY": "monday tuesday wednesday thursday friday saturday sunday",
    "HE": "he she him his her",
    "PERSON": "customer cust cx client member user caller patient tenant guest passenger holder employee",
    "KIN": "wife husband partner son daughter mother father mum mom dad brother sister neighbour ex",
    "THE": "the a an",
}
_CLASS_OF = {word: name for name, words in _CLASSES.items() for word in words.split()}


def features(text: str) -> set[str]:
    words = _WORD.findall(re.sub(r"\d+", "0", text.lower()))
    classes = ["^", *map(_class_of, words), "$"]
    found = words_and_pairs(words) | words_and_pairs(classes[1:-1]) | {" ".join(classes[:3]), " ".join(classes[:4])}
    found |= {f"-{word[-size:]}" for word in words for size in (2, 3) if len(word) > 4}
    found.add(f"LENGTH {len(words).bit_length()}")
    if len(words) > 1 and words[0] not in _CLASS_OF and is_bare_verb(words[0]):
        found.add("ORDER" if words[1] in ("the", "it", "them", "your", "a", "an") else "BARE")
    cues = {"STEP": precedes("{step}", text, 0), "ADVICE": is_advice(text), "HOW": pattern("{says_how}").search(text)}
    return found | {name for name, is_there in cues.items() if is_there}


def reads_embeddings(model: str) -> bool:
    return model in _models()


def chances(texts: Sequence[str], model: str = WORDING_ALONE, vectors: Any = None) -> dict[str, float]:
    """`vectors` has the model's embedding of each text."""
    weights = _models()[model]
    logits = np.array([sum(weights["wording"].get(name, 0) for name in features(text)) for text in texts], float)
    logits += weights["bias"] + (vectors @ np.array(weights["embedding"]) if weights["embedding"] else 0)
    return dict(zip(texts, (0.5 + np.tanh(logits / 2) / 2).round(3).tolist(), strict=True))


def _class_of(word: str) -> str:
    if word in _CLASS_OF:
        return _CLASS_OF[word]
    if is_past_form(word):
        return "PAST"
    if pattern("{step_verb}").fullmatch(word):
        return "VERB"
    if len(word) <= 4:
        return word
    return "ING" if word.endswith("ing") else "PLURAL" if re.search("[^su]s$", word) else "WORD"


@cache
def _models() -> dict[str, Any]:
    return dict(json.loads(WEIGHTS.read_text("utf-8")))
