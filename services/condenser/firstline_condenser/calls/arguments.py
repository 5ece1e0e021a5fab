"""Finds the values of a tool's arguments in what a customer wrote. Pure."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from firstline.text.identifiers import END, START, find_order_refs, order_ref_spans
from firstline.v1.tools_pb2 import ToolSpec
from firstline_condenser.calls.mentions import (
    Mention,
    completed,
    is_plainly,
    meant,
    mentions_in,
    numbers_in,
    written_dates,
)
from firstline_condenser.calls.schemas import is_free_text, is_prose, schema_of, takes

# In a request, a value follows one of these words.
_INTRODUCES = re.compile(r"\b(?:to|is|be|it['’]?s|make (?:it|that)|meant?|use|said)\s+|:\s+", re.IGNORECASE)
# It is plainly a value when it opens with a capital or a quotation mark, or soon has a digit or an @.
_PLAIN_VALUE = re.compile(r"[\"“]|(?!I\b)[A-ZÀ-Þ]|(?:(?!(?:the|my|a|an|for|on|in|order)\b)\S+ )?\S*[\d@]")
# These words lead up to a value in a bare reply.
_LEAD_IN = re.compile(
    r"(?:(?:ok(?:ay)?|sure|yes|yeah|no|nope|oh|um+|sorry|actually|wait|well|please|but)\b[\s,.!]+)*"
    r"(?:(?:it['’]?s|(?:it|that) (?:is|should be|would be)|that['’]s|i meant?|make (?:it|that)|use"
    r"|(?:the|my|our)(?: [^\W\d]+){1,3} (?:is|should be)|(?:[^\W\d]+ (?:it|them|that) )?to)(?::\s*|\s+)"
    r"|(?:[^\W\d]+ ){0,2}[^\W\d]+:\s+)?",
    re.IGNORECASE,
)
_SIGN_OFF = re.compile(r"(?:[\s,.!]{1,3}(?:instead|please|pls|thanks|thank you|thx)){0,3}[\s,.!?]{0,5}$", re.IGNORECASE)
# A full stop after a short word, as in "St. John's Rd.", does not end a value.
_VALUE_END = re.compile(r"(?<=\w{4})[.!] |[?;]| instead\b| because\b| and (?:also|how|what|can)\b", re.IGNORECASE)
_QUANTITY = re.compile(r"[$£€]?\d[\d.,]*(?: [a-z]+)?")
_BARE_REFERENCE = re.compile(r"#?([A-Za-z]{0,6}[-_ ]?\d[\w-]{1,38})")
_NOT_THAT = re.compile(r"(\S+),? not (\S+)$")


def order_argument(tool: ToolSpec) -> str | None:
    """Returns the name of the argument that says which order, if the tool has one."""
    names = schema_of(tool).get("properties", {})
    return next(
        (name for name in names if re.fullmatch(r"order(?:_?(?:ref|reference|id|number|no))?", name, re.I)), None
    )


def arguments_in(text: str, tool: ToolSpec) -> dict[str, list[Any]]:
    """Returns the values that the text has for each argument with a `pattern` or an `enum`, or that is a date."""
    return _valid(_shaped(text, tool))


def given_in(text: str, tool: ToolSpec, order_pattern: re.Pattern[str]) -> dict[str, list[Any]]:
    """Returns the values that a request has for each argument."""
    return _valid(_candidates(text, tool, order_pattern))


def surely_given_in(text: str, tool: ToolSpec, order_pattern: re.Pattern[str]) -> dict[str, Any]:
    """Returns the arguments for which a request has one candidate, and that a valid one."""
    found = _candidates(text, tool, order_pattern)
    return {name: values[0] for name, values in found.items() if len(values) == 1 and values[0] is not None}


def value_in_reply(reply: str, tool: ToolSpec, name: str, order_pattern: re.Pattern[str]) -> Any:
    """Returns the one value in a reply to the question for that argument. Free text is the customer's own words."""
    # In a reply to a question, "No 10" is a house number.
    whole = is_prose(tool, name) or re.match(r"no\.? ?\d", reply, re.IGNORECASE)
    bare = _trimmed(reply) if whole else _bare(reply)
    mentions = mentions_in(reply, tool)
    if name in mentions:
        values = meant(reply, mentions[name])
    elif name == order_argument(tool):
        alone = _BARE_REFERENCE.fullmatch(bare)
        values = find_order_refs(reply, order_pattern) or ([alone[1]] if alone else [])
    elif is_free_text(tool, name):
        values = [bare] if bare and takes(tool, name, bare) else []
    elif reference := completed(bare, tool, name):
        values = [reference]
    elif dates := meant(reply, written_dates(reply)):
        # A pattern may ask for a date in ISO form.
        values = [day if takes(tool, name, day) else None for day in dates]
    else:
        rest = _without(reply, [reply[each.start : each.end] for found in mentions.values() for each in found])
        values = meant(rest, numbers_in(rest, tool, name))
    return values[0] if len(values) == 1 else None


