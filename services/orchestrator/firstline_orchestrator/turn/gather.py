"""The second step: searches, look-ups and proposals, side by side. None fails; each says what it did without."""

import asyncio
import itertools
from collections.abc import Iterable, Sequence

from firstline.text.words import subject_words
from firstline.v1 import common_pb2 as common
from firstline.v1 import tools_pb2
from firstline.v1.retriever_pb2 import Passage, RetrieveRequest, RetrieveResponse, Standalone
from firstline.v1.tools_pb2 import Action, CallToolsRequest, ProposeActionRequest, ProposeActionResponse, ToolResult
from firstline_orchestrator.deciding import choices
from firstline_orchestrator.deciding.evidence import Evidence, Finding, Writer
from firstline_orchestrator.deciding.platforms import fits, platforms_in
from firstline_orchestrator.deciding.situation import Situation
from firstline_orchestrator.deciding.sureness import share_named, was_given
from firstline_orchestrator.deciding.understanding import Ask, Understanding
from firstline_orchestrator.deciding.wording import fingerprint, label_of
from firstline_orchestrator.memory.state import AwaitingConfirmation, AwaitingPick, Shown, Source, State
from firstline_orchestrator.peers import Peers
from firstline_orchestrator.turn.speculative_search import SpeculativeSearch
from firstline_orchestrator.turn.turn import Turn


async def gather(
    peers: Peers, turn: Turn, understanding: Understanding, searches: SpeculativeSearch, writer: Writer
) -> Evidence:
    # An LLM that has just read the message will very likely write the reply. If it does not, this is asked again.
    quoting = not (writer is Writer.READY and understanding.reading.by_llm)
    findings, results, (ended, proposal) = await asyncio.gather(
        find(turn, understanding, searches, quoting),
        _look_up(peers, turn, understanding),
        _propose(peers, turn, understanding),
    )
    outages = {*understanding.outages, *(o for each in findings if each.search for o in each.search.outages)}
    if any(each.ask.search and each.search is None for each in findings):
        outages.add(common.OUTAGE_RETRIEVER)
    told = [*(results or ()), *([proposal.refusal] if proposal and proposal.HasField("refusal") else [])]
    if results is None or proposal is None or any(each.status == tools_pb2.TOOL_STATUS_FAILED for each in told):
        outages.add(common.OUTAGE_TOOLS)
    proposed = proposal.action if proposal and proposal.HasField("action") else None
    return Evidence(findings, told, ended, proposed, frozenset(outages), writer)


async def find(turn: Turn, understanding: Understanding, searches: SpeculativeSearch, quoting: bool) -> list[Finding]:
    async def finding(ask: Ask) -> Finding:
        if not ask.search:
            return Finding(ask)
        request = search_request(turn.situation, understanding, ask, quoting)
        found = await turn.attempt("retrieve", _search(searches, understanding, ask, request))
        if found and quoting and understanding.rejects and (ask.leans or not understanding.reading.questions):
            found = _worth_another_try(found, turn.situation.state.shown, understanding, ask)
        return Finding(ask, found)

    return await asyncio.gather(*map(finding, understanding.asks))


def _worth_another_try(
    found: RetrieveResponse, rejected: Shown, understanding: Understanding, ask: Ask
) -> RetrieveResponse:
    """Keeps what fits a rejection. The old subject finds passages by itself, whether or not they add anything.

    A passage must be strong, or speak of the detail that the customer added. With no detail, the rest of the rejected
    answer's article will do. Rejected choices have no such rest, since they have shown the best of theirs already.
    """
    detail = ask.text if understanding.reading.questions and subject_words(ask.text) else ""
    articles = {source.document_id for source in rejected.sources}

    def adds_something(passage: Passage) -> bool:
        told = f"{label_of(passage)} {passage.text}"
        if passage.score >= found.thresholds.strong or set(platforms_in(detail)) & set(platforms_in(told)):
            return True
        return share_named(detail, told) > 0 if detail else passage.document_id in articles

    return keeping(found, filter(adds_something, found.passages))


def keeping(found: RetrieveResponse, passages: Iterable[Passage]) -> RetrieveResponse:
    kept = RetrieveResponse()
    kept.CopyFrom(found)
    del kept.passages[:]
    kept.passages.extend(passages)
    return kept


