"""The values of flags that click has no type for."""

import glob
import math
import os
import re
from pathlib import Path
from typing import Any

import click

from venus._base.limits import LONGEST_SIDE


class Finite(click.FloatRange):
    """Also takes a fraction, since 1/60 has no exact decimal."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            above, slash, below = str(value).partition("/")
            number = float(above) / (float(below) if slash else 1)
        except (ValueError, ZeroDivisionError):
            number = math.nan
        if math.isnan(number):
            self.fail(f"{value!r} is not a number such as 0.5 or 1/60.", param, ctx)
        return super().convert(number, param, ctx)


class ShellPath(click.Path):
    """Windows' shells leave `~` to the program."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(os.path.expanduser(value) if os.name == "nt" else value, param, ctx)  # noqa: PTH111


def with_wildcards(_context: click.Context, _param: click.Parameter, paths: tuple[Path, ...]) -> tuple[Path, ...]:
    """They leave `*` and `?` to it too. No name has those there, but it may have `[`."""
    if os.name != "nt":
        return paths
    found = (sorted(glob.glob(str(path).replace("[", "[[]"), recursive=True)) or [str(path)] for path in paths)  # noqa: PTH207
    return tuple(Path(name) for names in found for name in names)


def size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,9})[xX]([0-9]{1,9})", text)
    if not found or not all(1 <= int(side) <= LONGEST_SIDE for side in found.groups()):
        raise ValueError(f"{text!r} is not a size such as 1280x720, with sides from 1 to {LONGEST_SIDE}.")
    return int(found[1]), int(found[2])
