"""The parts of a reply that code writes from what was found: quotations, choices and citations."""

import hashlib
import re
from collections.abc import Sequence

from markdown_it import MarkdownIt

from firstline.catalogues import Voice
from firstline.text.markdown import inert
from firstline.text.words import stems
from firstline.v1.retriever_pb2 import Passage
from firstline.v1.transcript_pb2 import Citation
from firstline_orchestrator.memory.records import clipped

LABEL_LENGTH = 90
LINE_LENGTH = 160
# A line is looked for in this much of a passage, which is all of nearly any.
PARSED_CHARACTERS = 2500

_MARKDOWN = MarkdownIt().enable("table")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])")


def quotation(passage: Passage, number: int) -> str:
    text = (passage.excerpt or passage.text).strip()
    # A mark would break a closing fence or a table's last row.
    return f"{text}\n\n[{number}]" if text.endswith(("```", "~~~", "|")) else f"{text} [{number}]"


def fingerprint(passage: Passage) -> str:
    """Tells whether two passages would be quoted alike, without keeping their text."""
    return hashlib.sha256((passage.excerpt or passage.text).encode()).hexdigest()[:16]


def label_of(passage: Passage) -> str:
    """The title and the innermost heading, as plain text."""
    names = map(_name, (passage.title, *passage.breadcrumb[-1:]))
    return " › ".join(dict.fromkeys(filter(None, names))) or _name(passage.text)


def listing(choices: Sequence[Sequence[Passage]], first_number: int, question: str, voice: Voice) -> str:
    """A numbered list of sources, each with its label, a line of it, its further headings and its citation mark."""
    lines = []
    for place, (best, *further) in enumerate(choices):
        headings = "; ".join(_name(each.breadcrumb[-1]) for each in further if each.breadcrumb)
        also = f" {voice.say('choice_also', headings=inert(headings))}" if headings else ""
        label, line = inert(label_of(best)), inert(_line(best, question))
        lines.append(f"{place + 1}. **{label}**: {line}{also} [{first_number + place}]")
    return "\n".join(lines)


def citation(passage: Passage, number: int) -> Citation:
    return Citation(
        number=number,
        document_id=passage.document_id,
        corpus=passage.corpus,
        title=passage.title,
        breadcrumb=passage.breadcrumb,
        url=passage.url,
        text=passage.text,
    )


def _line(passage: Passage, question: str) -> str:
    """Starts at the first sentence that says most of what the question names and the label does not."""
    sentences = [each for block in _blocks(passage.text) for each in _SENTENCE_END.split(block)]
    wanted = stems(question) - stems(label_of(passage))
    start = max(range(len(sentences)), key=lambda at: len(wanted & stems(sentences[at])), default=0)
    return clipped(" ".join(sentences[start:]), LINE_LENGTH)


def _name(markdown: str) -> str:
    return clipped(" ".join(_blocks(markdown)), LABEL_LENGTH)


def _blocks(markdown: str) -> list[str]:
    blocks = (token.children or () for token in _MARKDOWN.parse(markdown[:PARSED_CHARACTERS]))
    kept = ("text", "code_inline", "softbreak", "hardbreak")
    texts = ("".join(" " if "break" in each.type else each.content for each in b if each.type in kept) for b in blocks)
    return [text.strip() for text in texts if text.strip()]
