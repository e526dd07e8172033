"""Nav.FindPath and Nav.Nearest."""

import json
import math
import random
import time
from itertools import pairwise

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from nav_rig import doorway, length, path, ramp, stairs, vector
from physics_rig import FLOOR, block, build, do, part, terrain, thing
from pytest import approx

import venus
from venus._features.navigation.tile import Tile

WEST, EAST = (-8, 0, 0), (8, 0, 0)


@pytest.mark.parametrize(("degrees", "climbs"), [(20, True), (45, True), (50, True), (55, False)])
def test_a_ramp_is_climbed_up_to_fifty_degrees(project, degrees, climbs):
    found = path(project, build(project, FLOOR, *ramp(degrees)), (-12, 0, 0), (3, 3, 0))
    foot = -3 / math.tan(math.radians(degrees))
    expected = [(-12, 0, 0), (foot, 0, 0), (0, 3, 0), (3, 3, 0)]
    assert found == ([approx(point, abs=0.02) for point in expected] if climbs else None)


@pytest.mark.parametrize("count", [1, 8])
@pytest.mark.parametrize(("rise", "climbs"), [(0.25, True), (0.3, True), (0.4, False)])
def test_steps_are_climbed_up_to_thirty_centimetres_and_never_jumped_off(project, rise, climbs, count):
    world = build(project, FLOOR, *stairs(rise, count=count))
    top = (3, rise * count, 0)
    assert bool(path(project, world, WEST, top)) == bool(path(project, world, top, WEST)) == climbs


@pytest.mark.parametrize("turn", [0, 31])
@pytest.mark.parametrize(("width", "fits"), [(1.02, True), (0.98, False)])
def test_a_doorway_must_be_wider_than_the_walker(project, width, fits, turn):
    world = build(project, thing("House", (0, 0, 0), rotation=[0, turn, 0], children=[FLOOR, *doorway(width)]))
    assert bool(path(project, world, (-8, 0, 3), EAST)) == fits
    assert path(project, world, (-8, 0, 3), EAST, "{radius = 0.45}")


def test_floors_above_one_another_are_kept_apart(project):
    world = build(project, FLOOR, *ramp(30))
    assert length(path(project, world, (3, 0, -8), (3, 0, 8))) == approx(16)
    assert length(path(project, world, (3, 0, -8), (3, 0, 8), "{height = 2.9}")) > 17
    assert 15 < length(path(project, world, (3, 0, 0), (3, 3, 0))) < 19
    assert tuple(do(project, world, "return Nav.Nearest(Vector3.new(3, 2, 1))")) == approx((3, 3, 1))


@pytest.mark.parametrize(("gap", "crosses"), [(0.05, True), (0.3, False)])
def test_a_crack_is_walked_over(project, gap, crosses):
    slabs = [block(f"Slab{side}", (side * (5 + gap / 2), -0.5, 0), (10, 1, 6 + side)) for side in (-1, 1)]
    assert bool(path(project, build(project, *slabs), WEST, EAST)) == crosses


@pytest.mark.parametrize(
    ("fields", "keys", "reach"),
    [
        ({"shape": "sphere", "radius": 2}, {}, 2),
        ({"shape": "sphere"}, {"scale": [1, 4, 1]}, 2),
        ({"shape": "cylinder", "radius": 3}, {}, 3),
        ({"shape": "cylinder", "radius": 1, "height": 6}, {"rotation": [90, 0, 0]}, 3),
        ({"shape": "capsule", "radius": 1, "height": 6}, {"rotation": [90, 0, 0]}, 3),
        ({"size": [1, 4, 1]}, {"scale": [6, 1, -1], "rotation": [0, 90, 0]}, 3),
        ({"size": [1, 4, 6], "center": [0, 0, 1]}, {}, 2),
    ],
)
def test_it_goes_round_every_shape(project, fields, keys, reach):
    world = build(project, FLOOR, thing("Rock", (0, 1, 0), part("collider", **fields), **keys))
    assert max(abs(z) for _, _, z in path(project, world, WEST, EAST)) == approx(reach + 0.5, abs=0.1)


