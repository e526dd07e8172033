"""Particles. Nothing in the game can read them, so they are in neither a save nor the hash."""

import math
import time
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from venus._base.clock import Now
from venus._base.errors import Refusal
from venus._features.feature import Context, Feature, Step, Steps, When
from venus._features.particles.components import PARTICLES
from venus._features.particles.emitters import Emitters, Riders
from venus._features.particles.pool import ParticleBatch, Pool
from venus._features.particles.requests import ParticleRequests
from venus._scene.columns import Component
from venus._scene.observers import RECENT

_MOST_ASKED = 1 << 20


class Particles(Feature):
    components = (PARTICLES,)
    riders: Riders
    """The world supplies it."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._busy: set[bool] = set()
        """Empty while there is neither an emitter nor a particle."""
        self._unplaced: set[bool] = set()
        """Empty unless an emitter may have started since the last frame."""
        self._pool, self._requests = Pool(context), ParticleRequests()
        context.stage.on_clear.append(self._clear)

    @cached_property
    def _emitters(self) -> Emitters:
        return Emitters(self.context, self._pool, self.riders)

    def requests(self) -> Sequence[object]:
        return (self._requests,)

    def lua_config(self) -> dict[str, Any]:
        return self._pool.for_lua()

    def steps(self) -> Steps:
        return {Step.INPUT: When(self._unplaced, self._start), Step.LAYOUT: When(self._busy, self._advance)}

    def attached(self, component: Component) -> None:
        self._emitters.add(component)
        self._busy.add(True)
        self._unplaced.add(True)

    def changed(self, component: Component, field: str) -> None:
        if field in ("rate", "lifetime", "max"):
            self._emitters.drive(component)
        if field == "rate":
            self._unplaced.add(True)
        else:
            self._emitters.restyle(component)

    def toggled(self, component: Component) -> None:
        self._emitters.interrupt(component)
        self._unplaced.add(True)

    def doing(self, component: Component) -> list[Any]:
        return [int(component.cells[component.start + PARTICLES.offsets[name]]) for name in ("asked", "last_asked")]

    def imitate(self, component: Component, doing: list[Any], before: list[Any] | None, age: float) -> None:
        if len(doing) != 2 or not all(type(each) is int and 0 <= each < 2**53 for each in doing):
            raise Refusal("a burst is damaged")
        count = doing[0] - before[0] if before else doing[1]
        if count > 0 and age < RECENT:
            self.context.runtime.call(b"particles.burst", component.row, min(count, _MOST_ASKED), phase=False)

    def batches(self) -> list[ParticleBatch]:
        return self._pool.batches() if self._busy else []

    def take_stock(self) -> None:
        accounts = self.context.options.accounts
        for number, mod in enumerate(accounts.mods):
            accounts[mod].particles = int(self._pool.used[number])

    def _start(self, _: Now) -> None:
        """One that began between two frames gives off particles all through the next, from where it was before it."""
        self._unplaced.clear()
        self.context.runtime.call(b"particles.start", self._emitters.last_row, phase=False)

    def _advance(self, now: Now) -> None:
        emitters, began = self._emitters, time.perf_counter()
        self._unplaced.clear()
        emitters.place_riders()
        alive = self.context.runtime.call(b"particles.advance", emitters.last_row, now[1], now[2], phase=False)
        if not (alive or self.context.graph.with_component(PARTICLES)):
            self._busy.clear()
        if alive > self._pool.used[0]:
            self._charge((time.perf_counter() - began) / alive)

    def _charge(self, seconds_each: float) -> None:
        """So that a mod whose particles keep frames slow is named."""
        accounts = self.context.options.accounts
        for mod, count in zip(accounts.mods, self._pool.used.tolist(), strict=True):
            accounts[mod].lately += seconds_each * count

    def _clear(self) -> None:
        if self._busy:
            self.context.runtime.call(b"particles.sweep", math.inf, phase=False)


FEATURE = Particles
