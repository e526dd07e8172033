"""`venus test`."""

import logging
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from textwrap import indent

from venus._base.errors import Refusal
from venus._base.files import real_path
from venus._base.mounts import Mounts, zip_around
from venus._base.project import LUA, TESTS, Project, root_for
from venus._cli import output, terminal
from venus._cli.command import CLEAN, SCRIPT_FAILED, Command
from venus._features import read_settings
from venus._tools.testing import discovery, junit
from venus._tools.testing.runner import Result, run_file


@dataclass
class Test(Command):
    paths: tuple[Path, ...]
    junit: Path | None
    save_every: int | None
    no_jit: bool

    def _run(self) -> int:
        if self.junit:
            output.check("--junit", self.junit)
        paths = list(map(self._existing, self.paths))
        root = self.root or self._root_of(paths)
        worlds = partial(self._world, root, jit=not self.no_jit)
        mounts = _mount(paths, root)
        files = dict.fromkeys(file for path in paths or [root] for file in discovery.files_in(path, root, mounts))
        results = []
        with terminal.log_filter(_new_warnings()):
            for file in files:
                for result in run_file(worlds, file, self.save_every):
                    results.append(result)
                    _show(result)
        if self.junit:
            output.write("--junit", self.junit, junit.report(results))
        if not results:
            wanted = f"{TESTS}/**/*{discovery.ENDING}"
            print(f"no tests: they are the functions that each {wanted} returns", file=sys.stderr)
            return SCRIPT_FAILED
        failed = sum(bool(result.failures) for result in results)
        print(f"{len(results) - failed} passed, {failed} failed in {sum(each.seconds for each in results):.2f} s")
        return SCRIPT_FAILED if failed else CLEAN

    def _existing(self, given: Path) -> Path:
        path = self._locate(given)
        if os.path.isdir(path):
            return real_path(path)
        if zip_around(path):
            return real_path(path)
        if not os.path.lexists(path):
            raise Refusal(f"{given}: there is no such file or folder")
        if path.suffix.lower() != LUA:
            raise Refusal(f"{given}: give a Lua file or a folder")
        return path

    def _root_of(self, paths: list[Path]) -> Path:
        """A folder given to `--mod` may lie anywhere, so it says nothing of the project."""
        mods = [os.path.realpath(folder) for folder in self._mod_folders() or ()]
        if not paths or any(map(paths[0].is_relative_to, mods)):
            return root_for(Path())
        return discovery.project_of(paths[0])


def _mount(paths: list[Path], root: Path) -> Mounts:
    """The zips that those name, or go through."""
    project = Project(root)
    for path in paths:
        if zipped := zip_around(path):
            try:
                project.files.mount(zipped, read_settings(project).limits)
            except Refusal as refusal:
                raise Refusal(f"{project.label(zipped)}: {refusal}") from None
            if not project.files.exists(path):
                raise Refusal(f"{project.label(path)}: there is no such file or folder")
    return project.files


def _show(result: Result) -> None:
    print(f"{'FAIL' if result.failures else 'ok':4} {result.file}: {result.name}")
    if result.failures:
        printed = [f"printed:\n{indent(result.printed.rstrip(), '  ')}"] if result.printed else []
        print(indent("\n".join(result.failures + printed), " " * 5))
    sys.stdout.flush()


def _new_warnings() -> Callable[[logging.LogRecord], bool]:
    """Every world would repeat the project's warnings. Errors are shown with their tests."""
    shown: set[str] = set()

    def is_news(record: logging.LogRecord) -> bool:
        if record.levelno != logging.WARNING or record.getMessage() in shown:
            return False
        shown.add(record.getMessage())
        return True

    return is_news
