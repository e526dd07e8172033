"""Joints agree with the textbook."""

import math
from itertools import pairwise

import pytest
from physics_rig import FLOOR, ball, block, bob, build, do, joint, part, run, thing, value
from pytest import approx

G = 9.81


def place(world, name="Bob"):
    return tuple(world.find(name).position)


def period(world, measure, frames=600):
    """From the times at which the measure falls through 0."""
    values = [measure(place(run(world, 1))) for _ in range(frames)]
    times = [n + a / (a - b) for n, (a, b) in enumerate(pairwise(values)) if a > 0 >= b]
    return (times[-1] - times[0]) / (len(times) - 1) / 60


@pytest.mark.parametrize("kind", ["ball", "hinge", "rope"])
def test_a_pendulums_period(project, kind):
    x, y = 2 * math.sin(0.2), 2 * math.cos(0.2)
    held = joint(kind, to="Hook") if kind == "rope" else joint(kind, anchor=[-x, y, 0], axis=[0, 0, 1])
    world = build(project, thing("Hook", (0, 0, 0)), bob(held, at=(x, -y, 0)))
    assert period(world, lambda at: at[0]) == approx(math.tau * math.sqrt(2 / G) * (1 + 0.2**2 / 16), rel=0.003)
    assert math.hypot(*place(world)) == approx(2, abs=0.002)


def test_a_springs_period_and_sag(project):
    def hung(**fields):
        spring = joint("spring", to="Hook", stiffness=50, **fields)
        return build(project, thing("Hook", (0, 1, 0)), bob(spring, mass=2))

    assert period(hung(), lambda at: at[1] + 2 * G / 50) == approx(math.tau / 5, rel=0.003)
    assert place(run(hung(damping=15, length=2), 200))[1] == approx(-1 - 2 * G / 50, abs=0.003)
    world = hung(damping=2)
    lows = [min(place(run(world, 1))[1] for _ in range(75)) + 2 * G / 50 for _ in range(2)]
    assert lows[1] / lows[0] == approx(math.exp(-0.5 * math.tau / math.sqrt(24.75)), rel=0.01)


def test_a_rope_is_slack_up_to_its_length(project):
    world = build(project, bob(joint("rope", length=3)))
    assert place(run(world, 30))[1] == approx(-G / 8, abs=0.02)
    assert place(run(world, 90)) == approx((0, -3, 0), abs=0.002) and value(project, world) == approx(3, abs=0.002)
    do(project, run(world, 60), "Joint.Get(find('Bob')):SetLength(5)")
    assert place(run(world, 90))[1] == approx(-5, abs=0.002)


def test_a_slider_runs_down_its_own_axis_to_its_limit(project):
    world = build(project, bob(joint("slider", axis=[5, 0, 0], limits=[-2, 1])) | {"rotation": [0, 0, 30]})
    assert value(project, run(world, 30)) == approx(-G / 16, abs=0.01)
    assert value(project, run(world, 60)) == approx(-2, abs=0.002)
    assert place(world) == approx((-math.sqrt(3), -1, 0), abs=0.002)


@pytest.mark.parametrize("arm", [0, 2])
@pytest.mark.parametrize("speed", [2, -90, 400])
def test_a_motor_keeps_its_speed_for_any_number_of_turns(project, speed, arm):
    world = build(project, bob(joint("hinge", axis=[0, 0, 1], anchor=[-arm, 0, 0], motor_speed=speed)))
    assert value(project, run(world, 300)) == approx(5 * speed, rel=0.01)


@pytest.mark.parametrize("share", [0.9, 1.1])
def test_a_motor_stalls_at_its_force(project, share):
    lift = joint("slider", motor_speed=0.5, motor_force=2 * G * share)
    crane = joint("hinge", axis=[0, 0, 1], anchor=[-2, 0, 0], motor_speed=90, motor_force=4 * G * share)
    world = run(build(project, bob(lift, mass=2), bob(crane, name="Arm", at=(9, 0, 0), mass=2)), 15)
    expected = approx((share - 1) * G / 32, rel=0.05)
    assert (place(world)[1], place(world, "Arm")[1]) == (expected, expected)


def test_a_brake_holds_an_arm_out_and_lets_it_sleep(project):
    world = run(build(project, bob(joint("hinge", axis=[0, 0, 1], anchor=[-2, 0, 0], motor_force=25))), 90)
    at = place(world)
    assert at == approx((0, 0, 0), abs=0.005) and place(run(world, 60)) == at


