"""Runs each test of a file in a world of its own."""

import io
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO, cast

from venus._base.errors import GAME, ScriptError, mod_note, place_of
from venus._base.wording import printable, printable_lines
from venus._tools.testing.clients import Clients, Worlds
from venus._tools.testing.driver import Driver
from venus._tools.testing.scratch import Scratch
from venus._world.inspector import Inspector

_WHOLE_FILE = "(the file)"
_MOST_PRINTED, _MOST_ERRORS = 20_000, 10


@dataclass(frozen=True)
class Result:
    """Its text has no control characters but line breaks and tabs."""

    file: str
    name: str
    line: int
    seconds: float
    failures: list[str]
    printed: str


class _Tail(io.TextIOBase):
    """The end of what is printed."""

    def __init__(self) -> None:
        self._text, self._cut = "", False

    def write(self, text: str) -> int:
        self._cut = self._cut or len(self._text) + len(text) > _MOST_PRINTED
        self._text = (self._text + text)[-_MOST_PRINTED:]
        return len(text)

    def __str__(self) -> str:
        return "..." * self._cut + printable_lines(self._text)


def run_file(worlds: Worlds, path: Path, save_every: int | None) -> Iterator[Result]:
    """A file that has no tests, or does not load, gives one failure."""
    first, count = _run(worlds, path, 0, save_every)
    yield first
    for index in range(1, count):
        yield _run(worlds, path, index, save_every)[0]


def _run(worlds: Worlds, path: Path, index: int, save_every: int | None) -> tuple[Result, int]:
    """Also gives how many tests the file has, so that listing them takes no world of its own."""
    started, printed = time.perf_counter(), _Tail()
    cases: list[tuple[str, int]] = []
    failures: list[str] = []
    with redirect_stdout(cast(TextIO, printed)), worlds() as world, ExitStack() as closing:
        inspector = Inspector(world)
        inspector.route_outside(Scratch())
        clients = Clients(world, worlds, closing)
        project, driver = inspector.project, Driver(world, clients, save_every)
        file = project.label(path)
        if project.mod_of(file) == GAME and project.mods_folder and path.is_relative_to(project.mods_folder):
            failures.append(f"{printable(file)}: its mod is not loaded; `venus mods` says why")
        else:
            cases = driver.open(path)
        if index < len(cases):
            driver.run(index)
        elif index:
            failures.append(f"{printable(file)}: it returns fewer tests than it did the first time")
    failures += _describe(world.errors)  # Only now, since an `OnDestroy` may fail too.
    failures += [f"player {each.net.player}: {text}" for each in clients.worlds for text in _describe(each.errors)]
    name, line = cases[index] if index < len(cases) else (_WHOLE_FILE, 1)
    seconds = time.perf_counter() - started
    return Result(printable(file), printable(name), line, seconds, failures, str(printed)), len(cases)


def _describe(errors: Iterable[ScriptError]) -> list[str]:
    """Each once: an assertion in a callback is logged, and then raised as well."""
    texts: dict[object, str] = {}
    for error in errors:
        place = place_of(error)
        context = f" (in {error.callback} of {error.object})" if error.callback and error.object else ""
        first, *rest = f"{place}: {error.message}{context}{mod_note(error.mod)}".split("\n")
        rest += error.traceback if len(error.traceback) > 1 else ()
        texts.setdefault((place, error.message), "\n  ".join(map(printable, (first, *rest))))
    more = len(texts) - _MOST_ERRORS
    return [*texts.values()][:_MOST_ERRORS] + [f"and {more:,} more"] * (more > 0)