def search_request(situation: Situation, understanding: Understanding, ask: Ask, quoting: bool) -> RetrieveRequest:
    profile, state = understanding.profile, understanding.state
    # A message's second question may go on from its first.
    asked_before = itertools.takewhile(lambda other: other is not ask, understanding.asks)
    history = [*situation.history, *(common.Turn(role=common.ROLE_CUSTOMER, text=each.text) for each in asked_before)]
    return RetrieveRequest(
        query=ask.standalone.question[:8000] if ask.translated and ask.standalone else ask.text,
        standalone=ask.standalone,
        # A question that is asked again stands alone, and what was said since would only lead away from it.
        history=history if understanding.reading.questions else (),
        subject=state.subject,
        plan=profile.plan if profile else "",
        locale=profile.locale if profile else "",
        top_k=choices.DEPTH if quoting and not ask.picked else 0,
        excerpts=quoting or bool(ask.picked),
        exclude=[source.section for source in state.rejected],
        only=[source.section for source in ask.picked],
        chunk_id=ask.chunk_id,
    )


async def _search(
    searches: SpeculativeSearch, understanding: Understanding, ask: Ask, request: RetrieveRequest
) -> RetrieveResponse:
    """Searches once more when nothing is found, or what is found is for another device or has just been given."""
    found, state = await searches.retrieve(request), understanding.state
    if ask.picked or not found.passages:
        return found
    if found.confidence == common.CONFIDENCE_NONE:
        if ask.leans:
            return _from_the_last_article(found, state) or found
        afresh = state.subject and understanding.reading.questions
        return await _as_a_follow_up(searches, state.subject, ask, request) or found if afresh else found
    best = found.passages[0]
    repeats = ask.leans and fingerprint(best) in state.quoted and share_named(ask.text, best.excerpt) < 1
    if fits(best, state.platforms) and not repeats:
        return found
    unwanted = [
        each for each in found.passages if not fits(each, state.platforms) or (repeats and was_given(each, state))
    ]
    request.exclude.extend(Source.of(each).section for each in unwanted)
    return await searches.retrieve(request)


def _from_the_last_article(found: RetrieveResponse, state: State) -> RetrieveResponse | None:
    """A follow-up names too little to score well. If it leads back to the last reply's article, that is the nearest."""
    offered = state.awaiting.sources if isinstance(state.awaiting, AwaitingPick) else ()
    article = found.passages[0].document_id
    if article not in (each.document_id for each in offered or state.shown.sources):
        return None
    nearest = keeping(found, [each for each in found.passages if each.document_id == article][: choices.MOST_CHOICES])
    nearest.confidence, nearest.doubtful = common.CONFIDENCE_WEAK, True
    for passage in nearest.passages:
        passage.score = found.thresholds.weak
    return nearest


async def _as_a_follow_up(
    searches: SpeculativeSearch, subject: str, ask: Ask, request: RetrieveRequest
) -> RetrieveResponse | None:
    """A message that finds nothing alone may be a detail of the subject. That is a guess, so it is never strong."""
    request.standalone.CopyFrom(Standalone(question=f"{subject} {ask.text}", lean=1))
    found = await searches.retrieve(request)
    # The subject alone finds something, so a passage counts only if it speaks of the message too.
    fitting = [each for each in found.passages if share_named(ask.text, f"{label_of(each)} {each.text}") >= 0.5]
    if not fitting or found.confidence == common.CONFIDENCE_NONE:
        return None
    found.confidence = common.CONFIDENCE_WEAK
    return keeping(found, fitting)


async def _look_up(peers: Peers, turn: Turn, understanding: Understanding) -> Sequence[ToolResult] | None:
    # Without a profile the service has just failed once; a second wait would tell us nothing.
    if not understanding.look_ups or understanding.profile is None:
        return []
    voice = understanding.voice
    request = CallToolsRequest(calls=understanding.look_ups[:10], language=voice.language, sentences=voice.reworded)
    return await turn.attempt("tools", peers.call_tools(turn.caller, request))


async def _propose(
    peers: Peers, turn: Turn, understanding: Understanding
) -> tuple[Action | None, ProposeActionResponse | None]:
    """Ends the last reply's proposal unless this message says yes to it, and then makes the one that is asked for."""
    pending, voice, ended = understanding.state.awaiting, understanding.voice, None
    if isinstance(pending, AwaitingConfirmation) and not understanding.says_yes and not turn.rehearsal:
        ended = await turn.attempt("tools", peers.answer_action(turn.caller, pending.action_id, confirmed=False))
    if understanding.wanted is None or understanding.lacking or turn.caller.guest:
        return ended, ProposeActionResponse()
    request = ProposeActionRequest(
        call=understanding.wanted, language=voice.language, sentences=voice.reworded, dry_run=turn.rehearsal
    )
    return ended, await turn.attempt("tools", peers.propose_action(turn.caller, request))
