"""Writes summaries and questions as Markdown, in which a customer's or an account's text is only text."""

import re
from collections.abc import Mapping
from contextvars import ContextVar
from typing import Any

from firstline.catalogues import DEFAULT_LANGUAGE, Voice
from firstline.text.markdown import inert
from firstline_tools.fields import PLACEHOLDER, as_text, pick
from firstline_tools.money import shown_as
from firstline_tools.tool import LANGUAGE, Template

_REWORDED: ContextVar[Mapping[str, str]] = ContextVar("reworded")

_LINK = re.compile(r"https?://[!#-;=?-~]+")
_SENTENCE_END = re.compile(r"(?<=[.!?] )|(?<=[。！？\n])")


def speak(language: str, reworded: Mapping[str, str]) -> None:
    """Sets the language, and the playbook's rewording, for the rest of the current task."""
    LANGUAGE.set(language or DEFAULT_LANGUAGE)
    _REWORDED.set(dict(reworded))


def say(name: str, /, **values: object) -> str:
    voice = Voice(LANGUAGE.get(), _REWORDED.get({}))
    return voice.say(name, **{key: inert(as_text(value)) for key, value in values.items()})


def in_language(template: Template) -> str:
    if isinstance(template, str):
        return template
    return template.get(LANGUAGE.get()) or template.get(DEFAULT_LANGUAGE) or next(iter(template.values()), "")


def render(template: Template, values: Mapping[str, Any], *, links: bool = False) -> str:
    """Fills in a team's template, leaving out each sentence that lacks a value.

    With `links`, a field whose name ends in `url` may be a link.
    """

    def shown(match: re.Match[str]) -> str:
        value = pick(values, match[1])
        is_link = links and match[1].lower().endswith("url") and _LINK.fullmatch(str(value))
        before, after = match.string[: match.start()], match.string[match.end() :]
        return f"<{value}>" if is_link else inert(shown_as(match[1], value, before, after))

    sentences = _SENTENCE_END.split(in_language(template))
    whole = (text for text in sentences if all(pick(values, path) is not None for path in PLACEHOLDER.findall(text)))
    return PLACEHOLDER.sub(shown, "".join(whole)).strip()


def listed(values: Mapping[str, Any]) -> str:
    """Returns a Markdown list with a line for each value and its name."""
    labelled = ((re.sub("[_.]", " ", name).capitalize(), shown_as(name, value)) for name, value in values.items())
    return "\n".join(f"- {inert(label)}: {inert(text)}" for label, text in labelled)
