"""Reduces Markdown and MDX to what a reader sees. Code is set aside first, and comes back untouched."""

import html
import re
from urllib.parse import urljoin

from firstline.readers.code_stash import CodeStash
from firstline.readers.conditions import without_conditional_blocks
from firstline.readers.records import Omissions
from firstline.readers.staff_markers import MARKER_COMMENT, without_marked_stretches, without_obsidian_comments
from firstline.readers.staff_text import without_staff_text
from firstline.readers.symbols import STRUCK_OUT, UNNAMED_PICTURE, picture_text
from firstline.readers.tags import without_tags
from firstline.readers.templates import render_templates, set_raw_text_aside

_MARKUP = re.compile(
    r"[<\[{&~]|^[ \t]|^(?:import |export |:::|!!!|\?\?\?|===|---|\*\*\*|___)|\n\n\n| \n|[\xa0\ue000]", re.M
)
_STRUCK = re.compile(r"(?<![\\~])~~(?=[^\s~])(?:[^~\n]|\n(?![ \t]*\n)|~(?!~)){1,2000}+(?<!\s)~~ ?")
_COMMENT = re.compile(
    r"<!--.*?(?:-->|\Z)|\{/\*.*?(?:\*/\s?\}|\Z)|\{%-? ?comment ?-?%\}.*?(?:endcomment ?-?%\}|\Z)", re.DOTALL
)
_IMPORT = re.compile(
    r"""^import (?:[\w*, ]{0,100}(?:\{[^{}]{0,2000}\})? ?from )?['"][^'"\n]{1,300}['"];?[ \t]*$""", re.MULTILINE
)
# Up to the first paragraph that starts at the margin and is not the statement's own closing bracket.
_EXPORT = re.compile(
    r"^export (?:(?:const|let|var) [\w{\[][^\n=]{0,100}=|(?:default |async )*function\b|default [\w({]+(?:;|\(|$)|\{)"
    r".*+(?:\n.++|\n++[ \t})\]].*+)*+",
    re.MULTILINE,
)
_RULE = re.compile(r"(?:(?<=\n\n)|\A\n?)[ ]{0,3}(?:-{3,}+|\*{3,}+|_{3,}+)[ \t]*$", re.MULTILINE)
_ADMONITION = re.compile(r"^([ \t]*+)(?::{3,}+[ \t]?[\w-]*+|(?:!!!|\?\?\?\+?) [\w-]++|===(?= \"))(.*)", re.MULTILINE)
_ALERT = re.compile(r"(?<=>) ?\[![A-Za-z]{3,12}\][-+]?")
_DIRECTIVE = re.compile(
    r"\{: [^{}\n]{1,200}\}|\\?\{ ?#[\w.:-]{1,200} ?\}(?=[ \t]*$)"
    r"|^\[(?://|comment)\]: .*",
    re.MULTILINE,
)
# Where a site generator puts the table of contents, with the heading that names it.
_CONTENTS_MARKER = re.compile(
    r"^(?:#{2,6} (?i:.{0,20}contents|[io]n this).{0,40}\n{1,3}(?:\{: ?\.no_toc[^{}\n]{0,40}\}\n{1,3})?)?"
    r"(?:\[\[?_?(?:toc|TOC)_?\]\]?|(?:(?:[-*]|1\.) .{1,80}\n)?\{: ?toc\})[ \t]*$",
    re.MULTILINE,
)
_TARGET = r"""\(\s?<?(?P<target>(?:[^\s()<>]++|\([^\s()]*+\))*+)>?(?:\s+["'][^\n]{0,300}?["'])?\s?\)"""
_IMAGE = re.compile(r"!\[[^\[\]]{0,1000}+\](?:\((?:[^\n()]++|\([^\n()]*+\))*+\)|\[[^\[\]]{0,200}+\])(?:\{[^{}\n]*+\})?")
_LINK = re.compile(rf"\[(?P<label>(?:[^\[\]]|\[[^\[\]]{{0,100}}+\]){{0,1000}}+)\]{_TARGET}")
_DEFINITION = re.compile(r"""^ {0,3}\[([^\[\]^\n]{1,200})\]: +<?([^\s>]*[/.#][^\s>]*)>?(?: ["'(].*)?$""", re.MULTILINE)
_REFERENCE = re.compile(r"\[([^\[\]]{1,500}+)\](?:\[([^\[\]]{0,200}+)\])?(?!\()")
_ENTITY = re.compile(r"&#?\w{1,30};")
_LIST_ITEM = re.compile(r"(?:[-*+]|\d{1,9}[.)])\s")


