"""Counts the pairs of colliders that overlap, and chooses which give way when they are past the budget."""

from bisect import bisect_left
from collections.abc import Callable

import numpy as np

from venus._base.accounts import RESERVE
from venus._features.physics.clumps import Clumps
from venus._features.physics.footprints import (
    COMPOUND,
    DYNAMIC,
    MESH,
    MOVES,
    REPORTS,
    SKIN,
    Flags,
    Numbers,
)
from venus._features.physics.prices import FREE, FREE_IN_COMPOUND, GLANCES, MUCH_LARGER, prices
from venus._features.physics.records import Standing
from venus._scene.bulk import Slots

MODS_SHARE = 1 - RESERVE
"""Of the budget. The rest is the game's alone."""


class Census:
    """It depends only on where the parts are, and not on which have given way before."""

    def __init__(self, clumps: Clumps, budget: int) -> None:
        self._clumps, self._budget = clumps, budget
        a, b, role, size = clumps.a, clumps.b, clumps.role, clumps.size
        # The first of each pair answers for it: the one that moves, or the smaller if both do.
        moves_a, moves_b = role[a] & MOVES, role[b] & MOVES
        swap = (moves_b > moves_a) | ((moves_b == moves_a) & (size[b] < size[a]))
        self._a, self._b = a, b = np.where(swap, b, a), np.where(swap, a, b)
        self._deep, self._of_mods = a == b, (clumps.owner[a] > 0) | (clumps.owner[b] > 0)
        self._peers = (role[a] & role[b] & MOVES > 0) & (size[b] < MUCH_LARGER * size[a]) & ~self._deep
        self._free = np.where(role & COMPOUND, FREE_IN_COMPOUND, FREE)
        self._out, self._ghost = np.zeros(len(clumps.of), np.bool_), np.zeros(len(role), np.bool_)
        self._units, self._weight, self._glances = prices(clumps, a, b)

    def pairs(self, accounts: int) -> Numbers:
        """How many each account has, free ones included. One of the game's and a mod's is the mod's."""
        return self._by_account(self._pairs(self._out) * (self._units > 0), accounts)

    def work(self, accounts: int) -> Numbers:
        """About what each account adds to a step, once `standings` has been asked."""
        kept = self._pairs(self._out)
        live = ~(self._ghost[self._a] & self._ghost[self._b])
        return self._by_account(kept * (self._units * self._weight * live + self._glances / GLANCES), accounts)

    def standings(self) -> Slots:
        """For each part. The game's own pairs are settled first, so that no mod's can change what becomes of them."""
        left = glances_left = float(self._budget)
        for mods, among in ((False, ~self._of_mods), (True, self._of_mods)):
            most = self._budget * (MODS_SHARE if mods else 1)
            glances_left -= self._thin(among, mods, min(most, glances_left))
            left -= self._part(among, mods, min(most, left))
        clumps = self._clumps
        standing = np.where(self._ghost, Standing.GHOST, Standing.IN)
        for ghost, other in ((self._a, self._b), (self._b, self._a)):
            unseen = self._ghost[ghost] & ~self._ghost[other] & (self._units > 0) & (clumps.role[ghost] & REPORTS > 0)
            standing[other[unseen & ((clumps.role[ghost] | clumps.role[other]) & DYNAMIC == 0)]] = Standing.ESCORT
        return np.where(self._out, Standing.OUT, standing[clumps.of])

    def _thin(self, among: Flags, mods: bool, most: float) -> float:
        """Leaves out the top of heaps that would be too dear even as ghosts. Gives what the rest cost."""
        glances = self._glances * among / GLANCES
        if (costs := self._pairs(self._out) * glances).sum() > most:
            self._leave_out(costs, mods, lambda out: (self._pairs(out) * glances).sum() <= most)
        return float((self._pairs(self._out) * glances).sum())

    def _part(self, among: Flags, mods: bool, most: float) -> float:
        """Makes ghosts until the pairs fit. Gives what is left of them."""
        clumps = self._clumps
        costs = self._costs(among, self._out, self._ghost)
        if costs.sum() <= most:
            return float(costs.sum())

        def fits(ghosts: Slots) -> bool:
            ghost = self._ghost.copy()
            ghost[ghosts] = True
            return bool(self._costs(among, self._out, ghost).sum() <= most)

        load, turn = self._shares(costs)
        moves, skin = clumps.role & MOVES > 0, clumps.role & SKIN > 0
        ours = (clumps.owner > 0) == mods
        # What stands still is the same to all but ghosts, so a mod may have the game's, while the game has no ghosts.
        still = (load > 0) & ~moves & (ours | skin | ~self._ghost[moves & ~ours].any())
        still &= clumps.role & MESH == 0  # It has no core, so what is on it would fall out of the world.
        movers = _ordered((load > 0) & moves & ours & (clumps.role & MESH == 0), turn, -load / clumps.count)
        # A ghost that passes through a terrain's skin rests on its core, which has far fewer faces.
        ladder = np.concatenate(((still & skin).nonzero()[0], movers))
        if not fits(ladder) and fits(longer := np.concatenate((ladder, _ordered(still & ~skin, clumps.size)))):
            ladder = longer
        self._ghost[fewest := _fewest(ladder, fits)] = True
        if len(fewest) and moves[last := fewest[-1]]:  # The rest of its heap would take turns, and be dear to remake.
            each = load / clumps.count
            alike = (clumps.owner == clumps.owner[last]) & (clumps.role == clumps.role[last])
            self._ghost |= alike & (clumps.size < MUCH_LARGER * clumps.size[last]) & (each > each[last] / 4)
        if (costs := self._costs(among, self._out, self._ghost)).sum() > most:
            self._leave_out(costs, mods, lambda out: self._costs(among, out, self._ghost).sum() <= most)
        return float(self._costs(among, self._out, self._ghost).sum())

    def _leave_out(self, costs: Numbers, mods: bool, fits: Callable[[Flags], bool]) -> None:
        def with_these(parts: Slots) -> Flags:
            out = self._out.copy()
            out[parts] = True
            return out

        clumps, (load, turn) = self._clumps, self._shares(costs)
        chosen = ((load > 0) & ((clumps.owner > 0) == mods))[clumps.of]
        # The largest clumps are worn down first, so the floor under a heap goes last.
        ladder = _ordered(chosen, turn[clumps.of], -clumps.rank, (clumps.role & MOVES == 0)[clumps.of])
        self._out = with_these(_fewest(ladder, lambda parts: fits(with_these(parts))))

    def _shares(self, costs: Numbers) -> tuple[Numbers, Numbers]:
        """For each clump, what its pairs cost and when its account's turn comes."""
        owner, count = self._clumps.owner, len(self._ghost)
        load = (np.bincount(self._a, costs, count) + np.bincount(self._b, costs, count)).astype(np.float64)
        return load, -self._by_account(costs, 1 + int(owner.max()))[owner]

    def _pairs(self, out: Flags) -> Numbers:
        """Of parts, for each pair of clumps."""
        kept = self._kept(out)
        return np.where(self._deep, (kept[self._a] - 1) / 2, kept[self._b]) * kept[self._a]

    def _kept(self, out: Flags) -> Numbers:
        return np.bincount(self._clumps.of, ~out, len(self._ghost)).astype(np.float64)

    def _costs(self, among: Flags, out: Flags, ghost: Flags) -> Numbers:
        a, b, kept = self._a, self._b, self._kept(out)
        units = self._units * (among & ~(ghost[a] & ghost[b]))
        each = np.where(self._deep, np.maximum(kept[a] - 1, 0) / 2, kept[b]) * units
        counted = (1 - self._free / np.maximum(np.bincount(a, each, len(kept)), self._free))[a]
        # Between two of a size, who answers is chance, and one must not overlap hundreds for nothing.
        units *= self._peers
        around = np.bincount(a, kept[b] * units, len(kept)) + np.bincount(b, kept[a] * units, len(kept))
        excess = 1 - 2 * FREE / np.maximum(around, 2 * FREE)
        counted = np.maximum(counted, np.maximum(excess[a], excess[b]) * self._peers)
        costs: Numbers = kept[a] * each * self._weight * np.where(self._deep, 1, counted)
        return costs

    def _by_account(self, amounts: Numbers, accounts: int) -> Numbers:
        mine, theirs = self._clumps.owner[self._a], self._clumps.owner[self._b]
        halves = np.bincount(np.where(mine > 0, mine, theirs), amounts, accounts)
        return (halves + np.bincount(np.where(theirs > 0, theirs, mine), amounts, accounts)) / 2


def _ordered(chosen: Flags, *keys: np.ndarray) -> Slots:
    at = chosen.nonzero()[0]
    return at[np.lexsort([key[at] for key in reversed(keys)])]


def _fewest(ladder: Slots, fits: Callable[[Slots], bool]) -> Slots:
    return ladder[: bisect_left(range(len(ladder)), True, key=lambda count: fits(ladder[:count]))]
