"""What passes through a trigger within one step is seen."""

import pytest
from physics_rig import block, build, do, log, noter, part, run, thing

CROSSED = ["TriggerEnter Mover", "TriggerExit Mover"]
PELLET = part("collider", shape="sphere", radius=0.1)


def kinematic(velocity=(0, 0, 0), **fields):
    return part("rigid_body", kind="kinematic", velocity=list(velocity), **fields)


def dynamic(velocity):
    return part("rigid_body", gravity_scale=0, velocity=list(velocity))


def sheet(at=(0, 0, 0), *more, name="Sheet", size=(0.1, 4, 4), **fields):
    return thing(name, at, part("collider", trigger=True, size=list(size), **fields), *more, script="a")


def play(project, *objects, code=None, frames=8):
    noter(project)
    world = run(build(project, *objects), 1)
    if code:
        do(project, world, f"local V, o = Vector3.new, find('Mover') {code}")
    return run(world, frames)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("trigger", "mover"),
    [
        ([], [PELLET, kinematic((-120, 0, 0))]),
        ([kinematic()], [PELLET, dynamic((-120, 0, 0))]),
        ([kinematic((120, 0, 0))], [PELLET]),
        ([kinematic((120, 0, 0))], [part("kinematic_controller", radius=0.2)]),
        ([dynamic((120, 0, 0))], [PELLET]),
        ([dynamic((120, 0, 0))], [PELLET, kinematic()]),
        ([kinematic((120, 0, 0))], [PELLET, kinematic((-120, 0, 0))]),
        ([kinematic((120, 0, 0))], [PELLET, dynamic((-120, 0, 0))]),
    ],
)
def test_either_or_both_may_move(project, trigger, mover):
    assert log(play(project, sheet((0, 0, 0), *trigger), thing("Mover", (5, 0, 0), *mover)), "Sheet") == CROSSED


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "code", "expected"),
    [
        ([PELLET, kinematic()], "o:SetPosition(V(-50, 0, 0))", CROSSED),
        ([PELLET, kinematic()], "o:SetPosition(V(0, 0, 0))", CROSSED[:1]),
        ([PELLET, kinematic()], "o:SetPosition(V(-5, 9, 0))", []),
        ([PELLET | {"mask": [3]}, kinematic()], "o:SetPosition(V(-5, 0, 0))", []),
        ([part("kinematic_controller")], "KinematicController.Get(o):Move(V(-9, 0, 0))", CROSSED),
        ([part("kinematic_controller")], "o:SetPosition(V(-5, 0, 0))", []),
        ([part("dynamic_character")], "DynamicCharacter.Get(o):SetMoveVelocity(V(-200, 0, 0))", CROSSED),
        ([PELLET, dynamic((0, 0, 0))], "o:SetPosition(V(-5, 0, 0))", []),
    ],
)
def test_a_sweep_crosses_and_a_teleport_does_not(project, body, code, expected):
    world = play(project, sheet((0, 0, 0), kinematic()), thing("Mover", (5, 0, 0), *body), code=code)
    assert log(world, "Sheet") == expected


def test_a_moving_terrain_crosses(project):
    land = part("voxel_terrain", voxel_size=0.1, boxes=[{"from": [0, 0, 0], "to": [1, 1, 1]}])
    world = play(project, sheet(), thing("Mover", (5, 0, 0), land, kinematic((-120, 0, 0))))
    assert log(world, "Sheet") == ["TriggerEnter stale", "TriggerExit stale"]


def test_one_move_crosses_every_trigger_on_its_way(project):
    sheets = [sheet((x, 0, 0), name=f"S{x}") for x in range(-12, 0)]
    world = play(project, *sheets, thing("Mover", (5, 0, 0), PELLET, kinematic()), code="o:SetPosition(V(-15, 0, 0))")
    assert [log(world, each["name"]) for each in sheets] == [CROSSED] * 12


def test_two_whose_ways_cross_at_different_times_do_not_meet(project):
    late = thing("Mover", (3.8, 0, -2.2), PELLET, kinematic((0, 0, 120)))
    assert log(play(project, sheet((0, 0, 0), kinematic((120, 0, 0)), size=(0.1,) * 3), late), "Sheet") == []


def test_a_slow_trigger_that_drifts_onto_where_a_sweep_began_is_still_crossed(project):
    drifting, mover = sheet((0, 0, 0), kinematic((2.4, 0, 0))), thing("Mover", (0.21, 0, 0), PELLET, kinematic())
    assert log(play(project, drifting, mover, code="o:SetPosition(V(-5, 0, 0))"), "Sheet") == CROSSED


def test_a_swung_trigger_sees_what_is_on_its_arc(project):
    blade = sheet((2, 0, 0), size=(2, 0.1, 0.05))
    target = thing("Target", (1.5, 0, -1.5), PELLET)
    arm = thing("Mover", (0, 0, 0), kinematic(), children=[blade])
    world = play(project, arm, target, code="o:SetLocalEulerAngles(V(0, 100, 0))")
    assert log(world, "Sheet") == ["TriggerEnter Target", "TriggerExit Target"]


def test_a_controller_crosses_where_it_slid(project):
    wall, hero = block("Wall", (0, 0, -1), (60, 9, 1)), thing("Mover", (0, 0, 5), part("kinematic_controller"))
    on_the_way, short_cut = sheet((10, 0, 0), size=(0.1, 1, 0.2)), sheet((10, 0, 2.5), name="Cut", size=(0.1, 1, 0.2))
    world = play(project, wall, hero, on_the_way, short_cut, code="KinematicController.Get(o):Move(V(20, 0, -20))")
    assert (log(world, "Sheet"), log(world, "Cut")) == (CROSSED, [])


def test_a_save_between_enter_and_exit_goes_on(project):
    mover = thing("Mover", (3, 0, 0), PELLET, kinematic((-120, 0, 0)))
    saved = play(project, sheet(), mover, frames=1)
    assert log(saved, "Sheet") == CROSSED[:1]
    saved.save(project.root / "game.save")
    restored = project.world()
    restored.restore(project.root / "game.save")
    assert log(run(restored, 3), "Sheet") == CROSSED


def test_crossings_in_two_steps_running_are_two(project):
    world = play(project, sheet(), thing("Mover", (5, 0, 0), PELLET, kinematic()), frames=1)
    for x in (-5, 5):
        world.find("Mover").position = (x, 0, 0)
        run(world, 1)
    assert log(run(world, 2), "Sheet") == CROSSED * 2
