"""What the debugger costs a game that runs under it, and how long a step back takes. All in one process."""

import itertools
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from harness import HERE, Row, best_seconds, project
from spinning import COUNT, populate

import venus
from venus._tools.debug.arguments import SourceBreakpoint
from venus._tools.debug.breakpoints import Breakpoints
from venus._tools.debug.connection import Ended
from venus._tools.debug.runner import Runner
from venus._tools.debug.stop import Stop
from venus._tools.debug.timeline import Timeline

DT, WARM_UP, FRAMES = 1 / 60, 120, 6000
WATCHED = """return {Update = function(self)
  self.frame = Time.FrameCount()
  if self.frame == %d then
    self.due = self.nothing.here
  end
end}"""


class Session:
    """The program and the editor of a run with one breakpoint, or that stops at errors."""

    def __init__(self, world: venus.World, file: Path, line: int | None) -> None:
        self._breakpoints = Breakpoints()
        self._breakpoints.replace(file.resolve(), [SourceBreakpoint(line)] if line else [], is_past=False)
        self._breakpoints.stops_at_errors = not line
        self._timeline = Timeline(world, self._breakpoints)
        self.turns: list[float] = []
        self.stops: list[float] = []

    def run(self, load: Callable[[], object], frames: int, commands: tuple[str, ...] = ()) -> None:
        self._load, self._frames, self._commands = load, frames, list(commands)
        with suppress(Ended):
            Runner(self._timeline, self._breakpoints, self, self).run()

    def turn(self, number: int) -> object:
        self.turns.append(time.thread_time())
        return self._load if number == 0 else DT if number <= self._frames else None

    def wait(self, stop: Stop, reason: str, breakpoints: list[int]) -> str:
        self.stops.append(time.thread_time())
        if not self._commands:
            raise Ended
        return self._commands.pop(0)

    def _nothing(self, *_: object) -> None:
        pass

    show = idle = serve = say = log = _nothing


def beside_a_breakpoint(root: Path) -> Row:
    """The snapshots are counted."""
    (file := root / "scripts/watched.lua").write_text(WATCHED % -1)

    def fill(world: venus.World) -> None:
        populate(world, ["spin"])
        world.create("Watched").attach("watched")

    with venus.World(root, deterministic=True) as plain, venus.World(root, deterministic=True) as world:
        session = Session(world, file, 4)
        session.run(lambda: fill(world), WARM_UP + FRAMES)
        fill(plain)
        plain.step(frames=WARM_UP)
        began = time.thread_time()
        for _ in range(FRAMES):
            plain.step()
        usual, ours = (
            each * 1e3 / FRAMES for each in (time.thread_time() - began, session.turns[-1] - session.turns[-1 - FRAMES])
        )
    return Row(
        f"A breakpoint beside {COUNT:,} spinning", ours / usual, 1.5, "x", f"{ours:.2f} ms against {usual:.2f} ms"
    )


def in_the_demo_game(root: Path) -> Iterator[Row]:
    game, scene, ends = HERE.parent, "scenes/game.yaml", (150, 450, 750, 1050)
    (mod := root / "probe/scripts").mkdir(parents=True)
    (mod.parent / "mod.yaml").write_text("id: probe\nversion: 1.0\n")
    options = {"deterministic": True, "mods": [mod.parent], "save_dir": root / "saves"}
    times: dict[int | None, list[float]] = {4: [], None: []}
    for end, line in itertools.product(ends, times):
        (mod / "init.lua").write_text(WATCHED % end)
        with venus.World(game, **options) as world:
            session = Session(world, mod / "init.lua", line)
            session.run(lambda: world.load_scene(scene), end, ("stepBack",))
            times[line].append(session.stops[1] - session.stops[0])
    with venus.World(game, **options) as world:
        world.load_scene(scene)
        world.step(frames=ends[1])
        world.save(root / "game.sav")
        (restore,) = best_seconds(lambda: world.restore(root / "game.sav"), rounds=5)
    for work, taken in zip(("a breakpoint", "an error in a compiled script"), times.values(), strict=True):
        mean = sum(taken) / len(taken)
        detail = f"{mean * 1e3:.0f} ms, at worst {max(taken) * 1e3:.0f}, against {restore * 1e3:.0f} ms for a restore"
        yield Row(f"The demo game: a step back from {work}", mean / restore, 3, "x", detail)


def measure() -> Iterator[Row]:
    with project() as root:
        yield beside_a_breakpoint(root)
        yield from in_the_demo_game(root)
