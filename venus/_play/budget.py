"""The memory that decoded assets may take, and who gives way when it runs out."""

import math
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from venus import World
from venus._models.source import NoRoom

GAME, MB = "game", 1 << 20
# The game's own files are no stranger's, so low limits for scripts do not cost it its pictures.
_LEAST_FOR_GAME = 4096 * MB
# A mod may decode twice what mods can hold, and then that much again in so many seconds.
_REFILL_SECONDS = 60


@dataclass(eq=False)
class Charge:
    """What one asset holds."""

    owner: str = GAME
    size: int = 0
    used: float = math.inf
    """When it was last drawn or played."""
    is_idle: Callable[[], bool] = lambda: False
    evict: Callable[[], None] = lambda: None
    """Lets the asset go, and brings the size to 0."""


class Budget:
    """Mods together get what the game leaves of the limit: at most three quarters, and at least one."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._limit = 2 * (world.limits.memory + world.limits.host_memory) * MB
        self._held = Counter[str]()
        self._charges: dict[Charge, None] = {}
        self._paid_off: dict[str, float] = {}
        """When each mod will have made up for all that it has decoded."""
        self._too_much: dict[str, int] = {}
        """The least that each could not get in this frame."""

    def resize(self, charge: Charge, size: int) -> None:
        """Evicts what it has to. If that would not be enough it raises NoRoom, and evicts nothing."""
        owner, growth = charge.owner, size - charge.size
        if growth > 0:
            if (victims := self._victims(owner, growth)) is None:
                raise NoRoom(self.excuse(owner))
            for each in victims:
                each.evict()
        self._held[owner] += growth
        self._world.charge_assets(owner, growth)
        charge.size = size
        if size:
            self._charges[charge] = None
        else:
            self._charges.pop(charge, None)

    def fits(self, owner: str, size: int) -> bool:
        return not self.is_hasty(owner) and self._victims(owner, size) is not None

    def decoded(self, owner: str, size: int) -> None:
        """So that a mod which shows in turn more than fits is not decoded again in every frame."""
        if owner != GAME:
            since = max(self._paid_off.get(owner, 0), time.monotonic())
            self._paid_off[owner] = since + size / self._pool(0) * _REFILL_SECONDS

    def is_hasty(self, owner: str) -> bool:
        return self._paid_off.get(owner, 0) > time.monotonic() + 2 * _REFILL_SECONDS

    def excuse(self, owner: str) -> str:
        if owner == GAME:
            return f"the game's assets would take over {max(self._limit, _LEAST_FOR_GAME) / MB:,.0f} MB once decoded"
        if self.is_hasty(owner):
            return f"the mod {owner} goes through its assets faster than they may be decoded"
        pool, held = self._pool(self._held[GAME]) / MB, self._held[owner] / MB
        return f"it does not fit in the {pool:,.0f} MB for mods' decoded assets; the mod {owner} holds {held:,.0f} MB"

    def end_frame(self) -> None:
        self._too_much.clear()

    def _pool(self, of_game: int) -> float:
        return min(max(self._limit - of_game, self._limit / 4), self._limit * 3 / 4)

    def _victims(self, owner: str, growth: int) -> list[Charge] | None:
        held, victims = self._held.copy(), []
        held[owner] += growth
        of_mods = held.total() - held[GAME]

        def game_is_over() -> bool:
            return held[GAME] > max(self._limit, _LEAST_FOR_GAME)

        def mods_are_over() -> bool:
            return of_mods > self._pool(held[GAME])

        def take(charge: Charge) -> None:
            nonlocal of_mods
            victims.append(charge)
            held[charge.owner] -= charge.size
            of_mods -= charge.size * (charge.owner != GAME)

        if not (game_is_over() or mods_are_over()):
            return []
        if growth >= self._too_much.get(owner, math.inf):
            return None
        busy: dict[str, list[Charge]] = {}
        for each in sorted(self._charges, key=lambda each: (each.owner == GAME, each.used)):
            if not each.is_idle():
                if each.used < math.inf:  # Else it is the one that is being loaded.
                    busy.setdefault(each.owner, []).append(each)
            elif each.owner != GAME:
                if mods_are_over():
                    take(each)
            elif game_is_over() or (mods_are_over() and held[GAME] > self._limit / 4):
                take(each)
        # A mod gives way only to one that then still holds less, so two never take turns.
        richer = {mod: sorted(own, key=lambda each: each.size) for mod, own in busy.items() if mod not in (GAME, owner)}
        while mods_are_over() and richer:
            mod = max(richer, key=held.__getitem__)
            if owner != GAME and held[mod] <= held[owner]:
                break
            take(richer[mod].pop())
            if not richer[mod]:
                del richer[mod]
        if game_is_over() or mods_are_over():
            self._too_much[owner] = growth
            return None
        return victims
