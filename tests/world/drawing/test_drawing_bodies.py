"""Drawing what physics moves: blends between fixed steps, velocities and terrain."""

import math

import numpy as np
import pytest
from pytest import approx
from test_drawing import run

QUARTER = 1 / 240
RIDER = "children: [{name: Rider, position: [0, 1, 0], components: [{type: mesh}, {type: camera}]}]"
SCRIPT = "{type: script, script: mover}"
DRIFTING = "{type: rigid_body, gravity_scale: 0, velocity: [60, 0, 0]}"
# Each goes a metre a step.
MOVERS = {
    "dynamic": (DRIFTING, ""),
    "driven": ("{type: rigid_body, kind: kinematic, velocity: [60, 0, 0]}", ""),
    "swept": ("{type: rigid_body, kind: kinematic}", "self.object:Translate(Vector3.new(1, 0, 0))"),
    "character": ("{type: kinematic_controller}", "KinematicController.Get(self.object):Move(Vector3.new(1, 0, 0))"),
}


def moving(project, body, step=""):
    project.script("mover", f"function M.FixedUpdate(self) {step} end")
    world = project.load(f"objects: [{{name: Body, components: [{body}, {SCRIPT}], {RIDER}}}]")
    world.query("mesh", interpolate=True)
    world.step(frames=3)
    return world


def drawn_x(world):
    x = world.query("mesh", interpolate=True).matrices[0, 0, 3]
    assert world.camera.interpolated.position.x == approx(x, abs=1e-3)
    return x


