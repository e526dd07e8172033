"""The velocities of all agents in one step, in numpy."""

from enum import IntEnum

import numpy as np

from venus._base.clock import FIXED_RATE
from venus._features.navigation.columns import cross
from venus._features.navigation.components import NAV_AGENT
from venus._features.navigation.solids import Floats, Ints

DT = 1 / FIXED_RATE


def _cells(name: str) -> slice:
    return slice(NAV_AGENT.offsets[name], NAV_AGENT.offsets[name] + NAV_AGENT.widths[name])


SPEED, STOP_DISTANCE, FALL, STAGE = map(NAV_AGENT.offsets.__getitem__, ("speed", "stop_distance", "fall", "stage"))
VELOCITY, FEET = _cells("velocity"), _cells("feet")
"""In the last step, and at its start."""
BEHIND, AHEAD, GOAL = _cells("behind"), _cells("ahead"), _cells("goal")
"""The corners at the ends of the leg that it is on, and the last."""
FURTHER, REACH = NAV_AGENT.offsets["further"], NAV_AGENT.offsets["reach"]
"""The length of the legs after this one; how near it can get to the character that it follows."""
LEAST, STALLED = NAV_AGENT.offsets["least"], NAV_AGENT.offsets["stalled"]
"""The shortest that the way still to go has been, and for how many steps that has not fallen."""
WASTED = NAV_AGENT.offsets["wasted"]
"""How far it would have walked since it, or one in the same queue, last got any nearer."""
WORKING = slice(VELOCITY.start, FEET.stop)

# Agents look this far past each other's sides, in metres, and this far ahead, in seconds.
_LOOKOUT, _FORESIGHT = 2.0, 1.0
_GAP, _BERTH = 0.06, 0.15
# In each of three rows of cells. It bounds the work in a heap.
_MOST_NEIGHBOURS = 32
_PATIENCE = FIXED_RATE // 2
# How many can back away one behind another. A line cannot move unless its last does.
_LONGEST_LINE = 64


class Stage(IntEnum):
    IDLE = 0
    ARRIVED = 1
    JOINING = 2
    """It is off the map, and on its way to the start of its path."""
    WALKING = 3


def lengths(vectors: Floats) -> Floats:
    return np.hypot(vectors[:, 0], vectors[:, 1])


def dot(a: Floats, b: Floats) -> Floats:
    return a[:, 0] * b[:, 0] + a[:, 1] * b[:, 1]


