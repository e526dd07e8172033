"""Opening a world and stepping it, for every command that runs a scene."""

import os
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from venus._cli.command import CLEAN, SCRIPT_FAILED, Command
from venus._errors import Refusal
from venus._layout.input_file import InputFile, read_input_file
from venus._layout.settings import read_settings
from venus._project import Project, root_of, split_name
from venus._wording import printable
from venus._world import World


class Session:
    """One run of a scene."""

    def __init__(self, world: World, scene: Path, played: InputFile) -> None:
        self.world, self._scene, self._played = world, scene, played
        self._started = self._seconds = 0.0
        self._objects = 0

    def start(self, watch: bool) -> None:
        if watch:
            self.world.subscribe("venus:reloaded", lambda file: print(printable(f"reloaded {file}"), file=sys.stderr))
            self.world.watch()
        self.world.load_scene(self._scene)
        self._started = time.perf_counter()

    def goes_on(self, frames: float) -> bool:
        return self.world.frame < frames and not self.world.quit_requested

    def due(self) -> Sequence[tuple[str, str, Mapping[str, Any]]]:
        """What the input file has for the next frame."""
        return self._played.frames.get(self.world.frame + 1, ())

    def step(self, dt: float) -> None:
        for kind, subject, options in self.due():
            getattr(self.world.input, kind)(subject, **options)
        self.world.step(dt)

    def finish(self) -> None:
        self._seconds, self._objects = time.perf_counter() - self._started, len(self.world._graph.nodes)
        self.world._director.clear(spare_kept=False)  # If Ctrl-C cuts this short, closing the world finishes it.

    def report(self) -> int:
        """Prints the totals, and gives the exit status."""
        sys.stdout.flush()
        errors = self.world._journal.error_count
        counts = _count(self.world.frame, "frame"), _count(self._objects, "object"), _count(errors, "error")
        print("ran {} in {:.2f} s: {}, {}".format(counts[0], self._seconds, *counts[1:]), file=sys.stderr)
        return SCRIPT_FAILED if errors else CLEAN


@dataclass
class SceneCommand(Command):
    scene: Path
    frames: int | None
    seed: int
    input: Path | None
    trace: bool
    no_jit: bool
    time_limit: float | None
    memory_limit: float | None

    @contextmanager
    def _session(self) -> Iterator[Session]:
        """Its world has the host's extensions, and no scene yet."""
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

        with self._world(root, seed=self.seed, limits=limits, jit=not self.no_jit, trace=self.trace) as world:
            world._journal.warnings(played.warnings)
            session = Session(world, scene, played)
            yield session
            session.finish()


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
