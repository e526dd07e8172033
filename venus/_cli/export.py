"""`venus export`."""

import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from venus._base.distribution import NAME, missing_extra
from venus._base.errors import Refusal
from venus._base.files import MB, real_path
from venus._base.project import MODS, project_at
from venus._base.wording import count, printable
from venus._cli import terminal
from venus._cli.check import Check
from venus._cli.command import CLEAN, SCRIPT_FAILED, Command
from venus._cli.icon import icon_of
from venus._export import build, libraries
from venus._export.contents import Contents
from venus._export.names import INTERNAL, PROJECT, program_name
from venus._world.inspector import Inspector

_MOST_LISTED = 20


@dataclass
class Export(Command):
    root: Path | None = field(default=None, kw_only=True)
    project: Path | None
    out: Path
    include: tuple[Path, ...]

    def _run(self) -> int:
        root, out = self._root(), real_path(self.out)
        self._check_out(out)
        try:
            libraries.needed_by([f"{NAME}[export]"])
        except metadata.PackageNotFoundError as error:
            raise Refusal(missing_extra("venus export", "export", error)) from None
        findings = Check(root, self.mod, self.host, (), json=False).findings()
        for finding in findings:
            print(finding)
        if errors := sum(each.severity == "error" for each in findings):
            print(f"nothing is written: the project has {count(errors, 'error')}", file=sys.stderr)
            return SCRIPT_FAILED

        game = Contents()
        said = {each.message for each in findings}

        def is_new(record: logging.LogRecord) -> bool:
            return not any(each in record.getMessage() for each in said)

        with terminal.log_filter(is_new), redirect_stdout(None), self._world(root) as world:
            project, presentation = Inspector(world).project, Inspector(world).settings.presentation
            if not (scene := presentation.find_main_scene(project)):
                raise Refusal("venus.yaml has to say which scene the game starts with, as in: main_scene: main")
            icon = icon_of(world)
            named = filter(None, (scene, presentation.find_icon(project) if icon else None))
            game.add_game(project.root, (each for each in world.mods if each.loaded), named)
        hosts = self._host_files()
        if any(map(out.is_relative_to, (*game.folders, *hosts.folders, project.mods_folder or root / MODS))):
            raise Refusal(f"--out: {self.out} lies among the game's own files; give a folder such as dist")
        for path in (left_out := game.left_out + hosts.left_out)[:_MOST_LISTED]:
            print(printable(f"left out {project.label(path)}"))
        if len(left_out) > _MOST_LISTED:
            print(f"left out {len(left_out) - _MOST_LISTED} more")

        name = program_name(presentation.title or project.root.name)
        print(printable(f"building {name}, which takes about a minute"), flush=True)
        with _stoppable(), TemporaryDirectory(prefix="venus-export-", ignore_cleanup_errors=True) as scratch:
            folder, program = build.freeze(Path(scratch), name, self.host, icon)
            build.copy(game.files, folder / INTERNAL / PROJECT)
            build.copy(hosts.files, folder / INTERNAL)
            size = sum(each.lstat().st_size for each in folder.rglob("*"))
            build.deliver(folder, out)
        print(printable(f"wrote {self.out / program.name}: {size / MB:,.0f} MB with the folder that it is in"))
        return CLEAN

    def _root(self) -> Path:
        given = self.project or self.root
        if given and not os.path.isdir(given):
            raise Refusal(f"there is no folder {given}")
        if not (root := given or project_at(Path.cwd())):
            raise Refusal(f"there is no project in {Path.cwd()} or above it; `venus new` makes one")
        self.root = real_path(root)
        return self.root

    def _check_out(self, out: Path) -> None:
        nearest = next(each for each in (out, *out.parents) if os.path.lexists(each))
        if not nearest.is_dir():
            raise Refusal(f"--out: {nearest} is a file; give a folder that is new or empty")
        if nearest == out and any(out.iterdir()):
            raise Refusal(f"--out: {self.out} is not empty; give a folder that is new or empty")
        if not os.access(nearest, os.W_OK):
            raise Refusal(f"--out: cannot write {self.out}: Permission denied")

    def _host_files(self) -> Contents:
        """They go where the host's code finds them from its `__file__`."""
        found, top = Contents(), (self.host or "").partition(":")[0].partition(".")[0]
        for folder in getattr(sys.modules.get(top), "__path__", ()):
            found.add_data(Path(folder), PurePosixPath(top))
        for given in self.include:
            path = Path(os.path.abspath(given))
            if not (os.path.exists(path) and Path.cwd() in path.parents):
                raise Refusal(f"--include: there is no file or folder {given} below the current folder")
            found.add_data(path, PurePosixPath(path.relative_to(Path.cwd()).as_posix()))
        return found


@contextmanager
def _stoppable() -> Iterator[None]:
    """Every request to stop is taken as Ctrl-C, which clears up."""
    with ExitStack() as restore:
        for number in terminal.STOPS:
            if (before := signal.getsignal(number)) != signal.SIG_IGN:
                signal.signal(number, signal.default_int_handler)
                restore.callback(signal.signal, number, before)
        yield
