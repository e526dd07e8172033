"""A restored world's physics goes on as the saved world's does."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from physics_rig import FLOOR, ball, block, build, log, noter, part, run, terrain, thing
from test_physics_sequences import ACTIONS, NAMES

# It acts in Update, after the frame's step, so a save holds changes that no step has seen.
DIRECTOR = """
    local find, actions = GameObject.Find, {%s}
    function M.Update(self)
      self.frame = (self.frame or 0) + 1
      for _, step in ipairs(self.plan) do
        if step.frame == self.frame then
          pcall(actions[step.action], find(step.o), find(step.other), Vector3.new(unpack(step.v)), step.on)
        end
      end
    end
"""
FRAMES = 24
number = st.sampled_from([0, 1, -1, 0.5, 2, 3, -0.2, 40])
step = st.fixed_dictionaries(
    {
        "frame": st.integers(1, FRAMES // 2),
        "action": st.integers(1, len(ACTIONS)),
        "o": st.sampled_from(NAMES),
        "other": st.sampled_from(NAMES),
        "v": st.tuples(number, number, number),
        "on": st.booleans(),
    }
)


def playground(project, plan=()):
    noter(project)
    project.script("director", DIRECTOR % ", ".join(f"function(o, other, v, on) {action} end" for action in ACTIONS))
    leg = block("Leg", (1, 0, 0), (1, 1, 1))
    build(
        project,
        FLOOR,
        terrain(((2, 0, -2), (17, 0, 2))),
        ball(at=(3, 1.6, 0), script="a", collision_events=True),
        block("Box", (-2, 0.5, 0), (1, 1, 1), part("rigid_body", collision_events=True), script="a", children=[leg]),
        thing("Zone", (0, 1, 0), part("collider", trigger=True, size=[7, 2, 7]), script="a"),
        thing("Hero", (0, 1, 2), part("kinematic_controller"), script="a"),
        thing("Walker", (0, 1, -2), part("dynamic_character"), script="a"),
        block("Cart", (0, 0.5, 4), (2, 1, 2), part("rigid_body", kind="kinematic", velocity=[0, 0, -3])),
    ).close()
    world = project.world(deterministic=True)
    world.load_scene(project.root / "scenes/main.yaml")
    world.create("Director").attach("director", {"plan": list(plan)})
    return world


def twin(project, world):
    world.save(project.root / "game.save")
    other = project.world(deterministic=True)
    other.restore(project.root / "game.save")
    return other


def order(frame, code, name, v=(0, 0, 0), on=False):
    return {"frame": frame, "action": ACTIONS.index(code) + 1, "o": name, "other": name, "v": v, "on": on}


@pytest.mark.slow
@pytest.mark.thorough
@settings(max_examples=12)
@given(st.lists(step, min_size=8, max_size=30), st.integers(0, FRAMES // 2))
def test_a_restored_world_keeps_step_with_the_saved_one(project, plan, before):
    with run(playground(project, plan), before) as saved, twin(project, saved) as restored:
        assert restored.hash() == saved.hash()
        for _ in range(FRAMES - before):
            assert run(restored, 1).hash() == run(saved, 1).hash()


def test_a_contact_that_began_before_the_save_ends_after_it(project):
    saved = run(playground(project, [order(11, "o:SetPosition(v)", "Box", (-20, 9, 0))]), 10)
    assert log(saved, "Box") == ["CollisionEnter Floor"]
    assert log(run(twin(project, saved), 5), "Box") == ["CollisionEnter Floor", "CollisionExit Floor"]


def test_a_force_that_awaits_its_step_is_saved(project):
    push = "FixedRigidBody.Get(o):AddForce(v) FixedRigidBody.Get(o):AddTorque(v)"
    saved = run(playground(project, [order(3, push, "Ball", (0, 600, 0))]), 3)
    assert run(twin(project, saved), 20).find("Ball").local_position[1] > 3


def test_saving_and_looking_change_nothing(project):
    watched, alone = playground(project), playground(project)
    for _ in range(FRAMES):
        run(watched, 1).query("rigid_body", interpolate=True)
        watched.hash()
        watched.save(project.root / "game.save")
    assert watched.hash() == run(alone, FRAMES).hash()


def test_a_world_that_has_run_on_goes_back_to_its_save(project):
    world = run(playground(project), 5)
    world.save(project.root / "game.save")
    later = run(world, FRAMES).hash()
    world.restore(project.root / "game.save")
    assert world.hash() != later
    assert run(world, FRAMES).hash() == later
