"""The rigs of a game's models. Each is read once, and counts towards `host_memory` while an animator has it."""

import time
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from venus._base.assets import find_asset
from venus._base.errors import Refusal
from venus._base.files import MB
from venus._base.project import split_name
from venus._features.feature import Context
from venus._models import read_rig
from venus._models.rig import Rig
from venus._models.source import ProjectSource

# So that an object which comes and goes does not have its model read each time.
_MOST_IDLE, _IDLE_SIZE = 64, 32 * MB
_CHECK_SECONDS = 0.2


@dataclass
class Loaded:
    rig: Rig | None
    failure: str
    label: str | None
    """Of its file, if there is one."""
    account: int
    """That of the mod whose files it is in."""
    stamps: dict[str, object]
    users: int = 0


class Rigs:
    def __init__(self, context: Context) -> None:
        self._options, self._project, self._graph = context.options, context.options.project, context.graph
        self._watchdog = context.runtime.watchdog
        self._loaded: dict[str, Loaded] = {}
        self._spellings: dict[tuple[str | None, Path], str] = {}
        self._idle: dict[str, int] = {}
        """Their sizes, oldest first."""
        self._checked = 0.0

    def key_of(self, model: str) -> str:
        """The first spelling of its name that was seen, so that no other has the file read again."""
        if model not in self._loaded:
            with suppress(Refusal):
                return self._spellings.setdefault((split_name(model)[0], find_asset(self._project, model)), model)
        return model

    def get(self, model: str) -> Loaded:
        if (model := self.key_of(model)) not in self._loaded:
            self._loaded[model] = self._read(model)
            self._set_aside(model)
        return self._loaded[model]

    def take(self, model: str) -> Rig:
        """By its key. It may raise a Refusal. Else `give_back` has to follow."""
        loaded = self.get(model)
        if not loaded.rig:
            raise Refusal(loaded.failure)
        if not loaded.users:
            self.spend(loaded.account, loaded.rig.size)
            del self._idle[model]
        loaded.users += 1
        return loaded.rig

    def give_back(self, model: str) -> None:
        loaded = self._loaded[model]
        loaded.users -= 1
        if loaded.rig and not loaded.users:
            self.spend(loaded.account, -loaded.rig.size)
            self._set_aside(model)

    def spend(self, account: int, size: int) -> None:
        with self._graph.on_account(account):
            self._graph.budget.spend(size, account)

    def edited(self) -> dict[str, Loaded]:
        """The models whose files have changed, read again."""
        if time.monotonic() - self._checked < _CHECK_SECONDS:
            return {}
        self._checked, edited = time.monotonic(), {}
        for model, loaded in self._loaded.items():
            if any(self._stamp(name) != stamp for name, stamp in loaded.stamps.items()):
                edited[model] = self._read(model)
                loaded.stamps = edited[model].stamps
        return edited

    def replace(self, model: str, loaded: Loaded) -> None:
        """Once all have given the old one back."""
        self._loaded[model] = loaded
        self._set_aside(model)

    def _set_aside(self, model: str) -> None:
        self._idle.pop(model, None)
        while len(self._idle) >= _MOST_IDLE or sum(self._idle.values()) > _IDLE_SIZE:
            oldest = next(iter(self._idle))
            del self._idle[oldest], self._loaded[oldest]
        self._idle[model] = rig.size if (rig := self._loaded[model].rig) else 0

    def _read(self, model: str) -> Loaded:
        rig, failure, source, before = None, "", ProjectSource(self._project, model), self._stamp(model)
        try:
            # Reading a large file is no fault of the game's script that happens to need it first.
            with source, nullcontext() if self._graph.asker() else self._watchdog.pause():
                rig = read_rig(source, self._options.limits.host_memory * MB)
        except Refusal as refusal:
            failure = str(refusal)
        labels = [self._project.label(path) for path in source.files.values() if path]
        account = max((self._options.accounts.mods.index(self._project.mod_of(each)) for each in labels), default=0)
        stamps = {name: self._stamp(name) for name in source.files} | {model: before}
        return Loaded(rig, failure, next(iter(labels), None), account, stamps)

    def _stamp(self, name: str) -> object:
        with suppress(Refusal):
            path = find_asset(self._project, name)
            with suppress(OSError):  # One in a zip does not change.
                status = path.stat()
                return path, status.st_ino, status.st_size, status.st_mtime_ns
            return path
        return None