def test_only_static_solids_are_in_the_way(project):
    wall = (0, 1, 0), (1, 2, 8)
    world = build(
        project,
        FLOOR,
        thing("Trigger", wall[0], part("collider", size=[1, 2, 8], trigger=True)),
        thing("Lift", (0, 0, 0), part("rigid_body", kind="kinematic"), children=[block("Side", *wall)]),
        block("Walker", *wall, part("nav_agent")),
        thing("Pebble", (3, 0.1, 0), part("collider", shape="sphere", radius=0.1)),
    )
    assert length(path(project, world, WEST, EAST)) == approx(16, abs=0.1)
    for change, undo in (
        ('body("Lift"):SetKind("static")', 'body("Lift"):SetKind("kinematic")'),
        ('Collider.Get(find("Trigger")):SetTrigger(false)', 'find("Trigger"):SetPosition(Vector3.new(0, 1, 20))'),
        ('NavAgent.Detach(find("Walker"))', 'find("Walker"):SetActive(false)'),
    ):
        do(project, world, change)
        assert length(path(project, world, WEST, EAST)) > 18
        do(project, world, undo)
        assert length(path(project, world, WEST, EAST)) < 16.1


def test_a_cave_is_a_way_once_it_is_dug_through(project):
    world = build(project, terrain(((-20, -1, -4), (20, -1, 4)), ((-2, 0, -4), (1, 5, 4))))
    dig = 'for x = -2, 1 do for z = 0, 1 do VoxelTerrain.Get(find("Land")):SetVoxel(x, {}, z, false) end end'
    for y in (0, 1):
        assert path(project, world, WEST, EAST) is None
        do(project, world, dig.format(y))
    assert length(path(project, world, WEST, EAST)) == approx(16, abs=0.1)


def test_a_slab_of_a_kilometre_with_a_sealed_room(project):
    walls = [block(f"W{at}", (400 + at[0], 1, at[1]), size) for at, size in ROOM]
    world = build(project, block("Floor", (0, -0.5, 0), (1000, 1, 1000)), *walls)
    assert length(path(project, world, (-490, 0, -490), (490, 0, 490))) == approx(980 * 2**0.5)
    why = do(project, world, f"return select(2, Nav.FindPath({vector(WEST)}, Vector3.new(400, 0, 0)))")
    assert why == "no way leads from (-8, 0, 0) to (400, 0, 0)"


ROOM = [((3, 0), (0.5, 2, 6)), ((-3, 0), (0.5, 2, 6)), ((0, 3), (6, 2, 0.5)), ((0, -3), (6, 2, 0.5))]


def test_with_no_ground_there_is_no_answer(game):
    said = game.lua("print(Nav.Nearest(Vector3.zero), Nav.FindPath(Vector3.zero, Vector3.one))")
    assert said[0].startswith("nil\tnil\tthere is nowhere to stand")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("Nav.FindPath(Vector3.zero, 1)", "argument 2 must be a Vector3"),
        ("Nav.Nearest(Vector3.zero, {raduis = 1})", 'did you mean "radius"'),
        ("Nav.Nearest(Vector3.zero, {height = 0 / 0})", "height must be from 0.01 to 50"),
        ("Nav.Nearest(Vector3.zero, {radius = '1'})", "radius must be a number"),
        ("NavAgent.Attach(self.object):SetDestination('Door')", "must be a Vector3 or a GameObject"),
    ],
)
def test_a_mistake_is_named(project, call, message):
    assert message in project.lua_error(call).message


@pytest.mark.slow
def test_a_level_that_is_too_much_to_map_is_refused(project, ample_time, monkeypatch):
    heap = [block(f"B{i}", (0, 1, 0), (6, 1, 0.2), rotation=[0, i, 0]) for i in range(300)]
    world = build(project, FLOOR, *heap)
    ask = f"return select(2, pcall(Nav.FindPath, {vector(WEST)}, {vector(EAST)}))"
    assert "too detailed to map near" in do(project, world, ask)
    monkeypatch.setattr("venus._features.navigation.measures.MOST_FACES", 150)
    assert "too large to map" in do(project, build(project, FLOOR, *scattered(0, 150)), ask)


def scattered(seed, count):
    chance = random.Random(seed)
    between = chance.uniform
    return [
        block(
            f"B{i}",
            (between(-24, 24), 1, between(-24, 24)),
            (between(0.2, 0.9), 2, between(0.5, 6)),
            rotation=[0, chance.choice([0, between(0, 180)]), 0],
        )
        for i in range(count)
    ]