def corrections(
    reply: str, tool: ToolSpec, proposed: Mapping[str, Any], order_pattern: re.Pattern[str]
) -> dict[str, Any]:
    """Returns the arguments of a proposal that the reply changes. None stands for one that must be asked for again."""
    bare, order = _bare(reply), order_argument(tool)
    found = _candidates(reply, tool, order_pattern)
    counts = any(isinstance(proposed.get(name), int | float) for name in found)
    if not counts and (swap := _NOT_THAT.search(bare)):
        wrong = re.compile(f"{START}{re.escape(swap[2])}{END}", re.IGNORECASE)
        holders = [name for name, value in proposed.items() if isinstance(value, str) and wrong.search(value)]
        if len(holders) == 1:
            mended = wrong.sub(lambda _: swap[1].rstrip(","), proposed[holders[0]], count=1)
            return {holders[0]: mended if holders[0] == order or takes(tool, holders[0], mended) else None}
    texts = [name for name in proposed if name != order and is_free_text(tool, name) and not is_prose(tool, name)]
    is_value = _PLAIN_VALUE.match(bare.lower()) and ("@" in bare or len(bare.split()) > 1)
    is_other = find_order_refs(reply, order_pattern) or counts or written_dates(bare)
    if len(texts) == 1 and is_value and not is_other and takes(tool, texts[0], bare):
        found = {texts[0]: [bare]}
    new = {name: [each for each in values if not is_same(each, proposed.get(name))] for name, values in found.items()}
    return {name: values[0] if len(values) == 1 else None for name, values in new.items() if values}


def _candidates(text: str, tool: ToolSpec, order_pattern: re.Pattern[str]) -> dict[str, list[Any]]:
    """Returns what the text offers for each argument, with None for an offer that the argument cannot take."""
    schema, order = schema_of(tool), order_argument(tool)
    refs = find_order_refs(text, order_pattern) if order else []
    # A bare number may fit a pattern and yet be a house number, so free text has the first claim to it.
    shaped = [text[each.start : each.end] for found in mentions_in(text, tool).values() for each in found]
    rest = _without(text, [*refs, *(value for value in shaped if not value.isdigit())])
    names = [name for name in schema.get("properties", {}) if name != order]
    texts = [name for name in names if is_free_text(tool, name)]
    texts = [name for name in texts if name in schema.get("required", ())] or texts
    value = _introduced(rest) if len(texts) == 1 and not is_prose(tool, texts[0]) else ""
    is_a_number = _QUANTITY.fullmatch(value) and any(numbers_in(value, tool, name) for name in names)
    if value and not is_a_number and takes(tool, texts[0], value):
        found = _shaped(text.replace(value, " "), tool) | {texts[0]: [value]}
    else:
        found = _shaped(text, tool)
        rest = _without(rest, [*shaped, *(rest[each.start : each.end] for each in written_dates(rest))])
        found |= _unshared({name: _numbers(rest, tool, name) for name in names if name not in found})
    if order and refs:
        # The tool's pattern may ask for another letter case.
        spelt = {str(value).casefold(): value for value in found.get(order, ())}
        named = [Mention(text[start:end], start, end) for start, end in order_ref_spans(text, order_pattern)]
        found[order] = [spelt.get(ref.casefold(), ref) for ref in meant(text, named) or refs]
    return found


def _shaped(text: str, tool: ToolSpec) -> dict[str, list[Any]]:
    return _unshared({name: meant(text, mentions) for name, mentions in mentions_in(text, tool).items()})


def _unshared(found: Mapping[str, list[Any]]) -> dict[str, list[Any]]:
    """Leaves out arguments with the same candidates, such as a first and a last day, since either could be meant."""
    return {name: values for name, values in found.items() if values and list(found.values()).count(values) == 1}


def _valid(found: Mapping[str, list[Any]]) -> dict[str, list[Any]]:
    return {name: valid for name, values in found.items() if (valid := [each for each in values if each is not None])}


def _without(text: str, values: Sequence[str]) -> str:
    """Takes the values out with the words that lead up to them, as in "to 5 Elm St for order 1042"."""
    if not values:
        return text
    any_value = "|".join(map(re.escape, sorted(set(values), key=len, reverse=True)))
    return re.sub(
        rf"(?:\b(?:for|on|of) )?(?:\b(?:my|the) )?(?:order )?#?{START}(?:{any_value}){END}", "?", text, flags=re.I
    )


def is_same(value: object, proposed: object) -> bool:
    """Letter case makes no difference, and a bare number is the same as the reference that ends in it."""
    if isinstance(value, str) and isinstance(proposed, str):
        return value.casefold().lstrip("#") in (proposed.casefold().lstrip("#"), proposed.rpartition("-")[2])
    return value == proposed


def _introduced(text: str) -> str:
    for cue in _INTRODUCES.finditer(text):
        if _PLAIN_VALUE.match(text, cue.end()):
            return _trimmed(_VALUE_END.split(text[cue.end() :], maxsplit=1)[0])
    return ""


def _bare(reply: str) -> str:
    lead_in = _LEAD_IN.match(reply)
    return _trimmed(reply[lead_in.end() :] if lead_in else reply)


def _trimmed(value: str) -> str:
    return _SIGN_OFF.sub("", value, count=1).strip().strip('"“”')


def _numbers(text: str, tool: ToolSpec, name: str) -> list[Any]:
    """A look-up changes nothing, so it takes any number that is the only one to fit."""
    numbers = numbers_in(text, tool, name)
    if tool.action:
        return meant(text, [number for number in numbers if is_plainly(text, number, tool, name)])
    fitting = [number.value for number in numbers if number.value is not None]
    return fitting if len(fitting) == 1 else []
