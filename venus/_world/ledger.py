"""Reads the mods' accounts for a host, and names a mod that keeps frames slow."""

from __future__ import annotations

import time
from collections import defaultdict
from typing import TYPE_CHECKING

from venus._base.errors import GAME
from venus._base.journal import Journal
from venus._vm.cpu_clock import GRAIN
from venus._vm.options import Options
from venus._world.game import Game

if TYPE_CHECKING:
    from venus._world.records import Usage
# In seconds of CPU time.
_SLOW_FRAME, _SHORTEST_RUN = 1 / 60, 0.5
_FEWEST_FRAMES = 8
# A mod is named if it takes this share of slow frames, and half a frame's time.
_LARGE_SHARE = 0.25
# How many stalls a mod may cause in a row, as by loading large files, and the frames after which it may cause another.
_STALLS, _BETWEEN_STALLS = 3, 120


class Ledger:
    def __init__(self, options: Options, journal: Journal) -> None:
        self._accounts, self._journal = options.accounts, journal
        self._time_limit = options.limits.time
        self._stalls = options.accounts.allowance("stalls", _STALLS, 1 / _BETWEEN_STALLS)
        self._frames, self._seconds = 0, 0.0
        """Of the present run of slow frames."""
        self._named = {GAME}
        self._visits: dict[str, float] = defaultdict(float)
        """What to add to each mod's rows of the profile, for time that was spent in another's callbacks."""
        self._is_profiling = False

    def begin_frame(self, game: Game) -> tuple[float, float]:
        """Samples cost a little, so they are taken only when they are wanted."""
        self._is_profiling = game.runtime.profiling
        game.runtime.watchdog.observe = self._observe if self._frames or self._is_profiling else None
        return time.process_time(), time.perf_counter()

    def end_frame(self, game: Game, began: tuple[float, float]) -> None:
        self._halt_the_stalling(game)
        # Rapier steps on a thread of its own. Real time keeps other threads from counting for much.
        seconds = min(time.process_time() - began[0] + GRAIN, time.perf_counter() - began[1])
        if seconds <= _SLOW_FRAME:
            self._frames = 0
        elif not self._frames:  # This one was not sampled.
            self._start_a_run()
        else:
            self._frames, self._seconds = self._frames + 1, self._seconds + seconds
            if self._frames > _FEWEST_FRAMES and self._seconds >= _SHORTEST_RUN:
                self._name_the_slow(self._frames - 1)
                self._start_a_run()

    def start_a_profile(self) -> None:
        self._visits.clear()
        for mod in self._accounts.mods:
            self._accounts[mod].served = 0

    def usage(self, game: Game) -> dict[str, Usage]:
        from venus._world.records import Usage

        graph, memory, seconds = game.graph, game.runtime.memory_held(), self._visits.copy()
        for row in game.runtime.ask("profile"):
            seconds[row["mod"]] += row["seconds"]
        for feature in game.features.values():
            feature.take_stock()
        return {
            mod: Usage(
                objects=graph.population.used_by(number),
                memory=memory[number],
                host_memory=graph.budget.used_by(number) + self._accounts[mod].cached,
                seconds=max(seconds[mod], 0) + self._accounts[mod].served * self._is_profiling,
                **self._accounts[mod].counts(),
            )
            for number, mod in enumerate(self._accounts.mods)
        }

    def _observe(self, seconds: float, payer: int, running: int) -> None:
        mods = self._accounts.mods
        self._accounts[mods[payer]].lately += seconds
        if self._is_profiling:
            self._visits[mods[payer]] += seconds
            self._visits[mods[running]] -= seconds

    def _halt_the_stalling(self, game: Game) -> None:
        """The watchdog sees only scripts, and a short one can leave the engine seconds of work."""
        for number, mod in enumerate(self._accounts.mods[1:], 1):
            account = self._accounts[mod]
            seconds, account.untimed = account.untimed, 0
            if seconds <= self._time_limit:
                continue
            if self._stalls.left(mod) >= 1:
                self._stalls.spend(mod, 1)
            else:
                work = "its mod's colliders, paths or data"
                reason = f"kept the engine working past the time limit of {self._time_limit:g} s on {work}"
                game.runtime.ask("halt_mod", number, reason)

    def _start_a_run(self) -> None:
        self._frames, self._seconds = 1, 0
        for mod in self._accounts.mods:
            self._accounts[mod].lately = 0

    def _name_the_slow(self, frames: int) -> None:
        for mod in self._accounts.mods:
            seconds = min(self._accounts[mod].lately, self._seconds)
            if mod not in self._named and seconds >= max(_LARGE_SHARE * self._seconds, frames * _SLOW_FRAME / 2):
                self._named.add(mod)
                each = f"{seconds / self._seconds:.0%} of each, or {seconds / frames * 1e3:,.0f} ms"
                self._journal.about_mod(mod, f"it keeps frames slow: it takes {each}; see venus run --profile")