@pytest.mark.slow
@pytest.mark.parametrize("arm", [0, 1])
@pytest.mark.parametrize("limits", [(-30, 270), (-200, 200), (-400, 725), (190, 200), (0, 360)])
def test_a_hinges_limits_may_lie_past_half_a_turn(project, limits, arm):
    world = build(
        project, bob(joint("hinge", anchor=[arm, 0, 0], limits=list(limits), motor_speed=600, motor_force=900))
    )
    assert value(project, run(world, 120)) == approx(limits[1], abs=0.5)
    do(project, world, "Joint.Get(find('Bob')):SetMotorSpeed(-600)")
    assert value(project, run(world, 150)) == approx(limits[0], abs=0.5)


def test_a_swing_stops_at_a_hinges_limit(project):
    world = build(project, bob(joint("hinge", limits=[0, 200]), angular_velocity=[0, 900, 0]))
    assert value(project, run(world, 90)) == approx(200, abs=0.5)


def test_a_motor_between_free_bodies_keeps_their_momentum(project):
    rotor = bob(joint("hinge", to="Base", anchor=[-0.5, 0, 0], motor_speed=60), at=(1, 0, 0), gravity_scale=0)
    world = run(build(project, bob(name="Base", gravity_scale=0), rotor), 60)
    assert value(project, world) == approx(60, rel=0.03)
    assert [a + b for a, b in zip(place(world), place(world, "Base"), strict=True)] == approx([1, 0, 0], abs=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize(
    "held",
    [
        joint("fixed"),
        joint("hinge", anchor=[1, 0, 1]),
        joint("ball", anchor=[0, 1, 0]),
        joint("slider", axis=[1, 0, 0]),
        joint("slider", limits=[0, 0]),
        joint("slider", motor_force=500),
        joint("rope", to="Hook"),
        joint("spring", to="Hook", stiffness=400, damping=1000),
    ],
    ids=str,
)
@pytest.mark.parametrize("share", [0.95, 1.05])
def test_a_joint_breaks_just_past_the_weight_that_it_bears(project, held, share):
    world = build(
        project, thing("Hook", (0, 1, 0)), bob(held | {"break_force": 2 * G * share}, mass=2, linear_damping=1)
    )
    assert (value(project, run(world, 90)) is None) == (share < 1)


@pytest.mark.parametrize("share", [0.9, 1.1])
def test_a_link_of_a_chain_bears_all_below_it(project, share):
    links = [bob(joint("ball", to=f"L{n - 1}", anchor=[0, 0.5, 0]), name=f"L{n}", at=(0, -n, 0)) for n in (1, 2, 3)]
    world = run(build(project, thing("L0", (0, 0, 0)), *links), 20)
    do(project, world, f"Joint.Get(find('L2')):SetBreakForce({2 * G * share})")
    assert (value(project, run(world, 30), "L2") is None) == (share < 1)


@pytest.mark.parametrize(("impulse", "speed"), [(9, 0), (30, 20)])
def test_a_blow_breaks_a_joint_and_carries_on(project, impulse, speed):
    world = run(build(project, bob(joint("fixed", break_force=600), gravity_scale=0)), 50)
    do(project, world, f"body('Bob'):AddImpulse(Vector3.new({impulse}, 0, 0))")
    assert do(project, run(world, 3), "return body('Bob'):GetVelocity().x") == approx(speed, abs=0.01)


@pytest.mark.parametrize(("strength", "breaks"), [(1000, True), (20_000, False)])
def test_a_shot_breaks_a_joint(project, strength, breaks):
    plank = block("Bob", (0, 0, 0), (0.3, 2, 2), part("rigid_body"), joint("fixed", break_force=strength))
    world = build(project, plank, ball(at=(-2, 0, 0), velocity=[10, 0, 0], mass=10, gravity_scale=0))
    assert (value(project, run(world, 30)) is None) == breaks


def test_what_the_floor_does_is_no_strain_on_a_slack_rope(project):
    held = joint("rope", length=40, break_force=1), joint("slider", axis=[0, 1, 0], break_force=5)
    world = build(project, FLOOR, bob(held[0], at=(0, 3, 0), velocity=[3, 0, 0]), bob(held[1], name="B", at=(-4, 3, 0)))
    assert value(project, run(world, 120)) is not None and value(project, world, "B") == approx(-2.9, abs=0.01)


@pytest.mark.parametrize("body", [[], [part("rigid_body", kind="static")], [part("rigid_body", kind="kinematic")]])
@pytest.mark.parametrize("speed", [2, 40])
def test_joined_bodies_pass_through_each_other(project, body, speed):
    slab = block("Slab", (0, -2, 0), (4, 0.5, 4), *body)
    world = build(project, slab, bob(joint("slider", to="Slab", limits=[-5, 0]), velocity=[0, -speed, 0]))
    assert place(run(world, 90))[1] == approx(-5, abs=0.01)
