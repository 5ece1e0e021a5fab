"""Mends typos against the words of the passages that one request may see.

No vocabulary is kept. Every spelling that is one slip away from a doubtful word is searched for, and the mend is
taken from the text of the hits, as MongoDB has it now. So it is a word that the caller could have read, or one
from a general dictionary.
"""

import asyncio
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from spellchecker import SpellChecker

from firstline.inference.embedder import Embedder
from firstline.language.dictionaries import dictionaries, is_listed
from firstline_retriever.search.visible import Visible
from firstline_retriever.terms import STOP_WORDS, query_terms

# A text with more doubtful words than this is a log, or in another language, and is left as it is.
MOST_TYPOS = 5
# A shorter word is one slip away from too many others, so only two swapped letters are mended in it.
LEAST_LETTERS = 4
# A word this long may also be mended to one that the documents lack, if its dictionary counted it this often.
LONG_WORD, COMMON_WORD = 7, 500
# The hits whose words are read, for each doubtful word.
HITS_READ = 12

# Letters alone: nothing that is part of a code, a path, an address or a contraction.
WORD = re.compile(r"(?<![\w@/\\.:#$`'’=-])[^\W\d_]{3,20}(?![\w@/\\`'’=(-]|[.:]\w)")
_LETTERS = re.compile(r"[^\W\d_]+")


async def mends_for(text: str, visible: Visible) -> dict[str, str]:
    """Returns each mistyped word of the text, in lower case, with the word that was meant."""
    known = await asyncio.to_thread(dictionaries, visible.scope.languages)
    alphabet = set[str]().union(*(dictionary.word_frequency.letters for dictionary in known))
    doubtful = [
        word
        for word in dict.fromkeys(match[0].lower() for match in WORD.finditer(text) if not is_name(match))
        if set(word) <= alphabet and is_unknown(word, known, visible.embedder)
    ]
    if len(doubtful) > MOST_TYPOS:
        return {}
    meant = await asyncio.gather(*(_meant(word, known, visible) for word in doubtful))
    return {word: mend for word, mend in zip(doubtful, meant, strict=True) if mend != word}


def mended(text: str, mends: Mapping[str, str]) -> str:
    def replacement(match: re.Match[str]) -> str:
        if (mend := mends.get(match[0].lower())) is None or is_name(match):
            return match[0]
        return mend.capitalize() if match[0].istitle() else mend

    return WORD.sub(replacement, text) if mends else text


def is_unknown(word: str, known: Sequence[SpellChecker], embedder: Embedder) -> bool:
    """The embedder has a token of its own for a common word that a dictionary lacks, such as "apps" or "colour"."""
    return not is_listed(word, known) and embedder.count_tokens(word) > 1


def is_name(word: re.Match[str]) -> bool:
    """Tells whether a word has a capital for some other reason than that it opens a sentence."""
    before = word.string[max(word.start() - 4, 0) : word.start()].rstrip(" ")
    return not word[0].islower() and not (word[0].istitle() and before[-1:] in ".!?\n")


async def _meant(word: str, known: Sequence[SpellChecker], visible: Visible) -> str:
    languages = visible.scope.languages
    own = set(query_terms(word, languages))
    if any(own & set(query_terms(text, languages)) for text in await visible.texts_with(own, 2)):
        return word
    spellings = {each for dictionary in known for each in dictionary.edit_distance_1(word) if _is_slip(word, each)}
    shown = await visible.texts_with(query_terms(" ".join(sorted(spellings)), languages), HITS_READ)
    counts = Counter(each for text in shown for each in _LETTERS.findall(text.lower()) if each in spellings)
    # These are in no index, and give nothing away.
    counts.update(spellings & STOP_WORDS)
    if not counts and len(word) >= LONG_WORD:
        # The embedder knows what a real word means, though the documents say it otherwise.
        listed = {each: dictionary[each] for dictionary in known for each in spellings if _keeps_letters(word, each)}
        counts.update({each: count for each, count in listed.items() if count >= COMMON_WORD})
    return max(sorted(counts), key=lambda each: (_keeps_letters(word, each), counts[each]), default=word)


def _is_slip(typed: str, meant: str) -> bool:
    """People seldom get the first letter wrong, and names often differ from a word in just that."""
    if sorted(typed) == sorted(meant):
        return True
    return len(typed) >= LEAST_LETTERS and meant.isalpha() and typed[0] == meant[0]


def _keeps_letters(typed: str, meant: str) -> bool:
    """The commonest slips are to swap two letters and to leave one out."""
    return Counter(typed) <= Counter(meant)