def outline(box):
    (x, _, z), (width, _, depth) = box["position"], box["components"][0]["size"]
    square = shapely.box(x - width / 2, z - depth / 2, x + width / 2, z + depth / 2)
    return shapely.affinity.rotate(square, -box["rotation"][1])


def shortest(free, start, goal):
    """By Dijkstra, over the corners that see each other."""
    points = [start, goal, *map(tuple, shapely.get_coordinates(free))]
    roomy, best, done = free.buffer(1e-6, join_style="mitre"), {start: 0}, set()
    shapely.prepare(roomy)
    while (here := min(best.keys() - done, key=lambda at: best[at] + math.dist(at, goal), default=goal)) != goal:
        done.add(here)
        for there, sees in zip(points, roomy.covers(shapely.linestrings([(here, to) for to in points])), strict=True):
            if sees:
                best[there] = min(best.get(there, math.inf), best[here] + math.dist(here, there))
    return best.get(goal)


@settings(max_examples=3)
@given(st.integers(0, 10**6))
def test_paths_keep_clear_and_are_nearly_the_shortest(project, seed):
    boxes = scattered(seed, 60)
    world, solid = build(project, FLOOR, *boxes), shapely.union_all([outline(box) for box in boxes])
    free = shapely.box(-29.5, -29.5, 29.5, 29.5) - solid.buffer(0.5, quad_segs=2)
    start, goal = (-28, seed % 50 - 25), (28, seed // 50 % 50 - 25)
    found = path(project, world, (start[0], 0, start[1]), (goal[0], 0, goal[1]))
    assert shapely.LineString([point[::2] for point in found]).distance(solid) > 0.47
    assert length(found) < 1.05 * shortest(free, start, goal)


@settings(max_examples=3)
@given(st.integers(0, 10**6))
def test_over_tumbled_shapes_a_path_stays_on_the_ground(project, seed):
    between = random.Random(seed).uniform
    rocks = [
        thing(
            f"R{i}",
            (between(-9, 9), between(-1, 1.5), between(-9, 9)),
            part("collider", shape=("box", "box", "sphere", "capsule")[i % 4], size=[between(1, 6), 0.5, 3]),
            rotation=[between(-40, 40), between(0, 360), between(-40, 40)],
        )
        for i in range(24)
    ]
    world = build(project, FLOOR, *rocks)
    found = path(project, world, (-14, 0, -3), (14, 0, 3))
    middles = [[(p + q) / 2 for p, q in zip(a, b, strict=True)] for a, b in pairwise(found)]
    probe = "for _, at in ipairs({%s}) do table.insert(out, Physics.Raycast(at + Vector3.up, -Vector3.up).distance) end"
    drops = do(project, world, f"local out = {{}} {probe % ', '.join(map(vector, middles))} return out")
    assert list(drops) == approx([1] * len(middles), abs=0.32)


@pytest.mark.slow
def test_a_path_does_not_depend_on_how_the_level_came_about(project):
    boxes, extra = scattered(1, 80), scattered(2, 60)
    direct = path(project, build(project, FLOOR, *boxes), (-28, 0, -20), (28, 0, 9))
    away = [{**box, "position": [0, 1, 0]} for box in boxes[:5]]
    level = {"objects": [*boxes[:4:-1], thing("Extra", (0, 0, 0), children=extra), *away, FLOOR]}
    for room in (256, 0.5):  # With little room, tiles are dropped and made again.
        world = project.load(json.dumps(level), limits=venus.Limits(host_memory=room))
        path(project, world, (-28, 0, 20), (28, 0, -9))
        world.find("Extra").destroy()
        for box in boxes[:5]:
            do(project, world, f'find("{box["name"]}"):SetPosition({vector(box["position"])})')
            path(project, world, WEST, EAST)
        assert path(project, world, (-28, 0, -20), (28, 0, 9)) == direct


def model(project, name, vertices, faces):
    lines = [*("v {} {} {}".format(*at) for at in vertices), *("f " + " ".join(str(i + 1) for i in f) for f in faces)]
    return project.write(f"assets/{name}.obj", "\n".join(lines)).name


def test_a_mesh_wall_has_a_gap_where_its_hull_has_none(project):
    corners = [(x, y, z) for x, z in ((2, -4), (0, -0.6), (0, 0.6), (2, 4)) for y in (0, 3)]
    gate = model(project, "gate", corners, [(0, 1, 3, 2), (4, 5, 7, 6)])
    world = build(project, FLOOR, thing("Gate", (0, 0, 0), part("collider", shape="mesh", model=gate)))
    assert length(path(project, world, WEST, EAST)) == approx(16)
    assert length(path(project, world, (-8, 0, 1.5), (8, 0, 1.5))) > 16.2
    do(project, world, 'Collider.Get(find("Gate")):SetShape("convex")')
    assert max(abs(z) for _, _, z in path(project, world, WEST, EAST)) == approx(4.5, abs=0.1)


def test_a_path_lies_on_hills_of_mesh_and_goes_round_a_steep_one(project):
    def height(x, z):
        return math.sin(x / 3) * math.cos(z / 4) + 9 * (abs(x) < 3 and abs(z) < 3)

    side = range(-12, 13)
    quads = [(25 * i + j, 25 * i + j + 1, 25 * i + j + 26, 25 * i + j + 25) for i in range(24) for j in range(24)]
    hills = model(project, "hills", [(x, height(x, z), z) for x in side for z in side], quads)
    world = build(project, thing("Hills", (0, 0, 0), part("collider", shape="mesh", model=hills)))
    found = path(project, world, (-10, 0, 0), (10, 0, 0))
    assert 20 < length(found) < 22.5 and min(max(abs(x), abs(z)) for x, _, z in found) > 3
    assert [y for _, y, _ in found] == approx([height(x, z) for x, _, z in found], abs=0.05)


def test_a_script_that_does_nothing_but_map_is_halted(project, monkeypatch):
    monkeypatch.setattr("venus._features.navigation._GRACE", 0.3)
    world = project.load(json.dumps({"objects": [FLOOR, *scattered(0, 80)]}), limits=venus.Limits(time=0.1))
    ask = "Nav.Nearest(Vector3.zero, {radius = math.random() + 0.1})"
    project.script("churn", f"function M.OnCreate() while true do {ask} end end")
    world.create("A").attach("churn")
    assert "ran past the time limit" in world.errors[0].message


def test_many_wide_storeys_are_no_burden(project, ample_time):
    world = build(project, *(block(f"S{i}", (0, 3 * i - 0.5, 0), (1000, 1, 1000)) for i in range(60)))
    assert path(project, world, (-400, 30, 0), (400, 30, 0)) == [approx((-400, 30, 0)), approx((400, 30, 0))]


def test_a_mod_gets_no_grace_for_mapping_the_level_over_and_over(project, monkeypatch):
    monkeypatch.setattr("time.thread_time", lambda: 0)  # So that a grace would never run out.
    ask = "Nav.FindPath(Vector3.new(-25, 0, -25), Vector3.new(25, 0, 25), {radius = 0.3 + n / 1e4})"
    bodies = {"careless": f"for n = 1, 80 do {ask} end", "honest": f"local n = 0; print({ask} ~= nil)"}
    for mod, body in bodies.items():
        project.write(f"mods/{mod}/mod.yaml", f"{{id: {mod}, version: 1}}")
        project.write(f"mods/{mod}/scripts/init.lua", f"return {{Update = function(self) {body} end}}")
    posts = [block(f"Post{i}", (i % 10 * 4 - 18, 1, i // 10 * 4 - 18), (1, 2, 1)) for i in range(100)]
    project.write("venus.yaml", "limits: {time: 0.5}")
    world = build(project, FLOOR, *posts)
    world.step()
    assert [(error.mod, "time limit" in error.message) for error in world.errors] == [("careless", True)]
    assert project.printed() == ["true"]


@pytest.mark.slow
@pytest.mark.parametrize("times", [1, 1e9])
def test_mapping_halts_the_game_only_if_it_is_done_over_and_over(project, monkeypatch, times):
    def slow_tile(*given):
        until = time.thread_time() + 0.7
        while time.thread_time() < until:
            pass
        return Tile(*given)

    monkeypatch.setattr("venus._features.navigation._GRACE", 0)
    monkeypatch.setattr("venus._features.navigation.navmesh.Tile", slow_tile)
    ask = "Nav.FindPath(Vector3.one, Vector3.one * 2, {radius = 0.3 + n / 100})"
    project.script("a", f"function M.OnCreate() for n = 1, {times} do {ask} end end")
    project.write("venus.yaml", "limits: {time: 0.5}")
    world = build(project, FLOOR, thing("A", (0, 0, 0), script="a"))
    assert ["time limit" in error.message for error in world.errors] == [True] * (times > 1)
