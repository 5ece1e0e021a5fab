"""Shows an amount of money with both of its decimals. JSON and Python both write 12.50 as 12.5."""

import re

from firstline_tools.fields import as_text

_ONE_DECIMAL = re.compile(r"-?\d+\.\d")
_NAMES = frozenset(
    {"amount", "balance", "charge", "cost", "credit", "deposit", "due", "fee", "owed", "paid", "payment", "price"}
    | {"refund", "refunded", "subtotal", "tax", "total"}
)
_CURRENCY = (
    r"[$£¥€₹₺₽₪₱]|\{[\w.]*(?i:currency)\w*\}|(?i:dollars|euros?|pounds|francs|kr|zł)\b"
    r"|USD|EUR|GBP|CHF|CAD|AUD|NZD|CNY|HKD|SGD|INR|BRL|MXN|SEK|NOK|DKK|PLN|CZK|ZAR|AED"
)
_CURRENCY_BEFORE = re.compile(rf"(?:{_CURRENCY})\s?$")
_CURRENCY_AFTER = re.compile(rf"[*_]*\s?(?:{_CURRENCY})")
# A balance can be of days, and a total of gigabytes.
_UNIT_AFTER = re.compile(
    r"[*_]*\s?(?:%|\{[\w.]*unit|(?:[kmgt]b|k?g|k?m|l|kwh|(?:second|minute|hour|day|month|mile|point|credit)s?)\b)",
    re.IGNORECASE,
)


def shown_as(name: str, value: object, before: str = "", after: str = "") -> str:
    """Returns a field's value as text. It is money if the wording around it, or else its name, says so."""
    text = as_text(value)
    if not _ONE_DECIMAL.fullmatch(text):
        return text
    last_word = "".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)[-1:])
    named = last_word.lower() in _NAMES or re.fullmatch(_CURRENCY, last_word.upper())
    priced = _CURRENCY_BEFORE.search(before) or _CURRENCY_AFTER.match(after)
    return f"{text}0" if priced or (named and not _UNIT_AFTER.match(after)) else text
