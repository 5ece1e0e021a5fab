"""One retrieval, from the question to the passages."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import UTC, datetime

from google.protobuf.descriptor import ServiceDescriptor

from firstline.errors import Unavailable
from firstline.inference.conversation_encoder import ConversationEncoder
from firstline.language.followups import FollowUps
from firstline.runtime.background import repeating
from firstline.runtime.mongo import Database
from firstline.runtime.peer import Peer
from firstline.runtime.telemetry import stage
from firstline.text.identifiers import find_order_refs
from firstline.text.words import subject_words
from firstline.v1 import calibration_pb2
from firstline.v1.common_pb2 import CONFIDENCE_NONE, CONFIDENCE_WEAK, OUTAGE_RERANKER
from firstline.v1.retriever_pb2 import Passage, RetrieveRequest, RetrieveResponse, Thresholds
from firstline.versions import is_for_another_version
from firstline_retriever.chunks import CORPORA, Chunk, Corpus
from firstline_retriever.ledger import Ledger
from firstline_retriever.ranking import confidence, excerpts
from firstline_retriever.ranking.calibrations import Calibrations, CalibrationServicer
from firstline_retriever.ranking.fusion import Candidate, Found, fuse, picked
from firstline_retriever.ranking.ordering import Ranked, by_merit, shortlist
from firstline_retriever.ranking.query import Query, conversation_of, query_of
from firstline_retriever.ranking.question import Question, focused, question_of, sentences_of
from firstline_retriever.ranking.quoting import add_sections, quote
from firstline_retriever.ranking.reranker import Reranker
from firstline_retriever.ranking.settings import RankingSettings
from firstline_retriever.ranking.signals import signals_of, with_logit
from firstline_retriever.ranking.unnamed import unmentioned, unnamed
from firstline_retriever.search.backend import best_first
from firstline_retriever.search.spelling import mended, mends_for
from firstline_retriever.search.visible import Visible

CALIBRATION = calibration_pb2.DESCRIPTOR.services_by_name["CalibrationService"]
# How soon a replica learns of a calibration that was stored through another.
CALIBRATION_INTERVAL = 5


@asynccontextmanager
async def open_ranking(settings: RankingSettings, database: Database) -> AsyncIterator["Ranking"]:
    calibrations = Calibrations(database)
    await calibrations.refresh()
    async with (
        Peer("reranker", settings.reranker_address, settings.reranker_timeout, settings) as peer,
        repeating("reading calibrations", calibrations.refresh, CALIBRATION_INTERVAL),
    ):
        yield Ranking(settings, Reranker(peer), calibrations, Ledger(database))


class Ranking:
    def __init__(
        self, settings: RankingSettings, reranker: Reranker, calibrations: Calibrations, ledger: Ledger
    ) -> None:
        # These are served beside the retriever's other services.
        self.servicers: Mapping[ServiceDescriptor, object] = {
            CALIBRATION: CalibrationServicer(calibrations, ledger, reranker.model)
        }
        self._settings = settings
        self._reranker = reranker
        self._calibrations = calibrations
        self._thresholds = Thresholds(strong=settings.strong_confidence, weak=settings.weak_confidence)

    async def rank(
        self, request: RetrieveRequest, visible: Visible, encoder: ConversationEncoder | None
    ) -> RetrieveResponse:
        """Fills in all but `plan` and `visible_chunks`."""
        response = RetrieveResponse(thresholds=self._thresholds)
        with stage("embed", response.timings):
            question, response.mended_query = await self._understand(request, visible)
            query = await query_of(question, visible.embedder, encoder, self._settings)
        with stage("search", response.timings):
            await visible.exclude(request.exclude)
            candidates = await (self._look_up if request.only else self._search)(request, question, query, visible)
            first_stage = self._order(candidates, question, query, visible)
        reranked, calibration, doubtful = list[Ranked](), None, False
        if first_stage and (request.rerank or not request.HasField("rerank")):
            try:
                with stage("rerank", response.timings):
                    reranked, calibration = await self._rerank(first_stage, question, query, visible)
            except Unavailable:
                response.outages.append(OUTAGE_RERANKER)
        if reranked:
            score, signals = self._judge(reranked, first_stage, question, calibration, request.excerpts, visible)
            response.confidence_score = score
            response.signals.update(signals)
            doubtful = confidence.is_doubtful(signals, calibration or confidence.UNCALIBRATED)
        elif first_stage:
            response.confidence_score = confidence.unproven(first_stage[0].signals["cosine"], self._thresholds)
        response.confidence = confidence.band(response.confidence_score, self._thresholds)
        response.doubtful = doubtful and response.confidence == CONFIDENCE_WEAK
        wanted = request.top_k or confidence.DEPTH
        ordered = self._scored(reranked, first_stage, response.confidence_score, request)
        response.passages.extend(_passage(each, score) for each, score in ordered[:wanted])
        if request.excerpts and first_stage and (request.only or response.confidence != CONFIDENCE_NONE):
            with stage("excerpts", response.timings):
                best, *others = (each.candidate.chunk for each, _ in ordered)
                room = self._settings.excerpt_characters
                await quote(response.passages[0], best, question, bool(request.only), room, visible)
                if request.only:
                    await add_sections(response.passages[0], best, others, visible)
        return response

    async def _understand(self, request: RetrieveRequest, visible: Visible) -> tuple[Question, str]:
        """Returns the question, and the request's query if a typo in it was mended."""
        embedder, standalone = visible.embedder, request.standalone
        # A bare "yes" does not stand alone, whatever the caller has made of it.
        if not subject_words(standalone.question):
            standalone = await FollowUps(embedder).resolve(request.query, request.history, request.subject)
        question = question_of(request, standalone)
        mends = await mends_for(f"{question.own}\n{question.standalone}", visible)
        question = replace(question, own=mended(question.own, mends), standalone=mended(question.standalone, mends))
        sentences, nearness = sentences_of(question.own), [1.0]
        if len(sentences) > 1:
            nearness = await asyncio.gather(*map(visible.nearness, await embedder.embed(sentences)))
        typed = mended(request.query, mends)
        return focused(question, dict(zip(sentences, nearness, strict=False))), typed if typed != request.query else ""

    async def _search(
        self, request: RetrieveRequest, question: Question, query: Query, visible: Visible
    ) -> list[Candidate]:
        settings = self._settings

        async def search(corpus: Corpus) -> Found:
            depth = settings.article_depth if corpus == "articles" else settings.ticket_depth
            by_vector, by_words = await asyncio.gather(
                visible.by_vector(corpus, query.vector, depth) if settings.vector_weight else asyncio.sleep(0, []),
                visible.by_words(corpus, query.words if settings.bm25_weight else (), depth),
            )
            return Found(corpus, by_vector, by_words)

        found = await asyncio.gather(*map(search, visible.scope.corpora))
        chunks = {
            chunk.id: chunk
            for chunk in (await visible.fetch(picked(found, settings))).values()
            if request.tags or not is_for_another_version(chunk.tags, question.standalone)
            if not request.excerpts or chunk.corpus == "tickets" or excerpts.is_quotable(chunk.text)
        }
        return fuse(found, chunks, datetime.now(UTC), settings)

    async def _look_up(self, request: RetrieveRequest, _: Question, query: Query, visible: Visible) -> list[Candidate]:
        chunks, found = await visible.in_sections(request.only), []
        for corpus in visible.scope.corpora:
            cosines = {each.id: float(each.vector @ query.vector) for each in chunks.values() if each.corpus == corpus}
            found.append(Found(corpus, best_first(cosines, cosines.values())[: self._settings.article_depth], []))
        return fuse(found, chunks, datetime.now(UTC), self._settings)

    def _order(self, found: Sequence[Candidate], question: Question, query: Query, visible: Visible) -> list[Ranked]:
        signals = signals_of(found, question, query, visible.scope.locales[0], bool(self._settings.vector_weight))
        weights = self._calibrations.first_order(visible.embedder.name)
        return by_merit(zip(found, signals, strict=True), weights, self._settings)

    async def _rerank(
        self, first_stage: Sequence[Ranked], question: Question, query: Query, visible: Visible
    ) -> tuple[list[Ranked], calibration_pb2.Calibration | None]:
        chosen = shortlist(first_stage, bool(question.lean), self._settings)
        texts = [each.candidate.chunk.reranked_text for each in chosen]
        model, logits = await self._reranker.logits(question.standalone, conversation_of(question, query), texts)
        calibration = self._calibrations.for_models(model, visible.embedder.name)
        scored = zip(chosen, logits, strict=True)
        read = ((each.candidate, with_logit(each.signals, logit, question)) for each, logit in scored)
        return by_merit(read, self._calibrations.order(calibration), self._settings), calibration

    def _judge(
        self,
        reranked: Sequence[Ranked],
        first_stage: Sequence[Ranked],
        question: Question,
        calibration: calibration_pb2.Calibration | None,
        quoted: bool,
        visible: Visible,
    ) -> tuple[float, dict[str, float]]:
        """Returns the confidence score, and the signals behind it."""
        # No page names the customer's own order.
        asked = question.own
        for reference in find_order_refs(asked, self._settings.order_ref_pattern):
            asked = asked.replace(reference, "")
        found, languages = [each.candidate for each in first_stage], visible.scope.languages
        weights = self._calibrations.first_order(visible.embedder.name)
        signals = confidence.signals_of(reranked, first_stage, question, weights)
        signals["unnamed"] = float(bool(unnamed(asked, found, languages, visible.embedder)))
        signals["unmentioned"] = float(unmentioned(asked, found, languages))
        score = confidence.score_of(signals, calibration or confidence.UNCALIBRATED, quoted)
        proven = calibration and not any(signals[name] for name in confidence.NEVER_STRONG)
        return score if proven else confidence.unproven(score, self._thresholds), signals

    def _scored(
        self, reranked: Sequence[Ranked], first_stage: Sequence[Ranked], score: float, request: RetrieveRequest
    ) -> list[tuple[Ranked, float]]:
        """What was not reranked follows what was, and is taken to be at least as far behind as the last of those."""
        behind = {each.candidate: reranked[0].merit - each.merit for each in reranked}
        least, unread = max(behind.values(), default=0), [each for each in first_stage if each.candidate not in behind]
        behind |= {each.candidate: max(first_stage[0].merit - each.merit, least) for each in unread}
        ordered = [*reranked, *unread]
        if request.only:
            ordered.sort(key=lambda each: _as_named(each.candidate.chunk, request), reverse=True)
            behind |= {each.candidate: 0 for each in ordered[:1]}
        return [(each, confidence.trailing(score, behind[each.candidate], self._thresholds)) for each in ordered]


def _as_named(chunk: Chunk, request: RetrieveRequest) -> tuple[bool, bool]:
    """Tells whether the chunk is in the first section that the request names, and whether it is the very passage."""
    section = request.only[0]
    within = (chunk.document_id, chunk.breadcrumb) == (section.document_id, list(section.breadcrumb))
    return within, _id_of(chunk) == request.chunk_id


def _id_of(chunk: Chunk) -> str:
    return f"{chunk.id:016x}"


def _passage(ranked: Ranked, score: float) -> Passage:
    chunk = ranked.candidate.chunk
    return Passage(
        chunk_id=_id_of(chunk),
        document_id=chunk.document_id,
        corpus=CORPORA[chunk.corpus],
        title=chunk.title,
        breadcrumb=chunk.breadcrumb,
        text=chunk.text,
        url=chunk.url,
        audience=chunk.audience,
        locale=chunk.locale,
        ranks=ranked.candidate.ranks,
        fused_score=ranked.candidate.fused,
        rerank_score=ranked.signals.get("logit"),
        score=score,
        signals=ranked.signals,
    )
