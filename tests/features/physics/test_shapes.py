"""Cylinders, hulls and meshes do all that the plain shapes do."""

import math
import os
from itertools import product

import pytest
from cli_rig import invoke
from paths import ROOT
from physics_rig import (
    CUBE,
    FLOOR,
    VEE,
    WALK_ALONG_X,
    ball,
    block,
    build,
    do,
    grid,
    log,
    noter,
    part,
    run,
    terrain,
    thing,
)
from pytest import approx

import venus
from venus._features.physics import models


@pytest.fixture(autouse=True)
def assets(project):
    for name, text in {"cube": CUBE, "vee": VEE, "flat": grid(40, 1), "sheet": grid(1, 2)}.items():
        project.write(f"assets/{name}.obj", text)


def shaped(shape, model=None, **fields):
    return part("collider", shape=shape, **({"model": f"{model}.obj"} if model else {}), **fields)


def height(project, world, x, z=0):
    return do(
        project, world, f"local h = Physics.Raycast(Vector3.new({x}, 50, {z}), Vector3.down) return h and h.point.y"
    )


SOLIDS = {"cylinder": shaped("cylinder", height=1), "convex": shaped("convex", "cube"), "box": shaped("box")}


def test_a_mesh_is_hollow_where_its_hull_is_not(project):
    mesh = thing("Mesh", (0, 0, 0), part("mesh", model="vee.obj"), shaped("mesh"))
    world = build(project, mesh, thing("Hull", (10, 0, 0), shaped("convex", "vee")), ball(at=(0.3, 3, 0)))
    assert (height(project, world, 1.5), height(project, world, 10.5)) == approx((1.5, 2), abs=1e-4)
    assert tuple(run(world, 240).find("Ball").position) == approx((0, 0.5 * 2**0.5, 0), abs=0.02)


@pytest.mark.parametrize("shape", ["mesh", "convex"])
@pytest.mark.parametrize("scale", [(2, 3, 1), (-2, 3, 1), (2, -3, 1), (-2, -3, -1)])
def test_a_model_is_scaled_and_mirrored_with_its_object(project, shape, scale):
    world = build(project, thing("A", (0, 0, 0), shaped(shape, "vee", center=[1, 0, 0]), scale=list(scale)))
    top = 6 if shape == "convex" and scale[1] > 0 else 1.5 * math.copysign(1, scale[1])
    assert height(project, world, scale[0] + 1) == approx(top, abs=1e-4)
    assert height(project, world, -scale[0] - 0.1 * scale[0]) is None


def test_a_cylinder_stays_round(project):
    world = build(project, thing("A", (0, 0, 0), shaped("cylinder"), scale=[4, -3, 1]))
    assert (height(project, world, 0, 1.9), height(project, world, 1.5, 1.5)) == (approx(3, abs=1e-3), None)


GROUNDS = {
    "sheets": [thing("T", (x, 0, 0), shaped("mesh", "sheet")) for x in range(-18, 18, 2)],
    "tiles": [block("T", (x, -0.5, 0), (1, 1, 4)) for x in range(-18, 18)],
    "terrain": [terrain(((-18, -1, -2), (18, -1, 2)))],
    "mesh": [thing("Ground", (0, 0, 0), shaped("mesh", "flat"))],
    "mirrored mesh": [thing("Ground", (0, 0, 0), shaped("mesh", "flat"), scale=[1, -1, 1])],
}


@pytest.mark.slow
@pytest.mark.parametrize("speed", [3, 25])
@pytest.mark.parametrize(("solid", "ground"), list(product([*SOLIDS, "sphere"], GROUNDS)))
def test_a_flat_surface_acts_flat(project, solid, ground, speed):
    collider = SOLIDS.get(solid, shaped("sphere")) | {"friction": 0}
    world = build(project, *GROUNDS[ground], thing("A", (-15, 0.5, 0.2), collider, part("rigid_body")))
    do(project, run(world, 5), f"body('A'):SetVelocity(Vector3.new({speed}, 0, 0))")
    for _ in range(60):
        assert run(world, 1).find("A").position[1] == approx(0.5, abs=0.01)
    assert tuple(world.find("A").position) == approx((speed - 15, 0.5, 0.2), abs=0.03 * speed)


