"""Pointers over the UI and over colliders."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from physics_rig import do
from pyglm import glm
from pytest import approx

LOGGER = """
    for gesture in ("Enter Exit Over Down Drag Up Click"):gmatch("%S+") do
      M["OnPointer" .. gesture] = function(self, source)
        if gesture ~= "Over" or self.over then
          print(self.object:GetName() .. " " .. gesture .. (self.named and " " .. source or ""))
        end
        if self.hide == gesture then self.object:SetActive(false) end
        if self.destroy == gesture then self.object:Destroy() end
      end
    end
"""
A, B, AWAY, CENTRE = (50, 50), (250, 50), (600, 600), (640, 360)
WORLD = """
    objects:
      - {name: Eye, position: [0, 0, 9], components: [{type: camera}]}
      - {name: Mist, position: [0, 0, 4], components: [{type: collider, trigger: true}, {type: script, script: a}]}
      - {name: Ship, components: [{type: script, script: a}], children: [{name: Hull, components: [{type: collider}]}]}
      - {name: Far, position: [0, 0, -4], components: [{type: collider}, {type: script, script: a}]}
"""


def buttons(game, params="{}", more=""):
    game.script("a", LOGGER)
    script = f"components: [{{type: script, script: a, params: {params}}}]"
    return game.load(f"ui: [{{name: A, {script}}}, {{name: B, position: [200, 0], {script}}}, {more}]")


def frame(game, world, *changes, source="mouse"):
    """A change is a point or whether the pointer is down. Gives what was printed, joined by commas."""
    for change in changes:
        world.input.pointer(source, **{"down" if isinstance(change, bool) else "at": change})
    world.step()
    assert not world.errors, str(world.errors[0])
    return ", ".join(game.printed())


def test_the_order_within_a_frame(game):
    world = buttons(game, "{over: true}")
    assert frame(game, world, A) == "A Enter, A Over"
    assert frame(game, world) == "A Over"
    assert frame(game, world, B, True, (251, 50), False) == "A Exit, B Enter, B Over, B Down, B Drag, B Up, B Click"


def test_drag_and_up_go_to_what_was_pressed(game):
    world = buttons(game)
    assert frame(game, world, A, True) == "A Enter, A Down"
    assert frame(game, world, A, True) == ""
    assert frame(game, world, AWAY, B) == "A Exit, B Enter, A Drag"
    assert frame(game, world, False) == "A Up"
    assert frame(game, world, AWAY, True, A, False) == "B Exit, A Enter"
    assert frame(game, world, True, AWAY) == "A Down, A Exit, A Drag"
    assert frame(game, world, A, False) == "A Enter, A Drag, A Up, A Click"


def test_two_taps_in_one_frame_each_land_where_they_were_made(game):
    taps = frame(game, buttons(game), A, True, False, B, True, False)
    assert taps == "A Enter, A Down, A Up, A Click, A Exit, B Enter, B Down, B Up, B Click"


def test_sources_are_tracked_apart(game):
    world = buttons(game, "{named: true}")
    assert frame(game, world, A, True, source="touch1") == "A Enter touch1, A Down touch1"
    assert frame(game, world, A, False) == "A Enter mouse"
    assert frame(game, world, False, source="touch1") == "A Up touch1, A Click touch1"


def test_a_callback_of_one_source_reads_the_others_as_they_are_in_this_frame(project):
    read = "Input.PointerPosition(other), Input.PointerDelta(other), Input.PointerTarget(other)"
    project.script(
        "a", f"function M.OnPointerDrag(_, by) local other = by == 'one' and 'two' or 'one' print({read}) end"
    )
    world = project.load("ui: [{name: A, components: [{type: script, script: a}]}]")
    for one, two in [((10, 0), (90, 0)), ((5, 0), (190, 0))]:
        world.input.pointer("one", at=one, down=True)
        world.input.pointer("two", at=two, down=True)
        world.step()
    assert project.printed() == ["Vector2(190, 0)\tVector2(100, 0)\tnil", "Vector2(5, 0)\tVector2(-5, 0)\tUIObject(/A)"]


def test_what_a_callback_feeds_waits_for_the_next_frame(project):
    project.script("a", LOGGER + "function M.OnPointerDown() Host.Tap() end")
    world = project.world()
    world.expose("Host.Tap")(lambda: world.input.pointer("pen", at=A))
    world.create_ui("A").attach("a", {"named": True})
    world.input.pointer("mouse", at=A, down=True)
    assert frame(project, world, AWAY, source="pen") == "A Enter mouse"
    assert frame(project, world) == "A Enter pen"


def test_a_press_lands_on_what_an_exit_uncovers(project):
    project.script("tip", "function M.OnPointerExit() UIObject.Find('Tip'):SetActive(false) end")
    world = buttons(project, more="{name: Tip, position: [200, 0], components: [{type: panel}]}")
    world.find("A").attach("tip")
    frame(project, world, A)
    assert frame(project, world, B, True) == "A Exit, B Enter, B Down"


def test_a_second_tap_in_a_frame_lands_on_what_the_first_opened(project):
    project.script("opener", "function M.OnPointerClick() UIObject.Find('Dialog'):SetActive(true) end")
    world = buttons(project, more="{name: Dialog, active: false, components: [{type: panel}]}")
    world.find("A").attach("opener")
    assert frame(project, world, A, True, False, True, False) == "A Enter, A Down, A Up, A Click, A Exit"


def test_a_scene_load_ends_a_drag(project):
    world = buttons(project)
    frame(project, world, A, True)
    world.load_scene("scenes/main.yaml")
    assert frame(project, world, (51, 50), False) == "A Enter"


def test_the_mouse_and_its_left_button_are_one(game):
    world = buttons(game)
    world.input.key("mouse_left")
    assert frame(game, world, A) == "A Enter"
    assert do(game, world, "return Input.IsDown('mouse_left')") is True
    frame(game, world, False)
    assert do(game, world, "return Input.IsDown('mouse_left')") is False
    world.input.key("mouse_left")
    assert frame(game, world) == "A Down"


@pytest.mark.parametrize(
    ("cover", "target", "heard"),
    [
        ("components: [{type: panel}]", "Cover", ""),
        ("components: [{type: image}]", "Cover", ""),
        ("components: [{type: text}]", "A", "A Enter"),
        ("components: [{type: script, script: a, enabled: false}]", "A", "A Enter"),
        ("active: false, components: [{type: panel}]", "A", "A Enter"),
        ("blocks_pointer: false, children: [{name: In, components: [{type: panel}]}]", "A", "A Enter"),
        ("clip: true, size: [9, 9], children: [{name: In, components: [{type: panel}]}]", "A", "A Enter"),
        (
            "size: [9, 9], components: [{type: script, script: a}],"
            " children: [{name: In, components: [{type: panel}]}]",
            "In",
            "Cover Enter",
        ),
    ],
)
def test_what_it_points_at_and_who_hears(project, cover, target, heard):
    world = buttons(project, more=f"{{name: Cover, {cover}}}")
    assert frame(project, world, A) == heard
    assert do(project, world, "return Input.PointerTarget():GetName()") == target


def test_objects_come_and_go_under_a_still_pointer(game):
    world = buttons(game)
    frame(game, world, A)
    for change, heard in [
        ("B:SetLocalPosition(Vector2.zero)", "A Exit, B Enter"),
        ("B:SetActive(false)", "A Enter"),
        ("B:SetActive(true)", "A Exit, B Enter"),
        ("Behavior.Get(B, 'a'):SetEnabled(false)", "A Enter"),
        ("UIObject.Find('A'):Destroy() Behavior.Attach(UIObject.Create('C'), 'a')", "C Enter"),
    ]:
        do(game, world, f"local B = UIObject.Find('B') {change}")
        assert frame(game, world) == heard


@pytest.mark.parametrize("how", ["hide", "destroy"])
@pytest.mark.parametrize("gesture", ["Enter", "Down", "Drag", "Up"])
def test_an_object_may_go_in_the_middle_of_a_gesture(game, how, gesture):
    world = buttons(game, f"{{{how}: {gesture}}}")
    heard = frame(game, world, A, True, (51, 50), False) + frame(game, world, AWAY)
    assert heard == "A Enter, A Down, A Drag, A Up".partition(gesture)[0] + gesture


def test_a_ray_finds_the_nearest_solid_collider_and_fires_both_families(game):
    game.script("a", LOGGER + "function M.OnMouseDown(self, ...) print('signal ' .. select('#', ...)) end")
    world = game.load(WORLD)
    assert frame(game, world, CENTRE, True) == "Ship Enter, signal 0, Ship Down"
    assert do(game, world, "return Input.PointerTarget():GetName()") == "Hull"
    world.find("Ship").position = (5, 0, 0)
    assert frame(game, world) == "Ship Exit, Far Enter"
    do(game, world, "Camera.GetMain():SetFar(10)")
    assert frame(game, world) == "Far Exit"


def test_the_ui_covers_the_world_and_no_camera_sees_nothing(project):
    project.script("a", LOGGER)
    world = project.load(WORLD + "    ui: [{name: Cover, anchor: fill, components: [{type: panel}]}]")
    assert frame(project, world, CENTRE) == ""
    world.find("Cover").destroy()
    assert frame(project, world) == "Ship Enter"
    world.find("Eye").active = False
    assert frame(project, world) == "Ship Exit"


@pytest.mark.parametrize("edge", [(1280, 360), (640, 720)])
def test_no_pointer_slips_past_the_edge_of_a_ui_that_fills_the_screen(project, edge):
    project.script("a", LOGGER)
    wall = "{name: Wall, components: [{type: collider, size: [99, 99, 1]}, {type: script, script: a}]}"
    eye = "{position: [0, 0, 9], components: [{type: camera}]}"
    world = project.load(f"{{objects: [{wall}, {eye}], ui: [{{anchor: fill, components: [{{type: panel}}]}}]}}")
    assert frame(project, world, edge, True) == ""


def test_a_camera_sees_out_of_the_collider_that_it_is_in(project):
    project.script("a", LOGGER)
    world = project.load(WORLD)
    do(project, world, "local player = GameObject.Create('Player') Collider.Attach(player)")
    world.find("Player").position = world.find("Eye").position
    assert frame(project, world, CENTRE) == "Ship Enter"


def test_a_point_beside_the_camera_has_no_place_on_the_screen(project):
    assert project.lua("print(Camera.Attach(self.object):WorldToScreen(Vector3.new(0, 1, -1e-320)))") == ["nil"]


@pytest.mark.parametrize("dt", [1 / 240, 1 / 15])
def test_movement_is_seen_once_by_frames_and_once_by_steps(game, dt):
    game.script(
        "a",
        """
        function M.OnCreate(self) self.frames, self.steps = Vector2.zero, Vector2.zero end
        function M.Update(self) self.frames, self.at = self.frames + Input.PointerDelta(), Input.PointerPosition() end
        function M.FixedUpdate(self) self.steps = self.steps + Input.PointerDelta("mouse") end
        """,
    )
    world = game.start({"A": "a"})
    for change in [{"at": (10, 10)}, {"at": (15, 12)}, {"delta": (1, -7)}, *[{}] * 5]:
        world.input.pointer("mouse", **change)
        world.step(dt)
    seen = world.find("A").behavior("a").state
    assert [tuple(seen[key]) for key in ("frames", "steps", "at")] == [(6, -5), (6, -5), (15, 12)]


def test_fire_delivers_one_callback_by_hand(game):
    world = buttons(game, "{named: true}")
    do(game, world, "UIObject.Find('B'):Fire('OnPointerClick', 'keyboard')")
    assert game.printed() == ["B Click keyboard"]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("self.object:Fire('OnPointerClik', 'pad')", 'did you mean "OnPointerClick"'),
        ("self.object:Fire('Update')", "not a pointer callback"),
        ("self.object:Fire('OnPointerClick')", "argument 2 must be a string"),
        ("Input.PointerPosition(1)", "argument 1 must be a string"),
        ("Camera.Attach(self.object):ScreenPointToRay(Vector3.one)", "must be a Vector2"),
    ],
)
def test_a_mistake_is_named(project, call, words):
    assert words in project.lua_error(call).message


@pytest.mark.parametrize("wrong", [{"at": (1,)}, {"at": (1, float("nan"))}, {"delta": "ab"}])
def test_a_host_cannot_feed_nonsense(project, wrong):
    with pytest.raises(ValueError, match="two finite numbers"):
        project.world().input.pointer("mouse", **wrong)


def test_the_camera_projects_as_pyglm_does(game):
    game.write("venus.yaml", "screen: [800, 600]")
    world = game.load(
        """
        objects:
          - {name: Spare, components: [{type: camera, primary: false}]}
          - {name: Eye, position: [1, 2, 9], rotation: [-10, 15, 5], scale: 3, components: [{type: camera, fov: 70}]}
          - {name: Later, components: [{type: camera}]}
        """
    )
    size, pixel, behind, origin, direction = do(
        game,
        world,
        """local camera = Camera.GetMain()
        local pixel, behind = camera:WorldToScreen(Vector3.one), camera:WorldToScreen(Vector3.one * 99)
        return {Screen.GetSize(), pixel, behind or false, camera:ScreenPointToRay(pixel)}""",
    )
    eye = world.find("Eye")
    view = glm.inverse(glm.translate(glm.dmat4(), eye.position) * glm.mat4_cast(eye.rotation))
    expected = glm.project(
        glm.dvec3(1), view, glm.dmat4(glm.perspective(glm.radians(70), 4 / 3, 1, 9)), glm.dvec4(0, 0, 800, 600)
    )
    assert (tuple(size), behind) == ((800, 600), False)
    assert tuple(pixel) == approx((expected.x, 600 - expected.y), abs=1e-3)
    assert tuple(origin + direction * glm.distance(origin, glm.dvec3(1))) == approx((1, 1, 1))


feed = st.tuples(
    st.sampled_from(["mouse", "touch"]), st.sampled_from([A, (60, 60), B, CENTRE, (-5, 9), True, False, "step"])
)


@pytest.mark.slow
@settings(max_examples=30)
@given(st.lists(feed, max_size=40))
def test_enter_and_exit_and_down_and_up_pair_up(project, feeds):
    project.script("a", "function M.OnCreate(self) self.named = true end" + LOGGER)
    script = "components: [{type: script, script: a}]"
    with project.load(WORLD + f"    ui: [{{name: A, {script}}}, {{name: B, position: [200, 0], {script}}}]") as world:
        for source, change in [*feeds, *((source, end) for source in ("mouse", "touch") for end in (False, (-1, -1)))]:
            if change == "step":
                world.step()
            else:
                world.input.pointer(source, **{"down" if isinstance(change, bool) else "at": change})
        world.step()
    events = [line.split() for line in project.printed()]
    for source in ("mouse", "touch"):
        hovers, presses = (
            "".join(f"{name} {gesture};" for name, gesture, by in events if by == source and gesture in kinds)
            for kinds in (("Enter", "Exit"), ("Down", "Drag", "Up", "Click"))
        )
        assert re.fullmatch(r"(?:(\w+) Enter;\1 Exit;)*", hovers)
        assert re.fullmatch(r"(?:(\w+) Down;(?:\1 Drag;)*\1 Up;(?:\1 Click;)?)*", presses)
