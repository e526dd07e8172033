"""Assets by name: loaded on first use, again when their files change, and freed when long unused."""

import logging
import posixpath
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from venus import World

_T = TypeVar("_T")
_Stamp = tuple[object, ...]

_log = logging.getLogger("venus")
_CHECK_SECONDS = 0.4
_IDLE_SECONDS = 60
_MOST_IDLE = 256
_LARGEST_MB = 256
_MOST_LOGGED = 100
_MOST_PROBLEMS, _LONGEST_PROBLEM = 8, 300


class Source:
    """Reads one asset and the files that it refers to, and remembers how they were."""

    def __init__(self, world: World, name: str) -> None:
        self._world, self.name = world, name
        self._stamps: dict[str, _Stamp] = {}
        self.problems: list[str] = []
        """What was wrong, though the asset may be of use."""

    def read(self, reference: str | None = None) -> bytes:
        """A reference starts at the asset's folder. The world looks it up, so it cannot leave `assets/` or its mod."""
        name = self.name
        if reference is not None:
            mod, colon, own = name.rpartition(":")
            if ":" in reference:
                raise ValueError(f"{reference!r} leads outside its folder in the project")
            name = mod + colon + posixpath.join(posixpath.dirname(own), reference.replace("\\", "/"))
        self._stamps[name] = self._stamp(name)
        path = self._world.asset_path(name)
        if path.stat().st_size > _LARGEST_MB << 20:
            raise ValueError(f"the file is over the size limit of {_LARGEST_MB} MB")
        return path.read_bytes()

    def changed(self) -> bool:
        return any(self._stamp(name) != stamp for name, stamp in self._stamps.items())

    def _stamp(self, name: str) -> _Stamp:
        try:
            status = self._world.asset_path(name).stat()
        except (ValueError, OSError):
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns


@dataclass
class _Entry(Generic[_T]):
    value: _T | None
    source: Source
    checked: float
    used: float = 0


class Assets(Generic[_T]):
    def __init__(
        self, world: World, noun: str, load: Callable[[Source], _T], free: Callable[[_T], object] = lambda _: None
    ) -> None:
        self._world, self._noun, self._load, self._free = world, noun, load, free
        self._entries: dict[str, _Entry[_T]] = {}
        self._now = time.monotonic()
        self._logged = 0

    def get(self, name: str) -> _T | None:
        """None if it cannot be loaded, which is logged once for each state of the file."""
        entry = self._entries.get(name)
        if entry and self._now - entry.checked > _CHECK_SECONDS:
            entry.checked = self._now
            if entry.source.changed():
                self._drop(name)
                entry, self._logged = None, 0
        if not entry:
            entry = self._entries[name] = self._read(name)
        entry.used = self._now
        return entry.value

    def end_frame(self) -> None:
        idle = sorted((entry.used, name) for name, entry in self._entries.items() if entry.used != self._now)
        for rank, (used, name) in enumerate(reversed(idle)):
            if rank >= _MOST_IDLE or self._now - used > _IDLE_SECONDS:
                self._drop(name)
        self._now = time.monotonic()

    def _drop(self, name: str) -> None:
        if (value := self._entries.pop(name).value) is not None:
            self._free(value)

    def _read(self, name: str) -> _Entry[_T]:
        source, value = Source(self._world, name), None
        try:
            value = self._load(source)
        except Exception as error:  # A decoder may raise anything at a corrupt file.
            source.problems.insert(0, str(error) or type(error).__name__)
        if source.problems and self._logged < _MOST_LOGGED:
            self._logged += 1
            message = f'warning: cannot load {"all of " * (value is not None)}the {self._noun} "{name}": '
            message += _listed(source.problems)
            _log.warning("%s", "".join(each if each.isprintable() else "?" for each in message))
        return _Entry(value, source, self._now)


def _listed(problems: list[str]) -> str:
    distinct = list(dict.fromkeys(problems))
    more = [f"and {len(distinct) - _MOST_PROBLEMS} more"] * (len(distinct) > _MOST_PROBLEMS)
    return "; ".join([each[:_LONGEST_PROBLEM] for each in distinct[:_MOST_PROBLEMS]] + more)
