"""Picks the part of a passage to quote. Pure."""

import itertools
import re
from collections.abc import Sequence

from firstline_retriever.knowledge.outline import sections
from firstline_retriever.terms import terms

# A passage mostly opens with its answer, so a later block must have this many more of the question's words.
OPENING_BONUS = 1
# An opening that fills less of the room than this only leads in, so the next block is quoted however long it is.
LEAST_FILL = 0.2

# As Markdown numbers a step, or as an editor escapes or a writer words it: "3.", "3\)", "**Step 3**".
_STEP = re.compile(r" {0,3}[*_]{0,2}(?:[Ss]tep (?=\d+\b)|(?=\d+\\?[.)][*_]{0,2} ))(\d{1,3})\b")
_LIST_ITEM = re.compile(r"^ {0,3}(?:\d{1,3}[.)]|[-*+]) ", re.MULTILINE)
# A line in bold, or a few words with no full stop: the title of a note or of a tab.
_LABEL = re.compile(r"\*\*[^*\n]+\*\*|[A-Z][^\n.!`\[]{0,70}[^\n.!`\])]")
# Three or more list items that are each a link and nothing else, with any short line that introduces them.
_CONTENTS = re.compile(
    r"^(?:[^\n]{0,200}[:：]\n+|[^\n.!?]{1,40}\n+)?"
    r"(?:[ \t]{0,16}(?:\d{1,3}[.)]|[-*+]) [*_]{0,2}\[[^\]\n]{1,300}\]\([^)\n]{1,500}\)[*_]{0,2}(?:\n+|\Z)){3,}",
    re.MULTILINE,
)
_LAST_SENTENCE = re.compile(r"(?<=[.!?]) (?!.*[.!?] )|(?<=[。！？])(?!.*[。！？])")
_NOT_PROSE = ("```", "~~~", "|")
_NEEDS_WHAT_CAME_BEFORE = re.compile(
    r"(?:This|That|These|Those|It|They|Then|However|Otherwise|Alternatively|Instead|For example|Next|Finally|But|So)\b"
)


def quotable(markdown: str) -> str:
    """Returns the text without any table of contents, and without an ending that introduces what is not there."""
    lines = _CONTENTS.sub("", markdown).rstrip().split("\n")
    while lines and (not lines[-1].strip() or lines[-1].rstrip("*_ ").endswith((":", "："))):
        if (said := _LAST_SENTENCE.split(lines.pop())[:-1]) and not said[0].strip(" .").isdigit():
            lines.append(said[0])
    return "\n".join(lines)


def is_quotable(markdown: str) -> bool:
    """Tells whether anything would be left to quote. Most passages are known to be by a glance."""
    suspect = markdown.count("](") >= 3 or markdown.rstrip("*_ \n").endswith((":", "："))
    return not suspect or bool(quotable(markdown))


def best_block(parts: Sequence[str], question: str, language: str) -> int:
    """Returns the place of the block that has most of the question's words."""
    asked = set(terms(question, language))
    shared = [len(asked.intersection(terms(part, language))) for part in parts]
    return max(range(len(parts)), key=lambda place: shared[place] + OPENING_BONUS * (place == 0))


def blocks(markdown: str) -> list[str]:
    """What can be quoted alone. A list, code or a table goes with the line before it, and steps go together."""
    found: list[str] = []
    # Where the numbered steps under way began, and the last number seen.
    steps_at, last_step = 0, 0
    for section in sections(markdown):
        for start, end in itertools.pairwise([*section.blocks, len(section.text)]):
            block = section.text[start:end].strip("\n").rstrip()
            numbers = step_numbers(block)
            if numbers and last_step and numbers[0] == last_step + 1:
                found[steps_at:] = ["\n\n".join([*found[steps_at:], block])]
            elif found and (_introduces(found[-1]) or block.startswith(_NOT_PROSE) or _LIST_ITEM.match(block)):
                found[-1] += f"\n\n{block}"
            else:
                found.append(block)
            if numbers:
                steps_at, last_step = len(found) - 1, numbers[-1]
    return found


def excerpt(parts: Sequence[str], best: int, room: int) -> str:
    """The block that best answers, then what follows and what leads up to it while there is room. None is cut."""
    first = last = best
    while first and _NEEDS_WHAT_CAME_BEFORE.match(parts[first]):
        first -= 1
    while last + 1 < len(parts):
        # "You can do that in Settings" is no answer without the steps that follow it.
        steps_follow = last == first and step_numbers(parts[last + 1]) and not step_numbers(parts[last])
        scant = sum(map(len, parts[: last + 1])) < room * LEAST_FILL
        if not (steps_follow or scant) and sum(map(len, parts[first : last + 2])) > room:
            break
        last += 1
    if last > first and _introduces(parts[last]):
        last -= 1
    while first and sum(map(len, parts[first - 1 : last + 1])) <= room:
        first -= 1
    quoted = "\n\n".join(parts[first : last + 1])
    return quotable(quoted) or quoted


def has_instructions(text: str) -> bool:
    """Tells whether the text has steps, a list or code."""
    return bool(step_numbers(text) or _LIST_ITEM.search(text)) or "```" in text


def _introduces(block: str) -> bool:
    return block.endswith((":", "：")) or _LABEL.fullmatch(block) is not None


def step_numbers(text: str) -> list[int]:
    return [int(step[1]) for line in text.split("\n") if (step := _STEP.match(line))]
