"""Assets by name: loaded on first use, again when their files change, and freed when long unused or in the way."""

import logging
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from venus import World
from venus._models import source as models
from venus._models.source import LARGEST_MB, NoRoom
from venus._play.budget import GAME, Budget, Charge

_T = TypeVar("_T")
_Stamp = tuple[object, ...]

_log = logging.getLogger("venus")
_CHECK_SECONDS = 0.4
_IDLE_SECONDS = 60
_MOST_IDLE = 256
_LEAST_SIZE = 64 << 10
_MOST_SPELLINGS = 1000
_MOST_LOGGED = 100
_MOST_PROBLEMS, _LONGEST_PROBLEM = 8, 300


class Source(models.Source):
    """Reads one asset and the files that it refers to, and remembers how they were."""

    def __init__(self, world: World, name: str, budget: Budget | None = None) -> None:
        super().__init__(name)
        self._world, self._budget = world, budget or Budget(world)
        self.charge = Charge()
        self.wanted = 0
        """The most memory that it has asked for at once."""
        self._stamps: dict[str, _Stamp] = {}

    def _read(self, name: str) -> bytes:
        self._stamps[name] = self._stamp(name)
        path = self._world.asset_path(name)
        if (size := path.stat().st_size) > LARGEST_MB << 20:
            raise ValueError(f"the file is over the size limit of {LARGEST_MB} MB")
        if (owner := self._world.asset_owner(name)) not in (GAME, self.charge.owner):
            size += self.charge.size  # A mod that replaces one of a model's files pays for the model.
            self.settle(0)
            self.charge.owner = owner
            if self._budget.is_hasty(owner):
                raise NoRoom
        self.claim(size)
        return path.read_bytes()

    def claim(self, size: int, briefly: int = 0) -> None:
        held = self.charge.size + size
        self.settle(held + briefly)
        self.settle(held)

    def settle(self, size: int) -> None:
        """What the asset holds in all, in place of the claims."""
        self.wanted = max(self.wanted, size)
        self._budget.resize(self.charge, size)

    def changed(self) -> bool:
        return any(self._stamp(name) != stamp for name, stamp in self._stamps.items())

    def _stamp(self, name: str) -> _Stamp:
        try:
            status = self._world.asset_path(name).stat()
        except (ValueError, OSError):
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns


@dataclass(eq=False)
class _Entry(Generic[_T]):
    key: Path | str
    source: Source
    checked: float
    value: _T | None = None
    used: float = 0
    waiting: bool = False
    """For room."""
    warned: bool = False


