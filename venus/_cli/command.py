"""What the commands have in common."""

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from venus._base.errors import Refusal, SceneError
from venus._base.files import real_path
from venus._base.mounts import is_zip, zip_around
from venus._base.project import Project, has_id, root_for, root_of
from venus._base.wording import printable, printable_lines
from venus._cli import host, terminal
from venus._features import read_settings
from venus._world.inspector import Inspector
from venus._world.world import World

CLEAN, SCRIPT_FAILED, UNUSABLE, INTERRUPTED, PIPE_CLOSED = 0, 1, 2, 130, 141
NO_SCENE = "Missing argument SCENE: give a scene, or set main_scene in venus.yaml"


@dataclass
class Traced:
    """For a command with `--trace` and `--trace-only`."""

    trace: bool
    trace_only: str | None = field(default=None, kw_only=True)

    @property
    def tracing(self) -> bool | str:
        """As `World` takes it."""
        return self.trace_only or self.trace or self.trace_only is not None


@dataclass
class Command(ABC):
    """What every command that opens a project takes, and how it ends."""

    root: Path | None
    mod: tuple[Path, ...]
    host: str | None

    def execute(self) -> int:
        terminal.prepare()
        try:
            return self._run()
        except (SceneError, Refusal, ImportError) as error:
            print(printable_lines(str(error)), file=sys.stderr)
            return UNUSABLE
        except KeyboardInterrupt:
            print("interrupted", file=sys.stderr)
            return INTERRUPTED
        except OSError as error:
            is_closed = terminal.is_closed_pipe(error)
            terminal.abandon_stdout()
            if is_closed:
                return PIPE_CLOSED
            print(printable(f"venus: {error}"), file=sys.stderr)
            return UNUSABLE

    @abstractmethod
    def _run(self) -> int: ...

    @contextmanager
    def _world(self, root: Path | None = None, **options: Any) -> Iterator[World]:
        """With the mods and the host's extensions. `root` is the project if `--root` does not say."""
        root = self.root or root or root_for(Path())
        if not os.path.isdir(root):
            raise Refusal(f"there is no folder {root}")
        world = World(root, mods=self._mod_folders(), **options)
        with world, terminal.interruptible(Inspector(world).interrupt):
            self._prepare(world)
            yield world

    def _prepare(self, world: World) -> None:
        host.prepare(world, self.host)

    def _mod_folders(self) -> list[Path] | None:
        folders = list(map(self._locate, self.mod))
        for given, folder in zip(self.mod, folders, strict=True):
            if not (os.path.isdir(folder) or is_zip(folder)):
                raise Refusal(f"--mod: there is no folder {given}, nor a zip of that name")
        return folders or None

    def _main_scene(self) -> Path | None:
        """The project's, as `_locate_scene` takes it. That project is then the command's."""
        project = Project(self.root or root_for(Path()))
        if scene := read_settings(project).presentation.scene_to_load(project):
            self.root = project.root
        return scene

    def _locate_scene(self, given: Path) -> tuple[Path, Path]:
        """A file or an `id:name`, as `load_scene` takes it, and its project."""
        scene = self._locate(given)
        if has_id(given) and not os.path.lexists(scene):
            return given, self.root or root_for(Path())
        return scene, self.root or root_of(scene)

    def _locate(self, path: Path) -> Path:
        """From the current folder, or else from `--root`."""
        given = path if os.path.lexists(path) else Path(str(path).replace("\\", "/"))
        if self.root and not (os.path.lexists(given) or zip_around(given)):
            given = self.root / given
        return real_path(given.parent) / given.name
