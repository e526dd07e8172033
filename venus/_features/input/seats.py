"""The input of players as something other than this machine's devices feeds it. `seats.lua` picks one for a script."""

import ctypes
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from venus._features.input import Devices
from venus._features.input.names import AXES, KEYS, Binding
from venus._features.input.pointers import MOUSE, Point
from venus._features.input.readings import MOVEMENTS
from venus._features.input.timeline import Change, Timeline

_STILL = (0.0, 0.0)
Shown = tuple[tuple[bytes, bytes, int], Point]


class _Period:
    """A seat as its frames see it, or as its steps do."""

    def __init__(self, bindings: Mapping[str, Binding], is_step: bool) -> None:
        self.timeline = Timeline(tuple(bindings.values()), spreads_taps=is_step, has_focus=False)
        self.moved = (ctypes.c_double * 2)()
        self.unseen = _STILL

    def addresses(self) -> dict[str, Any]:
        return self.timeline.whole.addresses() | {"moved": ctypes.addressof(self.moved)}

    def add(self, changes: list[Change], moved: Point) -> None:
        if changes:
            self.timeline.add(changes)
        self.unseen = self.unseen[0] + moved[0], self.unseen[1] + moved[1]

    @property
    def is_settled(self) -> bool:
        return self.timeline.idle and self.unseen == _STILL and not any(self.moved)

    def advance(self, capped: set[int]) -> None:
        (self.moved[0], self.moved[1]), self.unseen = self.unseen, _STILL
        if not self.timeline.idle:
            self.timeline.advance()
            for row in capped:
                self.timeline.whole.cap(row)


class Seat:
    def __init__(self, declared: Mapping[str, Binding]) -> None:
        self._declared = declared
        self._step = _Period(declared, is_step=True)
        self._frame = _Period(declared, is_step=False)
        self._periods = (self._step, self._frame)
        self.is_settled = False
        """Whether a step with no changes would change nothing, and so may be left out."""
        self._rebound: set[str] = set()
        self._capped: set[int] = set()
        """The actions that only the player has put on a wheel, whose notches would outrun any key."""

    def addresses(self) -> list[dict[str, Any]]:
        return [period.addresses() for period in self._periods]

    def bind(self, action: str, positive: tuple[str, ...], negative: tuple[str, ...]) -> None:
        row, declared = list(self._declared).index(action), self._declared[action]
        self.is_settled = False
        self._rebound.add(action)
        self._capped.discard(row)
        if MOVEMENTS.isdisjoint(sum(declared, ())) and not MOVEMENTS.isdisjoint(positive + negative):
            self._capped.add(row)
        for period in self._periods:
            period.timeline.rebind(row, Binding(positive, negative))

    def reset_bindings(self) -> None:
        for action in tuple(self._rebound):
            self.bind(action, *self._declared[action])
        self._rebound.clear()

    def step(self, changes: list[Change], moved: Point) -> None:
        """Begins a fixed step. The frame that it is in sees the same changes."""
        if changes or moved != _STILL:
            self.is_settled = False
            for period in self._periods:
                period.add(changes, moved)
        self._step.advance(self._capped)

    def skip(self, changes: list[Change], moved: Point) -> None:
        """While game time stands still: a frame sees all, and the next step only what is left held."""
        self.is_settled = False
        self._frame.add(changes, moved)
        for change in changes:
            self._step.timeline.add_paused(list(change.items()) if isinstance(change, dict) else [change])

    def frame(self) -> None:
        """After the frame's steps."""
        self._frame.advance(self._capped)
        self.is_settled = self._frame.is_settled and self._step.is_settled

    def release(self) -> None:
        self.is_settled = False
        for period in self._periods:
            period.timeline.add([dict.fromkeys((*KEYS, *AXES), 0.0)])

    def shown(self) -> Shown:
        """What this step reads."""
        return self._step.timeline.whole.copy(), (self._step.moved[0], self._step.moved[1])

    def show(self, shown: Shown) -> None:
        self.is_settled = False
        self._step.timeline.whole.show(shown[0])
        self._step.moved[0], self._step.moved[1] = shown[1]


class Seats:
    """From the time it is made, an object that has a `player` in the store reads that one's seat."""

    keys = KEYS
    levels = tuple(name for name in AXES if name not in MOVEMENTS)
    lowest = tuple(AXES[name].values.clamp(-1) for name in levels)
    wheels = tuple(name for name in AXES if name in MOVEMENTS)

    def __init__(self, devices: Devices) -> None:
        self._devices, self._controls = devices, devices.controls
        self._ask = devices.context.runtime.ask
        self._seats: dict[int, Seat] = {}
        self.actions: Collection[str] = devices.actions.keys()
        self.rebound: Mapping[str, tuple[tuple[str, ...], tuple[str, ...]]] = self._controls.rebound
        self.add(0)
        self._controls.switches.seated = True

    def add(self, player: int, is_here: bool = False) -> Seat:
        """If the player `is_here`, a script that runs only on clients reads the devices themselves."""
        seat = Seat(self._controls.declared)
        self._ask("input.seat", player, *seat.addresses(), is_here)
        self._seats[player] = seat
        return seat

    def remove(self, player: int) -> None:
        self._ask("input.seat", player)
        del self._seats[player]

    @contextmanager
    def stepping(self) -> Iterator[None]:
        """Scripts read as in a fixed step."""
        self._controls.switches.stepping = True
        try:
            yield
        finally:
            self._controls.switches.stepping = False

    def given(self) -> list[tuple[str, float]]:
        """This machine's keys and axes that have changed in this frame."""
        return [change for change in self._controls.in_this_frame if isinstance(change, tuple)]

    def held(self) -> Mapping[str, float]:
        return self._controls.held

    def moved(self) -> Point:
        """This machine's mouse, in this frame."""
        mouse = self._devices.pointers.by_source.get(MOUSE)
        return mouse.delta if mouse else _STILL

    def is_typing(self) -> bool:
        """Whether a UI object has this machine's keys to itself."""
        return self._devices.focus() is not None