class Assets(Generic[_T]):
    def __init__(
        self, world: World, budget: Budget, noun: str, load: Callable[[Source], _T], free: Callable[[_T], object]
    ) -> None:
        self._world, self._budget, self._noun, self._load, self._free = world, budget, noun, load, free
        # By file, so that no spelling of a name gets another copy.
        self._entries: dict[Path | str, _Entry[_T]] = {}
        self._named: dict[str, _Entry[_T]] = {}
        self._crowded_out: list[_Entry[_T]] = []
        self._evicted: list[_T] = []
        """What this frame may yet draw with."""
        self._now = self._last = self._swept = time.monotonic()
        self._logged = 0

    def get(self, name: str) -> _T | None:
        """None if it cannot be loaded, which is logged once for each state of the file."""
        entry = self._named.get(name) or self._find(name)
        if self._now - entry.checked > _CHECK_SECONDS:
            entry.checked = self._now
            if entry.source.changed():
                self._forget([entry])
                self._logged = 0
                entry = self._find(name)
            elif entry.waiting and self._fits(entry):
                entry.source = Source(self._world, entry.source.name, self._budget)
                self._read(entry)
            elif entry.waiting and not entry.warned:
                self._crowded_out.append(entry)
        entry.used = entry.source.charge.used = self._now
        return entry.value

    def owner(self, name: str) -> str:
        return (self._named.get(name) or self._find(name)).source.charge.owner

    def end_frame(self) -> None:
        while self._evicted:
            self._free(self._evicted.pop())
        self._last, self._now = self._now, time.monotonic()
        self._budget.end_frame()
        # Only now is it known what this frame has had no use for, as after a change of scene.
        while self._crowded_out:
            if self._fits(entry := self._crowded_out.pop(0)):
                entry.checked = 0
            elif not entry.warned:
                entry.warned = True
                self._warn(entry, self._budget.excuse(entry.source.charge.owner))
        if self._now - self._swept > _CHECK_SECONDS:
            self._sweep()

    def _sweep(self) -> None:
        self._swept = self._now
        idle = sorted(filter(self._is_idle, self._entries.values()), key=lambda entry: -entry.used)
        # The budget bounds those of mods, which would else use up their decoding on a long animation.
        counted = [entry for entry in idle if entry.value is None or entry.source.charge.owner == GAME]
        self._forget({*counted[_MOST_IDLE:], *(entry for entry in idle if self._now - entry.used > _IDLE_SECONDS)})
        if len(self._named) > len(self._entries) + _MOST_SPELLINGS:
            self._named.clear()

    def _is_idle(self, entry: _Entry[_T]) -> bool:
        return entry.used < self._last

    def _fits(self, entry: _Entry[_T]) -> bool:
        return self._budget.fits(entry.source.charge.owner, entry.source.wanted)

    def _find(self, name: str) -> _Entry[_T]:
        key: Path | str = name
        with suppress(ValueError, OSError):
            key = self._world.asset_path(name)
        if key not in self._entries:
            self._entries[key] = _Entry(key, Source(self._world, name, self._budget), self._now, used=self._now)
            self._read(self._entries[key])
        self._named[name] = self._entries[key]
        return self._entries[key]

    def _forget(self, entries: Collection[_Entry[_T]]) -> None:
        for entry in entries:
            self._release(entry)
            del self._entries[entry.key]
        if entries:
            self._named = {name: entry for name, entry in self._named.items() if entry not in entries}

    def _evict(self, entry: _Entry[_T]) -> None:
        self._release(entry)
        entry.waiting = True
        if self._is_idle(entry):
            entry.checked = 0
        else:
            self._crowded_out.append(entry)

    def _release(self, entry: _Entry[_T]) -> None:
        value, entry.value = entry.value, None
        entry.source.settle(0)
        if value is not None:
            (self._free if self._is_idle(entry) else self._evicted.append)(value)

    def _read(self, entry: _Entry[_T]) -> None:
        source, charge, entry.waiting = entry.source, entry.source.charge, False
        try:
            entry.value = self._load(source)
            source.settle(max(charge.size, _LEAST_SIZE))
        except NoRoom:
            entry.waiting = True
            self._crowded_out.append(entry)
        except Exception as error:  # A decoder may raise anything at a corrupt file.
            source.problems.insert(0, str(error) or type(error).__name__)
        self._budget.decoded(charge.owner, charge.size)
        charge.is_idle, charge.evict = partial(self._is_idle, entry), partial(self._evict, entry)
        if entry.waiting or entry.value is None:
            self._release(entry)
        if source.problems and not entry.waiting:
            self._warn(entry, _listed(source.problems))

    def _warn(self, entry: _Entry[_T], why: str) -> None:
        if self._logged < _MOST_LOGGED:
            self._logged += 1
            name, owner = entry.source.name, entry.source.charge.owner
            message = f'warning: cannot load {"all of " * (entry.value is not None)}the {self._noun} "{name}": {why}'
            message += f" [mod {owner}]" * (owner != GAME)
            _log.warning("%s", "".join(each if each.isprintable() else "?" for each in message))


def _listed(problems: list[str]) -> str:
    distinct = list(dict.fromkeys(problems))
    more = [f"and {len(distinct) - _MOST_PROBLEMS} more"] * (len(distinct) > _MOST_PROBLEMS)
    return "; ".join([each[:_LONGEST_PROBLEM] for each in distinct[:_MOST_PROBLEMS]] + more)
