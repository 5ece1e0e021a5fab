"""The named signals by which passages are ordered. All but the reranker's logit cost no model call. Pure."""

import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache

from firstline.text.words import subject_words
from firstline_retriever.chunks import Chunk
from firstline_retriever.locales import language_of
from firstline_retriever.prose import without_addresses
from firstline_retriever.ranking.excerpts import step_numbers
from firstline_retriever.ranking.fusion import Candidate
from firstline_retriever.ranking.query import Query
from firstline_retriever.ranking.question import Question
from firstline_retriever.ranking.sections import asks_how
from firstline_retriever.terms import terms

Signals = dict[str, float]

# Those that a calibration may weigh. `age` and `locale` are weighed by settings, since labelled sets have neither.
FIRST_STAGE = (
    "cosine",
    "own_cosine",
    "bm25",
    "coverage",
    "ignored",
    "phrases",
    "overview",
    "length",
    "stub",
    "steps",
    "position",
    "echo",
    "same_page",
    "repeat",
)
ORDER = (*FIRST_STAGE, "logit", "leaning_logit")
# A passage has been quoted when a reply holds this share of its words.
QUOTED_FROM = 0.85
# A reply of a few words is found in any passage, so each counts as if it had this many more.
_REPLY_PADDING = 3
# A page mostly gives its main answers first. Further down than this, a passage's place says nothing more.
_FAR_DOWN = 20
# A passage was found by the conversation when the message alone gives less than this share of its cosine.
_OWN_PART = 0.7
# A passage this short is found by its headings, and is often only a pointer or a footer.
_STUB_CHARACTERS = 200


class _Wording:
    """The terms of a question and its conversation, as one language's documents were indexed."""

    def __init__(self, question: Question, language: str) -> None:
        self.own = set(terms(question.own, language))
        self.pairs = {f" {one} {other} " for one, other in itertools.pairwise(terms(question.standalone, language))}
        self.replies = [set(terms(without_addresses(reply), language)) for reply in question.replies]
        self.language = language
        self._of_title = cache(lambda title: set(terms(title, language)))
        self.subject = set(terms(" ".join(subject_words(question.own)), language))
        if question.lean:
            # Only what a follow-up adds can lead to another page.
            self.subject -= set(terms(question.earlier, language))

    def is_titled(self, chunk: Chunk) -> bool:
        """Tells whether the page's title has all that the question names."""
        return bool(self.subject) and self.subject <= self._of_title(chunk.title)

    def echo(self, held: set[str]) -> float:
        return max((len(reply & held) / (len(reply) + _REPLY_PADDING) for reply in self.replies), default=0)

    def has_quoted(self, chunk: Chunk) -> bool:
        shown = set(terms(without_addresses(chunk.text), self.language))
        return any(len(reply & shown) > QUOTED_FROM * min(len(shown), max(len(reply), 40)) for reply in self.replies)


def signals_of(
    candidates: Sequence[Candidate], question: Question, query: Query, locale: str, by_vector: bool
) -> list[Signals]:
    """Returns each candidate's signals, without the logit. With `by_vector` off, the cosines are 0."""
    languages = [language_of(each.chunk.locale) for each in candidates]
    wordings = {language: _Wording(question, language) for language in set(languages)}
    texts = [" ".join(("", *(chunk.terms for chunk in each.chunks), "")) for each in candidates]
    held = [set(text.split()) for text in texts]
    # A word that few of the candidates have tells them apart.
    having = Counter(
        term for own, language in zip(held, languages, strict=True) for term in wordings[language].own & own
    )
    echoes = [wordings[language].echo(own) for own, language in zip(held, languages, strict=True)]
    by_page: dict[str, float] = {}
    for each, echo in zip(candidates, echoes, strict=True):
        by_page[_page(each.chunk)] = max(echo, by_page.get(_page(each.chunk), 0))
    titled = {
        _page(each.chunk)
        for each, own in zip(candidates, languages, strict=True)
        if wordings[own].is_titled(each.chunk)
    }
    if titled:
        # A question that names a page has moved to it, whichever was quoted last.
        by_page = {page: echo * (page in titled) for page, echo in by_page.items()}
    sectioned = {_page(each.chunk) for each in candidates if each.chunk.breadcrumb}
    asks_only_how = asks_how(question.own) and not subject_words(question.own)
    found = []
    for each, language, text, own, echo in zip(candidates, languages, texts, held, echoes, strict=True):
        chunk, wording = each.chunk, wordings[language]
        opens = not chunk.position and not chunk.breadcrumb
        rarity = {term: math.log((len(candidates) + 1) / (having[term] + 0.5)) for term in sorted(wording.own)}
        cosine, own_cosine = (
            by_vector * max(float(part.vector @ vector) for part in each.chunks)
            for vector in (query.vector, query.own_vector)
        )
        by_context = question.lean or (question.said and own_cosine < _OWN_PART * cosine)
        signals = {
            "cosine": cosine,
            "own_cosine": own_cosine,
            "bm25": each.bm25,
            "coverage": sum(rare for term, rare in rarity.items() if term in own) / (1 + sum(rarity.values())),
            "ignored": float(bool(by_context and wording.subject) and wording.subject.isdisjoint(own)),
            "complete": float(len(wording.subject) > 1 and wording.subject <= own),
            "phrases": sum(pair in text for pair in wording.pairs) / (1 + len(wording.pairs)),
            # A question about a page's whole subject wants its opening, unless many pages are about that.
            "overview": 1 / len(titled) if opens and _page(chunk) in titled & sectioned else 0,
            "length": math.log(len(chunk.text if chunk.corpus == "articles" else chunk.matched_text) + 50) / 5,
            "position": math.log1p(min(chunk.position, _FAR_DOWN)) if chunk.corpus == "articles" else 0,
            "stub": float(chunk.corpus == "articles" and len(chunk.text) < _STUB_CHARACTERS),
            "steps": float(asks_only_how and bool(step_numbers(chunk.text))),
            "echo": query.continuity * echo,
            # Any page on the subject shares half of a reply's words. Cubed, only the reply's own page stands out.
            "same_page": query.continuity**2 * by_page[_page(chunk)] ** 3,
            "repeat": query.continuity * (echo > 0.5 and wording.has_quoted(chunk)),
            "age": 1 - each.freshness,
            "locale": 0 if chunk.locale == locale else 0.25 if language == language_of(locale) else 1,
        }
        found.append(signals)
    return found


def with_logit(signals: Mapping[str, float], logit: float, question: Question) -> Signals:
    """The reranker was not trained on a follow-up behind its subject, so its score may count for less there."""
    return {**signals, "logit": logit, "leaning_logit": logit if question.lean else 0}


def _page(chunk: Chunk) -> str:
    """A page may have been loaded as several documents of one title."""
    return chunk.title or chunk.document_id
