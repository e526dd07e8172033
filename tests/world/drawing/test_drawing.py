"""Queries and the camera, as a renderer uses them."""

import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyglm import glm
from pytest import approx

MESHES = """
    objects:
      - {name: A, position: [1, 2, 3], components: [{type: mesh, color: "#ff0000"}]}
      - {name: B, components: [{type: mesh, shape: sphere}, {type: light, intensity: 2}]}
      - {name: Hidden, active: false, children: [{name: C, components: [{type: mesh, model: c.obj}]}]}
"""


def run(project, world, body):
    """Runs Lua in which `find` gives an object by name."""
    project.run_in(world, f"local find = GameObject.Find; {body}")


def names(query):
    return [each.name for each in query.objects]


def matrix_of(obj):
    local = glm.translate(obj.local_position) * glm.mat4_cast(obj.local_rotation) * glm.scale(obj.local_scale)
    return matrix_of(obj.parent) * local if obj.parent else local


def test_a_query_follows_activity_and_keeps_its_order(project):
    world = project.load(MESHES)
    first = world.query("mesh")
    assert (len(first), names(first)) == (2, ["A", "B"])
    plain = {"texture": None, "tiling": glm.dvec2(1), "emissive": glm.dvec4(0, 0, 0, 1)}
    assert dict(first.fields[0]) == {"shape": "cube", "model": None, "color": glm.dvec4(1, 0, 0, 1), **plain}
    world.find("A").active = False
    world.find("Hidden").active = True
    assert names(world.query("mesh")) == ["B", "C"]
    world.find("A").active = True
    world.find("B").destroy()
    assert names(world.query("mesh")) == ["A", "C"]
    run(project, world, 'Mesh.Detach(find("A")); Mesh.Attach(find("Hidden"))')
    assert names(world.query("mesh")) == ["Hidden", "C"]


def test_a_kept_result_neither_changes_nor_changes_the_world(project):
    world = project.load(MESHES)
    kept = world.query("mesh")
    kept.fields[0]["color"].y = 1
    with pytest.raises(TypeError):
        kept.fields[0]["shape"] = "plane"
    for array in (kept.matrices, kept.column("shape"), kept.groups("shape")["cube",]):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    assert world.query("mesh").fields[0]["color"] == glm.dvec4(1, 0, 0, 1)
    run(project, world, 'Mesh.Get(find("A")):SetColor(Color.new(0, 0, 1)); find("A"):SetPosition(Vector3.new(9, 9, 9))')
    assert world.query("mesh").column("color")[0].tolist() == [0, 0, 1, 1]
    assert kept.column("color")[0].tolist() == [1, 0, 0, 1]
    assert kept.matrices[0, :3, 3].tolist() == [1, 2, 3]


def test_the_version_and_the_columns_change_only_when_they_must(project):
    world = project.load(MESHES)
    before = world.query("mesh")
    shapes, colors, groups = before.column("shape"), before.column("color"), before.groups("shape", "model")
    world.find("A").position = (0, 0, 0)
    world.create("Empty").destroy()
    world.step()
    assert world.query("mesh").version == before.version
    run(project, world, 'Mesh.Get(find("B")):SetColor(Color.new(0, 1, 0))')
    after = world.query("mesh")
    assert after.version != before.version
    assert after.column("shape") is shapes
    assert after.groups("shape", "model") is groups
    assert after.column("color") is not colors
    world.find("Hidden").active = True
    groups = world.query("mesh").groups("shape", "model")
    assert {key: rows.tolist() for key, rows in groups.items()} == {
        ("cube", None): [0],
        ("sphere", None): [1],
        ("cube", "c.obj"): [2],
    }


