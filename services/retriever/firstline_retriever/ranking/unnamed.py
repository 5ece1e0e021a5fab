"""Finds what a question names and no passage does. The models barely tell one product or error code from another."""

from collections.abc import Mapping, Sequence

from firstline.inference.embedder import Embedder
from firstline.language.dictionaries import dictionaries
from firstline.text.asking import asks_whether
from firstline.text.words import subject_words
from firstline_retriever.ranking.fusion import Candidate
from firstline_retriever.search.spelling import WORD, is_name, is_unknown
from firstline_retriever.terms import codes, query_terms

# A shorter number is as likely a version or a count as a code, and a shorter word as likely slang as a name.
CODE_DIGITS, NAME_LETTERS = 3, 4


def unnamed(question: str, candidates: Sequence[Candidate], languages: Sequence[str], embedder: Embedder) -> list[str]:
    """Returns the names and codes that no candidate has. BM25 has brought in any passage that has so rare a word.

    A name has a capital in mid-sentence, or is in no dictionary.
    """
    known = dictionaries(languages)
    spellings = {
        word[0]: query_terms(word[0], languages)
        for word in WORD.finditer(question)
        if word[0].isascii() and subject_words(word[0])
        if (is_name(word) and not question.isupper())
        or (known and len(word[0]) >= NAME_LETTERS and is_unknown(word[0].lower(), known, embedder))
    }
    for family, number in sorted(codes(question)):
        if len(number) >= CODE_DIGITS:
            # A code is also indexed whole, with nothing between its parts.
            spellings[family + number] = [family + number]
    return _lacking(spellings, candidates)


def unmentioned(question: str, candidates: Sequence[Candidate], languages: Sequence[str]) -> bool:
    """Tells whether it asks if something is so, and half of its subject words are in no candidate.

    A page on the other half would read as a yes.
    """
    if not asks_whether(question):
        return False
    spellings = {word: query_terms(word, languages) for word in subject_words(question)}
    return bool(spellings) and 2 * len(_lacking(spellings, candidates)) >= len(spellings)


def _lacking(spellings: Mapping[str, Sequence[str]], candidates: Sequence[Candidate]) -> list[str]:
    text = " ".join(("", *(chunk.terms for each in candidates for chunk in each.chunks), ""))
    return [name for name, terms in spellings.items() if terms and not any(f" {term} " in text for term in terms)]