class Neighbours:
    """Pairs of a walking agent and another that is near it, on the same floor."""

    def __init__(self, feet: Floats, sizes: Floats, walking: Ints) -> None:
        radius, height = sizes[:, 0], sizes[:, 1]
        cells = (feet[:, ::2] // (2 * radius.max() + _LOOKOUT)).astype(np.int64)
        keys = (cells[:, 0] << 32) + cells[:, 1]
        order = np.argsort(keys, kind="stable")
        rows = (keys[walking, None] + (np.arange(-1, 2) << 32)).ravel()
        first, last = np.searchsorted(keys[order], (rows - 1, rows + 2))
        counts = np.minimum(last - first, _MOST_NEIGHBOURS)
        first += (last - first - counts) // 2
        one = walking.repeat(3).repeat(counts)
        other = order[np.arange(len(one)) + (first - counts.cumsum() + counts).repeat(counts)]
        x, y, z = (column[other] - column[one] for column in feet.T)
        distance, touching = np.hypot(x, z), radius[one] + radius[other]
        keep = np.flatnonzero(
            (distance < touching + _LOOKOUT) & (one != other) & (y < height[one]) & (-y < height[other])
        )
        self.one, self.other, self.touching, self.distance = one[keep], other[keep], touching[keep], distance[keep]
        self.offset = np.column_stack([x[keep], z[keep]])
        self.gap = self.distance - self.touching

    def crowded_out(self, rows: Floats, feet: Floats, left: Floats) -> Ints:
        """Those that can get no nearer, since they have met an agent that stands at their goal or waits round it."""
        near = np.flatnonzero((self.gap < _BERTH + _GAP) & (rows[self.other, STAGE] <= Stage.ARRIVED))
        one, other, touching = self.one[near], self.other[near], self.touching[near]
        goal = rows[one, GOAL]
        away = np.linalg.norm(feet[other] - goal, axis=1)
        shares = (rows[other, STAGE] == Stage.ARRIVED) & (np.linalg.norm(rows[other, GOAL] - goal, axis=1) < touching)
        is_there = (away < touching) & (left[one] < 3 * touching)
        if shares.any():
            # It goes on round a crowd until it is about as near as so many can be packed.
            goals = np.sort(rows[rows[:, STAGE] == Stage.ARRIVED, GOAL][:, ::2].round() @ (1, 1j))
            theirs = rows[other, GOAL][:, ::2].round() @ (1, 1j)
            count = np.searchsorted(goals, theirs, "right") - np.searchsorted(goals, theirs)
            is_there |= shares & (left[one] < touching * (0.7 + 0.55 * np.sqrt(count)) + rows[one, STALLED] / _PATIENCE)
        found: Ints = one[is_there]
        return found

    def share_progress(self, rows: Floats) -> None:
        """One that waits in a queue is not blocked while any part of that moves."""
        near = (self.gap < _LOOKOUT / 2) & (rows[self.other, STAGE] >= Stage.JOINING) & (rows[self.other, SPEED] > 0)
        np.minimum.at(rows[:, WASTED], self.one[near], rows[self.other[near], WASTED])

    def avoid(self, rows: Floats, wanted: Floats, left: Floats) -> Floats:
        """Bends the wanted velocities, and then takes out of them whatever would lead into another agent."""
        one, other, count = self.one, self.other, len(wanted)
        speed, closing = lengths(wanted), wanted[one] - wanted[other]
        when = dot(self.offset, closing) / (dot(closing, closing) + 1e-9)
        miss = cross(closing, self.offset) / (lengths(closing) + 1e-9)
        on_course = (when > 0) & (np.abs(miss) < self.touching + _BERTH) & (dot(self.offset, wanted[one]) > 0)
        threat = np.flatnonzero(on_course & (self.gap < np.minimum(left[one], speed[one] * _FORESIGHT + _BERTH)))
        from_goal = lengths((rows[other[threat], FEET] - rows[one[threat], GOAL])[:, ::2])
        threat = threat[from_goal > self.touching[threat] / 2]
        # Where two ways merge, the one behind falls in line.
        mine, theirs = one[threat], other[threat]
        merges = dot(wanted[mine], wanted[theirs]) > 0.3 * speed[mine] * speed[theirs]
        merges &= speed[mine] < 1.1 * speed[theirs]
        is_behind = merges & (dot(self.offset[threat], wanted[mine] + wanted[theirs]) > 0)
        pace = np.ones(count)
        np.minimum.at(pace, mine[is_behind], (0.4 + self.gap[threat[is_behind]] / _BERTH / 4).clip(0.4, 1))
        # In a jam, one that has the right of way goes straight on: turning aside could only take it into a wall.
        is_stalled = rows[:, STALLED] > _PATIENCE
        leads = is_stalled[mine] & is_stalled[theirs] & (speed[theirs] > 0) & (left[mine] < left[theirs])
        leads &= dot(wanted[mine], wanted[theirs]) > -0.9 * speed[mine] * speed[theirs]  # But head on, both turn.
        threat = threat[~(merges | leads)]
        # Both see the same miss, so they turn opposite ways. Head on, each keeps to the same hand.
        side = np.where(miss[threat] > 1e-3, -1.0, 1.0)
        # A wall or an edge may shut that way round one that stands still, so it then tries each hand in turn.
        stalled = rows[one[threat], STALLED] * (speed[other[threat]] == 0)
        side = np.where(stalled > _PATIENCE, (stalled - _PATIENCE) // FIXED_RATE % 2 * 2 - 1, side)
        urge = (1 - np.abs(miss[threat]) / (self.touching[threat] + _BERTH)) ** 0.5
        urge[stalled > _PATIENCE] = 2
        turn = np.bincount(one[threat], side * urge * (1 - self.gap[threat] / _LOOKOUT), count).clip(-1.2, 1.2)
        velocity: Floats = (wanted + wanted[:, ::-1] * (-1, 1) * turn[:, None]) * (pace / np.hypot(1, turn))[:, None]

        near = np.flatnonzero(self.gap < _GAP + (speed[one] + speed[other]) * DT + _BERTH)
        if not len(near):
            return velocity
        one, other, gap = one[near], other[near], self.gap[near]
        normal = self.offset[near] / (self.distance[near, None] + 1e-12)
        coincide = self.distance[near] < 1e-9
        angle = np.minimum(one, other)[coincide] + 2.0 * np.maximum(one, other)[coincide]
        normal[coincide] = np.column_stack([np.cos(angle), np.sin(angle)]) * np.sign(one - other)[coincide, None]
        # Of two that block each other, as in a doorway, the one with further to go backs away. So do those behind it.
        defers = is_stalled[one] & (speed[other] > 0)
        defers &= (left[other] < left[one]) | ((left[other] == left[one]) & (other < one))
        pressing, has_yielded = wanted.copy(), np.zeros_like(defers)
        for _ in range(_LONGEST_LINE * defers.any()):
            yields = defers & (dot(pressing[other], normal) < -0.02 * speed[other])
            if not (yields & ~has_yielded).any():
                break
            has_yielded |= yields
            away = (normal[yields, ::-1] * (-0.4, 0.4) - normal[yields] * 0.9) * speed[one[yields], None]
            velocity[one[yields]] = pressing[one[yields]] = away
        leaving = 0.6 * np.maximum(dot(rows[other, VELOCITY][:, ::2], normal), 0) * (speed[other] > 0)
        allowed = np.maximum((gap - _GAP) / (2 * DT) + leaving, -speed[one] / 2)
        for _ in range(3):
            excess = np.maximum(dot(velocity[one], normal) - allowed, 0)
            blockers = np.maximum(np.bincount(one, excess > 0, count), 1)
            for axis in range(2):
                velocity[:, axis] -= np.bincount(one, excess * normal[:, axis], count) / blockers
        velocity *= np.minimum(speed / (lengths(velocity) + 1e-12), 1)[:, None]
        # What is left over after that is had by going slower.
        room, closing = np.maximum(gap - _GAP / 3, 0) / (2 * DT) + leaving, dot(velocity[one], normal)
        over, pace = np.flatnonzero((closing > room + 1e-9) & (gap > -_BERTH)), np.ones(count)
        np.minimum.at(pace, one[over], room[over] / closing[over])
        velocity *= pace[:, None]
        return velocity
