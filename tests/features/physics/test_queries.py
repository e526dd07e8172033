"""Rays, overlaps and voxels."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from physics_rig import ball, block, build, do, part, run, terrain, thing
from pytest import approx

import venus

RAY = "Physics.Raycast(Vector3.zero, Vector3.right * 7, %s)"
ROW = (
    thing("Zone", (2, 0, 0), part("collider", trigger=True)),
    thing("Cart", (4, 0, 0), part("rigid_body", kind="kinematic"), children=[block("Wheel", (0, 0, 0), (1, 1, 1))]),
    thing("Loner", (6, 0, 0), part("collider", layer=3, mask=[])),
    ball(at=(8, 0, 0), gravity_scale=0),
)


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        ("nil", "Cart"),
        ("3.4", None),
        ("nil, {triggers = true}", "Zone"),
        ("nil, {mask = {3}}", "Loner"),
        ("nil, {mask = {" + "3, " * 100 + "}}", "Loner"),
        ("nil, {mask = {}}", None),
        ("nil, {ignore = find('Cart')}", "Loner"),
        ("math.huge, {ignore = find('Wheel'), mask = {0}}", "Ball"),
    ],
)
def test_a_ray_hits_the_nearest_that_its_options_allow(game, arguments, name):
    hit = do(game, build(game, *ROW), "return " + RAY % arguments)
    assert (hit and hit["gameObject"].name) == name
    if hit:
        x = hit["gameObject"].position.x - 0.5
        assert (hit["distance"], *hit["point"], *hit["normal"]) == approx((x, x, 0, 0, -1, 0, 0), abs=1e-5)


def test_odd_rays(game):
    world = build(game, *ROW)
    assert do(game, world, "return Physics.Raycast(Vector3.zero, Vector3.zero)") is None
    inside = do(game, world, "return Physics.Raycast(Vector3.right * 4, Vector3.up)")
    assert (inside["distance"], tuple(inside["normal"])) == (0, (0, -1, 0))


def test_an_overlap_lists_each_object_once(game):
    world = build(game, *ROW)
    found = do(game, world, "Collider.Attach(find('Cart')) return Physics.OverlapSphere(Vector3.right * 4, 2)")
    assert [each.name for each in found] == ["Cart", "Loner"]


@pytest.mark.slow
@pytest.mark.parametrize("frames", [0, 300])
@pytest.mark.parametrize(
    ("change", "distance"),
    [
        ("find('Cart'):Translate(-Vector3.right)", 2.5),
        ("find('Wheel'):Translate(-Vector3.right)", 2.5),
        ("find('Ball'):SetPosition(Vector3.right * 2)", 1.5),
        ("find('Loner'):SetPosition(Vector3.right)", 0.5),
        ("find('Cart'):SetLocalScale(Vector3.one * 3)", 2.5),
        ("find('Cart'):SetActive(false)", 5.5),
        ("find('Wheel'):Destroy()", 5.5),
        ("Collider.Get(find('Zone')):SetTrigger(false)", 1.5),
    ],
)
def test_a_ray_sees_a_change_at_once_and_after_the_step(project, frames, change, distance):
    world = run(build(project, *ROW), frames)
    cast = RAY % "nil"
    assert do(project, world, f"assert({cast}) {change} return {cast}.distance") == approx(distance)
    assert do(project, run(world, 1), f"return {cast}.distance") == approx(distance)


def test_a_query_does_not_spoil_a_sweep(project):
    project.script(
        "a", "function M.FixedUpdate(self) self.object:Translate(Vector3.right / 50) " + RAY % "nil" + " end"
    )
    cart = block("Cart", (0, 0, 0), (6, 1, 2), part("rigid_body", kind="kinematic"), script="a")
    world = run(build(project, cart, block("Crate", (0, 1, 0), (1, 1, 1), part("rigid_body"))), 150)
    assert world.find("Crate").position.x == approx(3, abs=0.2)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (RAY % "-1", "argument 3 must be 0 or more"),
        (RAY % "nil, {trigger = true}", 'did you mean "triggers"'),
        (RAY % "nil, {mask = 3}", "mask must be a list of layers, got a number"),
        (RAY % "nil, {mask = {32}}", "must be from 0 to 31"),
        (RAY % "nil, {ignore = 'A'}", "ignore must be a GameObject"),
        ("Physics.OverlapSphere(Vector3.zero)", "argument 2 must be a number"),
        ("FixedRigidBody:SetCollisionEvents(true)", "FixedRigidBody.Get(object)"),
        ("FixedRigidBody:AddForce(Vector3.up)", "FixedRigidBody.Get(object)"),
        ("VoxelTerrain.Attach(self.object):SetVoxel(1e9, 0, 0, true)", "limit of 1,000,000"),
        ("VoxelTerrain.Attach(self.object, {boxes = {{from = {0, 0, 0}, to = {1e5, 1e5, 1e5}}}})", "limit"),
    ],
)
def test_a_mistake_is_named(project, call, words):
    assert words in project.lua_error(call).message


corner = st.tuples(*[st.integers(-18, 18)] * 3)


@pytest.mark.slow
@settings(max_examples=30)
@given(
    boxes=st.lists(st.tuples(corner, corner), max_size=3),
    edits=st.lists(st.tuples(corner, st.booleans()), max_size=6),
    probes=st.lists(corner, max_size=10),
)
def test_voxels_are_solid_just_where_they_were_set(project, boxes, edits, probes):
    def solid(at):
        inside = any(all(min(a, b) <= n <= max(a, b) for a, b, n in zip(*box, at, strict=True)) for box in boxes)
        return dict(edits).get(at, inside)

    project.script(
        "probe",
        """
        function M.OnCreate(self)
          local land, copy = VoxelTerrain.Get(GameObject.Find("Land")), GameObject.Create("Copy")
          Physics.OverlapSphere(Vector3.zero, 1)
          for _, edit in ipairs(self.edits) do land:SetVoxel(edit[1][1], edit[1][2], edit[1][3], edit[2]) end
          copy:SetActive(false)
          copy = VoxelTerrain.Attach(copy, {boxes = land:GetBoxes()})
          for i, at in ipairs(self.probes) do
            local centre = (Vector3.new(unpack(at)) + Vector3.one / 2) * 2
            self[i] = {land:GetVoxel(unpack(at)), copy:GetVoxel(unpack(at)), #Physics.OverlapSphere(centre, 0.9) > 0}
          end
        end
        """,
    )
    probes = probes + [at for box in boxes for at in box] + [at for at, _ in edits]
    with build(project, terrain(*boxes, voxel_size=2)) as world:
        seen = world.create("P").attach("probe", {"edits": edits, "probes": probes}).state
        assert [seen[i + 1] for i in range(len(probes))] == [[solid(at)] * 3 for at in probes]


def test_terrains_from_one_anchor_are_edited_apart(project):
    scene = """
        objects:
          - {name: A, components: &c [{type: voxel_terrain, boxes: [{from: [0, 0, 0], to: [1, 1, 1]}]}]}
          - {name: B, components: *c}
    """
    code = "VoxelTerrain.Get(find('A')):SetVoxel(0, 0, 0, false) return VoxelTerrain.Get(find('B')):GetVoxel(0.5, 0, 0)"
    assert do(project, project.load(scene), code) is True


def test_voxels_count_towards_the_hosts_memory(project):
    limits = venus.Limits(host_memory=1)
    code = "local land = VoxelTerrain.Attach(self.object) for i = 1, 1e4 do land:SetVoxel(16 * i, 0, 0, true) end"
    assert "host_memory limit" in project.lua_error(code, limits=limits).message
    with pytest.raises(venus.SceneError, match="host_memory limit"):
        project.load(
            "objects: [{components: [{type: voxel_terrain, boxes: [{from: [0, 0, 0], to: [999, 0, 999]}]}]}]",
            limits=limits,
        )


def test_mistakes_in_physics_fields_are_located(project):
    with pytest.raises(venus.SceneError) as refused:
        project.load(
            """
            objects:
              - components:
                  - {type: collider, size: [1, .nan, 1]}
                  - {type: kinematic_controller, mask: [0, 40]}
                  - type: voxel_terrain
                    layer: 1.5
                    boxes:
                      - {from: [0, 0, 0]}
                      - {from: [0, 0, 0], to: [0.5, 1, 1]}
            """
        )
    assert [problem.line for problem in refused.value.problems] == [3, 4, 6, 8, 9]
