"""A flat surface acts flat, however it is pieced together."""

import math

import pytest
from physics_rig import FLOOR, ball, block, build, do, log, noter, part, run, thing
from pytest import approx

pytestmark = pytest.mark.slow

CELLS = [(x, z) for x in range(-2, 12) for z in range(-1, 3)]
ICE = {"friction": 0}


def tile(at, size=(1, 1, 1), **keys):
    return thing("Tile", at, part("collider", size=list(size), **ICE), **keys)


def land(at, low, high, **fields):
    return thing("Land", at, part("voxel_terrain", boxes=[{"from": low, "to": high}], **ICE, **fields))


def mover(shape, at, velocity, rotation=(0, 0, 0), **fields):
    body = part("rigid_body", velocity=list(velocity))
    return thing("Mover", at, part("collider", shape=shape, **ICE, **fields), body, rotation=list(rotation))


TILES = [tile((x, -0.5, z)) for x, z in CELLS]
FLOORS = {
    "tiles": TILES,
    "thin, turned tiles": [tile((x, -0.05, z), (1.5, 0.1, 1.5), rotation=[0, 37 * x + 11 * z, 0]) for x, z in CELLS],
    "one kinematic body": [thing("Deck", (0, 0, 0), part("rigid_body", kind="kinematic"), children=TILES)],
    "chunks": [land((2, -1, 0), [-20, 0, -20], [40, 3, 20], voxel_size=0.25)],
    "terrains and a tile": [
        land((0, -1, 0), [-9, 0, -9], [1, 0, 9]),
        tile((3, -0.5, 0), (2, 1, 20)),
        land((4, -1, 0), [0, 0, -9], [1, 0, 9]),
        land((6, -1, 0.3), [0, 0, -9], [9, 0, 9]),
    ],
}


def track(world, frames):
    return [tuple(run(world, 1).find("Mover").position) for _ in range(frames)]


@pytest.mark.parametrize("floor", FLOORS)
@pytest.mark.parametrize(("shape", "height"), [("box", 0.5), ("sphere", 0.5), ("capsule", 1)])
@pytest.mark.parametrize("speed", [7, 40])
def test_a_body_slides_straight_over_seams(project, floor, shape, height, speed):
    frames = 480 // speed
    places = track(build(project, *FLOORS[floor], mover(shape, (0, height, 0.2), (speed, 0, 1))), frames)
    assert places[-1] == approx((8 * frames * speed / 480, height, 0.2 + frames / 60), abs=0.02)
    assert max(y for _, y, _ in places) < height + 0.005


@pytest.mark.parametrize("floor", FLOORS)
@pytest.mark.parametrize("shape", ["box", "sphere"])
def test_a_body_bounces_straight_up_beside_a_seam(project, floor, shape):
    places = track(build(project, *FLOORS[floor], mover(shape, (1.9, 6, 0.3), (0, 0, 0), restitution=0.8)), 125)
    assert (places[-1][0], places[-1][2]) == approx((1.9, 0.3), abs=0.02)
    assert max(y for _, y, _ in places[70:]) == approx(0.5 + 5.5 * 0.8**2, abs=0.6)


@pytest.mark.parametrize(
    "wall",
    [[tile((x, y + 0.5, -1)) for x in range(-2, 12) for y in range(2)], [land((0, 0, -1.5), [-9, 0, 0], [20, 3, 0])]],
    ids=["bricks", "terrain"],
)
@pytest.mark.parametrize("shape", ["box", "sphere"])
def test_a_body_slides_along_a_wall(project, wall, shape):
    world = build(project, tile((0, -0.5, 0), (80, 1, 80)), *wall, mover(shape, (0, 0.5, 0.1), (6, 0, -1)))
    assert track(world, 90)[-1] == approx((9, 0.5, 0), abs=0.1)


@pytest.mark.parametrize("yaw", [0, 20])
def test_a_box_slides_along_the_rim_of_a_terrain(project, yaw):
    world = build(
        project, land((0, -1, 0), [-9, 0, -4], [20, 0, -1]), mover("box", (0, 0.5, -0.3), (6, 0, 0), (0, yaw, 0))
    )
    assert track(world, 90)[-1] == approx((9, 0.5, -0.3), abs=0.02)


