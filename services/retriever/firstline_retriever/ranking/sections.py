"""Joins a passage with those of its neighbours without which it is no answer. Pure."""

import itertools
import re
from collections.abc import Sequence

from firstline.text.words import stems
from firstline_retriever.chunks import Chunk
from firstline_retriever.ranking.excerpts import has_instructions, step_numbers

# How many passages away the rest of an answer is looked for.
REACH = 8
# Passages are joined up to about a screenful. A list of steps is kept whole regardless.
MOST_CHARACTERS = 3000
# A passage of about one sentence that has sections under it only leads in to them.
LEAD_IN_CHARACTERS = 160
# So does the opening of a page that is no longer than a paragraph.
OPENING_CHARACTERS = 450
# A page gets to its instructions within this many passages, or has none.
PREAMBLE_PASSAGES = 3

# In a question this asks for instructions, and in a passage it promises them.
_INSTRUCTIONS = re.compile(r"\b(?:how(?! (?:much|many|long|often|far)\b)|steps|instructions)\b", re.IGNORECASE)
_FIRST = re.compile(r"\W{0,4}(?:step )?1\b", re.IGNORECASE)
_NUMBERED = re.compile(r"\W{0,4}(?:step )?\d", re.IGNORECASE)


def may_be_cut(text: str) -> bool:
    """Tells whether a passage has steps, or introduces something, that its neighbours may hold the rest of."""
    return bool(step_numbers(text)) or text.endswith((":", "："))


def may_lead_in(text: str, question: str) -> bool:
    """Tells whether the sections under a passage, if it has any, are likely to hold the answer."""
    return len(text) < LEAD_IN_CHARACTERS or ((asks_how(question) or asks_how(text)) and not has_instructions(text))


def asks_how(text: str) -> bool:
    return _INSTRUCTIONS.search(text) is not None


def is_short_opening(chunk: Chunk) -> bool:
    return not chunk.breadcrumb and len(chunk.text) < OPENING_CHARACTERS and not has_instructions(chunk.text)


def is_preamble(chunk: Chunk, question: str) -> bool:
    """Tells whether a section near the top of a page was found for the page's title, as "Before you start" is.

    It then stands for the page, whose instructions are further down.
    """
    asked, title, heading = (stems(text) for text in (question, chunk.title, " ".join(chunk.breadcrumb)))
    near_the_top = len(chunk.breadcrumb) == 1 and chunk.position < PREAMBLE_PASSAGES
    found_by_title = bool(asked & title) and asked.isdisjoint(heading - title)
    return near_the_top and found_by_title and not (step_numbers(chunk.text) or _NUMBERED.match(chunk.breadcrumb[0]))


def is_first_step(chunk: Chunk) -> bool:
    return bool(chunk.breadcrumb and _FIRST.match(chunk.breadcrumb[-1]))


def steps_beside(chunk: Chunk, around: Sequence[Chunk]) -> str:
    """Returns the numbered sections that come next at the same level, after a first step or a promise of steps."""
    depth, own = len(chunk.breadcrumb) - 1, _section(chunk, around)
    later = {other.position: other for other in around if other.position > max(own)}.values()
    beside = itertools.takewhile(
        lambda other: (
            other.breadcrumb[:depth] == chunk.breadcrumb[:depth]
            and len(other.breadcrumb) > depth
            and _NUMBERED.match(other.breadcrumb[depth])
        ),
        later if chunk.breadcrumb else (),
    )
    firsts = [next(group) for _, group in itertools.groupby(beside, lambda each: each.breadcrumb)]
    promised = firsts and is_first_step(firsts[0]) and _INSTRUCTIONS.search(chunk.text[-LEAD_IN_CHARACTERS:])
    steps = [(first.breadcrumb[-1], whole_section(first, around)) for first in firsts]
    return _joined(steps, MOST_CHARACTERS) if promised or is_first_step(chunk) else ""


def with_its_steps(chunk: Chunk, around: Sequence[Chunk]) -> str:
    """Returns the passage, with those of its section that hold the start and the end of its steps."""
    texts = _section(chunk, around)
    first = last = chunk.position

    def joined(start: int, end: int) -> str:
        return "\n\n".join(texts[position] for position in range(start, end + 1))

    while first - 1 in texts and step_numbers(joined(first, last))[:1] > [1]:
        first -= 1
    while last + 1 in texts:
        so_far, coming = step_numbers(joined(first, last)), step_numbers(texts[last + 1])
        if not (texts[last].endswith((":", "：")) or (so_far and coming[:1] == [so_far[-1] + 1])):
            break
        last += 1
    return joined(first, last)


def whole_section(chunk: Chunk, around: Sequence[Chunk]) -> str:
    """Returns all the passages under the same heading, or the passage with its steps if they are too long."""
    whole = "\n\n".join(_section(chunk, around).values())
    return whole if len(whole) <= MOST_CHARACTERS else with_its_steps(chunk, around)


def what_follows(chunk: Chunk, around: Sequence[Chunk], room: int, wants_steps: bool = True) -> str:
    """Returns what a lead-in leads to, among the sections under it, or nothing.

    That is the first section with instructions, or a run of numbered sections. If there is neither, a short lead-in
    gets the first section and as many more as there is room for. Steps that nobody asked for are left out.
    """
    depth = len(chunk.breadcrumb)
    later = {other.position: other for other in around if other.position > chunk.position}.values()
    within = itertools.takewhile(lambda other: other.breadcrumb[:depth] == chunk.breadcrumb, later)
    firsts = [next(group) for path, group in itertools.groupby(within, lambda each: each.breadcrumb) if path[depth:]]
    under = [(first.breadcrumb[-1], whole_section(first, around)) for first in firsts]
    start = next((at for at, (name, text) in enumerate(under) if _NUMBERED.match(name) or has_instructions(text)), None)
    if len(chunk.text) < LEAD_IN_CHARACTERS and (start is None or not _INSTRUCTIONS.search(chunk.text)):
        chosen, most = under, room if depth else 2 * room
    elif is_short_opening(chunk) and (start is None or not wants_steps):
        chosen = list(itertools.takewhile(lambda section: not step_numbers(section[1]), under))
        most = room
    elif start is None or not wants_steps:
        return ""
    else:
        more = itertools.takewhile(lambda section: _NUMBERED.match(section[0]), under[start + 1 :])
        chosen, most = [under[start], *more], MOST_CHARACTERS
    return _joined(chosen, most)


def under_heading(name: str, text: str) -> str:
    return f"\n\n**{name.strip('*')}**\n\n{text}"


def _joined(chosen: Sequence[tuple[str, str]], most: int) -> str:
    """Puts sections under their names: the first, and as many more as there is room for."""
    parts = [under_heading(name, text) for name, text in chosen]
    lengths = itertools.accumulate(map(len, parts))
    return "".join(part for at, (part, end) in enumerate(zip(parts, lengths, strict=True)) if not at or end <= most)


def _section(chunk: Chunk, around: Sequence[Chunk]) -> dict[int, str]:
    """Returns the passages under the chunk's heading, by position. The same heading may come again further on."""
    texts = {other.position: other.text for other in (*around, chunk) if other.breadcrumb == chunk.breadcrumb}
    first = last = chunk.position
    while first - 1 in texts:
        first -= 1
    while last + 1 in texts:
        last += 1
    return {position: texts[position] for position in range(first, last + 1)}