def test_every_field_of_every_component_has_a_column(project):
    kinds = ("mesh", "light", "camera", "audio_source", "collider", "rigid_body", "voxel_terrain")
    world = project.load(f"objects: [{{name: A, components: [{', '.join(f'{{type: {kind}}}' for kind in kinds)}]}}]")
    for kind in kinds:
        query = world.query(kind)
        for name in query.fields[0]:
            assert len(query.column(name)) == len(query.groups(name)) == 1
    collider = world.query("collider")
    assert [collider.column(name).dtype.kind for name in ("radius", "layer", "trigger", "shape")] == list("fibO")
    world.find("A").destroy()
    assert world.query("collider").column("size").shape == (0, 3)
    assert not world.query("collider").groups("shape")


def test_mistaken_names_are_explained(project):
    world = project.load(MESHES)
    with pytest.raises(ValueError, match='did you mean "mesh"'):
        world.query("mseh")
    with pytest.raises(TypeError, match="type of a component"):
        world.query(None)
    for ask in (world.query("mesh").column, world.query("mesh").groups):
        with pytest.raises(ValueError, match='did you mean "color"'):
            ask("colour")


def test_python_calls_do_not_grow_with_the_number_of_objects(project):
    project.write("prefabs/cube.yaml", "components: [{type: mesh}]")
    project.script(
        "busy",
        """
        function M.Update(self)
          self.object:Translate(Vector3.new(1, 0, 0))
          Mesh.Get(Prefab.Instantiate("cube")):SetShape("plane")
        end
        """,
    )

    def calls(count):
        cubes = ", ".join(["{name: C, prefab: cube}"] * count)
        world = project.load(
            f"objects: [{{name: A, components: [{{type: script, script: busy}}], children: [{cubes}]}}]"
        )
        for _ in range(2):
            world.step()
            seen = []
            sys.setprofile(lambda *event, seen=seen: seen.append(event))
            query = world.query("mesh")
            assert len(query.objects) == len(query.fields) == len(query.column("color"))
            assert len(query.groups("shape")) == 2
            sys.setprofile(None)
        return len(seen)

    assert calls(300) == calls(3)


index, number = st.integers(0, 7), st.integers(-3, 3)
triple = st.tuples(number, number, number)
CHANGES = st.one_of(
    st.tuples(st.sampled_from(["local_position", "local_scale", "turn"]), index, triple),
    st.tuples(st.just("parent"), index, index),
    st.tuples(st.sampled_from(["active", "replace", "look", "step"]), index, st.booleans()),
)


@pytest.mark.slow
@settings(max_examples=30)
@given(changes=st.lists(CHANGES, min_size=10, max_size=40))
def test_matrices_are_the_product_of_the_hierarchy_after_any_changes(project, changes):
    project.script("mesh", "function M.OnCreate(self) Mesh.Attach(self.object) end")
    world = project.world()
    made = []

    def make(parent, mesh):
        obj = world.create("A", parent)
        obj.local_position = (1, 0, 0)
        if mesh:
            obj.attach("mesh")
            made.append(obj)
        return obj

    def lineage(obj):
        return [obj, *lineage(obj.parent)] if obj else []

    objects = []
    for at in range(8):
        objects.append(make(objects[-1] if at % 6 else None, at != 2))
    world.query("mesh")
    for change, at, value in [*changes, ("look", 0, True)]:
        obj = objects[at]
        if change == "turn":
            obj.local_rotation = glm.dquat(glm.dvec3(*value))
        elif change == "parent":
            if objects[value].exists and obj not in lineage(objects[value]):
                obj.parent = objects[value]
        elif change == "replace":
            obj.destroy()
            objects[at] = make(None, value)
        elif change == "step":
            world.step()
        elif change == "look":
            query = world.query("mesh", interpolate=value)
            assert list(query.objects) == [o for o in made if o.exists and all(each.active for each in lineage(o))]
            for each, matrix in zip(query.objects, query.matrices, strict=True):
                assert matrix == approx(np.array(matrix_of(each)), abs=1e-6)
        else:
            setattr(obj, change, value)
    world.close()


