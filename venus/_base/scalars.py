"""What an unquoted scalar means under YAML 1.2's core schema."""

import math
import re

_WORDS: dict[str, bool | float | None] = {
    spelling: value
    for word, value in {"": None, "~": None, "null": None, "true": True, "false": False}.items()
    for spelling in (word, word.title(), word.upper())
}
_WORDS |= dict.fromkeys((".nan", ".NaN", ".NAN"), math.nan)
_WORDS |= {sign + word: float(sign + "inf") for sign in ("", "+", "-") for word in (".inf", ".Inf", ".INF")}

_NUMBER = re.compile(
    r"(?P<whole>[-+]?[0-9]+)|(?P<based>0o[0-7]+|0x[0-9a-fA-F]+)|[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?"
)
# Longer ones are far past what a script can hold, and would be slow or impossible to convert.
_MOST_DIGITS = 200
_HUGE = 10**_MOST_DIGITS

HEX_COLOR = re.compile(r"#(?:(?:[0-9a-fA-F]{2}){3,4}|[0-9a-fA-F]{3,4})\b")
# Booleans in YAML 1.1 only.
SWITCHES = {"yes": True, "on": True, "no": False, "off": False}


def resolve(text: str) -> bool | int | float | str | None:
    if text in _WORDS:
        return _WORDS[text]
    if text.isdigit() and text.isascii() and len(text) < _MOST_DIGITS:  # The commonest, without the pattern's cost.
        return int(text)
    number = _NUMBER.fullmatch(text)
    if not number:
        return text
    if not number.lastgroup:
        return float(text)
    return int(text, 10 if number.lastgroup == "whole" else 0) if len(text) < _MOST_DIGITS else _HUGE