@pytest.mark.parametrize("kind", MOVERS)
def test_what_rides_on_a_body_moves_evenly_between_steps(project, kind):
    world = moving(project, *MOVERS[kind])
    for quarter in range(1, 10):
        world.step(QUARTER)
        assert drawn_x(world) == approx(2 + quarter / 4, abs=1e-3)
        assert world.query("mesh").matrices[0, 0, 3] == approx(3 + quarter // 4, abs=1e-3)
        assert world.camera.position.x == approx(3 + quarter // 4, abs=1e-3)


def test_the_first_blend_is_already_between_steps(project):
    world = project.load(f"objects: [{{name: Body, components: [{DRIFTING}], {RIDER}}}]")
    world.step(2.5 / 60)
    assert drawn_x(world) == approx(1.5, abs=1e-3)


def test_a_teleport_does_not_smear(project):
    jump = "if self.jump then self.object:SetPosition(Vector3.new(500, 0, 0)) end; self.jump = Time.Time() > 0.06"
    world = moving(project, DRIFTING, jump)
    world.step(QUARTER)
    drawn_x(world)
    world.find("Body").position = (100, 0, 0)
    assert drawn_x(world) == 100
    world.step(1 / 60)
    assert drawn_x(world) == approx(100.25, abs=1e-3)
    world.step(1 / 60)
    assert drawn_x(world) == approx(500.25, abs=1e-3)


def test_a_kinematic_body_that_jumps_or_moves_between_steps_is_drawn_where_it_is(project):
    jump = "if Time.Time() > 0.06 then self.object:SetPosition(Vector3.new(500, 0, 0)) end"
    world = moving(project, "{type: rigid_body, kind: kinematic}", jump)
    world.step(5 * QUARTER)
    assert drawn_x(world) == 500
    world.find("Body").behavior("mover").enabled = False
    world.find("Body").position = (501, 0, 0)
    world.step(1 / 60)
    assert drawn_x(world) == 501


def test_turning_a_body_leaves_its_position_blended(project):
    world = moving(project, DRIFTING)
    world.step(QUARTER)
    run(project, world, 'find("Body"):SetRotation(Quaternion.Euler(0, 90, 0))')
    assert drawn_x(world) == approx(2.25, abs=1e-3)


@pytest.mark.parametrize(
    ("body", "step"),
    [
        ("{type: rigid_body, kind: kinematic, angular_velocity: [0, 1200, 0]}", ""),
        ("{type: kinematic_controller}", "self.object:SetRotation(Quaternion.Euler(0, 1200 * Time.Time(), 0))"),
    ],
)
def test_rotations_blend(project, body, step):
    world = moving(project, body, step)
    world.step(QUARTER)
    assert world.query("mesh", interpolate=True).matrices[0, 0, 0] == approx(math.cos(math.radians(45)))


def test_a_pause_holds_the_blend_and_a_stop_ends_it(project):
    world = moving(project, DRIFTING)
    world.step(QUARTER)
    run(project, world, "Time.SetPaused(true)")
    for _ in range(5):
        world.step(QUARTER)
        assert drawn_x(world) == approx(2.25, abs=1e-3)
    run(project, world, 'Time.SetPaused(false); FixedRigidBody.Detach(find("Body"))')
    world.step(1 / 60)
    assert drawn_x(world) == approx(3, abs=1e-3)


def test_a_new_scene_is_not_drawn_where_the_last_one_was_before_its_first_step(project):
    world = moving(project, DRIFTING)
    world.step(QUARTER)
    assert drawn_x(world) == approx(2.25, abs=1e-3)
    scene = f"objects: [{{name: Body, components: [{DRIFTING}, {SCRIPT}], {RIDER}}}]"
    world.load_scene(project.write("scenes/again.yaml", scene))
    assert drawn_x(world) == 0


def test_velocities_are_current_until_a_body_sleeps(project):
    world = project.load("""
        objects:
          - {name: Floor, components: [{type: collider}]}
          - {name: Box, position: [0, 1.5, 0], components: [{type: collider}, {type: rigid_body}]}
    """)
    first = world.query("rigid_body")
    world.step(frames=6)
    assert world.query("rigid_body").fields[0]["velocity"].y == approx(-0.981, abs=1e-3)
    assert first.fields[0]["velocity"].y == 0
    for _ in range(300):
        world.step()
        last = world.query("rigid_body")
    assert last.column("velocity").tolist() == [[0, 0, 0]]


LAND = """
    objects:
      - name: Land
        position: [10, 0, 0]
        components: [{type: voxel_terrain, voxel_size: 0.5, boxes: [{from: [-1, 2, 3], to: [20, 2, 3]}]}]
"""


def versions(world):
    return {chunk.coordinates[0]: chunk.version for chunk in world.voxel_chunks()}


def test_chunks_say_where_each_voxel_is(project):
    world = project.load(LAND)
    chunks = world.voxel_chunks()
    assert [chunk.coordinates for chunk in chunks] == [(-1, 0, 0), (0, 0, 0), (1, 0, 0)]
    assert np.argwhere(chunks[0].solid).tolist() == [[15, 2, 3]]
    assert chunks[0].matrix @ (15, 2, 3, 1) == approx([9.5, 1, 1.5, 1])
    before = versions(world)
    world.find("Land").position = (0, 0, 0)
    run(project, world, 'VoxelTerrain.Get(find("Land")):SetColor(Color.new(0, 1, 0))')
    moved = world.voxel_chunks()[0]
    assert (moved.object.name, tuple(moved.fields["color"]), moved.matrix[0, 3]) == ("Land", (0, 1, 0, 1), -8)
    assert versions(world) == before
    assert chunks[0].matrix[0, 3] == 2


def test_a_chunk_gets_a_new_version_when_it_or_its_border_is_edited(project):
    world = project.load(LAND)
    used = set(versions(world).values())
    kept = world.query("voxel_terrain")
    boxes = kept.fields[0]["boxes"]

    def renewed(call):
        run(project, world, f'local land = VoxelTerrain.Get(find("Land")); {call}')
        fresh = {x: version for x, version in versions(world).items() if version not in used}
        used.update(fresh.values())
        return sorted(fresh)

    assert renewed("land:SetVoxel(5, 5, 5, true)") == [0]
    assert renewed("land:SetVoxel(5, 5, 5, true)") == []
    assert renewed("land:SetVoxel(15, 2, 3, false)") == [0, 1]
    assert renewed("land:SetVoxel(-1, 2, 3, false)") == [0]
    assert sorted(versions(world)) == [0, 1]
    assert renewed("land:SetVoxel(-5, 2, 3, true)") == [-1]
    far = "for x = 9, 200 do land:SetVoxel(x * 16, 0, 0, true); land:SetVoxel(x * 16, 0, 0, false) end"
    assert 0 in renewed(f"land:SetVoxel(5, 5, 5, false); {far}")
    assert renewed("land:SetBoxes({{from = {0, 0, 0}, to = {1, 1, 1}}})") == [0]
    assert [chunk.solid.sum() for chunk in world.voxel_chunks()] == [8]
    assert kept.fields[0]["boxes"] == boxes
    world.find("Land").active = False
    assert world.voxel_chunks() == []
