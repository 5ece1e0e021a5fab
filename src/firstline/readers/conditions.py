"""Takes out of Markdown the blocks that only some readers are shown. Who they are cannot be known from the file."""

import re

from firstline.readers.records import Omissions
from firstline.readers.staff_blocks import OPENING, Label, StaffBlocks
from firstline.readers.staff_labels import is_staff_label, is_staff_notice, stems_in
from firstline.readers.visibility import is_condition

# Liquid, Jinja, Markdoc and GitBook; Hugo's shortcodes; Handlebars and Go's templates.
_TEMPLATE_TAG = re.compile(
    r"(?:\{%[-+]?|\{\{[<%]-?|\{\{[~-]?\s{0,9}(?=[#/]|if |else\b|end\b)#?)\s{0,9}+(?P<closing>/\s?|end(?!\w*point))?"
    r"(?P<name>[\w-]{0,60}+)(?P<test>(?:(?!\{[%{])[^}]|(?<![%>}])\}(?!\})){0,1000}?)[-+~]?(?:[%>]\}\}?|\}\})"
)
_OTHER_BRANCH = ("else", "elsif", "elif", "elseif")
# What opens with a quoted key is JSON, whose strings may well end in a question mark.
_JSX_TEST = re.compile(
    r"""(?<![={$\\])\{(?!\s{0,80}+"[^"\n]{1,80}+":)"""
    r"""(?P<test>[^{}<]{1,200}?)(?:&&|\?)\s{0,40}(?:\(\s{0,40})?[<"'\ue000]"""
)
_CALLOUT = re.compile(
    r"^(?P<indent>[ \t]*+)(?P<mark>:{3,}+|!!!|\?\?\?\+?|> ?(?=\[!))(?P<kind>[ \[!{]*+[\w-]++)(?P<title>.*)", re.M
)
_TEMPLATE_BOX = re.compile(
    r"(?:\{%-?|\{\{[<%]) ?(?P<name>hint|callout|alert|note|notice|warning|admonition|details|expand|panel)\b"
    r"(?P<arguments>[^{}\n]{0,300}+)\}\}?"
)


def without_conditional_blocks(text: str, omissions: Omissions) -> str:
    if "{" in text:
        text = _without_jsx_tests(_without_template_blocks(text, omissions), omissions)
        text = _without_staff_hints(text, omissions)
    return _without_staff_callouts(text, omissions)


def _without_template_blocks(text: str, omissions: Omissions) -> str:
    """A block that is never closed takes the rest of the page with it."""
    kept, done = [], 0
    # For each block that is open, its name and whether its text is being left out.
    blocks: list[tuple[str, bool]] = []
    for tag in _TEMPLATE_TAG.finditer(text):
        name, test = tag["name"], tag["test"].strip()
        was_out = bool(blocks) and blocks[-1][1]
        if tag["closing"]:
            if not blocks or not (blocks[-1][0].startswith(name) and (name or _is_plain_end(tag))):
                continue
            blocks.pop()
        elif name in _OTHER_BRANCH:
            if blocks:
                blocks[-1] = blocks[-1][0], True
        elif name != "when" and is_condition(name) and not test.endswith("/"):
            blocks.append((name, was_out or not omissions.holds(test if name == "if" else f"{name} {test}")))
        else:
            continue
        if not was_out:
            kept.append(text[done : tag.start()])
        done = tag.end()
    return "".join(kept) + ("" if blocks and blocks[-1][1] else text[done:])


def _is_plain_end(tag: re.Match[str]) -> bool:
    return tag["closing"] == "end" and not tag["test"].strip()


def _without_jsx_tests(text: str, omissions: Omissions) -> str:
    """These are MDX's `{test && <p>...</p>}` and `{test ? ... : ...}`."""
    kept, done = [], 0
    while found := _JSX_TEST.search(text, done):
        depth, end = 0, len(text)
        for brace in re.compile("[{}]").finditer(text, found.start()):
            if not (depth := depth + (1 if brace[0] == "{" else -1)):
                end = brace.end()
                break
        kept.append(text[done : found.start()])
        if "&&" not in found[0]:
            omissions.note(f"left out what depends on {' '.join(found['test'].split())!r}")
        elif omissions.holds(found["test"]):
            shown = text[found.end() - 1 : end - 1].rstrip()
            kept.append(shown.removesuffix(")") if found[0][:-1].rstrip().endswith("(") else shown)
        done = end
    return "".join(kept) + text[done:]


def _without_staff_hints(text: str, omissions: Omissions) -> str:
    """These are GitBook's hints, Markdoc's callouts and Hugo's shortcodes of that sort."""
    kept, done, blocks = [], 0, StaffBlocks(text, omissions)
    for box in _TEMPLATE_BOX.finditer(text):
        closing = re.compile(rf"(?:\{{%-?|\{{\{{[<%]) ?(?:end|/ ?){box['name']}[^{{}}]{{0,9}}\}}\}}?")
        title = re.search(r"""(?:^|title=|summary=) ?["']([^"']*)""", box["arguments"])
        content = closing.split(text[box.end() : box.end() + OPENING], 1)[0]
        if box.start() >= done and blocks.hides_box(f"{title[1] if title else ''}\n{content}"):
            kept.append(text[done : box.start()])
            done = end.end() if (end := closing.search(text, box.end())) else len(text)
    return "".join(kept) + text[done:]


def _without_staff_callouts(text: str, omissions: Omissions) -> str:
    kept, done, blocks = [], 0, StaffBlocks(text, omissions)
    for callout in _CALLOUT.finditer(text):
        kind, title = callout["kind"].strip(" [!{"), callout["title"].strip(' []"}')
        opening = text[callout.end() : callout.end() + OPENING]
        if callout.start() < done or not (is_staff_label(kind) or stems_in(f"{kind} {title} {opening[:100]}")):
            continue
        content = re.sub(r"(?m)^[ \t>]+|:::+$", "", opening[: _callout_end(callout, opening, 0)])
        if not content.strip() and is_staff_notice(title or kind):
            # With nothing in it, it is a banner.
            kept += [text[done : callout.start()], f"\n{title or kind}\n"]
        elif is_staff_label(kind) or kind == "only":
            if not blocks.hides(Label(kind, True, ""), content):
                continue
            kept.append(text[done : callout.start()])
        elif blocks.hides_box(f"{title}\n{content}"):
            kept.append(text[done : callout.start()])
        else:
            continue
        done = _callout_end(callout, text, callout.end())
    return "".join(kept) + text[done:]


def _callout_end(callout: re.Match[str], text: str, start: int) -> int:
    if callout["mark"].startswith(":"):
        return _fence_end(text, start)
    last = r"\n[ \t]*\n" if callout["mark"].startswith(">") else rf"\n[ \t]{{0,{len(callout['indent'])}}}\S"
    return end.start() if (end := re.compile(last).search(text, start)) else len(text)


def _fence_end(text: str, start: int) -> int:
    depth = 1
    for fence in re.compile(r"^[ \t]*+:{3,}+[ \t]*+(\S?)", re.MULTILINE).finditer(text, start):
        if not (depth := depth + (1 if fence[1] else -1)):
            return fence.end()
    return len(text)
