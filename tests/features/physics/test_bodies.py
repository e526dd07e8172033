"""Rigid bodies and colliders, checked against the textbook."""

import math
import subprocess
import sys

import pytest
from physics_rig import FLOOR, ball, block, build, do, part, run, state, thing
from pyglm import glm
from pytest import approx

import venus

G = 9.81


def velocity(game, world, name="Ball"):
    return tuple(do(game, world, f"return body('{name}'):GetVelocity()"))


def height(world, name="Ball"):
    return world.find(name).position.y


@pytest.mark.parametrize(("scale", "mass"), [(1, 1), (1, 500), (0.5, 1), (0, 1)])
def test_free_fall(project, scale, mass):
    world = run(build(project, ball(at=(0, 0, 0), gravity_scale=scale, mass=mass)), 120)
    assert height(world) == approx(-scale * G * 2**2 / 2, rel=0.005)
    assert velocity(project, world) == approx((0, -scale * G * 2, 0), rel=1e-4)


@pytest.mark.parametrize("restitution", [0.5, 0.8])
def test_a_bounce_reaches_the_square_of_its_restitution(project, restitution):
    world = run(build(project, FLOOR, ball(at=(0, 5.5, 0), collider={"restitution": restitution})), 65)
    top = max(height(run(world, 1)) for _ in range(80))
    assert top - 0.5 == approx(5 * restitution**2, rel=0.06)


@pytest.mark.parametrize(("mass", "speed", "restitution"), [(1, 1, 0), (3, 7, 0.5), (0.01, 300, 0), (80, 0.3, 1)])
def test_the_impulse_is_the_change_in_momentum(project, mass, speed, restitution):
    project.script(
        "a",
        "function M.OnCollisionEnter(self, c) self.c, self.v = c, FixedRigidBody.Get(self.object):GetVelocity() end",
    )
    fields = {"mass": mass, "velocity": [speed, 0, 0], "gravity_scale": 0, "collision_events": True}
    shot = ball(at=(0, 0, 0), script="a", collider={"restitution": restitution}, **fields)
    seen = state(run(build(project, block("Wall", (1.51, 0, 0), (1, 9, 9)), shot), 130), "Ball")
    assert seen["c"]["impulse"] == approx(mass * (speed - seen["v"].x), rel=0.01) and seen["c"]["impulse"] > 0
    assert tuple(seen["c"]["normal"]) == approx((-1, 0, 0), abs=1e-4)
    assert tuple(seen["c"]["point"]) == approx((1.01, 0, 0), abs=0.02)
    assert tuple(seen["c"]["relativeVelocity"]) == approx((-speed, 0, 0), rel=1e-4)


def test_a_collision_keeps_momentum(project):
    left = ball("Left", (0, 0, 0), mass=3, velocity=[4, 0, 0], gravity_scale=0)
    world = run(build(project, left, ball("Right", (3, 0, 0), gravity_scale=0)), 90)
    assert (velocity(project, world, "Left")[0], velocity(project, world, "Right")[0]) == approx((3, 3), abs=0.02)


def test_friction_stops_a_box_at_the_textbook_distance(project):
    box = block("Box", (0, 0.25, 0), (2, 0.5, 2), part("rigid_body", velocity=[6, 0, 0]))
    assert run(build(project, FLOOR, box), 180).find("Box").position.x == approx(6**2 / (2 * 0.5 * G), rel=0.03)


def test_forces_last_one_step_and_impulses_act_at_once(project):
    world = build(project, ball(mass=2, gravity_scale=0))
    do(
        project,
        world,
        "for _ = 1, 2 do body('Ball'):AddForce(Vector3.right * 60) end body('Ball'):AddImpulse(Vector3.up)",
    )
    assert velocity(project, world) == (0, 0.5, 0)
    assert velocity(project, run(world, 30)) == approx((1, 0.5, 0))


@pytest.mark.parametrize(("locked", "degrees"), [(False, math.degrees(1 / (0.4 * 2 * 0.5**2))), (True, 0)])
def test_torque(project, locked, degrees):
    world = build(project, ball(mass=2, gravity_scale=0, lock_rotation=locked))
    do(project, world, "body('Ball'):AddTorque(Vector3.up * 60)")
    assert tuple(do(project, run(world, 5), "return body('Ball'):GetAngularVelocity()")) == approx(
        (0, degrees, 0), rel=1e-4
    )


@pytest.mark.parametrize("kind", ["dynamic", "kinematic"])
def test_velocities_move_and_turn_a_body(project, kind):
    world = run(build(project, ball(kind=kind, velocity=[2, 0, 0], angular_velocity=[0, 90, 0], gravity_scale=0)), 60)
    assert tuple(world.find("Ball").position) == approx((2, 2.5, 0), abs=1e-3)
    assert tuple(do(project, world, "return find('Ball'):GetForward()")) == approx((-1, 0, 0), abs=1e-3)


def test_damping(project):
    world = run(build(project, ball(velocity=[1, 0, 0], linear_damping=1, gravity_scale=0)), 60)
    assert velocity(project, world)[0] == approx(1 / math.e, rel=0.02)


