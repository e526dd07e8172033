"""One game's Lua state, as the rest of Python drives it."""

import ctypes
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import asdict
from pathlib import Path
from typing import Any

from venus._base.accounts import RESERVE
from venus._base.clock import FASTEST, FIXED_RATE, Clock, Now
from venus._base.files import MB
from venus._base.journal import Journal
from venus._base.spool import Spool
from venus._scene import store
from venus._scene.field_writer import FieldWriter
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._scene.stage import Stage
from venus._vm import trusted, wire
from venus._vm.bridge import SAVE_ROOM, Argument, Bridge, Request, requests_of
from venus._vm.options import Options
from venus._vm.requests.components import ComponentRequests
from venus._vm.requests.data import DataRequests
from venus._vm.requests.objects import ObjectRequests
from venus._vm.requests.output import OutputRequests
from venus._vm.requests.params import ParamRequests
from venus._vm.requests.prefabs import PrefabRequests, attachment_of
from venus._vm.requests.saves import SaveRequests
from venus._vm.requests.scripts import ScriptFiles, ScriptRequests
from venus._vm.requests.stage import StageRequests
from venus._vm.stopwatch import Stopwatch
from venus._vm.text_batch import TextBatch
from venus._vm.watchdog import STATUS, Watchdog
from venus._vm.wire import Handles, Tag, Wire, pack_slots, to_bytes
from venus._yaml.entry import ScriptEntry
from venus._yaml.library import Library

# Whose behaviors a phase runs.
SCENE, UI = 1, 2
# In bytes of an attachment, and in values of a batch of them.
_LIGHT, _BATCH = 1024, 2000

Lists = tuple[list[Any], list[Any], int]
"""What Lua has in a save: its heap, its scripts' stamps and the number of its appendix."""