def test_a_body_of_flush_parts_is_flat_too(project):
    raft = thing("Raft", (0, 0, 0), part("rigid_body", mass=1000), children=TILES)
    world = build(project, tile((0, -1.5, 0), (80, 1, 80)), raft, mover("box", (0, 0.5, 0.2), (7, 0, 0)))
    assert track(world, 60)[-1] == approx((7, 0.5, 0.2), abs=0.03)


@pytest.mark.parametrize("speed", [3, 40])
@pytest.mark.parametrize(
    "step", [tile((5, -0.4, 0), (1, 1.2, 3)), land((4.5, -0.8, -2), [0, 0, 0], [0, 0, 3])], ids=["tile", "terrain"]
)
def test_a_real_step_stops_a_box(project, step, speed):
    box = mover("box", (0, 0.15, 0), (speed, 0, 0), size=[1, 0.3, 1])
    box["components"][1]["lock_rotation"] = True
    assert track(build(project, *TILES, step, box), 100)[-1][0] == approx(4, abs=0.1)


def test_a_ball_falls_off_a_real_edge_and_settles_in_a_real_gap(project):
    world = build(project, tile((0, -0.5, 0)), tile((1, -0.5, 0)), mover("sphere", (0.51, 1, 0.6), (0, 0, 0)))
    x, y, z = track(world, 90)[-1]
    assert (x == approx(0.51, abs=0.01), y < -1, z > 1) == (True, True, True)
    world = build(project, tile((0, -0.5, 0)), tile((1.6, -0.5, 0)), mover("sphere", (0.8, 0.6, 0), (0, 0, 0)))
    assert track(world, 90)[-1] == approx((0.8, math.sqrt(0.5**2 - 0.3**2), 0), abs=0.01)


def test_a_neighbour_that_a_body_does_not_meet_hides_no_edge(project):
    ghost = block("Ghost", (1, -0.5, 0), (1, 1, 1))
    ghost["components"][0]["mask"] = [5]
    assert track(build(project, tile((0, -0.5, 0)), ghost, mover("sphere", (0.7, 1, 0), (0, 0, 0))), 60)[-1][0] > 1


def test_a_tile_that_is_moved_into_place_joins_the_floor(project):
    far = tile((30, -0.5, 0), (6, 1, 4)) | {"name": "Far"}
    world = build(
        project, tile((0, -0.5, 0), (4, 1, 4)), far, ball(at=(30, 0.5, 0)), mover("box", (0, 0.5, 0), (0, 0, 0))
    )
    do(project, run(world, 60), "find('Ball'):Destroy() find('Far'):SetPosition(Vector3.new(5, -0.5, 0))")
    do(project, world, "body('Mover'):SetVelocity(Vector3.new(5.9, 0, 0))")
    assert track(world, 60)[-1] == approx((5.9, 0.5, 0), abs=0.02)


def test_a_ball_on_terrain_has_one_contact_across_chunks(project):
    noter(project)
    rolling = ball(at=(0, 0.5, 0), script="a", collision_events=True, velocity=[6, 0, 0])
    assert len(log(run(build(project, *FLOORS["chunks"], rolling), 80), "Ball")) == 1


def test_what_is_buried_in_terrain_still_comes_out(project):
    world = build(project, FLOOR, land((0, 0, 0), [-9, 0, -9], [9, 3, 9]), mover("sphere", (4, 3.2, 4), (0, 0, 0)))
    assert track(world, 90)[-1][1] > 4.4


@pytest.mark.parametrize("floor", FLOORS)
@pytest.mark.parametrize("before", [0, 1, 9])
def test_a_save_goes_on_bit_for_bit_over_seams(project, floor, before):
    others = ball(at=(1.4, 1.5, 1.3), velocity=[2, -5, 0]), mover("box", (0, 0.5, 0.2), (14, 0, 1), (0, 20, 0))
    saved = run(build(project, *FLOORS[floor], *others), before)
    saved.save(project.root / "game.save")
    restored = project.world()
    restored.restore(project.root / "game.save")
    assert track(restored, 25) == track(saved, 25)
