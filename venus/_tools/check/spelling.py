"""Tells a slip of the keyboard from another word."""

from collections.abc import Iterable

from rapidfuzz.distance import OSA

_SHORT, _LONG = 4, 10


def meant(written: str, names: Iterable[str]) -> str | None:
    """The name that `written` is a slip for, if any. Letter case, underscores and a stray "On" are slips too."""
    word = _fold(written)
    near = []
    for name in names:
        wanted = _fold(name)
        distance = 0 if word == "on" + wanted else OSA.distance(word, wanted)
        # Among short words, "edit" and "exist" are no slips for "exit", nor is "center" for "enter".
        another = len(wanted) <= _SHORT and not set(word) <= set(wanted)
        starts_alike = word[:1] == wanted[0] or (distance == 1 and len(word) <= len(wanted) > _SHORT + 1)
        if distance == 0 or (distance <= 1 + (len(wanted) >= _LONG) and starts_alike and not another):
            near.append((distance, name))
    return min(near)[1] if near and not written.startswith("_") else None


def _fold(name: str) -> str:
    return name.replace("_", "").casefold()
