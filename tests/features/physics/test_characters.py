"""Both kinds of character, on real Rapier."""

import math

import pytest
from physics_rig import FLOOR, ball, block, build, do, log, noter, part, run, state, terrain, thing
from pyglm import glm
from pytest import approx

KINDS = KINEMATIC, DYNAMIC = "kinematic_controller", "dynamic_character"
both = pytest.mark.parametrize("kind", KINDS)
# self.go is the velocity to walk at. A controller brings its own gravity, unless self.float is set.
WALK = """
function M.FixedUpdate(self)
  local go, controller = self.go or Vector3.zero, KinematicController.Get(self.object)
  if not controller then return DynamicCharacter.Get(self.object):SetMoveVelocity(go) end
  self.fall = controller:IsGrounded() and 0 or self.fall or 0
  if not self.float then self.fall = self.fall - 9.81 * Time.DeltaTime() end
  controller:Move((go + Vector3.up * self.fall) * Time.DeltaTime())
end
"""
LANDED = "Landed 0 1 0"


def start(game, kind, *scenery, at=(0, 1.2, 0), **fields):
    """A world whose Hero has landed."""
    noter(game, body=WALK)
    return run(build(game, *scenery, thing("Hero", at, part(kind, **fields), script="a")), 40)


def walk(world, x, z, frames):
    state(world, "Hero")["go"] = glm.dvec3(x, 0, z)
    return run(world, frames).find("Hero").position


def ramp(degrees):
    """It rises along +X from x = 2."""
    turn = math.radians(degrees)
    centre = (2 + 10 * math.cos(turn) + 0.5 * math.sin(turn), 10 * math.sin(turn) - 0.5 * math.cos(turn), 0)
    return block("Ramp", centre, (20, 1, 10), rotation=[0, 0, degrees])


def mover(game, name, at, size, step):
    game.script(name, f"function M.FixedUpdate(self) if Time.FrameCount() > 40 then self.object:{step} end end")
    return block(name, at, size, part("rigid_body", kind="kinematic"), script=name)


@both
@pytest.mark.parametrize("ground", [FLOOR, terrain(((-20, -1, -20), (40, -1, 20)))], ids=["box", "voxels"])
def test_it_walks_at_its_speed_and_stays_grounded(project, kind, ground):
    world = start(project, kind, ground)
    assert tuple(walk(world, 6, -3, 180)) == approx((18, 1, -9), abs=0.05)
    assert tuple(walk(world, 0, 0, 60)) == approx((18, 1, -9), abs=0.05)
    assert log(world, "Hero") == [LANDED]


@pytest.mark.slow
@both
@pytest.mark.parametrize("degrees", [15, 40])
def test_it_does_not_flicker_or_slide_on_a_walkable_slope(project, kind, degrees):
    world = start(project, kind, FLOOR, ramp(degrees))
    top = walk(world, 4, 0, 150)
    assert top.y > 2
    assert tuple(walk(world, 0, 0, 120)) == approx(tuple(top), abs=0.1)
    assert walk(world, -4, 0, 180).y == approx(1, abs=0.03)
    assert log(world, "Hero") == [LANDED]


@both
def test_it_keeps_to_the_ground_over_a_crest(project, kind):
    roof = block("Roof", (5, -2 * math.sqrt(2) + 1.5, 0), (4, 4, 10), rotation=[0, 0, 45])
    world = start(project, kind, FLOOR, roof)
    assert walk(world, 3, 0, 300).x > 8
    assert log(world, "Hero") == [LANDED]


@both
def test_a_steep_slope_is_a_wall(project, kind):
    world = start(project, kind, FLOOR, ramp(65))
    assert walk(world, 4, 0, 150).y == approx(1, abs=0.1)
    assert log(world, "Hero") == [LANDED, "WallHit -1 0 0"]


@both
def test_it_slides_along_a_wall_and_hits_it_once_for_each_meeting(project, kind):
    walls = block("East", (3, 2, 0), (1, 4, 60)), block("North", (0, 2, -8), (60, 4, 1))
    world = start(project, kind, FLOOR, *walls)
    assert tuple(walk(world, 3, -2, 120)) == approx((2, 1, -4), abs=0.06)
    walk(world, 0, 0, 30)
    assert tuple(walk(world, 3, -2, 150)) == approx((2, 1, -7), abs=0.06)
    walk(world, -3, 3, 20)
    walk(world, 3, 0, 60)
    assert log(world, "Hero") == [LANDED, "WallHit -1 0 0", "WallHit 0 0 1", "WallHit -1 0 0"]


@both
def test_it_walks_off_a_ledge(project, kind):
    world = start(project, kind, FLOOR, block("Ledge", (0, 1, 0), (4, 2, 4)), at=(0, 3.2, 0))
    ground = "return %s.Get(find('Hero')):GetGroundObject():GetName()"
    ground %= "KinematicController" if kind == KINEMATIC else "DynamicCharacter"
    assert do(project, world, ground) == "Ledge"
    walk(world, 3, 0, 150)
    assert do(project, world, ground) == "Floor"
    assert log(world, "Hero") == [LANDED, "LeftGround", LANDED]


