"""Splits a message into words, and tells those that name a subject from the rest. English, Chinese and Korean."""

import re

STEM = 5

_FUNCTION_WORDS = """a about above after again all already also am an and another any anything are aren as at be because
    been before being both but by can cannot cant could d did didn didnt do does doesn doesnt doing don done dont each
    either else even for from had has have haven having he her here him his how i if im in instead into is isn it its
    just ll m many may me might mine more most much must my no nope not now of off on one ones only or other others our
    out over re really s same she should so some something still such sure t than that the their them then there these
    they thing things this those to too u up us ve very was wasn we were what whats when where whether which while who
    why will with without won wont would yeah yep yes yet you your"""
# These ask about a subject without naming one: "what is the price?", "tell me more".
_ASPECTS = """actually additional advantages alternative alternatives ask available benefits best better cheaper choice
    correct cost costs detail details difference different disadvantages drawbacks exactly example examples expensive
    explain far fee fees find first free further get give go good happen happens help included info information kind
    know last learn like limit limits long look make mean means meant necessary need needed next often option options
    please possible price prices pricing question reason required requirements right say second see set show soon start
    step steps take takes tell think tried try turn type types use used want way ways work worked working works wrong"""
_GENERAL = frozenset(f"{_FUNCTION_WORDS} {_ASPECTS}".split())
# Chinese has no spaces and Korean joins particles to its words, so theirs are found inside a run of letters.
_GENERAL_CJK = (
    "多少钱|多少錢|多少|多久|价格|價格|费用|費用|收费|怎么样|怎么办|怎么|怎麼|如何|为什么|什么|什麼|可以|需要|那么|那个|这个|這個|功能"
    "|[它那这這呢吗嗎吧啊的了是要能用有我你您们們在和也还]"
    r"|(?<!\w)(?:그럼|그러면|그리고|[그이][거건게것걸]\w*|얼마\w*|가격\w*|비용\w*|요금[은이]?|어떻게|왜|언제|하나요|되나요|해요|있나요)(?!\w)"
)
# Two ideographs make about one word.
_WORD = re.compile(rf"({_GENERAL_CJK})|((?:(?!{_GENERAL_CJK})[\u4e00-\u9fff]){{1,2}}|[^\W\u4e00-\u9fff]+)")


def words(text: str) -> list[tuple[str, bool]]:
    """Returns each word in lower case, and whether it names a subject."""
    # Among small letters, "IT" and "US" are names.
    mixed = not text.isupper()
    return [
        (
            (general or other).casefold(),
            bool(other) and (other.casefold() not in _GENERAL or (mixed and other in ("IT", "US"))),
        )
        for general, other in _WORD.findall(text)
    ]


def stems(text: str) -> set[str]:
    """Returns the beginnings of the subject words, by which two texts are roughly compared."""
    return {word[:STEM] for word in subject_words(text)}


def subject_words(text: str) -> list[str]:
    """Returns the words that say what a text is about."""
    return [word for word, names_a_subject in words(text) if names_a_subject]
