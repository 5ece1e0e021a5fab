"""A message as words: one spelling of each, and the features by which two wordings are alike."""

import re
import unicodedata
from collections import Counter
from itertools import pairwise

from firstline.text.identifiers import order_ref_spans

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+(?:'[a-z]+)?|[,.;!?]")
_SHORT_FORMS = {
    "u": "you", "ur": "your", "ya": "you", "r": "are", "im": "i'm", "ive": "i've", "pls": "please", "plz": "please",
    "wanna": "want to", "gonna": "going to", "gotta": "have to", "acct": "account", "acc": "account", "thx": "thanks",
    "cannot": "can't", "whats": "what's", "wheres": "where's", "thats": "that's", "cant": "can't", "wont": "won't",
    "somethings": "something's", "nothings": "nothing's",
    **{f"{verb}nt": f"{verb}n't" for verb in ("do", "does", "did", "is", "are", "was", "has", "have", "could")},
}  # fmt: skip
_SHORT_FORM = re.compile(rf"(?<![\w'/.-])(?:{'|'.join(_SHORT_FORMS)})(?![\w'/-])")
# "I don't want to cancel" is no request, while "I can't cancel" and "I don't know how to cancel" are.
_DECLINES = re.compile(
    r"\b(?:(?:don't|do not|didn't|did not|not|never|no longer|no)(?: really| actually| even)? "
    r"(?:want|wanted|wanting|need|wish|intend|intention|mean|plan|planning|trying|asking|looking|going|requesting)"
    r"|please (?:don't|do not)|^(?:don't|do not)(?! know)|rather not|rather than|instead of|without|avoid)\b"
    r"([^,.;!?]*?)(?=[,.;!?]| but | just | only | so | and i | i (?:want|need)|$)"
)
_ASKS = re.compile(
    r"¿|(?:how|what|where|when|why|who|which)\b|(?:is|are|does|did|can|could|will|would|should|may|am|has)(?:n'?t)? "
    r"|(?:do|have) (?:i|we|you|they)\b"
)


def normalise(text: str, order_ref_pattern: re.Pattern[str]) -> str:
    """Lower case, short forms written out, and the word "order" for any order reference."""
    for start, end in reversed(order_ref_spans(text, order_ref_pattern)):
        named = text[:start].rstrip(" :#")[-5:].lower() == "order"
        text = f"{text[:start].rstrip('#')}{'' if named else ' order '}{text[end:]}"
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'").replace("`", "'")
    text = _SHORT_FORM.sub(lambda match: _SHORT_FORMS[match[0]], text)
    return re.sub(r" (?=[,.?!](?: |$))", "", re.sub(r"[^\S\n]+", " ", text)).strip()


def words(text: str) -> list[str]:
    """Each Chinese, Japanese or Korean character counts as a word."""
    return [word for word in _WORD.findall(text) if word[0].isalnum()]


def declined(text: str) -> list[str]:
    """Returns the words of what the writer says that they do not want."""
    return words(" ".join(_DECLINES.findall(text)))


def opens_a_question(text: str) -> bool:
    """People often leave the question mark out, or put one after a statement, so the opening words count."""
    return _ASKS.match(text) is not None


def letter_runs(text: str) -> set[str]:
    """Returns the words, their pairs and their runs of letters, which survive typos and words of any language."""
    said = ["0" if word.isdigit() else word for word in words(text)]
    padded = [f" {word} " for word in said]
    runs = {word[at : at + size] for word in padded for size in (3, 4) for at in range(len(word) - size + 1)}
    return runs | {*padded, *map(" ".join, pairwise(said))}


def features(text: str) -> Counter[str]:
    """Words, their stems and pairs of words. What the writer declines is kept apart from what they ask for."""
    # The embedder has one vector for all emoji.
    found = Counter(letter for letter in text if letter > "\u2600" and unicodedata.category(letter) == "So")
    for index, stretch in enumerate(_DECLINES.split(text)):
        mark = "!" if index % 2 else ""
        stems = [mark + ("0" if word.isdigit() else word[:5]) for word in words(stretch)]
        found.update(stems)
        found.update(f"{mark}={word}" for word in words(stretch) if len(word) > 3 and not word.isdigit())
        found.update(map(" ".join, pairwise(stems)))
        found.update(["!"] * (index % 2))
    return found
