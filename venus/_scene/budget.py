"""The `objects` limit, and `host_memory`, on the names, tags and fields that scripts and scenes make Python hold."""

from collections.abc import Callable, Iterable

from venus._base.accounts import RESERVE
from venus._base.errors import Refusal

# A text's place in an index or a table.
_OVERHEAD = 32


class Measured:
    """A value other than text whose size a script can choose."""

    __slots__ = ()

    def bytes_held(self) -> int:
        raise NotImplementedError


class Ballast(int, Measured):
    """Stands among a component's values for the bytes that its feature holds for it."""

    __slots__ = ()

    def bytes_held(self) -> int:
        return int(self)


def text_cost(text: str) -> int:
    return text.__sizeof__() + _OVERHEAD  # The same as `sys.getsizeof`, which takes five times as long.


def cost(values: Iterable[object]) -> int:
    """The bytes that those of `values` take whose size a script can choose."""
    total = 0
    for value in values:
        if type(value) is str:
            total += value.__sizeof__() + _OVERHEAD
        elif value is not None and isinstance(value, Measured):
            total += value.bytes_held()
    return total


class Budget:
    """A limit that all accounts draw on. Each object's share of it is on its owner's.

    The mods cannot have the game's reserve. At the limit, the game or a modest mod may overdraw if a mod has more than
    its share, and that mod then loses objects at the end of the frame.
    """

    def __init__(self, limit: float, refusal: str, accounts: int, asker: Callable[[], int]) -> None:
        self._limit, self._refusal, self._asker = limit, refusal, asker
        self._reserve = limit * RESERVE if accounts > 1 else 0
        self._share = (limit - self._reserve) / accounts
        self._left = limit - self._reserve
        """Down to the reserve."""
        self._mods = [0] * accounts
        self.overdrawn = False

    def used_by(self, account: int) -> int:
        return self._mods[account] if account else round(self._limit - self._reserve - self._left - sum(self._mods))

    def exchange(self, old: Iterable[object], new: Iterable[object], owner: int) -> None:
        """Call it before the change, which it may refuse."""
        self.spend(cost(new) - cost(old), owner)

    def spend(self, growth: int, owner: int) -> None:
        if growth > self._left:
            self.require(growth, owner)
        self._left -= growth
        if owner:
            self._mods[owner] += growth

    def has_room(self, growth: int) -> bool:
        """Whether anyone could spend that much."""
        return growth <= self._left

    def move(self, amount: int, former: int, owner: int) -> None:
        self._mods[former] -= amount if former else 0
        self._mods[owner] += amount if owner else 0

    def require(self, growth: int, owner: int) -> None:
        if growth <= max(self._left, 0):
            return
        asker, over = self._asker(), growth - self._left - self._reserve
        # What a mod adds to another's object cannot be told apart later, so it never comes out of the reserve.
        if not asker or asker == owner:
            over = max(over, self._mods_excess() + growth) if asker else over
            if over <= 0:
                return
            is_modest = not asker or self._mods[asker] + growth <= self._share
            if is_modest and over <= sum(max(used - self._share, 0) for used in self._mods):
                self.overdrawn = True
                return
        raise Refusal(self._refusal + (", less the quarter that is kept for the game" if asker else ""))

    def debt(self) -> tuple[int, float] | None:
        """The mod that is to pay for an overdraft, and how much. That has a margin, so that it is seldom needed."""
        over = max(-self._left - self._reserve, self._mods_excess())
        account = max(range(len(self._mods)), key=self._mods.__getitem__)
        excess = self._mods[account] - self._share
        return (account, min(over + self._limit / 20, excess)) if over > 0 and excess > 0 else None

    def _mods_excess(self) -> float:
        return sum(self._mods) - (self._limit - self._reserve)
