"""Under parents that mirror or stretch, transforms agree with the matrices that are drawn."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pyglm import glm

import venus

FACTOR = st.sampled_from([1, 1, -1, 0.25, 3, -2])
ANGLES = st.tuples(*[st.sampled_from([0, 90, 180, 30, -50, 137])] * 3)
CHAIN = st.lists(st.tuples(ANGLES, st.tuples(FACTOR, FACTOR, FACTOR)), min_size=1, max_size=3)
QUICK = settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
PROBE = """
    local V = Vector3.new
    function M.OnCreate(self)
      local o = self.object
      self.before = { o:GetForward(), o:GetRight(), o:GetUp(), o:GetRotation() * Vector3.forward }
      o:Translate(V(0, 0, -2))
      self.moved = o:GetPosition()
      o:LookAt(V(5, 1, -7))
    end
"""


def unit(vector):
    return np.array(vector) / np.linalg.norm(vector)


def drawn(world, child):
    meshes = world.query("mesh")
    return np.array(meshes.matrices[meshes.objects.index(child)], float)


def nest(world, chain, angles=(0, 0, 0)):
    parent = None
    for turn, scale in chain:
        parent = world.create("Parent", parent=parent)
        parent.local_rotation, parent.local_scale = turn, scale
    child = world.create("Child", parent=parent)
    child.local_rotation = angles
    child.patch({"mesh": {}})
    return child


@pytest.mark.slow
@QUICK
@given(CHAIN, ANGLES)
def test_axes_moves_and_aims_are_as_drawn(project, chain, angles):
    project.script("probe", PROBE)
    with venus.World(project.root) as world:
        child = nest(world, chain, angles)
        right, up, back = map(unit, drawn(world, child)[:3, :3].T)
        assert tuple(child.rotation * glm.dvec3(0, 0, 1)) == pytest.approx(back, abs=1e-5)
        state = child.attach("probe").state
        assert np.array(list(map(tuple, state["before"]))) == pytest.approx(
            np.array([-back, right, up, -back]), abs=1e-5
        )
        assert tuple(state["moved"]) == pytest.approx(-2 * back, abs=1e-5)
        assert unit(-drawn(world, child)[:3, 2]) == pytest.approx(unit((5, 1, -7) + 2 * back), abs=1e-5)


@pytest.mark.slow
@QUICK
@given(CHAIN, ANGLES)
def test_a_rotation_that_is_set_is_read_back(project, chain, angles):
    with venus.World(project.root) as world:
        child, plain = nest(world, chain), world.create("Plain")
        child.rotation = plain.rotation = angles
        assert abs(glm.dot(child.rotation, plain.rotation)) == pytest.approx(1)


@pytest.mark.slow
@QUICK
@given(CHAIN, ANGLES, CHAIN)
def test_a_new_parent_keeps_all_but_shear(project, chain, angles, other):
    with venus.World(project.root) as world:
        child = nest(world, chain, angles)
        before = drawn(world, child)[:3, :3]
        child.parent = nest(world, other).parent
        after = drawn(world, child)[:3, :3]
        assert after[:, 2] == pytest.approx(before[:, 2], abs=1e-4)
        assert np.linalg.norm(after, axis=0) == pytest.approx(np.linalg.norm(before, axis=0), rel=1e-4)
        if all(np.allclose(np.triu(each.T @ each, 1), 0, atol=1e-5) for each in (before, after)):
            assert after == pytest.approx(before, abs=1e-4)


@pytest.mark.parametrize("scale", ["-1, 1, 1", "1, 1, -1", "1, 3, 0.5", "2, 0, 2"])
def test_a_camera_sees_what_it_looks_at(project, scale):
    world = project.load(f"""
        objects:
          - {{ scale: [{scale}], rotation: [10, 40, 0], children: [{{ name: Eye, components: [{{ type: camera }}] }}] }}
    """)
    seen = project.run_in(
        world,
        "local p = Vector3.new(3, 2, -4) GameObject.Find('Eye'):LookAt(p) return Camera.GetMain():WorldToScreen(p)",
    )
    assert tuple(seen) == pytest.approx((640, 360))
    assert tuple(world.camera.view * glm.vec3(3, 2, -4))[:2] == pytest.approx((0, 0), abs=1e-5)


@pytest.mark.parametrize("count", [1, 20])
@pytest.mark.parametrize(("scale", "yaw"), [("-1, 1, 1", 45), ("1, 1, -1", 30), ("3, 1, 1", 90), ("-3, 1, 2", -90)])
def test_a_collider_lies_where_it_is_drawn(project, scale, yaw, count):
    collider = "{ type: collider, size: [0.2, 1, 8], center: [1, 0, 0] }"
    beam = f"{{ name: Beam, rotation: [0, {yaw}, 0], components: [{collider}] }}"
    world = project.load(f"objects: [{{ scale: [{scale}], children: [{', '.join([beam] * count)}] }}]")
    assert project.run_in(
        world,
        """local function hit(x, z)
          local above = GameObject.Find("Beam"):TransformPoint(Vector3.new(x, 5, z))
          return Physics.Raycast(above, -Vector3.up, 9) ~= nil
        end
        return hit(1, 3.9) and hit(1, -3.9) and not (hit(1, 4.1) or hit(1.15, 0) or hit(-1, 0))""",
    )


def test_moves_and_turns_can_be_along_the_worlds_axes(game):
    assert game.lua("""
        local o, V = self.object, Vector3.new
        local function near(a, b) return (a - b):Length() < 1e-9 end
        o:SetRotation(Quaternion.Euler(0, 90, 0))
        o:Translate(Vector3.right, "world")
        o:Translate(Vector3.right, "self")
        o:Rotate(Quaternion.Euler(0, 0, 90), "world")
        print(near(o:GetPosition(), V(1, 0, -1)), near(o:GetForward(), V(0, -1, 0)))
        o:LookAt(V(1, 0, -9), Vector3.right)
        print(near(o:GetUp(), Vector3.right), select(2, pcall(o.Translate, o, Vector3.up, "World")))
    """) == ["true\ttrue", 'true\tscripts/a.lua:9: Translate: argument 2 must be "self" or "world", got "World"']
