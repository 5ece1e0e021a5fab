"""Makes the first passage's excerpt. Only that one is quoted, so no answer is stitched together from unrelated ones."""

from dataclasses import replace

from firstline.v1.retriever_pb2 import Passage
from firstline_retriever.chunks import Chunk
from firstline_retriever.locales import language_of
from firstline_retriever.ranking import excerpts, sections
from firstline_retriever.ranking.question import Question
from firstline_retriever.search.visible import Visible


async def quote(passage: Passage, chunk: Chunk, question: Question, picked: bool, room: int, visible: Visible) -> None:
    """Sets the passage's excerpt, and adds to its text what it is no answer without."""
    wants_steps = sections.may_lead_in(chunk.text, question.own)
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
        if picked or following:
            room = len(passage.text)
    text = excerpts.quotable(passage.text) or passage.text
    if len(text) > room:
        parts = excerpts.blocks(text)
        text = excerpts.excerpt(parts, excerpts.best_block(parts, question.own, language_of(chunk.locale)), room)
    passage.excerpt = text
