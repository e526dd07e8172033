"""Joints outlast what scripts do to their objects, and say what is wrong with them."""

import json

import pytest
from cli_rig import invoke
from physics_rig import FLOOR, WALK_ALONG_X, ball, block, bob, build, do, joint, part, run, state, thing, value
from pytest import approx

import venus

HOOK = block("Hook", (0, 2, 0), (1, 1, 1), part("rigid_body", kind="kinematic"))


@pytest.fixture(autouse=True)
def listener(project):
    project.script(
        "a",
        """
        function M.OnCreate(self)
          self.broke = 0
          self.behavior:Subscribe("venus:joint_broke", function() self.broke = self.broke + 1 end)
        end
    """,
    )


def hung(project, *more, hook=HOOK):
    held = joint("slider", to="Hook", limits=[-1, 0])
    return run(build(project, hook, bob(held, script="a"), thing("Group", (3, 3, 3), rotation=[0, 40, 0]), *more), 90)


def height(world):
    return world.find("Bob").position[1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("away", "back"),
    [
        ("find('Bob'):SetActive(false)", "find('Bob'):SetActive(true)"),
        ("find('Hook'):SetActive(false)", "find('Hook'):SetActive(true)"),
        ("FixedRigidBody.Detach(find('Bob'))", "FixedRigidBody.Attach(find('Bob'))"),
        ("body('Bob'):SetKind('kinematic')", "body('Bob'):SetKind('dynamic')"),
        ("body('Hook'):SetKind('static')", "body('Bob'):SetCollisionEvents(true)"),
        ("find('Bob'):SetParent(find('Hook'), true)", "find('Hook'):SetParent(find('Group'), true)"),
        ("FixedRigidBody.Detach(find('Hook')) FixedRigidBody.Attach(find('Hook'), {kind = 'static'})", ""),
        ("Collider.Detach(find('Bob'))", "Collider.Attach(find('Bob'), {shape = 'cylinder'})"),
    ],
)
@pytest.mark.parametrize("saved", [False, True])
def test_a_joint_is_as_it_was_made_after_a_change_to_its_bodies(project, away, back, saved):
    world = hung(project)
    for code in (away, back):
        do(project, world, code)
        if saved:
            world.save(project.root / "a.save")
            world.restore(project.root / "a.save")
        run(world, 10)
    assert (height(run(world, 60)), value(project, world)) == approx((-1, -1), abs=0.01)
    assert state(world, "Bob")["broke"] == 0


@pytest.mark.parametrize("code", ["find('Hook'):Destroy()", "FixedRigidBody.Detach(find('Hook'))"])
@pytest.mark.parametrize("saved", [False, True])
def test_a_joint_breaks_when_its_other_body_goes(project, code, saved):
    world = hung(project)
    do(project, world, code)
    if saved:
        world.save(project.root / "a.save")
        world.restore(project.root / "a.save")
    assert height(run(world, 60)) < -4 and value(project, world) is None and state(world, "Bob")["broke"] == 1


def test_a_detached_joint_lets_go_in_silence(project):
    world = hung(project)
    assert do(project, world, "local j = Joint.Get(find('Bob')) j:Remove() return j:GetValue()") is None
    assert height(run(world, 60)) < -4 and state(world, "Bob")["broke"] == 0


@pytest.mark.parametrize("hook", [HOOK, thing("Hook", (0, 2, 0)), block("Hook", (0, 2, 0), (1, 1, 1))])
def test_a_sleeping_body_follows_what_it_hangs_from(project, hook):
    world = run(hung(project, hook=hook), 60)
    do(project, world, "find('Hook'):SetPosition(Vector3.new(0.1, 2, 0))")
    assert run(world, 60).find("Bob").position[0] == approx(0.1, abs=0.01)


def test_a_joint_to_a_bodys_child_holds_that_body(project):
    hook = thing("Hook", (0, 1, 0))
    world = hung(project, hook=thing("Crane", (0, 1, 0), part("rigid_body", kind="kinematic"), children=[hook]))
    do(project, world, "body('Crane'):SetVelocity(Vector3.up)")
    assert height(run(world, 60)) == approx(0, abs=0.03)


@pytest.mark.parametrize("kind", ["kinematic_controller", "dynamic_character"])
def test_a_character_is_not_in_the_way_of_what_is_joined_to_it(project, kind):
    project.script("walk", WALK_ALONG_X)
    shield = block("Shield", (0.5, 1, 0), (0.2, 1, 1), part("rigid_body"), joint("fixed", to="Hero"))
    world = run(build(project, FLOOR, thing("Hero", (0, 1.01, 0), part(kind), script="walk"), shield), 60)
    assert [world.find(name).position[0] for name in ("Hero", "Shield")] == approx([3, 3.5], abs=0.15)


def test_a_new_kind_makes_it_anew_and_new_limits_do_not(project):
    world = hung(project)
    do(project, world, "Joint.Get(find('Bob')):SetLimits({-2, 0})")
    assert value(project, run(world, 60)) == approx(-2, abs=0.01)
    do(project, world, "Joint.Get(find('Bob')):SetKind('fixed')")
    assert height(run(world, 60)) == approx(-2, abs=0.01)


