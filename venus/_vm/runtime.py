"""One world's scripts, as the rest of Python drives them."""

import ctypes
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from venus._base.callbacks import CALLBACKS
from venus._base.clock import FIXED_RATE, Now
from venus._base.journal import Journal
from venus._base.limits import Limits
from venus._base.project import Project
from venus._features.audio.requests import AudioRequests
from venus._features.events.subscriptions import HostEvents
from venus._features.hosting.extensions import Extensions
from venus._features.input.requests import InputRequests
from venus._features.physics.events import Kind
from venus._features.physics.requests import PhysicsRequests
from venus._features.rendering.requests import PointerRequests
from venus._features.storage import prefs as host_prefs
from venus._features.storage.slots import SlotRequests
from venus._features.ui.requests import UIRequests
from venus._scene import store
from venus._scene.component_type import ComponentType
from venus._scene.node import Node
from venus._vm import wire
from venus._vm.bridge import Bridge, Request, requests_of
from venus._vm.requests.objects import ComponentRequests, ObjectRequests
from venus._vm.requests.output import OutputRequests
from venus._vm.requests.prefabs import ParamRequests, PrefabRequests, attachment_of
from venus._vm.requests.saves import SaveRequests
from venus._vm.requests.scripts import ScriptFiles, ScriptRequests
from venus._vm.requests.stage import StageRequests
from venus._vm.watchdog import STATUS, Watchdog
from venus._vm.wire import Handles, Tag, Wire, pack_slots, to_bytes
from venus._world.systems import Systems
from venus._yaml.entry import ScriptEntry

# Whose behaviors a phase runs.
SCENE, UI = 1, 2


@dataclass(frozen=True)
class Options:
    project: Project
    limits: Limits
    types: dict[str, ComponentType]
    """The host may add to it, so it is shared and never copied."""
    seed: int
    jit: bool
    trace: bool
    edit: bool = False
    """Whether the world only holds objects, and runs no script."""
    deterministic: bool = False


