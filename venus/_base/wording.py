"""How messages quote what a user wrote."""

import re
from collections.abc import Iterable

_LONGEST_QUOTE = 80
# What a terminal would act on, or what would reorder or break the line. Tabs are harmless.
_CONTROLS = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "..."


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def quote(text: str) -> str:
    return f'"{shorten(text, _LONGEST_QUOTE)}"'


def printable(text: str) -> str:
    """`text` as one line, with its control characters spelt out."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A clause to append to a message, or nothing if no known word is near."""
    spellings = {each.casefold(): each for each in known}
    if not spellings:
        return ""
    word = word[:_LONGEST_QUOTE].casefold()
    # One who writes `o.position` most likely means to read it.
    near = [each for prefix in ("get", "is", "getlocal") if (each := prefix + word.replace("_", "")) in spellings]
    if word in spellings or not near:
        import difflib

        near = difflib.get_close_matches(word, spellings, n=1)
        has_no_verb = near and len(word) < len(near[0]) - 1 and not word.startswith("set")
        if has_no_verb and near[0].startswith("set") and f"g{near[0][1:]}" in spellings:
            near = [f"g{near[0][1:]}"]
    return f"; did you mean {quote(spellings[near[0]])}?" if near else ""


def choose_from(word: str, known: Iterable[str]) -> str:
    """Like `did_you_mean`, but lists the choices when none is near."""
    choices = list(known)
    return did_you_mean(word, choices) or (f"; choose from {', '.join(choices)}" if choices else "")
