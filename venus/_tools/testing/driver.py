"""Python's half of a running test. `lua/tools/testing.lua` and `lua/tools/test_api.lua` are the other."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from venus._base.errors import Refusal, SceneError
from venus._base.limits import LONGEST_FRAME
from venus._base.project import SCENES, YAML_SUFFIXES, Missing
from venus._features.input.pointers import MOUSE, Point
from venus._features.network import Network
from venus._features.rendering import cameras
from venus._features.ui import UI
from venus._scene import space
from venus._scene.node import Node
from venus._tools.testing.clients import ClientRequests, Clients
from venus._vm.bridge import Request
from venus._vm.wire import to_text
from venus._world.inspector import Inspector
from venus._world.world import World

# The time limit starts afresh after each wait, so these are what stop a loop that waits.
MOST_FRAMES, MOST_WAITS, MOST_LOADS = 250_000, 120_000, 200
_MOST_QUEUED, _ENTRY_BYTES = 1 << 20, 100


class Endless(Refusal):
    """The test is stopped, whatever it would make of an error."""


class _InputQuota:
    def __init__(self, world: World) -> None:
        self._world = world
        self._frame = self._queued = 0

    def admit(self, text: bytes) -> str:
        if self._frame != self._world.frame:
            self._frame, self._queued = self._world.frame, 0
        self._queued += _ENTRY_BYTES + len(text)
        if self._queued > _MOST_QUEUED:
            raise Refusal("too much input is waiting for one frame; call t:Step() in between")
        return to_text(text)


class Requests:
    """What a test may ask in the middle of a phase."""

    def __init__(self, world: World, admit: Callable[[bytes], str]) -> None:
        self._world, self._admit = world, admit

    def feed_key(self, name: bytes, down: bool) -> None:
        self._world.input.key(self._admit(name), down)

    def feed_text(self, text: bytes) -> None:
        self._world.input.text(self._admit(text))

    def feed_axis(self, name: bytes, value: float) -> None:
        self._world.input.axis(self._admit(name), value)

    def feed_pointer(self, x: float, y: float, down: bool | None, source: bytes | None) -> None:
        at = _in_window(Inspector(self._world), (x, y))
        self._world.input.pointer(self._admit(MOUSE.encode() if source is None else source), at, down=down)

    def has_quit(self) -> bool:
        return self._world.quit_requested


class Driver:
    """Runs one test, in a world that serves no other."""

    def __init__(self, world: World, clients: Clients, save_every: int | None) -> None:
        self._world, self._inspector, self._save_every = world, Inspector(world), save_every
        self._waits = self._loads = self._frames = 0
        self._clients, admit = clients, _InputQuota(world).admit
        self._requests = Requests(world, admit), ClientRequests(world, clients.worlds, admit)
        self._path: Path
        self._offer_requests()

    def board(self) -> None:
        self._offer_requests()
        self._inspector.ask("testing.board", self._inspector.script_label(self._path))

    def alight(self) -> None:
        self._inspector.ask("testing.alight")

    def open(self, path: Path) -> list[tuple[str, int]]:
        """Starts the mods and loads the file. Gives the name and line of each test."""
        self._path = path
        self._inspector.start_mods()
        found = self._inspector.ask("testing.open", self._inspector.script_label(path))
        return [(case["name"], case["line"]) for case in found]

    def run(self, index: int) -> None:
        """Until the test ends, or an error is logged."""
        actions: dict[str, Request] = {
            "step": self._step,
            "load_scene": self._load_scene,
            "tap": self._tap,
            "click": self._click,
            "drag": self._drag,
            "save_and_load": self._save_and_load,
            "serve": self._serve,
            "join": self._join,
            "leave": lambda client: self._clients.worlds[client - 1].close(),
        }
        self._inspector.carry(self)
        wanted = self._inspector.ask("testing.start", index + 1)
        while wanted and not self._failed:
            action, *arguments = wanted
            refusal = None
            self._waits += 1
            try:
                _limit(self._waits, MOST_WAITS, "calls that move the world on")
                actions[action](*arguments)
            except (Refusal, SceneError) as error:
                refusal = error
            if not self._failed:
                wanted = self._inspector.ask("testing.resume", refusal and str(refusal), isinstance(refusal, Endless))

    @property
    def _failed(self) -> bool:
        return self._inspector.journal.error_count > 0 or any(each.errors for each in self._clients.worlds)

    def _offer_requests(self) -> None:
        for each in self._requests:
            self._inspector.serve(each)

    def _step(self, frames: float, dt: float) -> None:
        if frames < 0 or frames != int(frames):
            raise Refusal(f"argument 1 must be a whole number from 0, got {frames:g}")
        if not 0 <= dt <= LONGEST_FRAME:
            raise Refusal(f"argument 2 must be from 0 to {LONGEST_FRAME:g} seconds, got {dt:g}")
        _limit(self._frames + frames, MOST_FRAMES, "frames")
        network = self._clients.network
        for _ in range(int(frames)):
            if not self._failed:
                (network or self._world).step(dt=dt)
                self._frames += 1
                if self._save_every and self._frames % self._save_every == 0 and not (self._failed or network):
                    self._inspector.save_and_load(exact=True)

    def _save_and_load(self) -> None:
        self._count_load()
        self._inspector.feature(Network).require_replaceable()
        self._inspector.save_and_load(exact=False)

    def _count_load(self) -> None:
        self._loads += 1
        _limit(self._loads, MOST_LOADS, "loads of scenes and saves")

    def _load_scene(self, name: str) -> None:
        self._world.load_scene(self._scene(name))

    def _serve(self, name: str, options: dict[str, Any]) -> None:
        self._clients.serve(self._scene(name), options or {})

    def _join(self, dt: float) -> None:
        self._count_load()
        net = self._clients.add().net
        while net.status == "joining" and not self._failed:
            self._step(1, dt)
        if net.status == "closed":
            raise Refusal(f"cannot join: {net.reason}")

    def _scene(self, name: str) -> Path:
        self._count_load()
        project = self._inspector.project
        try:
            return project.scene(name)
        except Missing:
            if not name.startswith(f"{SCENES}/"):
                raise
            return project.find("", name, YAML_SUFFIXES)  # As the command line names it.

    def _tap(self, key: str, dt: float) -> None:
        for down in (True, False):
            self._world.input.key(key, down)
            self._step(1, dt)

    def _click(self, slot: int, dt: float) -> None:
        at = self._place_of(slot)
        for down in (True, False):
            self._world.input.pointer(MOUSE, at, down=down)
            self._step(1, dt)

    def _drag(self, start: int, end: int, dt: float) -> None:
        first, last = self._place_of(start), self._place_of(end)
        for at, down in ((first, True), (last, None), (last, False)):
            self._world.input.pointer(MOUSE, at, down=down)
            self._step(1, dt)

    def _place_of(self, slot: int) -> Point:
        if not (node := self._inspector.graph.nodes.get(slot)):
            raise Refusal("the object was destroyed")
        if not self._inspector.graph.is_live(node):
            raise Refusal(f"{node.path} is not active, so no player could point at it")
        return _in_window(self._inspector, self._middle(node))

    def _middle(self, node: Node) -> Point:
        graph, layout = self._inspector.graph, self._inspector.feature(UI).layout
        if node.ui:
            return layout.centre(node)
        if not (camera := cameras.primary(graph)):
            raise Refusal(f"there is no camera to see {node.path} through")
        point = cameras.project(graph.store, camera, space.position(graph.store, node.slot), layout.screen)
        if point is None:
            raise Refusal(f"{node.path} is behind the camera")
        return point.x, point.y


def _in_window(inspector: Inspector, point: Point) -> Point:
    zoom = inspector.feature(UI).layout.zoom
    return point[0] * zoom, point[1] * zoom


def _limit(count: float, most: int, what: str) -> None:
    if count > most:
        raise Endless(f"a test is limited to {most:,} {what}; does it wait for what never happens?")
