"""`venus run`."""

import math
import os
import sys
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from venus._cli import dump, host, terminal
from venus._errors import Refusal, SceneError
from venus._layout.input_file import InputFile, read_input_file
from venus._layout.settings import read_settings
from venus._project import Project, root_of, split_name
from venus._wording import printable, printable_lines
from venus._world import World

CLEAN, SCRIPT_FAILED, UNUSABLE, INTERRUPTED, PIPE_CLOSED = 0, 1, 2, 130, 141
_FRAMES = 300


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
        except BrokenPipeError:
            terminal.abandon_stdout()
            return PIPE_CLOSED
        except OSError as error:
            terminal.abandon_stdout()
            print(printable(f"venus: {error}"), file=sys.stderr)
            return UNUSABLE

    @abstractmethod
    def _run(self) -> int: ...

    def _mod_folders(self) -> list[Path] | None:
        folders = list(map(self._locate, self.mod))
        for given, folder in zip(self.mod, folders, strict=True):
            if not os.path.isdir(folder):  # noqa: PTH112 - Path.is_dir raises where this says no
                raise Refusal(f"--mod: there is no folder {given}")
        return folders or None

    def _locate(self, path: Path) -> Path:
        """From the current folder, or else from `--root`."""
        given = path if os.path.lexists(path) else Path(str(path).replace("\\", "/"))
        if self.root and not os.path.lexists(given):
            given = self.root / given
        return Path(os.path.realpath(given.parent)) / given.name


@dataclass
class Run(Command):
    scene: Path
    frames: int | None
    dt: float
    seed: int
    dump: Path | None
    input: Path | None
    watch: bool
    trace: bool
    no_jit: bool
    time_limit: float | None
    memory_limit: float | None

    def _run(self) -> int:
        if self.dump:
            dump.check(self.dump)
        scene = self._locate(self.scene)
        if split_name(str(self.scene))[0] and not os.path.lexists(scene):
            scene = self.scene
        root = self.root or root_of(Path(scene.name) if scene is self.scene else scene)
        if not os.path.isdir(root):  # noqa: PTH112 - Path.is_dir raises where this says no
            raise Refusal(f"{self.scene}: there is no such file")
        flags: dict[str, Any] = {"time": self.time_limit, "memory": self.memory_limit}
        given = {name: value for name, value in flags.items() if value is not None}
        project = Project(root)
        settings = read_settings(project)
        limits = replace(settings.limits, **given)
        played = read_input_file(project, self._locate(self.input), settings.actions) if self.input else InputFile({})

        world = World(
            root, seed=self.seed, limits=limits, mods=self._mod_folders(), jit=not self.no_jit, trace=self.trace
        )
        with world, terminal.interruptible(world._runtime.interrupt):
            world._journal.warnings(played.warnings)
            host.prepare(world, self.host)
            if self.watch:
                world.subscribe("venus:reloaded", lambda file: print(printable(f"reloaded {file}"), file=sys.stderr))
                world.watch()
            world.load_scene(scene)
            started = time.perf_counter()
            frames = self.frames if self.frames is not None else math.inf if self.watch else _FRAMES
            with terminal.pace(self.dt) if self.watch else terminal.progress(frames, not self.trace) as advance:
                while world.frame < frames and not world.quit_requested:
                    for kind, subject, options in played.frames.get(world.frame + 1, ()):
                        getattr(world.input, kind)(subject, **options)
                    world.step(self.dt)
                    advance()
            seconds, objects = time.perf_counter() - started, len(world._graph.nodes)
            if self.dump:
                dump.write(world, self.dump)
            world._director.clear(spare_kept=False)  # If Ctrl-C cuts this short, closing the world finishes it.
        sys.stdout.flush()

        errors = world._journal.error_count
        counts = _count(world.frame, "frame"), _count(objects, "object"), _count(errors, "error")
        print("ran {} in {:.2f} s: {}, {}".format(counts[0], seconds, *counts[1:]), file=sys.stderr)
        return SCRIPT_FAILED if errors else CLEAN


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
