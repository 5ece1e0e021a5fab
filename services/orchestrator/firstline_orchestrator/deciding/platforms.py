"""Tells steps for one kind of device from steps for another, which a reranker scores much alike."""

import re
from collections.abc import Collection, Sequence

from firstline.v1.retriever_pb2 import Passage

PLATFORMS = {
    **dict.fromkeys(("iphone", "ipad", "ios", "ipados"), "ios"),
    **dict.fromkeys(("mac", "macos", "macbook", "imac", "osx"), "macos"),
    **dict.fromkeys(("linux", "ubuntu"), "linux"),
    "android": "android",
    "windows": "windows",
}
# A passage that is for one platform says so in its headings or its opening words.
OPENING = 80
# The same steps for another platform are looked for among this many passages.
RIVALS = 4

_WORD = re.compile(r"[A-Za-z]+")


def platforms_in(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(PLATFORMS[word] for word in _WORD.findall(text.lower()) if word in PLATFORMS))


def fits(passage: Passage, platforms: Collection[str]) -> bool:
    """A passage that names no platform fits everyone."""
    named = _is_for(passage)
    return not (platforms and named) or not set(named).isdisjoint(platforms)


def differ_by_platform(passages: Sequence[Passage]) -> bool:
    """Tells whether the best passage is for one platform, and one close behind it is for another."""
    return any(not fits(other, _is_for(passages[0])) for other in passages[1:RIVALS])


def _is_for(passage: Passage) -> tuple[str, ...]:
    """Goes by the innermost heading that names a platform, or else by the folder that the page is in."""
    # A passage that opens with one platform may go on to others, as tabs do.
    text = passage.text if platforms_in(passage.text[:OPENING]) else ""
    places = (*reversed(passage.breadcrumb), text, passage.title, passage.document_id.rpartition("/")[0])
    return next(filter(None, map(platforms_in, places)), ())
