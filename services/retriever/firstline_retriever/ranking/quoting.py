"""Makes the first passage's excerpt. Only that one is quoted, so no answer is stitched together from unrelated ones."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace

from firstline.text.asking import is_question
from firstline.v1.retriever_pb2 import Passage
from firstline_retriever.chunks import Chunk
from firstline_retriever.locales import language_of
from firstline_retriever.ranking import excerpts, sections
from firstline_retriever.ranking.question import Question
from firstline_retriever.search.visible import Visible


async def quote(passage: Passage, chunk: Chunk, question: Question, picked: bool, room: int, visible: Visible) -> None:
    """Sets the passage's excerpt, and adds to its text what it is no answer without."""
    # "I use a Mac" after "how do I install it?" still wants the steps, but a new question says for itself.
    wants_steps = sections.may_lead_in(chunk.text, question.own if is_question(question.own) else question.standalone)
    leads_in = wants_steps or sections.is_short_opening(chunk)
    preamble = sections.asks_how(f"{question.own} {chunk.title}") and sections.is_preamble(chunk, question.standalone)
    if chunk.corpus == "tickets":
        # A resolution is written to be read whole.
        room = max(room, sections.MOST_CHARACTERS)
    elif picked or leads_in or preamble or sections.is_first_step(chunk) or sections.may_be_cut(chunk.text):
        around = await visible.around(chunk, sections.REACH)
        text = (sections.whole_section if picked else sections.with_its_steps)(chunk, around)
        following = sections.what_follows(chunk, around, room, wants_steps) if leads_in else ""
        following = following or sections.steps_beside(chunk, around)
        if preamble and not following:
            others = [each for each in around if each.breadcrumb != chunk.breadcrumb]
            following = sections.what_follows(replace(chunk, breadcrumb=[]), others, room)
        passage.text = text + following
        joined = (each for each in around if each.breadcrumb != chunk.breadcrumb and each.text in following)
        _note_joined(passage, joined)
        if picked or following:
            room = len(passage.text)
    text = excerpts.quotable(passage.text) or passage.text
    if len(text) > room:
        parts = excerpts.blocks(text)
        text = excerpts.excerpt(parts, excerpts.best_block(parts, question.own, language_of(chunk.locale)), room)
    passage.excerpt = text


async def add_sections(passage: Passage, chunk: Chunk, others: Sequence[Chunk], visible: Visible) -> None:
    """Adds the best of `others` in each further section of the chunk's document, in the document's order."""
    further: dict[tuple[str, ...], Chunk] = {}
    held = [chunk.breadcrumb, *(section.breadcrumb for section in passage.joined)]
    for other in others:
        if (other.corpus, other.document_id) == (chunk.corpus, chunk.document_id) and other.breadcrumb not in held:
            further.setdefault(tuple(other.breadcrumb), other)
    chunks = sorted(further.values(), key=lambda each: each.position)
    arounds = await asyncio.gather(*(visible.around(each, sections.REACH) for each in chunks))
    for other, around in zip(chunks, arounds, strict=True):
        text = excerpts.quotable(sections.with_its_steps(other, around))
        if other.breadcrumb:
            passage.excerpt += sections.under_heading(other.breadcrumb[-1], text)
        else:
            # The page's opening has no heading, and reads best before the section that was picked.
            passage.excerpt = text + sections.under_heading(chunk.breadcrumb[-1], passage.excerpt)
    if chunks:
        passage.text = passage.excerpt
    _note_joined(passage, chunks)


def _note_joined(passage: Passage, chunks: Iterable[Chunk]) -> None:
    for breadcrumb in dict.fromkeys(tuple(each.breadcrumb) for each in chunks):
        passage.joined.add(corpus=passage.corpus, document_id=passage.document_id, breadcrumb=breadcrumb)
