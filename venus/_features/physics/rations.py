"""Bounds the work that Python does for contacts in one step. It is counted and never timed, so that replays hold."""

from venus._features.physics.census import MODS_SHARE
from venus._features.physics.records import Body
from venus._scene.store import Store


class Rations:
    """Each body has some for itself. Past that it draws on the game's pool, or on the one that the mods share."""

    def __init__(self, store: Store, each: int, pool: int) -> None:
        self._short: Body | None = None
        self._was_short = False
        self._store, self._each, self._pool = store, each, pool
        self._used: dict[Body, int] = {}
        self._left = [pool, pool * MODS_SHARE]

    def refill(self) -> Body | None:
        """After a step. Gives the first body that went without, if none did in the step before."""
        if not (self._used or self._was_short):
            return None
        news, self._was_short = None if self._was_short else self._short, self._short is not None
        self._used.clear()
        self._short, self._left = None, [self._pool, self._pool * MODS_SHARE]
        return news

    def take(self, body: Body, amount: int, pooled: bool = False) -> bool:
        """The last to be granted may overdraw. With `pooled`, none of it is the body's own."""
        used = self._used[body] = self._used.get(body, 0) + amount
        if used <= self._each and not pooled:
            return True
        pool = self._store.owner.item(body.node.slot) > 0
        if self._left[pool] <= 0:
            self._short = self._short or body
            return False
        self._left[pool] -= amount
        return True