def test_each_instance_of_a_prefab_has_its_own_joints_and_overrides_match_in_order(project):
    ropes = joint("rope", to="Hook", length=9), joint("rope", to="Hook", length=2)
    project.write("prefabs/swing.yaml", json.dumps({"children": [thing("Hook", (0, 1, 0)), bob(*ropes)]}))
    longer = {"name": "Bob", "components": [part("joint"), part("joint", length=4)]}
    world = build(
        project,
        {"name": "A", "prefab": "swing"},
        {"name": "B", "prefab": "swing", "position": [20, 0, 0], "children": [longer]},
    )
    do(project, world, "Prefab.Instantiate('swing', {position = Vector3.new(40, 0, 0)}):SetName('C')")
    found = [tuple(run(world, 40).find(f"{name}/Bob").position)[:2] for name in "ACB"]
    assert found == [approx(each, abs=0.01) for each in ((0, -1), (40, -1), (20, -3))]
    assert do(project, world, "return #Joint.GetAll(find('B/Bob')) + Joint.Get(find('B/Bob')):GetLength()") == 11


def test_a_save_goes_on_exactly_through_motors_and_breaks(project, caplog):
    arm = joint("hinge", axis=[0, 0, 1], anchor=[-1, 0, 0], motor_speed=300, limits=[0, 500])
    load = bob(joint("rope", to="Bob", break_force=200), name="Load", at=(0, -1, 0), script="a")
    world, hashes = build(project, bob(arm), load, ball(at=(9, 0, 0))), []
    for frame in range(0, 120, 20):
        world.save(project.root / f"{frame}.save")
        hashes.append(run(world, 20).hash())
    assert state(world, "Load")["broke"] == 1 and value(project, world) == approx(500, abs=0.5)
    for frame, expected in zip(range(0, 120, 20), hashes, strict=True):
        world.restore(project.root / f"{frame}.save")
        assert run(world, 20).hash() == expected
    assert not caplog.text


def test_joints_outlast_a_save_from_another_rapier(project, monkeypatch, caplog):
    world = hung(project, hook=thing("Hook", (0, 2, 0)))
    world.save(project.root / "a.save")
    monkeypatch.setattr("rapier3d.__version__", "0")
    world.restore(project.root / "a.save")
    assert height(run(world, 60)) == approx(-1, abs=0.01) and "made anew" in caplog.text


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("Joint.Attach(find('Bob'), {to = find('Bob')})", "its own object"),
        ("Joint.Get(find('Bob')):SetTo(find('Bob'))", "its own object"),
        ("Joint.Get(find('Bob')):SetAxis(Vector3.zero)", "is zero"),
        ("Joint.Get(find('Bob')):SetLimits({2, 1})", "the low one first"),
        ("Joint.Attach(find('Group'))", "needs a rigid_body"),
    ],
)
def test_a_mistake_in_a_script_is_an_error(project, code, message):
    world = hung(project)
    assert message in do(project, world, f"return select(2, pcall(function() {code} end))")
    assert height(run(world, 30)) == approx(-1, abs=0.01)


def test_a_joint_to_a_destroyed_object_is_not_one_to_the_world(project):
    project.script(
        "late",
        """
        function M.OnCreate(self) self.gone = GameObject.Find("Hook") self.gone:Destroy() end
        function M.Update(self)
          if Time.FrameCount() == 3 then self.why = select(2, pcall(Joint.Attach, self.object, {to = self.gone})) end
        end
    """,
    )
    assert "destroyed" in state(run(build(project, HOOK, bob(script="late")), 5), "Bob", "late")["why"]


@pytest.mark.parametrize(("to", "message"), [("Hoko", 'no object "Hoko"'), ("Bob", "its own object")])
def test_a_joint_to_nothing_holds_nothing(project, caplog, to, message):
    assert height(run(build(project, bob(joint("fixed", to=to))), 60)) < -4 and message in caplog.text


def test_check_finds_each_mistake_at_its_line(project):
    project.write("venus.yaml", "layers: [default, enemy]")
    for name, field in {"a": "to: Hoko", "b": "axis: [0, 0, 0]", "c": "length: 2"}.items():
        text = f"objects:\n- components:\n  - type: rigid_body\n  - type: joint\n    kind: hinge\n    {field}\n"
        project.write(f"scenes/{name}.yaml", text)
    project.write("scenes/d.yaml", "objects:\n- components:\n  - type: collider\n    layer: enmey\n")
    project.write("scenes/e.yaml", "objects:\n- components: [{type: joint}]\n")
    project.script("s", "function M.Update(self)\n Collider.Get(self.object):SetLayer('enmy') end")
    result = invoke(project.root, "check")
    lines = (result.stdout + result.stderr).splitlines()
    expected = {"a.yaml:6:": "Hoko", "b.yaml:6:": "zero", "c.yaml:6:": "nothing on a hinge", "d.yaml:4:": '"enemy"'}
    for place, words in (expected | {"e.yaml:2:": "needs a rigid_body", "s.lua:2:": '"enemy"'}).items():
        assert [words in line for line in lines if place in line] == [True], lines


def test_joints_count_as_host_memory(project):
    project.write("venus.yaml", "limits: {host_memory: 1}")
    with pytest.raises(venus.SceneError, match="host_memory"):
        build(project, *[bob(*[joint("ball")] * 60)] * 10)


@pytest.mark.slow
def test_joined_bodies_may_wait_for_room_in_the_budget(project, caplog):
    project.write("venus.yaml", "limits: {pairs: 1000}")
    heap = [bob(joint("hinge", to=f"B{n + 1}", motor_speed=9, break_force=50), name=f"B{n}") for n in range(600)]
    world = run(build(project, *heap, bob(name="B600")), 5)
    do(project, world, "for n = 0, 299, 7 do find('B' .. n):Destroy() Joint.Attach(find('B' .. n + 1)) end")
    run(world, 5).save(project.root / "a.save")
    expected = run(world, 10).hash()
    world.restore(project.root / "a.save")
    assert run(world, 10).hash() == expected and "left out of physics" in caplog.text
