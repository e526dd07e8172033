"""Order, rotation, modals, fitting the window, and following 3D objects."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pytest import approx

PANEL = "components: [{type: panel}]"
HIT = "local o = Input.PointerTarget() return o and o:GetName()"
CAMERA = "{components: [{type: camera, fov: 90}]}"


def target(project, world, *point):
    world.input.pointer("mouse", at=point)
    world.step()
    return project.run_in(world, HIT)


def drawn(world):
    return [item.object.name for item in world.ui_draw_list()]


@pytest.mark.parametrize("others", [1, 40])
def test_z_orders_siblings_with_their_children_but_moves_nothing_in_a_stack(project, others):
    rest = ", ".join([f"{{name: B, {PANEL}}}"] * others)
    children = f"{{name: A, z: 1, children: [{{name: C, z: -9, {PANEL}}}]}}, {rest}"
    world = project.load(f"ui: [{{components: [{{type: stack, spacing: -100}}], children: [{children}]}}]")
    assert (drawn(world)[-1], target(project, world, 5, 5)) == ("C", "C")
    project.run_in(world, "UIObject.Find('A'):SetZ(-1)")
    assert (drawn(world)[0], target(project, world, 5, 5)) == ("C", "B")


def test_children_turn_with_their_parent_and_are_hit_only_inside_its_clip(project):
    child = f"{{name: C, position: [150, 0], size: [100, 20], rotation: 0, {PANEL}}}"
    world = project.load(
        f"ui: [{{position: [100, 100], size: [200, 100], rotation: 90, clip: true, children: [{child}]}}]"
    )
    (item,) = world.ui_draw_list()
    assert (item.rect, item.clip, item.rotation) == (approx((190, 240, 100, 20)), approx((150, 50, 100, 200)), 90)
    assert (world.query("panel").matrices[0] @ (0, 0, 0, 1))[:2] == approx((250, 200))
    assert [target(project, world, *at) for at in ((240, 220), (240, 270), (260, 110))] == ["C", None, None]
    assert project.run_in(world, "return {UIObject.Find('C'):GetRect()}") == [250, 100, 100, 20]


@pytest.mark.slow
@given(st.floats(-720, 720), st.floats(-720, 720), st.floats(0.5, 2))
def test_a_new_parent_keeps_a_turned_object_as_it_is_drawn(project, own, parents, scale):
    with project.load(f"""
        ui:
          - {{name: A, anchor: right, margin: 7, size: [30, 40], rotation: {own:f}, {PANEL}}}
          - {{name: P, anchor: center, rotation: {parents:f}, scale: {scale:f}}}
    """) as world:
        (before,) = world.ui_draw_list()
        for parent in (world.find("P"), None):
            world.find("A").parent = parent
            (after,) = world.ui_draw_list()
            assert (*after.rect, after.rotation) == approx((*before.rect, before.rotation), abs=1e-6)


def test_the_last_drawn_modal_keeps_pointers_from_all_else(project):
    world = project.load(f"""
        objects: [{CAMERA}, {{name: Crate, position: [0, 0, -3], components: [{{type: collider}}]}}]
        ui:
          - {{name: First, modal: true, z: 1, position: [100, 0], {PANEL}}}
          - {{name: Second, modal: true, position: [200, 0], children: [{{name: Inner, {PANEL}}}]}}
          - {{name: Free, z: 2, {PANEL}}}
    """)

    def hits():
        return [target(project, world, *at) for at in ((5, 5), (105, 5), (205, 5), (640, 360))]

    assert hits() == [None, "First", None, None]
    world.find("First").active = False
    assert hits() == [None, None, "Inner", None]
    world.find("Second").destroy()
    assert hits() == ["Free", None, None, "Crate"]


def test_fit_gives_the_host_pixels_and_scripts_units(project):
    project.write("venus.yaml", "ui_scale: fit")
    world = project.load(f"ui: [{{clip: true, anchor: bottom, children: [{{name: A, {PANEL}}}]}}]")
    world.ui_draw_list()
    world.screen_size = (640, 720)
    (item,) = world.ui_draw_list()
    assert (item.rect, item.clip, item.scale) == ((295, 670, 50, 50), (295, 670, 50, 50), 0.5)
    assert target(project, world, 300, 700) == "A"
    seen = project.run_in(world, "return tostring(Screen.GetSize()) .. tostring(Input.PointerPosition())")
    assert (seen, world.screen_size) == ("Vector2(1280, 1440)Vector2(600, 1400)", (640, 720))
    world.screen_size = (0, 0)
    assert world.ui_draw_list()[0].rect == (590, 620, 100, 100)


def test_a_follower_is_on_its_target_under_any_parent_until_that_goes(project):
    world = project.load(f"""
        objects: [{CAMERA}, {{name: Orc, position: [1, 0, -2]}}]
        ui:
          - rotation: 30
            scale: 2
            components: [{{type: stack}}]
            children:
              - name: Tag
                size: [40, 20]
                components: [{{type: panel}}, {{type: follow, target: /Orc, offset: [0, 1, 0]}}]
    """)
    assert world.ui_draw_list()[0].rect == approx((780, 160, 80, 40))
    assert target(project, world, 820, 180) == "Tag"
    world.find("Orc").active = False
    assert (drawn(world), target(project, world, 820, 180)) == ([], None)
    project.run_in(
        world,
        """local tag, other = UIObject.Find("Tag"), GameObject.Create("Other")
        tag:SetParent(nil, false)
        Follow.Get(tag):SetTarget(other)
        for z = 1, 2 do
          other:SetLocalPosition(Vector3.new(1, -1, -z))
          assert(math.abs(tag:GetRect() - (620 + 360 / z)) < 1e-9)
        end""",
    )
    world.find("Other").destroy()
    assert drawn(world) == []


def test_an_interpolated_follower_goes_with_its_interpolated_body(project):
    world = project.load(f"""
        objects: [{CAMERA}, {{name: Orc, position: [0, 0, -1], components: [{{type: rigid_body}}]}}]
        ui: [{{size: [0, 0], components: [{{type: panel}}, {{type: follow, target: /Orc}}]}}]
    """)
    world.step(0.013, frames=9)
    for interpolate in (True, False):
        y = world.query("rigid_body", interpolate=interpolate).matrices[0, 1, 3]
        assert world.ui_draw_list(interpolate=interpolate)[0].rect[1] == approx(360 - 360 * y)


STACK_EDITS = {
    "add": "Panel.Attach(UIObject.Create('C', stack))",
    "adopt": "local new = UIObject.Create('C') Panel.Attach(new) new:SetParent(stack, false)",
    "destroy": "if child then child:Destroy() end",
    "switch": "if child then child:SetActive(not child:IsActive()) end",
    "resize": "if child then child:SetSize(Vector2.new(10, 10 + n)) end",
    "reorder": "if child then child:SetSiblingIndex(1) end",
}


@pytest.mark.slow
@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from(list(STACK_EDITS)), st.integers(0, 5)), max_size=12))
@example([("add", 0), ("add", 0)])
def test_a_stack_is_drawn_right_after_any_edits_with_no_rectangle_read(project, edits):
    with project.load("ui: [{name: S, components: [{type: stack, padding: 7, spacing: 3}]}]") as world:
        for edit, n in edits:
            found = f"local n, stack = {n}, UIObject.Find('S') local all = stack:GetChildren()"
            project.run_in(world, f"{found} local child = all[n % math.max(#all, 1) + 1] {STACK_EDITS[edit]}")
            top = 7
            for item in world.ui_draw_list():
                assert item.rect[:2] == (7, top)
                top += item.rect[3] + 3