@pytest.mark.parametrize("kind", ["kinematic_controller", "dynamic_character"])
def test_a_character_walks_over_a_mesh_until_a_hull_stops_it(project, kind):
    project.script("walk", WALK_ALONG_X)
    wall = thing("Wall", (5, 1, 0), SOLIDS["convex"], scale=[1, 2, 4])
    world = build(project, *GROUNDS["mesh"], wall, thing("Hero", (0, 1.02, 0.3), part(kind), script="walk"))
    assert tuple(run(world, 60).find("Hero").position) == approx((3, 1, 0.3), abs=0.12)
    assert tuple(run(world, 60).find("Hero").position) == approx((4, 1, 0.3), abs=0.05)


@pytest.mark.parametrize("shape", [shaped("cylinder"), shaped("convex", "cube"), shaped("mesh", "flat")])
@pytest.mark.parametrize("speed", [5, 300])
def test_a_trigger_sees_what_passes_through(project, shape, speed):
    noter(project)
    zone = thing("Zone", (0, 0, 0), shape | {"trigger": True}, script="a")
    assert log(run(build(project, zone, ball(velocity=[0, -speed, 0])), 60), "Zone") == [
        "TriggerEnter Ball",
        "TriggerExit Ball",
    ]


def test_a_mesh_is_refused_on_a_dynamic_body(project):
    below = [thing("Part", (0, 0, 0), shaped("mesh", "vee"))]
    with pytest.raises(venus.SceneError, match="cannot be on a dynamic body"):
        build(project, thing("A", (0, 0, 0), part("rigid_body"), children=below))
    world = build(project, thing("A", (0, 0, 0), part("rigid_body", kind="kinematic"), children=below), ball())
    for code in (
        "body('A'):SetKind('dynamic')",
        "FixedRigidBody.Attach(find('Part'))",
        "DynamicCharacter.Attach(find('Part'))",
        "Collider.Get(find('Ball')):SetShape('mesh')",
    ):
        assert "dynamic body" in do(project, world, f"return select(2, pcall(function() {code} end))")


def test_a_mesh_that_comes_under_a_dynamic_body_is_left_out(project, caplog):
    world = build(project, thing("Part", (9, 0, 0), shaped("mesh", "vee")), ball())
    do(project, world, "find('Part'):SetParent(find('Ball'), true)")
    assert height(project, world, 9.5) is None and "cannot be on a dynamic body" in caplog.text