def test_a_query_works_inside_a_script_across_scenes_and_after_closing(game):
    world, seen = game.load(MESHES), []
    world.subscribe("look", lambda: seen.append(world.query("mesh").matrices[0, 0, 3]))
    run(game, world, 'for x = 1, 200 do find("A"):SetPosition(Vector3.new(x, 0, 0)); Events.Emit("look") end')
    assert seen == list(range(1, 201))
    world.load_scene(game.write("scenes/next.yaml", "objects: [{name: Z, components: [{type: mesh}, {type: camera}]}]"))
    assert names(world.query("mesh")) == ["Z"]
    assert world.query("mesh").matrices.tolist() == [np.eye(4).tolist()]
    world.close()
    assert world.query("mesh", interpolate=True).matrices.shape == (0, 4, 4)
    assert (world.camera, world.ui_draw_list(), world.voxel_chunks()) == (None, [], [])


def test_the_camera_agrees_with_world_to_screen(project):
    world = project.load("""
        objects:
          - name: Rig
            rotation: [0, 20, 5]
            scale: [2, 1, 3]
            children: [{name: Eye, position: [1, 2, 3], rotation: [-10, 0, 0], components: [{type: camera, fov: 50}]}]
    """)
    world.screen_size = (800, 600)
    run(project, world, "local p = Camera.GetMain():WorldToScreen(Vector3.new(1, 0, -4)); print(p.x, p.y)")
    camera = world.camera
    clip = camera.projection * camera.view * glm.vec4(1, 0, -4, 1)
    pixel = (clip.x / clip.w + 1) * 400, (1 - clip.y / clip.w) * 300
    assert pixel == approx(tuple(map(float, project.printed()[0].split())), abs=0.01)
    assert (camera.object.name, camera.fov, camera.near, camera.far) == ("Eye", 50, 0.1, 1000)
    assert tuple(camera.position) == approx(tuple(camera.object.position))
    assert camera.interpolated is camera
    world.find("Rig").active = False
    assert world.camera is None


@pytest.mark.parametrize("planes", ["near: 5, far: 5", "near: 9, far: 1", "near: 1.0e+300, far: 1.0e+301"])
@pytest.mark.parametrize("scale", [0, 1e300])
def test_a_degenerate_camera_has_finite_matrices(project, planes, scale):
    eye = f"{{name: Eye, position: [1.0e+300, 0, 0], components: [{{type: camera, {planes}}}]}}"
    world = project.load(f"objects: [{{name: Rig, children: [{eye}]}}]")
    world.find("Rig").local_scale, world.screen_size = (scale,) * 3, (0, 0)
    assert np.isfinite([world.camera.view, world.camera.projection]).all()
    assert len(world.query("camera")) == 1


def test_the_screen_size_is_checked(project):
    world = project.world()
    assert world.screen_size == (1280, 720)
    world.screen_size = np.array([640, 480])
    for wrong in (5, "ab", (1,), (1, 2, 3), (True, 1), (None, 1)):
        with pytest.raises(TypeError, match="two numbers"):
            world.screen_size = wrong
    for wrong in ((-1, 1), (1, float("nan")), (float("inf"), 1)):
        with pytest.raises(ValueError, match="from 0 to"):
            world.screen_size = wrong
    assert world.screen_size == (640, 480)


def test_a_crowd_has_the_right_matrices_in_one_run_of_rows_or_with_a_gap(project):
    project.write("prefabs/cube.yaml", "components: [{type: mesh}]")
    project.script(
        "a",
        """function M.OnCreate()
          for x = 1, 2500 do Prefab.Instantiate("cube", { position = Vector3.new(x, 0, 0) }) end
        end""",
    )
    world = project.start({"A": "a"})
    assert world.query("mesh").matrices[:, 0, 3].tolist() == list(range(1, 2501))
    world.query("mesh").objects[9].destroy()
    assert world.query("mesh", interpolate=True).matrices[:, 0, 3].tolist() == [*range(1, 10), *range(11, 2501)]
