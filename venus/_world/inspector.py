"""The one interface through which tools reach past the public `World`."""

from pathlib import Path
from typing import Any, TypeVar

from venus._base.errors import Problem
from venus._base.outside import Outside
from venus._features.feature import Feature, NameType
from venus._features.storage import SaveFolder
from venus._scene.graph import Graph
from venus._vm.requests.prefabs import encoded_attachment
from venus._vm.stopwatch import Stopwatch
from venus._world.engine import Checkpoint, Follower, Passenger
from venus._world.world import World
from venus._yaml.entry import Entry, ScriptEntry
from venus._yaml.library import Library

__all__ = ["Checkpoint", "Inspector"]

_Feature = TypeVar("_Feature", bound=Feature)


class Inspector:
    """It always acts on the game that is running, so keep it, and not what it gives, across a restore."""

    def __init__(self, world: World) -> None:
        engine = self._engine = world._engine
        self.options, self.settings, self.journal = engine.options, engine.settings, engine.journal
        self.project = engine.options.project
        self.mods = engine.mods
        """Without the problems of their patches."""
        self.largest_save = engine.largest_save

    @property
    def graph(self) -> Graph:
        return self._engine.game.graph

    @property
    def library(self) -> Library:
        return self._engine.game.context.library

    @property
    def scene_path(self) -> Path | None:
        return self._engine.game.context.stage.path

    @property
    def stopwatch(self) -> Stopwatch:
        return self._engine.game.runtime.stopwatch

    @property
    def host_changes(self) -> int:
        return self._engine.home.changes

    def feature(self, kind: type[_Feature]) -> _Feature:
        return self._engine.game.feature(kind)

    def name_types(self) -> dict[str, NameType]:
        return {name: kind for each in self._engine.game.features.values() for name, kind in each.name_types().items()}

    def check_files(self) -> list[Problem]:
        return [problem for each in self._engine.game.features.values() for problem in each.check_files()]

    def check_entry(self, entry: Entry) -> list[Problem]:
        features = self._engine.game.features.values() if entry.components else ()
        return [problem for each in features for problem in each.check_entry(entry)]

    def route_outside(self, outside: Outside) -> None:
        """From now on, all input, job results and uses of the save folder pass through it."""
        self._engine.outside = outside

    def start_mods(self) -> None:
        self._engine.game.loader.start_mods()

    def clear_scene(self) -> None:
        """Tears every object down, kept ones too."""
        self._engine.game.loader.clear(spare_kept=False)

    def load_save(self, data: bytes, exact: bool) -> None:
        self._engine.load(data, exact)

    def save_and_load(self, exact: bool) -> None:
        """The writes, loads and deletions that are due at the end of the next frame still are."""
        due = self.feature(SaveFolder).slots.queue
        self._engine.load(self._engine.dump(), exact)
        self.feature(SaveFolder).slots.queue[:0] = due

    def carry(self, passenger: Passenger) -> None:
        """Through every restore from now on."""
        self._engine.passenger = passenger

    def follow(self, follower: Follower) -> None:
        """Into the game of every restore from now on."""
        self._engine.follower = follower

    def checkpoint(self) -> Checkpoint | None:
        return self._engine.checkpoint()

    def rewind(self, checkpoint: Checkpoint) -> None:
        self._engine.rewind(checkpoint)

    def take_edits(self) -> None:
        """Reloads the files that have been saved. From the first call on, no frame does."""
        reloader = self._engine.game.reloader
        reloader.is_manual = True
        reloader.watch()
        reloader.poll()

    def encode(self, value: object) -> bytes:
        """For the answer to a request."""
        return self._engine.game.runtime.wire.encode(value)

    def decode(self, data: bytes) -> Any:
        """For the argument of a request."""
        return self._engine.game.runtime.wire.decode(data)

    def script_label(self, path: Path) -> str:
        """What Lua is to know a file by."""
        return self._engine.game.runtime.scripts.enrol(path)

    def is_script(self, label: str) -> bool:
        return label in self._engine.game.runtime.scripts

    def ask(self, question: str, *arguments: object) -> Any:
        """Runs a function of a file under `lua/tools/`, named as in "checking.examine". Values cross as copies."""
        return self._engine.game.runtime.ask(question, *arguments)

    def attachment(self, entry: ScriptEntry) -> list[object]:
        """For `ask`."""
        return encoded_attachment(entry, self._engine.game.runtime.wire)

    def serve(self, requests: object) -> None:
        """Lets a tool's Lua call the public methods of `requests`."""
        self._engine.game.runtime.serve(requests)

    def set_time_limit(self, seconds: float) -> None:
        self._engine.game.runtime.watchdog.set_time_limit(seconds)

    def interrupt(self) -> bool:
        """If Lua is running, has it unwind and raise KeyboardInterrupt. Safe in a signal handler."""
        return self._engine.game.runtime.interrupt()
