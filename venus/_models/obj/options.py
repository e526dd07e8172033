"""A texture statement of an .mtl file: options, and then the name of a file."""

import re
from typing import NamedTuple

import numpy as np

from venus._models.surfaces import Array

_NUMBER = rb"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_OPTION = re.compile(
    rb"-(?:(o|s|t|mm)((?:\s+%s(?=\s)){1,3})|(blendu|blendv|bm|boost|cc|clamp|colorspace|imfchan|texres|type)\s+(\S+))\s+"
    % _NUMBER
)


class Options(NamedTuple):
    file: bytes
    offset: tuple[float, ...] = (0, 0)
    scale: tuple[float, ...] = (1, 1)
    levels: tuple[float, ...] = (0, 1)
    """A base to add to each value, and a gain to multiply it by."""
    clamp: bool = False
    channel: str = ""
    turbulent: bool = False

    def place(self, uvs: Array) -> Array:
        """Where those coordinates are in the picture. An OBJ counts V from its bottom."""
        return np.asarray((uvs * self.scale + self.offset) * (1, -1) + (0, 1))


def parse(statement: bytes) -> Options:
    numbers: dict[bytes, list[float]] = {}
    words: dict[bytes, bytes] = {}
    start = 0
    while found := _OPTION.match(statement, start):
        if found[1]:
            numbers[found[1]] = [float(each) for each in found[2].split()]
        else:
            words[found[3]] = found[4].lower()
        start = found.end()

    def pair(name: bytes, *default: float) -> tuple[float, ...]:
        given = numbers.get(name, [])[:2]
        return (*given, *default[len(given) :])

    return Options(
        statement[start:],
        pair(b"o", 0, 0),
        pair(b"s", 1, 1),
        pair(b"mm", 0, 1),
        clamp=words.get(b"clamp") == b"on",
        channel=words.get(b"imfchan", b"").decode(errors="replace"),
        turbulent=any(numbers.get(b"t", ())),
    )
