"""Keeps the working cells of emitters, from which Lua gives off particles."""

from collections.abc import Callable
from itertools import count

import numpy as np

from venus._features.feature import Context
from venus._features.particles.components import PARTICLES
from venus._features.particles.pool import MOST_IMAGES, Pool
from venus._scene.bulk import Rows, Slots
from venus._scene.columns import SLOT, Component

Riders = Callable[[Callable[[], Slots]], tuple[Slots, Rows] | None]
"""Given a way to get slots: which of them ride on bodies, by index, and their matrices between the last fixed steps."""

_LONGEST_NAME = 1024
_AT = PARTICLES.offsets
_SIZE, _COLOR, _LAST_COLOR, _POSE = _AT["size"], _AT["color"], _AT["last_color"], _AT["pose"]


class Emitters:
    def __init__(self, context: Context, pool: Pool, riders: Riders) -> None:
        self._context, self._pool, self._riders = context, pool, riders
        self._columns, self._serials = context.graph.columns(PARTICLES), count(1)
        self._numbers: dict[str, int] = {}
        """Of the images in the pool."""
        self._free: dict[int, list[int]] = {}
        """By account, the numbers that it has left for images."""
        self._collected: dict[int, int] = {}
        """By account, the frame in which it last found few to free."""

    @property
    def last_row(self) -> int:
        return len(self._columns.components) - 1

    def add(self, emitter: Component) -> None:
        cells, start = emitter.cells, emitter.start
        cells[start + _AT["serial"]], cells[start + _AT["payer"]] = next(self._serials), self._context.graph.asker()
        self.restyle(emitter)

    def restyle(self, emitter: Component) -> None:
        """Its next particles follow its fields as they are now."""
        cells, start, (size, color, image) = emitter.cells, emitter.start, emitter.held
        number = image and (self._numbers.get(image) or self._number(image[:_LONGEST_NAME], emitter))
        cells[start + _AT["batch"]] = 2 * (number or 0) + cells[start + _AT["additive"]]
        cells[start + _AT["last_size"]] = cells[start + _SIZE] if size is None else size
        at = start + _LAST_COLOR
        last = cells[start + _COLOR : start + _COLOR + 4] if color is None else tuple(color)
        cells[at], cells[at + 1], cells[at + 2], cells[at + 3] = last
        cells[start + _AT["style"]] = 0

    def drive(self, emitter: Component) -> None:
        """A mod that turns up another's emitter pays for what comes of it."""
        emitter.cells[emitter.start + _AT["driver"]] = self._context.graph.asker()

    def interrupt(self, emitter: Component) -> None:
        """So that it leaves no trail from where it last was."""
        emitter.cells[emitter.start + _AT["is_running"]] = 0

    def place_riders(self) -> None:
        """A body moves in fixed steps, so by its own position it would leave clumps at any other frame rate."""
        if found := self._riders(lambda: self._columns.table()[self._streaming(), SLOT].astype(np.intp)):
            table, rows, matrices = self._columns.table(), self._streaming()[found[0]], found[1]
            table[rows, _POSE : _POSE + 6] = np.hstack([matrices[:, :3, 3], matrices[:, :3, 1]])
            table[rows, _AT["is_placed"]] = 1

    def _streaming(self) -> Slots:
        table = self._columns.table()
        return np.flatnonzero((table[:, _AT["rate"]] > 0) & (table[:, SLOT] > 0))

    def _number(self, image: str, emitter: Component) -> int:
        if image in self._numbers:
            return self._numbers[image]
        account = self._context.graph.asker() or int(emitter.cells[emitter.start + _AT["payer"]]) or emitter.node.owner
        free = self._free.get(account) or self._collect(account)
        if not free:
            message = f"its particles have over {MOST_IMAGES:,} images at once, so the rest are drawn as dots"
            self._context.journal.about_mod(self._context.options.accounts.mods[account], message)
            return 0
        number = self._numbers[image] = free.pop()
        self._pool.images[number] = image
        return number

    def _collect(self, account: int) -> list[int]:
        """Frees the account's images that neither an emitter nor a particle has."""
        if self._collected.get(account) == self._context.clock.frame:
            return []
        table = self._columns.table()
        batches = np.concatenate([table[table[:, SLOT] > 0, _AT["batch"]], self._pool.counts.nonzero()[0]])
        own = np.arange(account * MOST_IMAGES, (account + 1) * MOST_IMAGES) + 1
        free: list[int] = own[~np.isin(own, batches // 2)][::-1].tolist()
        for number in free:
            self._numbers.pop(self._pool.images.pop(number, ""), None)
        if len(free) < MOST_IMAGES // 8:
            self._collected[account] = self._context.clock.frame
        self._free[account] = free
        return free
