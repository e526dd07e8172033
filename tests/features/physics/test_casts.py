"""Sphere casts, rays through many objects, boxes, and layers by name."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from physics_rig import FLOOR, ball, block, build, do, part, run, terrain, thing
from pytest import approx

import venus
from venus._cli.check import Check

PRELUDE = """
    local V = Vector3.new
    local function names(list)
      for i, each in ipairs(list) do list[i] = (type(each) == "table" and each.gameObject or each):GetName() end
      return table.concat(list, " ")
    end
    local function numbers(hit)
      local p, n = hit.point, hit.normal
      return {hit.distance, p.x, p.y, p.z, n.x, n.y, n.z}
    end
"""


@pytest.fixture
def ask(project):
    project.write("venus.yaml", "layers: [default, Enemy]")
    world = build(
        project,
        thing("Far", (0, 0, -10), part("collider", layer="enemy", mask=["default", 1])),
        block(
            "Near",
            (0, 0, -5),
            (1, 1, 1),
            part("rigid_body", kind="kinematic"),
            children=[block("B", (0, 0, -1), (1, 1, 1))],
        ),
        thing("Zone", (0, 0, -2), part("collider", trigger=True)),
    )
    return lambda code: do(project, run(world, 1), PRELUDE + code)


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("", "Near Far"),
        (", 9", "Near"),
        (", nil, {triggers = true}", "Zone Near Far"),
        (", nil, {ignore = find('Near')}", "Far"),
        (", nil, {mask = {'Enemy'}}", "Far"),
        (", nil, {mask = {'enemy', 5}}", "Far"),
    ],
)
def test_the_casts_take_the_same_options(ask, rest, expected):
    assert ask(f"return names(Physics.RaycastAll(V(0, 0, 0), V(0, 0, -3){rest}))") == expected
    assert ask(f"return names {{Physics.SphereCast(V(0, 0, 0), 0.2, V(0, 0, -3){rest})}}") == expected.split()[0]


def test_they_see_a_move_made_a_line_earlier(ask):
    assert ask("""
        find("Far"):SetPosition(V(0, 0, -1)) find("Near"):SetPosition(V(0, 0, -7))
        local cast = Physics.SphereCast(V(0, 0, 0), 0.2, V(0, 0, -1), nil, {ignore = find("Far")})
        local box = names(Physics.OverlapBox(V(0, 0, -5), V(1, 1, 2.5)))
        return {names(Physics.RaycastAll(V(0, 0, 0), V(0, 0, -1))), box, math.round(cast.distance * 100)}
    """) == ["Far Near", "", 630]


def test_a_sphere_that_starts_inside_hits_at_once(ask):
    found = ask("return numbers(Physics.SphereCast(V(0.7, 0, -10), 0.3, Vector3.up))")
    assert found == approx([0, 0.5, 0, -10, 0, -1, 0], abs=1e-5)


def test_a_box_turns_and_nothing_is_along_no_direction(ask):
    assert ask("return names(Physics.OverlapBox(V(3, 0, -10), V(0.2, 0.2, 6)))") == ""
    assert ask("return names(Physics.OverlapBox(V(3, 0, -10), V(0.2, 0.2, 6), Quaternion.Euler(0, 90, 0)))") == "Far"
    assert ask("return #Physics.RaycastAll(V(0, 0, -5), Vector3.zero)") == 0


@pytest.mark.parametrize("ground", [FLOOR, terrain(((-20, -1, -20), (20, -1, 20)))])
def test_a_sphere_meets_the_ground_where_geometry_says(project, ground):
    world = build(project, ground)

    @given(st.floats(0.01, 2), st.floats(-1, 1), st.floats(3, 9))
    def check(radius, slant, height):
        found = do(
            project,
            world,
            f"{PRELUDE} return numbers(Physics.SphereCast(V(0, {height}, 0.3), {radius}, V({slant}, -1, 0)))",
        )
        drop = height - radius
        assert found == approx([drop * (1 + slant**2) ** 0.5, drop * slant, 0, 0.3, 0, 1, 0], abs=1e-3)

    check()


def test_a_layers_name_serves_wherever_its_number_does(ask, project):
    assert ask("""
        local far, near = Collider.Get(find("Far")), Collider.Get(find("Near"))
        near:SetLayer("enemy") near:SetMask({"enemy", 4})
        local hero = KinematicController.Attach(find("Zone"), {layer = "enemy"})
        return {far:GetLayer(), far:GetMask(), near:GetLayer(), near:GetMask(), hero:GetLayer()}
    """) == [1, [0, 1], 1, [1, 4], 1]
    for code in (
        "Collider.Get(find('Far')):SetLayer('enmey')",
        "Physics.OverlapSphere(V(0, 0, 0), 1, {mask = {'enmey'}})",
    ):
        assert 'did you mean "Enemy"' in ask(f"return select(2, pcall(function() {code} end))")
    found = build(project, ball()).find("Ball")
    found.patch({"collider": {"layer": "enemy"}})
    assert found.get()["collider"]["layer"] == 1


def test_a_large_scene_follows_a_change_of_the_names(project):
    objects = [thing("A", (n, 0, 0), part("collider", layer="b")) for n in range(500)]
    for names, number in (("a, b", 1), ("b, a", 0)):
        project.write("venus.yaml", f"layers: [{names}]")
        assert do(project, build(project, *objects), "return Collider.Get(find('A')):GetLayer()") == number


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        ("[a, A]", "already a layer"),
        ("[a, 3]", "must be a name"),
        ("a", "a list"),
        ([f"l{n}" for n in range(33)], "32"),
    ],
)
def test_a_bad_list_of_names_is_refused(project, layers, message):
    project.write("venus.yaml", f"layers: {layers}")
    with pytest.raises(venus.SceneError, match=message):
        project.world()


def test_check_looks_up_the_layers_of_a_mask(project):
    project.write("venus.yaml", "layers: [default, enemy]")
    project.script(
        "a",
        """
        function M.Update(self)
          Physics.Raycast(Vector3.zero, Vector3.up, 9, {mask = {"enemy", 3, self.layer}})
          Physics.OverlapSphere(Vector3.zero, 1, {mask = {"default", "enmy"}})
          Collider.Get(self.object):SetMask({0, "enmy"})
          Collider.Attach(self.object, {mask = {"enmy"}})
          pcall(function() Collider.Get(self.object):SetMask({"ghost"}) end)
        end
        """,
    )
    found = Check(root=project.root, mod=(), host=None, paths=(), json=False).findings()
    assert [each.line for each in found if 'did you mean "enemy"' in each.message] == [3, 4, 5]
    assert not any("ghost" in each.message for each in found)