@both
def test_it_falls_when_its_ground_goes(project, kind):
    world = start(project, kind, FLOOR)
    world.find("Floor").destroy()
    assert run(world, 60).find("Hero").position.y < -3
    assert log(world, "Hero") == [LANDED, "LeftGround"]


@pytest.mark.slow
@both
@pytest.mark.parametrize("step", [(0.05, 0, 0.02), (0, 0.04, 0), (0, -0.08, 0)], ids=["along", "up", "down"])
def test_a_platform_carries_it(project, kind, step):
    lift = mover(project, "lift", (0, -0.5, 0), (3, 1, 3), f"Translate(Vector3.new{step})")
    world = run(start(project, kind, lift), 100)
    offset = world.find("Hero").position - world.find("lift").position
    assert tuple(offset) == approx((0, 1.5, 0), abs=0.06)
    assert log(world, "Hero") == [LANDED]


@both
def test_a_turntable_carries_it_round(project, kind):
    table = mover(project, "table", (0, -0.5, 0), (10, 1, 10), "Rotate(Quaternion.Euler(0, 1, 0))")
    world = run(start(project, kind, table, at=(3, 1.2, 0)), 90)
    assert tuple(world.find("Hero").position) == approx((0, 1, -3), abs=0.1)


@both
def test_a_moving_wall_pushes_it(project, kind):
    wall = mover(project, "wall", (-2, 1.1, 0), (1, 2, 4), "Translate(Vector3.right * 0.05)")
    world = run(start(project, kind, FLOOR, wall), 100)
    assert world.find("Hero").position.x == approx(world.find("wall").position.x + 1, abs=0.06)


@both
def test_rays_bodies_and_triggers_meet_it_and_its_mask_is_kept(project, kind):
    noter(project, "zone")
    zone = thing("Zone", (3, 1, 0), part("collider", trigger=True), script="zone")
    ghost = thing("Ghost", (5, 1, 0), part("collider", layer=4, size=[1, 4, 4]))
    world = start(project, kind, FLOOR, zone, ghost, mask=[0])
    hit = do(project, world, "return Physics.Raycast(Vector3.new(0, 9, 0), -Vector3.up)")
    assert (hit["gameObject"].name, hit["distance"]) == ("Hero", approx(7, abs=0.03))
    assert walk(world, 4, 0, 120).x == approx(8, abs=0.05)
    assert log(world, "Zone", "zone") == ["TriggerEnter Hero", "TriggerExit Hero"]


@both
def test_it_can_be_turned_and_teleported(project, kind):
    world = start(project, kind, FLOOR)
    hero = world.find("Hero")
    hero.rotation, hero.position = (60, 90, 0), hero.position + (10, 0, 0)  # noqa: RUF005
    turn = tuple(hero.rotation)
    run(world, 30)
    assert (tuple(hero.position), tuple(hero.rotation)) == (approx((10, 1, 0), abs=0.03), approx(turn, abs=1e-5))
    assert log(world, "Hero") == [LANDED]


@pytest.mark.parametrize("speed", [3, 300])
def test_what_was_a_controllers_floor_stops_it_as_a_wall(project, speed):
    world = start(project, KINEMATIC, FLOOR, block("Ledge", (0, 1, 0), (4, 2, 4)), at=(0, 3.2, 0))
    assert walk(world, 3, 0, 120).y == approx(1, abs=0.03)
    assert walk(world, -speed, 0, 120).x == approx(2.5, abs=0.03)


def test_a_controller_has_no_gravity_and_its_moves_add_up(project):
    world = build(project, thing("Hero", (0, 5, 0), part(KINEMATIC)))
    do(project, world, "local c = KinematicController.Get(find('Hero')) c:Move(Vector3.one) c:Move(Vector3.right)")
    assert tuple(world.find("Hero").position) == (0, 5, 0)
    assert tuple(run(world, 10).find("Hero").position) == approx((2, 6, 1))


def test_a_controller_stays_grounded_with_no_push_downwards(project):
    world = start(project, KINEMATIC, FLOOR, ramp(30))
    state(world, "Hero")["float"] = True
    assert walk(world, 4, 0, 120).y > 2
    assert walk(world, -4, 0, 150).y == approx(1, abs=0.03)
    assert log(world, "Hero") == [LANDED]


@pytest.mark.slow
@pytest.mark.parametrize("speed", [1, 5])
@pytest.mark.parametrize(("height", "climbs"), [(0.1, True), (0.25, True), (0.3, True), (0.35, False), (0.6, False)])
def test_a_controller_climbs_low_steps_only(project, height, climbs, speed):
    world = start(project, KINEMATIC, FLOOR, block("Step", (12, height / 2, 0), (20, height, 9)))
    at = walk(world, speed, 0, 200)
    assert (at.x > 3, at.y) == (climbs, approx(1 + height * climbs, abs=0.03))
    assert log(world, "Hero") == [LANDED] + ["WallHit -1 0 0"] * (not climbs)