class Runtime:
    def __init__(
        self, options: Options, graph: Graph, library: Library, stage: Stage, journal: Journal, handles: Handles
    ) -> None:
        self.quit_requests = 0
        self.profiling, self.stopwatch = False, Stopwatch()
        self.wire = Wire(handles)
        self.watchdog = Watchdog(options.limits)
        self.scripts = ScriptFiles(options.project)
        self.fields = FieldWriter(graph, options.project, journal, self.watchdog.pause)
        self.event_callbacks = {name: each for name, each in options.callbacks.items() if each.family.event}
        self._options, self._graph = options, graph
        self._listening = defaultdict[tuple[bytes, int], set[int]](set)
        self._published: Now | None = None
        self._restoring = False
        self._bridge: Bridge
        self._started = False
        library.loading, graph.asker = self.watchdog.pause, self.watchdog.asker
        self._saves = SaveRequests(graph, options.project, journal)
        self._providers = (
            ObjectRequests(graph),
            ComponentRequests(graph, self.fields, self.wire),
            OutputRequests(graph, journal, self.wire, self.scripts, options, self.watchdog.asker),
            PrefabRequests(graph, library, stage, journal, self.wire),
            ParamRequests(graph, options.project, journal, self.wire),
            DataRequests(options, self.scripts, self.watchdog, self.wire),
            StageRequests(graph, stage),
            self._saves,
            ScriptRequests(options.project, self.scripts, options.limits, options.seed, self.watchdog, self.wire),
        )

    def start(self, clock: Clock, features: Mapping[str, Any], requests: Iterable[tuple[str, Request]]) -> None:
        """Boots Lua. `features` has each one's config by its name, and `requests` are theirs."""
        own: dict[str, Request] = {
            "quit": self._quit,
            "listen": self._listen,
            "is_restoring": lambda: self._restoring,
            "stopwatch": self.stopwatch.read,
        }
        config = _config(self._options, self.watchdog) | {
            # Those of the features. A host adds its own later, and again after a restore.
            "components": [self._graph.columns(kind).for_lua() for kind in self._graph.observers],
            "features": features,
            "scripted_features": [name for name in features if trusted.has_module(f"features.{name}.init")],
            "pace": ctypes.addressof(clock.pace),
            "store": self._graph.store.lua_config(),
        }
        served = [*requests_of(*self._providers), *own.items(), *requests]
        self._bridge = Bridge(config, served, self.watchdog, TextBatch(self._graph))
        self._started = True

    @property
    def running(self) -> bool:
        """Whether the caller is inside a script's call to Python."""
        return self._started and self._bridge.nesting > 0

    def ask(self, entry: str, *arguments: object) -> Any:
        """Run a question of `lua/entries.lua`, a feature's ("events.emit") or a tool's. Values cross as copies."""
        return self.wire.decode(self._bridge.call(b"ask", to_bytes(entry), self.wire.encode(arguments), len(arguments)))

    def publish(self, now: Now) -> None:
        """Tell Lua the time, unless a phase has."""
        if self._published is not now:
            self._bridge.call(b"clock", now=now, phase=False)

    def phase(self, callback: bytes, kinds: int, now: Now, moved_since: float | None = None) -> None:
        """Run a callback on every running behavior of those kinds. It costs nothing if no script has it."""
        if self._listening[callback, kinds]:
            self.tick(b"phase", now, callback, kinds, moved_since)

    def listeners(self, phase: bytes, kinds: int) -> Set[int]:
        """A live view: those of the kinds on which a behavior has taken part in a phase. A feature may name one."""
        return self._listening[phase, kinds]

    def tick(self, feature: bytes, now: Now, *arguments: Argument) -> None:
        """Run the `tick` of a feature's `init.lua`, as a phase."""
        self._published = now
        self._bridge.call(feature, *arguments, now=now)

    def call(self, entry: bytes, *arguments: Argument, phase: bool = True) -> Any:
        """Run one of the `entries` of a feature's `init.lua`, with only what lupa passes as it is.

        One that runs no script need not be a `phase`, which is timed and ends with a teardown.
        """
        return self._bridge.call(entry, *arguments, phase=phase)

    def announce(self, event: str, *arguments: object) -> None:
        """Emit one of the engine's own events."""
        self.ask("announce", event, *arguments)

    def send(self, node: Node, event: str, *arguments: object) -> None:
        """Send one of them to an object's behaviors."""
        self.ask("send", node.slot, event, *arguments)

    def memory_held(self) -> list[int]:
        """In bytes, by account."""
        with self._bridge.more_room():
            return list(self.ask("memory"))

    def set_profiling(self, on: bool) -> None:
        if on != self.profiling:
            self.ask("set_profiling", on)
            self.profiling = on
            if on:
                self.stopwatch.reset()

    def refresh(self, slots: list[int]) -> None:
        """Run the callbacks that a change of these objects' activity or existence calls for."""
        if slots or self._graph.undecided:
            self._bridge.call(b"refresh", pack_slots(slots))

    def sweep(self, slots: list[int], last: bool) -> None:
        """Tear down doomed objects. In the last sweep, no behavior starts."""
        self._bridge.call(b"sweep", pack_slots(slots), last)

    def install(self, scripts: Sequence[tuple[Node, ScriptEntry]]) -> None:
        """Attach every script of a scene, then start each in order."""
        batch: list[Any] = []
        known: set[str] = set()
        for node, entry in scripts:
            attachment = attachment_of(entry, self.wire)
            # A file's chunk, and params that may run into the memory limit, each get a phase of their own.
            is_light = entry.script in known and sum([len(each) for each in attachment if type(each) is bytes]) < _LIGHT
            if batch and (not is_light or len(batch) > _BATCH):
                self._install_all(batch)
            if is_light:
                batch += (node.slot, *attachment)
            else:
                known.add(entry.script)
                self._bridge.call(b"install", node.slot, *attachment)
        if batch:
            self._install_all(batch)
        self.refresh([node.slot for node in dict.fromkeys(node for node, _ in scripts) if not node.doomed])

    def attach(self, node: Node, script: str, params: Mapping[Any, Any] | None) -> Any:
        """Install and start one script. Returns its behavior, unless it was rejected."""
        encoded = self.wire.encode(params) if params else None
        return self.wire.decode(self._bridge.call(b"attach", node.slot, to_bytes(script), encoded))

    def fire(self, node: Node, callback: str, arguments: Sequence[object]) -> None:
        self._bridge.call(b"fire", node.slot, to_bytes(callback), self.wire.encode(arguments), len(arguments))

    def reload(self, paths: Sequence[Path]) -> list[str]:
        """The labels of the files that were reloaded: none, if no edit took."""
        with self._bridge.more_room():
            return list(self.ask("reload", list(dict.fromkeys(map(self.scripts.enrol, paths)))))

    def comebacks(self) -> tuple[list[str], str | None]:
        """The scripts whose carried data a restore may now put back, and any running one that it would not load."""
        found = self.ask("comebacks")
        return list(found["ready"]), found.get("obstacle")

    def prepare_to_save(self) -> None:
        """Runs the files again, for the next whole capture to record what they make before any play."""
        with self._bridge.more_room(SAVE_ROOM):
            self._bridge.call(b"saving", b"prepare")

    def capture(self, whole: bool) -> tuple[Spool, list[Any], int]:
        """As `Lists`, with the heap in MessagePack. Unless `whole`, it has only what the game's future depends on."""
        with self._bridge.more_room(SAVE_ROOM):
            kind = b"whole" if whole else b"essence"
            heap = self._saves.heap = Spool(self._options.limits.memory * MB / 8)
            stamps, appendix = _items(self._bridge.call(b"saving", b"capture", kind, phase=False))
            return heap, _items(stamps), appendix

    def restore(
        self, saved: Lists, left_out: list[bytes], has_other_mods: bool, carrier: Lists | None
    ) -> tuple[int, list[bytes]]:
        """Gives the last serial number of the save's behaviors, and any scripts to leave out of another attempt."""
        table, self._restoring = self._bridge.table, True
        with self._bridge.more_room():
            arguments = [table(saved[0]), table(saved[1]), saved[2], table(left_out), has_other_mods]
            arguments += (table(carrier[0]), carrier[2]) if carrier else ()
            serial, *failed = _items(self._bridge.call(b"saving", b"restore", *arguments))
        self._restoring = False
        return serial, failed

    def serve(self, provider: object) -> None:
        """Answer a provider's requests too, for trusted Lua that only some worlds load."""
        self._bridge.serve(requests_of(provider))

    def interrupt(self) -> bool:
        """If Lua is running, have it unwind at a safe point and raise KeyboardInterrupt. For signal handlers."""
        if self.running:
            self._bridge.abort(KeyboardInterrupt())
        return self.running

    def close(self) -> None:
        self._bridge.close()

    def _install_all(self, batch: list[Any]) -> None:
        self._bridge.call(b"install_all", self._bridge.table(batch), len(batch))
        batch.clear()

    def _listen(self, phase: bytes, ui: bool) -> None:
        kind = UI if ui else SCENE
        for kinds in (kind, SCENE | UI):
            self._listening[phase, kinds].add(kind)

    def _quit(self) -> None:
        self.quit_requests += 1


def _items(table: Any) -> list[Any]:
    return list(map(table.__getitem__, range(1, len(table) + 1)))


def _config(options: Options, watchdog: Watchdog) -> dict[str, Any]:
    """What trusted Lua needs to know of the declarations in Python."""
    return {
        "callbacks": [
            {"name": each.name, "arguments": len(each.arguments), **each.family._asdict()}
            for each in options.callbacks.values()
        ],
        "flags": {name: getattr(store, name) for name in ("ACTIVE", "ACTIVE_IN_HIERARCHY", "DOOMED", "UI")},
        "kinds": {"SCENE": SCENE, "UI": UI},
        "wire": {"tags": {tag.name: tag.value for tag in Tag}, "deepest": wire.DEEPEST, "largest": wire.LARGEST},
        "status": {"address": ctypes.addressof(watchdog.status), **STATUS},
        "limits": asdict(options.limits),
        "accounts": options.accounts.mods,
        "reserve": RESERVE,
        "fastest": FASTEST,
        "fixed_dt": 1 / FIXED_RATE,
        "secret": "_" + os.urandom(12).hex(),
        "jit": options.jit,
        "deterministic": options.deterministic,
        "trace": bool(options.trace),
    }
