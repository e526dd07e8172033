"""ICU messages: what is kept from ICU, and formatting. ICU trusts a pattern with the stack, time and memory."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from venus._base.errors import Place, Problem, Refusal
from venus._base.wording import quote

if TYPE_CHECKING:
    from icu4py.messageformat import MessageFormat

Arguments = Mapping[str, float | str]

LONGEST_MESSAGE = 16_384
"""As it is written, and as it is shown: what a text component can hold."""
_MOST_BRACES, _MOST_SPELT = 500, 8
# In kilobytes, roughly: for all compiled messages, and for one's rules of spelling out a number.
_MOST_KEPT, _SPELLER = 32 << 10, 256

_SPACE = r"\s\u200e\u200f"
# It also matches some text that only looks like an argument, as in `one {coin}`.
_ARGUMENT = re.compile(rf"\{{[{_SPACE}]*+([^{_SPACE}{{}},]++)[{_SPACE}]*+(?:\}}|,[{_SPACE}]*+([A-Za-z]++))")
_SPELT, _DATES = ("spellout", "ordinal", "duration"), ("date", "time")
_HUGE_EXPONENT = re.compile(rf"(?:scale|increment)/[^{_SPACE}/]*?[eE][-+]?\d{{3}}")
_SWALLOWED = re.compile(r"(?<=\w)'\{\w+[,}]")
_CAUSES = {
    "U_UNMATCHED_BRACES": "a { has no }; to show a brace, write '{'",
    "U_DEFAULT_KEYWORD_MISSING": 'a plural or a select needs an "other" case',
    "U_ILLEGAL_ARGUMENT_ERROR": "an argument has an unknown type; use number, plural, selectordinal or select",
    "U_PATTERN_SYNTAX_ERROR": "an argument is written as {name} or {n, plural, one {# coin} other {# coins}}",
}


class Message(Struct, eq=False, dict=True):
    key: str
    pattern: str
    place: Place

    @cached_property
    def arguments(self) -> dict[str, set[str]]:
        """By name, the types that it is used as."""
        found: dict[str, set[str]] = {}
        for name, kind in _ARGUMENT.findall(self.pattern):
            found.setdefault(name, set()).update([kind.lower()] if kind else [])
        return found

    @cached_property
    def blank(self) -> str | Problem:
        """Its text with no arguments, or why it is broken."""
        try:
            self._require_safe()
            if "{" not in self.pattern and "'" not in self.pattern:
                return self.pattern
            # No argument is formatted, so the rules for spelling one out, which are slow to load, are not needed.
            return _compile(_ARGUMENT.sub(_without_spelling, self.pattern), "en").format({})
        except Refusal as refusal:
            return Problem(*self.place, f"the message {quote(self.key)} is broken: {refusal}")

    @cached_property
    def spellers(self) -> int:
        return sum(kind.lower() in _SPELT for _, kind in _ARGUMENT.findall(self.pattern))

    def problem(self) -> Problem | None:
        """Why it is broken, or else any warning."""
        if isinstance(self.blank, Problem):
            return self.blank
        if found := _SWALLOWED.search(self.pattern):
            advice = "is only text after an apostrophe; write two apostrophes, or \u2019"
            return Problem(*self.place, f"warning: in the message {quote(self.key)}, {found[0][1:-1]}}} {advice}")
        return None

    def _require_safe(self) -> None:
        if len(self.pattern) > LONGEST_MESSAGE:
            raise Refusal(f"it is over the limit of {LONGEST_MESSAGE:,} characters")
        if "{" not in self.pattern:
            return
        if self.pattern.count("{") > _MOST_BRACES:
            raise Refusal(f"it is over the limit of {_MOST_BRACES} pairs of braces")
        if self.spellers > _MOST_SPELT:
            raise Refusal(f"it is over the limit of {_MOST_SPELT} arguments of the types {', '.join(_SPELT)}")
        if _HUGE_EXPONENT.search(self.pattern):
            raise Refusal("a number's scale or increment has an exponent of over two digits")
        if any(kinds.intersection(_DATES) for kinds in self.arguments.values()):
            raise Refusal("a date or a time would depend on the machine's time zone; pass its parts as numbers")


class Formatter:
    def __init__(self) -> None:
        self._compiled: dict[tuple[Message, str], MessageFormat] = {}
        self._kept = 0

    def format(self, message: Message, language: str, given: Arguments) -> str:
        """For one that is not broken. Raises a Refusal if an argument does not fit."""
        values = {name: _fitted(name, given[name], kinds) for name, kinds in message.arguments.items() if name in given}
        if not values:
            return str(message.blank)
        if (message, language) not in self._compiled:
            if self._kept > _MOST_KEPT:
                self._compiled, self._kept = {}, 0
            self._compiled[message, language] = _compile(message.pattern, language)
            self._kept += 4 * message.pattern.count("{") + len(message.pattern) // 256 + _SPELLER * message.spellers
        try:
            return self._compiled[message, language].format(values)[:LONGEST_MESSAGE]  # type: ignore[arg-type]
        except RuntimeError:
            raise Refusal(f"it cannot show {', '.join(f'{name} = {values[name]!r:.40}' for name in values)}") from None

    def lacking(self, message: Message, language: str, given: Arguments, text: str) -> str | None:
        """An argument that `text` shows as `{name}` for want of a value. ICU tells it from what only looks like one."""
        for name in message.arguments:
            if name not in given and f"{{{name}}}" in text:
                with suppress(Refusal):
                    return name if self.format(message, language, {**given, name: 0.0}) != text else None
        return None


def _compile(pattern: str, language: str) -> MessageFormat:
    from icu4py.messageformat import MessageFormat

    try:
        return MessageFormat(pattern, language)
    except ValueError as error:
        code = str(error).rpartition(" ")[2]
        if code == "U_PATTERN_SYNTAX_ERROR" and pattern.count("{") > pattern.count("}"):
            code = "U_UNMATCHED_BRACES"
        raise Refusal(_CAUSES.get(code, f"ICU refuses it with {code}")) from None


def _without_spelling(argument: re.Match[str]) -> str:
    return f"{{{argument[1]}, number" if (argument[2] or "").lower() in _SPELT else argument[0]


def _fitted(name: str, value: float | str, kinds: set[str]) -> float | str:
    """ICU selects only by text, and counts only numbers."""
    if "select" in kinds:
        return value if isinstance(value, str) else f"{value:.14g}"
    try:
        return float(value) if kinds else value
    except ValueError:
        raise Refusal(f"{name} must be a number, got {quote(str(value))}") from None