def test_a_controller_takes_stairs_of_voxels_both_ways(project):
    stairs = terrain(((-4, -1, -2), (30, -1, 2)), *(((2 + 2 * n, n, -2), (30, n, 2)) for n in range(4)))
    world = start(project, KINEMATIC, stairs, step_height=1)
    assert tuple(walk(world, 4, 0, 240)) == approx((16, 5, 0), abs=0.1)
    assert tuple(walk(world, -4, 0, 240)) == approx((0, 1, 0), abs=0.1)
    assert log(world, "Hero") == [LANDED]


def test_a_controller_leaves_the_ground_and_meets_a_ceiling(project):
    noter(
        project, body="function M.FixedUpdate(self) KinematicController.Get(self.object):Move(Vector3.up * self.dy) end"
    )
    hero = thing("Hero", (0, 1.2, 0), part(KINEMATIC), script="a")
    world = build(project, FLOOR, block("Roof", (0, 4.5, 0), (9, 1, 9)), hero)
    for dy in (-0.1, 0.1, -0.1):
        state(world, "Hero")["dy"] = dy
        run(world, 40)
    assert log(world, "Hero") == [LANDED, "LeftGround", "CeilingHit 0 -1 0", LANDED]


def test_a_jump_reaches_the_textbook_height(project):
    world = start(project, DYNAMIC, FLOOR)
    do(project, world, "DynamicCharacter.Get(find('Hero')):Jump(6)")
    heights = [run(world, 1).find("Hero").position.y - 1 for _ in range(100)]
    assert max(heights) == approx(6**2 / (2 * 9.81), rel=0.02)
    assert log(world, "Hero") == [LANDED, "LeftGround", LANDED]


def test_a_dynamic_character_pushes_and_is_pushed(project):
    crate = block("Crate", (2, 1, 0), (1, 2, 2), part("rigid_body", mass=20, lock_rotation=True))
    world = start(project, DYNAMIC, FLOOR, crate)
    walk(world, 2, 0, 120)
    assert world.find("Crate").position.x > 4
    before = walk(world, 0, 0, 30).x
    do(project, world, "body('Crate'):SetMass(500) body('Crate'):SetVelocity(Vector3.right * -8)")
    assert run(world, 60).find("Hero").position.x < before - 1


@both
@pytest.mark.parametrize(("height", "more"), [(1, []), (2, ["LeftGround", LANDED])])
def test_landing_and_leaving_alternate_across_a_spell_of_being_inactive(project, kind, height, more):
    world = start(project, kind, FLOOR)
    hero = world.find("Hero")
    hero.active = False
    run(world, 3)
    hero.position, hero.active = (0, height, 0), True
    assert log(run(world, 60), "Hero") == [LANDED, *more]


@pytest.mark.slow
@pytest.mark.parametrize("degrees", [40, 49])
@pytest.mark.parametrize("x", [0.5, 0.51, 0.52, 0.53, 0.54])
def test_a_dynamic_character_stays_grounded_whenever_in_a_step_it_meets_a_slope(project, degrees, x):
    world = start(project, DYNAMIC, FLOOR, ramp(degrees), at=(x, 1.2, 0))
    assert walk(world, 3, 0, 60).y > 2
    assert log(world, "Hero") == [LANDED]


@both
@pytest.mark.parametrize("speed", [0, 3])
def test_it_slides_down_a_steep_slope(project, kind, speed):
    world = start(project, kind, FLOOR, ramp(60), at=(4, 6, 0))
    assert walk(world, speed, 0, 80).y == approx(1, abs=0.05)
    assert [entry for entry in log(world, "Hero") if "WallHit" not in entry] == [LANDED]


@both
@pytest.mark.parametrize("degrees", [30, 45])
def test_it_starts_up_a_slope_at_a_crawl(project, kind, degrees):
    world = start(project, kind, FLOOR, ramp(degrees), at=(1.6, 1.2, 0))
    assert walk(world, 0.5, 0, 120).x == approx(2.6, abs=0.1)
    assert log(world, "Hero") == [LANDED]


@pytest.mark.parametrize("holder", ["kinematic_controller", "dynamic_character", "rigid_body"])
def test_a_kinematic_sword_strikes_all_but_its_holder(project, holder):
    shape = [part("collider", size=[1, 2, 1])] * (holder == "rigid_body")
    sword = block("Sword", (0, 9, 0), (2, 0.2, 0.2), part("rigid_body", kind="kinematic"))
    target = ball(at=(1.2, 1, -1.2), gravity_scale=0)
    world = run(build(project, FLOOR, thing("Hero", (0, 1.01, 0), part(holder), *shape), sword, target), 2)
    world.find("Sword").parent, world.find("Sword").local_position = world.find("Hero"), (1.2, 0, 0)
    run(world, 10).save(file := project.root / "a.save")
    world.restore(file)
    for step in range(20):
        world.find("Sword").local_position = (1.2, 0, -0.04 * step)
        run(world, 1)
    assert tuple(world.find("Hero").position) == pytest.approx((0, 1.01, 0), abs=0.02)
    assert world.find("Ball").position.z < -1.25