def clean_markdown(
    text: str, page_url: str = "", omissions: Omissions | None = None, *, from_html: bool = False
) -> str:
    """Links are made absolute against `page_url`; with none, a relative link is left as its words.

    In text that was converted from HTML, whatever looks like markup is something that the page showed.
    """
    omissions = omissions or Omissions()
    if not _MARKUP.search(text) and "```" not in text and "%%" not in text:
        return without_staff_text(text.strip(), omissions).strip()
    code = CodeStash()
    text = code.set_aside(text.replace("\ue000", "")).replace("\xa0", " ")
    if from_html:
        text = _tidy(_with_links(_RULE.sub("", text), page_url))
        return code.restore(without_staff_text(text, omissions).strip())
    text = without_marked_stretches(set_raw_text_aside(text, code), MARKER_COMMENT, omissions)
    text = without_obsidian_comments(_COMMENT.sub(_comment, text), omissions)
    text = _RULE.sub("", _EXPORT.sub("", _IMPORT.sub("", text)))
    text = render_templates(without_conditional_blocks(text, omissions), omissions)
    text = _DIRECTIVE.sub("", _CONTENTS_MARKER.sub("", _ALERT.sub("", _ADMONITION.sub(_admonition, text))))
    text, struck = _STRUCK.subn("", without_tags(text, code, omissions))
    if struck:
        omissions.note(STRUCK_OUT)
    text = _with_links(_IMAGE.sub(lambda image: _image_text(image, omissions), text), page_url)
    text = _tidy(_ENTITY.sub(lambda match: html.unescape(match[0]).replace("\ue000", ""), text).replace("\xa0", " "))
    return code.restore(without_staff_text(text, omissions).strip())


def _image_text(image: re.Match[str], omissions: Omissions) -> str:
    label, _, target = image[0][2:].partition("]")
    before = image.string[max(image.start() - 20, 0) : image.start()].rstrip(" ")
    in_cell = before.endswith("|") or image.string[image.end() : image.end() + 20].lstrip(" ").startswith("|")
    text = picture_text({"alt": label, "src": target.strip("()[]").partition(" ")[0]}, in_cell=in_cell)
    if not text and before.endswith("|"):
        omissions.note(UNNAMED_PICTURE)
        return "(image)"
    return text


def _comment(match: re.Match[str]) -> str:
    """One that is never closed hides the rest of the page only if it starts a line."""
    closed = match[0].endswith(("-->", "}"))
    return "" if closed or not match.start() or match.string[match.start() - 1] == "\n" else match[0]


def _admonition(match: re.Match[str]) -> str:
    title = re.sub(r"\{[.#][^{}]{0,200}\}$", "", match[2].strip()).removesuffix(":::").strip()
    if title[:1] + title[-1:] in ("[]", '""'):
        title = title[1:-1]
    return f"\n{match[1]}{title}\n"


def _with_links(text: str, page_url: str) -> str:
    targets = {name.lower(): target for name, target in _DEFINITION.findall(text)}
    text = _DEFINITION.sub("", text)

    def inline(match: re.Match[str]) -> str:
        target = targets.get((match[2] or match[1]).lower())
        return f"[{match[1]}]({target})" if target else match[0]

    def absolute(match: re.Match[str]) -> str:
        label, target = match["label"], match["target"]
        if page_url and ":" not in target:
            page = re.sub(r"(?:(?<![^/])(?:index|README))?\.mdx?(?=#|$)", "", target)
            target = urljoin(page_url, page) if "[" not in page else ""
        is_link = label.strip() and target.lower().startswith(("http://", "https://", "mailto:"))
        return f"[{label}]({target})" if is_link else label

    return _LINK.sub(absolute, _REFERENCE.sub(inline, text) if targets else text)


def _tidy(text: str) -> str:
    """Takes away the indentation that only markup called for, since it would now read as code."""
    lines: list[str] = []
    list_indent: int | None = None
    for line in text.split("\n"):
        words = line.strip()
        if not words.strip("#> "):
            if lines and lines[-1]:
                lines.append(">" if words == ">" and lines[-1].startswith(">") else "")
            continue
        indent = len(line[: len(line) - len(line.lstrip())].expandtabs(4))
        if list_indent is None or indent <= list_indent:
            list_indent = indent if _LIST_ITEM.match(words) else None
        lines.append(words if list_indent is None else " " * (indent - list_indent) + words)
    return "\n".join(lines).strip()