def test_an_inactive_body_rests_and_keeps_a_velocity_that_can_be_set(project):
    world = run(build(project, ball(at=(0, 0, 0), velocity=[1, 2, 0], gravity_scale=0)), 60)
    world.find("Ball").active = False
    assert (height(run(world, 60)), velocity(project, world)) == (approx(2, abs=1e-3), (1, 2, 0))
    do(project, world, "body('Ball'):SetVelocity(Vector3.up * 5)")
    world.find("Ball").active = True
    assert height(run(world, 60)) == approx(7, abs=1e-3)


def test_a_teleport_changes_only_what_was_set(project):
    world = run(build(project, ball(at=(0, 0, 0), velocity=[6, 0, 0], gravity_scale=0)), 10)
    world.find("Ball").rotation = (0, 45, 0)
    assert tuple(run(world, 10).find("Ball").position) == approx((2, 0, 0), abs=1e-4)
    world.find("Ball").position = (0, 9, 0)
    assert tuple(run(world, 10).find("Ball").position) == approx((1, 9, 0), abs=1e-4)
    assert do(project, world, "return find('Ball'):GetLocalEulerAngles().y") == approx(45, abs=1e-3)


def test_a_kinematic_body_stays_turned_as_it_moves_on(project):
    world = run(build(project, block("Beam", (0, 0, 0), (10, 1, 1), part("rigid_body", kind="kinematic"))), 1)
    for change in "SetRotation(Quaternion.AngleAxis(90, Vector3.up))", "SetPosition(Vector3.new(0, 0, 1))":
        do(project, world, f"find('Beam'):{change}")
        run(world, 1)
    assert world.raycast((0, 0, 10), (0, 0, -1)).distance == approx(4, abs=1e-4)


def test_a_kinematic_body_pushes_and_carries(project):
    project.script("a", "function M.FixedUpdate(self) self.object:Translate(Vector3.right * 0.02) end")
    cart = block("Cart", (0, 0.5, 0), (6, 1, 2), part("rigid_body", kind="kinematic"), script="a")
    crates = [
        block(name, at, (1, 1, 1), part("rigid_body")) for name, at in (("On", (0, 1.5, 0)), ("Ahead", (4, 0.5, 0)))
    ]
    world = run(build(project, FLOOR, cart, *crates), 150)
    assert (world.find("On").position.x, world.find("Ahead").position.x) == approx((3, 6.5), abs=0.2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "rests_at"),
    [
        ("find('Floor'):Translate(Vector3.up * -2)", -1.5),
        ("find('Floor'):Translate(Vector3.up * 0.2)", 0.7),
        ("find('Group'):Translate(Vector3.up * -1)", -0.5),
        ("find('Floor'):SetLocalScale(Vector3.new(1, 0.2, 1))", 0.1),
        ("find('Ball'):SetLocalScale(Vector3.one * 0.5)", 0.25),
        ("Collider.Get(find('Ball')):SetRadius(0.2)", 0.2),
        ("Collider.Get(find('Ball')):SetShape('capsule')", 1),
        ("Collider.Get(find('Ball')):SetCenter(Vector3.up * 0.3)", 0.2),
        ("Collider.Get(find('Floor')):SetTrigger(true)", -9.5),
        ("Collider.Get(find('Floor')):SetMask({1, 2})", -9.5),
        ("Collider.Detach(find('Floor'))", -9.5),
        ("find('Group'):SetActive(false)", -9.5),
        ("find('Group'):Destroy()", -9.5),
        ("body('Ball'):SetKind('static') find('Floor'):Destroy()", 0.5),
        ("FixedRigidBody.Detach(find('Ball')) find('Floor'):Destroy()", 0.5),
        ("Physics.SetGravity(-Physics.GetGravity())", 4.5),
    ],
)
def test_a_sleeping_body_follows_a_change(project, change, rests_at):
    group = thing("Group", (0, 0, 0), children=[FLOOR])
    bounds = [block("Bound", (0, y, 0), (9, 1, 9)) for y in (-10.5, 5.5)]
    world = run(build(project, group, *bounds, ball(at=(0, 0.5, 0), lock_rotation=True)), 300)
    do(project, world, change)
    assert height(run(world, 240)) == approx(rests_at, abs=0.02)


def test_colliders_below_a_body_are_its_shape_and_share_its_mass(project):
    legs = [block("Leg", (x, -1, 0), (0.5, 1, 2)) for x in (-1, 1)]
    world = run(build(project, FLOOR, thing("Table", (0, 4, 0), part("rigid_body", mass=6), children=legs)), 200)
    assert height(world, "Table") == approx(1.5, abs=0.02)
    do(project, world, "for _, leg in ipairs(find('Table'):GetChildren()) do leg:Translate(Vector3.up * 0.5) end")
    assert height(run(world, 120), "Table") == approx(1, abs=0.02)
    do(project, world, "find('Leg'):Destroy() find('Floor'):Destroy() Physics.SetGravity(Vector3.zero)")
    do(project, run(world, 1), "body('Table'):SetVelocity(Vector3.zero) body('Table'):AddForce(Vector3.up * 360)")
    assert velocity(project, run(world, 1), "Table") == approx((0, 1, 0), abs=1e-4)


