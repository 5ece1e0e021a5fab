"""Names the language of a message, where the message shows enough to tell."""

from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier  # type: ignore[import-untyped]

from firstline.language.dictionaries import dictionaries, is_listed
from firstline_condenser.classifier.wording import words

# The identifier knows many more, and too readily takes a short message for a rare neighbour of its language.
_LANGUAGES = "ar bg cs da de el en es fa fi fr he hi hu id it ja ko nl no pl pt ro ru sv th tr uk vi zh"
# The opening of a message shows its language as well as the whole does.
_CHARACTERS = 600
_LEAST_WORDS = 3
_LEAST_PROBABILITY = 0.6
# A text with this share of English words is English with some names or typos in it.
_MOSTLY_ENGLISH = 0.6
# An English dictionary also lists "die", "con" and "la", so a short word must make up this share of English text.
_COMMON = 1e-4


class Languages:
    def __init__(self) -> None:
        self._english = dictionaries(["en"])
        self._identifier = _identifier()

    def of(self, written: str, mended: str) -> str:
        """Returns a code such as `de`, or nothing. `mended` is the same text in lower case, without English typos."""
        prose = " ".join(token for token in written[:_CHARACTERS].lower().split() if _is_prose(token))
        if len(words(prose)) < _LEAST_WORDS and (prose.isascii() or len(prose) < 2):
            return ""
        if all(token[0].isupper() for token in written.split()) and not written.isupper():
            # A person's name says nothing of the language that they write in.
            return ""
        language, probability = self._identifier.classify(prose)
        if probability < _LEAST_PROBABILITY:
            return ""
        return str(language) if language == "en" or not self.looks_english(mended) else ""

    def looks_english(self, mended: str) -> bool:
        said = [word for word in words(mended[:_CHARACTERS]) if not word.isdigit()]
        return sum(map(self._is_english, said)) >= _MOSTLY_ENGLISH * len(said)

    def _is_english(self, word: str) -> bool:
        return is_listed(word, self._english) and (
            len(word) > 3 or self._english[0].word_usage_frequency(word) >= _COMMON
        )


@cache
def _identifier() -> LanguageIdentifier:
    """Its model takes half a second to unpack, so a process does that once."""
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(_LANGUAGES.split())
    return identifier


def _is_prose(token: str) -> bool:
    """An address, a path or a code is in no language."""
    return not token.isascii() or not any(letter.isdigit() or letter in "@/_=\\" for letter in token)