class Runtime:
    def __init__(
        self,
        options: Options,
        systems: Systems,
        journal: Journal,
        handles: Handles,
        events: HostEvents,
        slots: SlotRequests,
        prefs: host_prefs.Prefs,
    ) -> None:
        graph, physics = systems.graph, systems.physics
        self.quit_requests = 0
        # The kinds for which some script has each callback.
        self._listening: dict[bytes, int] = {}
        self._published: Now | None = None
        self.wire = Wire(handles)
        self.events, self.slots, self.prefs = events, slots, prefs
        self._restoring = False
        self.watchdog = watchdog = Watchdog(options.limits)
        physics.loading = systems.library.loading = watchdog.pause
        self.scripts = ScriptFiles(options.project)
        self.extensions = Extensions(self, self.wire, options.types, self.scripts)
        requests = requests_of(
            ObjectRequests(graph),
            ComponentRequests(graph, options.project, options.types, self.wire),
            OutputRequests(graph, journal, self.wire, self.scripts),
            PhysicsRequests(graph, physics, self.wire),
            PrefabRequests(graph, systems.library, journal, self.wire),
            ParamRequests(graph, options.project, journal, self.wire),
            InputRequests(systems.controls),
            UIRequests(graph, systems.layout, self.wire),
            PointerRequests(systems, self.wire),
            AudioRequests(graph, systems.audio),
            StageRequests(graph, systems.stage),
            SaveRequests(graph, options.project, journal),
            ScriptRequests(options.project, self.scripts, options.limits, options.seed, watchdog),
            slots,
        )
        requests |= self.events.requests | self.extensions.requests | {"quit": self._quit, "listen": self._listen}
        requests |= prefs.requests | {"is_restoring": lambda: self._restoring}
        shared = {
            "input": systems.controls.lua_config(),
            "pace": ctypes.addressof(systems.clock.pace),
            "store": graph.store.lua_config(),
        }
        self._bridge = Bridge(_config(options, watchdog) | shared, requests, watchdog)

    @property
    def running(self) -> bool:
        """Whether the caller is inside a script's call to Python."""
        return self._bridge.nesting > 0

    def ask(self, entry: str, *arguments: object) -> Any:
        """Run a function of `lua/entries.lua`, with arguments and a result that cross as copies."""
        return self.wire.decode(self._bridge.call(b"ask", to_bytes(entry), self.wire.encode(arguments)))

    def publish(self, now: Now) -> None:
        """Tell Lua the time, unless a phase has."""
        if self._published is not now:
            self._bridge.call(b"clock", now=now, phase=False)

    def phase(self, callback: bytes, kinds: int, now: Now, moved_since: float | None = None) -> None:
        """Run a callback on every running behavior of those kinds. It costs nothing if no script has it."""
        if self._listening.get(callback, 0) & kinds:
            self._timed(b"phase", now, callback, kinds, moved_since)

    def point(self, source: str, gesture: str, node: Node, now: Now) -> None:
        """Run both families of a pointer callback on an object."""
        self._timed(b"pointer", now, node.slot, to_bytes(gesture), to_bytes(source))

    def tick_machines(self, kind: int, now: Now) -> None:
        if self._listening.get(b"machines", 0) & kind:
            self._timed(b"machines", now, kind == UI)

    def tick_timers(self, kinds: int, now: Now) -> None:
        if self._listening.get(b"timers", 0) & kinds:
            self._timed(b"timers", now, kinds)

    def deliver_jobs(self, now: Now) -> None:
        if outcomes := self.extensions.finished_jobs():
            self._timed(b"jobs", now, outcomes)

    def contacts(self, events: bytes, now: Now) -> None:
        """Run the character, trigger and collision callbacks of a physics step."""
        self._timed(b"contacts", now, events)

    def refresh(self, slots: list[int]) -> None:
        """Run the callbacks that a change of these objects' activity or existence calls for."""
        if slots:
            self._bridge.call(b"refresh", pack_slots(slots))

    def sweep(self, slots: list[int], last: bool) -> None:
        """Tear down doomed objects. In the last sweep, no behavior starts."""
        self._bridge.call(b"sweep", pack_slots(slots), last)

    def install(self, scripts: Sequence[tuple[Node, ScriptEntry]]) -> None:
        """Attach every script of a layout, then start each in order."""
        for node, entry in scripts:
            self._bridge.call(b"install", node.slot, *attachment_of(entry, self.wire))
        self.refresh([node.slot for node in dict.fromkeys(node for node, _ in scripts) if not node.doomed])

    def attach(self, node: Node, script: str, params: Mapping[Any, Any] | None) -> Any:
        """Install and start one script. Returns its behavior, unless it was rejected."""
        encoded = self.wire.encode(params) if params else None
        return self.wire.decode(self._bridge.call(b"attach", node.slot, to_bytes(script), encoded))

    def fire(self, node: Node, callback: str, arguments: Sequence[object]) -> None:
        self._bridge.call(b"fire", node.slot, to_bytes(callback), self.wire.encode(arguments), len(arguments))

    def reload(self, paths: Sequence[Path]) -> list[str]:
        """The labels of the files that were reloaded: none, if no edit took."""
        return list(self.ask("reload", list(dict.fromkeys(map(self.scripts.enrol, paths)))))

    def capture(self, loud: bool) -> tuple[list[Any], list[Any], list[Any]]:
        """The lists of `lua/saving/capture.lua`. `loud` has it warn of what they leave out."""
        with self._bridge.room_for_a_save():
            heap, stamps, landmarks = map(_items, _items(self._bridge.call(b"saving", b"capture", loud, phase=False)))
        return heap, stamps, landmarks

    def begin_restore(self, stamps: list[Any]) -> None:
        self._restoring = True
        self._bridge.call(b"saving", b"begin_restore", self._bridge.table(stamps))

    def finish_restore(self, heap: list[Any], landmarks: list[Any]) -> int:
        """Gives the last serial number that a behavior of the save may have."""
        with self._bridge.room_for_a_save():
            serial: int = self._bridge.call(b"saving", b"finish_restore", *map(self._bridge.table, (heap, landmarks)))
        self._restoring = False
        return serial

    def serve(self, provider: object) -> None:
        """Answer a provider's requests too, for trusted Lua that only some worlds load."""
        self._bridge.serve(requests_of(provider))

    def expose(self, name: str, quick: Request | None) -> None:
        self._bridge.call(b"expose", to_bytes(name), quick)

    def interrupt(self) -> bool:
        """If Lua is running, have it unwind at a safe point and raise KeyboardInterrupt. For signal handlers."""
        if self.running:
            self._bridge.abort(KeyboardInterrupt())
        return self.running

    def close(self) -> None:
        self._bridge.close()
        self.extensions.close()

    def _timed(self, entry: bytes, now: Now, *arguments: bytes | float | bool | None) -> None:
        self._published = now
        self._bridge.call(entry, *arguments, now=now)

    def _listen(self, callback: bytes, ui: bool) -> None:
        self._listening[callback] = self._listening.get(callback, 0) | (UI if ui else SCENE)

    def _quit(self) -> None:
        self.quit_requests += 1


def _items(table: Any) -> list[Any]:
    return list(map(table.__getitem__, range(1, len(table) + 1)))


def _config(options: Options, watchdog: Watchdog) -> dict[str, Any]:
    """What trusted Lua needs to know of the declarations in Python."""
    return {
        "callbacks": [
            {"name": each.name, "ui": each.ui, "phase": each.phase, "pointer": each.pointer} for each in CALLBACKS
        ],
        "components": [kind.for_lua() for kind in options.types.values()],
        "flags": {name: getattr(store, name) for name in ("ACTIVE", "ACTIVE_IN_HIERARCHY", "DOOMED", "UI")},
        "kinds": {"SCENE": SCENE, "UI": UI},
        "wire": {"tags": {tag.name: tag.value for tag in Tag}, "deepest": wire.DEEPEST, "largest": wire.LARGEST},
        "prefs": {"largest": host_prefs.LARGEST, "deepest": host_prefs.DEEPEST},
        "physics_events": {kind.name: kind.value for kind in Kind},
        "status": {"address": ctypes.addressof(watchdog.status), **STATUS},
        "limits": asdict(options.limits),
        "fixed_dt": 1 / FIXED_RATE,
        "secret": "_" + secrets.token_hex(12),
        "jit": options.jit,
        "deterministic": options.deterministic,
        "trace": options.trace,
    }
