"""Levels for the navigation tests."""

import math
import random
from itertools import pairwise

from physics_rig import block, do, part, run, state, thing

_LISTENER = """
function M.OnCreate(self)
  self.heard = {}
  for _, name in ipairs({ "arrived", "no_path" }) do
    self.behavior:Subscribe("venus:" .. name, function() table.insert(self.heard, name) end)
  end
end
"""
BODIES = {"bare": None, "controller": "kinematic_controller", "dynamic": "dynamic_character"}


def vector(point):
    return "Vector3.new({}, {}, {})".format(*point)


def path(game, world, start, goal, options="nil"):
    found = do(game, world, f"return Nav.FindPath({vector(start)}, {vector(goal)}, {options})")
    return found and [tuple(point) for point in found]


def length(points):
    return sum(math.dist(a, b) for a, b in pairwise(points))


def ramp(degrees, rise=3):
    """From the floor up to a deck that begins at x = 0."""
    angle = math.radians(degrees)
    middle = (-rise / math.tan(angle) / 2 + 0.1 * math.sin(angle), rise / 2 - 0.1 * math.cos(angle), 0)
    slope = block("Ramp", middle, (rise / math.sin(angle), 0.2, 3), rotation=[0, 0, degrees])
    return slope, block("Deck", (3, rise - 0.1, 0), (6, 0.2, 6))


def stairs(rise, tread=0.3, count=8):
    """Up to a deck that begins at x = 0."""
    steps = [
        block(f"Step{i}", ((i - count + 0.5) * tread, (i + 1) * rise / 2, 0), (tread, (i + 1) * rise, 3))
        for i in range(count)
    ]
    return *steps, block("Deck", (3, count * rise / 2, 0), (6, count * rise, 6))


def doorway(width):
    """In a wall along Z that crosses the whole floor."""
    return [block(f"Wall{side}", (0, 1.5, side * (20 + width / 2)), (0.4, 3, 40)) for side in (-1, 1)]


def agent(game, name, at, body="bare", **fields):
    """`at` is where its feet are."""
    game.script("listener", _LISTENER)
    parts = [part(BODIES[body])] if BODIES[body] else []
    origin = (at[0], at[1] + 1.02 * len(parts), at[2])
    return thing(name, origin, *parts, part("nav_agent", **fields), script="listener")


def send(game, world, **goals):
    """Each goal is a point or a name."""
    places = {name: f'find("{goal}")' if isinstance(goal, str) else vector(goal) for name, goal in goals.items()}
    do(game, world, " ".join(f'NavAgent.Get(find("{name}")):SetDestination({to})' for name, to in places.items()))


def heard(world, name):
    return list(state(world, name, "listener")["heard"])


def spot(world, name):
    position = world.find(name).position
    return position.x, position.z


def walk(world, names, most):
    """Until each has heard something. Gives how near any two came."""
    least = math.inf
    for _ in range(most // 4):
        run(world, 4)
        spots = [spot(world, name) for name in names]
        least = min([least, *(math.dist(a, b) for index, a in enumerate(spots) for b in spots[:index])])
        if all(heard(world, name) for name in names):
            break
    return least


def twigs(count):
    """An OBJ of triangles that cross, in a column 20 cm wide."""
    draw, points = random.Random(0).uniform, range(3 * count)
    corners = "".join(f"v {draw(-0.1, 0.1)} {n // 3 / 200 + draw(0, 0.05)} {draw(-0.1, 0.1)}\n" for n in points)
    return corners + "".join(f"f {n + 1} {n + 2} {n + 3}\n" for n in points[::3])