@pytest.mark.parametrize(
    ("shape", "text", "message"),
    [
        ("convex", grid(2, 1), "is flat"),
        ("convex", "v 0 0 0\nv 1 1 0\nv 0 1 1\nv 1 2 1\nf 1 2 4 3", "is flat"),
        ("mesh", "v 0 0 0\nf 1 2 9", "cannot load the model"),
        ("mesh", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3", "bad.obj"),
        ("mesh", None, "needs a model"),
    ],
    ids=range(5),
)
def test_a_model_that_is_of_no_use_is_named(project, caplog, shape, text, message):
    project.write("assets/bad.obj", text or "")
    world = run(build(project, thing("A", (0, 0, 0), shaped(shape, text and "bad")), ball()), 2)
    assert "main.yaml:1: warning: /A: its collider is left out" in caplog.text and message in caplog.text
    assert world.collider_model(world.find("A")) is None


def test_a_hull_of_many_corners_keeps_its_size(project):
    rings = [(math.sin(a) * math.cos(b), math.cos(a), math.sin(a) * math.sin(b)) for a in range(60) for b in range(60)]
    faces = "".join(f"f {n} {n + 1} {n + 2}\n" for n in range(1, len(rings), 3))
    project.write("assets/ball.obj", "".join(f"v {x} {y} {z}\n" for x, y, z in rings) + faces)
    world = build(project, thing("A", (0, 0, 0), shaped("convex", "ball")))
    assert len(world.collider_model(world.find("A"))[0]) <= 1024
    assert height(project, world, 0.6) == approx(0.8, abs=0.02)


def test_a_collider_follows_its_objects_model_and_that_ones_file(project, monkeypatch):
    monkeypatch.setattr(models, "_CHECK_SECONDS", 0)
    world = build(project, thing("A", (0, 0, 0), part("mesh", model="vee.obj"), shaped("mesh")))
    world.watch()
    assert height(project, world, 0.25) == approx(0.25)
    do(project, world, "Mesh.Get(find('A')):SetModel('cube.obj')")
    assert height(project, world, 0.25) == approx(0.5)
    for text, top in (("v 0", None), (grid(2, 1), 0)):
        os.utime(project.write("assets/cube.obj", text), (1, 1))
        assert height(project, run(world, 1), 0.25) == (top and approx(top))


def test_a_save_leaves_a_mesh_out_and_goes_on_exactly(project, caplog):
    project.write("assets/hills.obj", grid(100, 0.5, lambda x, z: math.sin(x) * math.cos(z) / 3))
    things = [thing(name, (n, 2, 0), shape, part("rigid_body")) for n, (name, shape) in enumerate(SOLIDS.items())]
    world = run(build(project, thing("Ground", (0, 0, 0), shaped("mesh", "hills")), *things), 40)
    world.save(saved := project.root / "a.save")
    assert saved.stat().st_size < 30_000
    expected = run(world, 40).hash()
    world.restore(saved)
    world.save(saved)
    world.restore(saved)
    assert run(world, 40).hash() == expected and not caplog.text
    project.write("assets/hills.obj", grid(4, 10, lambda x, z: -3))
    world.restore(saved)
    assert height(project, world, 9) == approx(-3) and "made anew" in caplog.text


def test_a_mesh_is_on_its_owners_account(project, caplog):
    copies = [thing(f"M{n}", (0, n, 0), shaped("mesh", "flat")) for n in range(4)]
    project.write("venus.yaml", "limits: {host_memory: 1}")
    world = run(build(project, *copies), 1)
    assert height(project, world, 0) == approx(1) and "host_memory limit" in caplog.text
    do(project, world, "find('M0'):SetActive(false) Collider.Get(find('M1')):SetShape('box')")
    assert run(world, 1).usage()["game"].host_memory < 10_000


def test_a_body_over_too_many_faces_waits_and_does_not_fall_through(project, caplog):
    project.write("assets/fine.obj", grid(100, 0.03))
    crate = block("Crate", (0, 1.6, 0), (3, 3, 3), part("rigid_body"))
    world = run(build(project, thing("Ground", (0, 0, 0), shaped("mesh", "fine")), crate), 60)
    assert "overlap past" in caplog.text and world.find("Crate").position[1] > 1.4


@pytest.mark.parametrize("model", ["robot.glb", "game/wall.glb", "game/gloom.glb", "game/island.glb"])
def test_a_model_with_faces_nearly_in_one_plane_has_a_hull(project, caplog, model):
    project.write("assets/it.glb", (ROOT / "assets" / model).read_bytes())
    world = build(project, thing("It", (0, 0, 0), part("collider", shape="convex", model="it.glb")))
    x, y, z = max(world.collider_model(world.find("It"))[0].tolist(), key=lambda corner: corner[1])
    assert world.eval(f"#Physics.OverlapSphere(Vector3.new({x}, {y + 0.05}, {z}), 0.1)") == 1
    assert (world.eval(f"#Physics.OverlapSphere(Vector3.new({x}, {y + 0.2}, {z}), 0.1)"), caplog.text) == (0, "")


def test_a_size_on_a_round_shape_is_warned_of(project, caplog):
    build(project, thing("A", (0, 0, 0), shaped("sphere", size=[5, 5, 5])))
    assert "size does nothing on a sphere; give it a radius" in caplog.text


def test_a_hull_weighs_and_rests_as_the_box_that_it_is(project):
    world = run(
        build(project, FLOOR, thing("A", (0, 2, 0), SOLIDS["convex"], part("rigid_body"), scale=[-2, 1, 3])), 90
    )
    assert tuple(world.find("A").position) == approx((0, 0.5, 0), abs=0.01)


def test_a_crowd_on_a_fine_mesh_is_within_the_budget(project, caplog):
    project.write("assets/hills.obj", grid(80, 0.25, lambda x, z: math.sin(x / 3) * 2))
    crowd = [thing("A", (n % 8 * 2 - 8, 1, n // 8 * 2 - 8), part("kinematic_controller")) for n in range(64)]
    run(build(project, thing("Ground", (0, 0, 0), shaped("mesh", "hills")), *crowd), 3)
    assert not caplog.text


@pytest.mark.slow
@pytest.mark.parametrize("target", ["find('Hill')", "hill()"], ids=["the game's", "new ones"])
def test_a_mod_that_has_meshes_made_over_and_over_is_halted(project, work_clock, target):
    project.write("assets/hill.obj", grid(100, 0.5))
    project.write("venus.yaml", "limits: {time: 0.2}")
    project.write("mods/m/mod.yaml", "{id: m, version: 1}")
    project.write(
        "mods/m/scripts/init.lua",
        f"""
        local find, last = GameObject.Find, nil
        local function hill()
          if last then Collider.Detach(last) end
          last = GameObject.Create("Mine")
          Collider.Attach(last, {{shape = "mesh", model = "game:hill.obj"}})
          return last
        end
        return {{Update = function()
          for i = 1, 400 do
            {target}:SetLocalScale(Vector3.one * (1 + i / 99))
            Physics.Raycast(Vector3.up, Vector3.down)
          end
        end}}
        """,
    )
    world = build(project, thing("Hill", (0, 0, 0), part("collider", shape="mesh", model="hill.obj")))
    world.step()
    assert [(error.mod, "time limit" in error.message) for error in world.errors] == [("m", True)]


def test_a_check_finds_a_model_that_makes_no_collider(project):
    project.write("assets/bad.obj", "f 1 2 3")
    project.write("assets/flat.obj", grid(1, 1))
    project.write(
        "scenes/main.yaml",
        """
        objects:
          - components: [{type: collider, shape: mesh, model: bad.obj}]
          - components: [{type: mesh, model: flat.obj}, {type: collider, shape: convex}]
          - components: [{type: mesh, model: flat.obj}, {type: collider, shape: mesh}]
        """,
    )
    done = invoke(project.root, "check")
    broken, flat = done.stdout.splitlines()
    assert done.exit_code == 1
    assert broken.startswith("scenes/main.yaml:2:") and 'cannot load the model "bad.obj"' in broken
    assert flat.startswith("scenes/main.yaml:3:") and "is flat" in flat


def test_a_mods_meshes_past_its_share_are_left_out_unmade(project, caplog):
    project.write("assets/hill.obj", grid(20, 0.5))
    project.write("venus.yaml", "limits: {host_memory: 1}")
    project.write("mods/m/mod.yaml", "{id: m, version: 1}")
    attach = "Collider.Attach(GameObject.Create('Hill'), {shape = 'mesh', model = 'game:hill.obj'})"
    code = f"for _ = 1, Time.FrameCount() == 1 and 30 or 0 do {attach} end"
    project.write("mods/m/scripts/init.lua", f"return {{Update = function() {code} end}}")
    world = run(build(project, FLOOR), 3)
    assert "its collider is left out" in caplog.text and "destroyed" not in caplog.text
    assert world.usage()["m"].objects >= 30