def test_bodies_move_in_world_space_whatever_is_above_them(project):
    hover, rider = ball("Hover", (3, 0, 0), gravity_scale=0), ball("Rider", (-3, 0, 0), kind="kinematic")
    group = thing(
        "Group", (5, 5, 5), rotation=[20, 40, 60], scale=2, children=[ball(at=(0, 0, 0)) | {"children": [hover, rider]}]
    )
    world = build(project, group)
    start = tuple(world.find("Hover").position)
    run(world, 200)
    assert tuple(world.find("Ball").position) == approx((5, 5 - G * (200 / 60) ** 2 / 2, 5), rel=0.005)
    assert tuple(world.find("Hover").position) == approx(start, abs=1e-3)
    assert do(project, world, "return Physics.OverlapSphere(find('Rider'):GetPosition(), 0.1)") == [world.find("Rider")]


def test_a_body_counts_as_moved_only_while_it_is_awake(project):
    project.script("a", "function M.OnTransformChanged(self) self.last = Time.FrameCount() end")
    assert 38 < state(run(build(project, FLOOR, ball(script="a")), 400), "Ball")["last"] < 300


def test_an_object_has_one_body(project):
    with pytest.raises(venus.SceneError, match="already has a rigid_body, so it cannot have a dynamic_character"):
        build(project, thing("A", (0, 0, 0), part("rigid_body"), part("dynamic_character")))
    error = project.lua_error("KinematicController.Attach(self.object) FixedRigidBody.Attach(self.object)")
    assert "already has a kinematic_controller" in error.message


@pytest.mark.parametrize(
    ("code", "warning"),
    [
        ("Collider.Get(find('Ball')):SetRadius(-1)", ".lua:1: warning: SetRadius: radius goes from 0.001"),
        ("Collider.Attach(find('Empty'), {size = Vector3.zero})", "size goes from 0.001"),
        ("body('Ball'):SetVelocity(Vector3.one * 1e300)", "velocity goes up to a length of 1000"),
        ("body('Ball'):AddImpulse(Vector3.one * 1e308)", "AddImpulse: the speed is clamped to 1000"),
        ("find('Ball'):SetLocalScale(Vector3.zero)", "warning: /Ball: it is scaled to a size outside"),
        ("find('Ball'):SetPosition(Vector3.one * 1e30)", "warning: /Ball: it is over 1e+07 m from the origin"),
    ],
)
def test_what_physics_cannot_take_is_clamped_with_a_warning(project, caplog, code, warning):
    world = build(project, FLOOR, ball(), thing("Empty", (0, 0, 0)))
    do(project, world, code)
    assert all(map(math.isfinite, run(world, 60).find("Ball").position))
    assert warning in caplog.text


@pytest.mark.parametrize("call", ["SetVelocity", "AddForce", "AddImpulse", "AddTorque"])
def test_nan_is_refused(game, call):
    error = game.lua_error(f"local body = FixedRigidBody.Attach(self.object)\nbody:{call}(Vector3.new(0, 0/0, 0))")
    assert error.line == 2 and call in error.message and "finite" in error.message


@pytest.mark.slow
def test_a_scene_without_physics_never_imports_rapier(project):
    project.script("a", "function M.Update() assert(not Physics.Raycast(Vector3.zero, Physics.GetGravity())) end")
    host = "import sys, venus; w = venus.World(); w.create('A').attach('a'); w.step()"
    host += "; print(w.errors, 'rapier3d' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", host], cwd=project.root, text=True) == "[] False\n"


@pytest.mark.parametrize("change", ["body('Ball'):SetGravityScale(0)", "Physics.SetGravity(Vector3.zero)"])
@pytest.mark.parametrize(("speed", "spin"), [(0.02, 0), (0, 5)])
def test_a_weightless_body_keeps_a_slow_drift(project, change, speed, spin):
    world = build(project, ball(at=(0, 0, 0), velocity=[speed, 0, 0], angular_velocity=[0, spin, 0]))
    do(project, world, f"Physics.Raycast(Vector3.one, Vector3.up) {change}")
    moved = run(world, 180).find("Ball")
    assert (moved.position.x, glm.degrees(glm.angle(moved.rotation))) == approx((3 * speed, 3 * spin), rel=0.01)


def test_gravity_reads_as_it_was_last_set_or_restored(project, tmp_path):
    world, read = build(project), "return Physics.GetGravity().y"
    assert do(project, world, read) == -9.81
    assert do(project, world, f"Physics.SetGravity(Vector3.up) {read}") == 1
    world.save(tmp_path / "a.save")
    assert do(project, world, f"Physics.SetGravity(Vector3.zero) {read}") == 0
    world.restore(tmp_path / "a.save")
    assert do(project, world, read) == 1
