"""Tweens: their curves, their targets and their mistakes."""

import math
import sys
from dataclasses import dataclass

import pytest
from cli_rig import invoke
from pytest import approx

from venus._features.tweens import EASES
from venus._scene.ui_keys import UI_KEYS


def play(game, start, show, frames, scene="objects: [{name: A, components: [%s]}]", dt=0.25):
    """The lines that are printed, with `show` after each frame."""
    game.script("a", f"function M.OnCreate(self) {start} end\nfunction M.LateUpdate(self) print({show}) end")
    world = game.load(scene % "{type: script, script: a}")
    world.step(dt=dt, frames=frames)
    assert not world.errors, str(world.errors[0])
    return game.printed()


def numbers(lines):
    return [float(part) for line in lines for part in line.split()]


@pytest.mark.parametrize(
    ("arguments", "values"),
    [
        ("1", [2, 4, 6, 8, 8]),
        ("0", [8, 8]),
        ("0.6", [10 / 3, 20 / 3, 8]),
        ("1, {delay = 0.375}", [0, 1, 3, 5, 7, 8]),
        ("0.1, {delay = 0.1}", [8]),
        ("0.5, {loops = 2}", [4, 8, 4, 8, 8]),
        ("1, {loops = 2, yoyo = true, ease = 'in_quad'}", [0.5, 2, 4.5, 8, 4.5, 2, 0.5, 0, 0]),
        ("0.5, {loops = 0, yoyo = true}", [4, 8, 4, 0] * 5),
    ],
)
def test_timing(game, arguments, values):
    start = f"self.x = 0; self.behavior:Tween(self, {{x = 8}}, {arguments})"
    assert numbers(play(game, start, "self.x", len(values))) == approx(values)


def ease_in(curve, t, both):
    """The usual formulas, in their usual form."""
    pull, period = (1.70158 * 1.525, 0.45) if both else (1.70158, 0.3)
    arcs = ((1, 0, 0), (2, 1.5, 0.75), (2.5, 2.25, 0.9375), (3, 2.625, 0.984375))
    _, middle, floor = next(arc for arc in arcs if 1 - t < arc[0] / 2.75)
    return t and {
        "quad": t**2,
        "cubic": t**3,
        "sine": 1 - math.cos(t * math.pi / 2),
        "expo": 2 ** (10 * t - 10),
        "back": (pull + 1) * t**3 - pull * t**2,
        "elastic": -(2 ** (10 * t - 10)) * math.sin((t - 1 - period / 4) * 2 * math.pi / period),
        "bounce": 1 - 7.5625 * (1 - t - middle / 2.75) ** 2 - floor,
    }[curve]  # fmt: skip


def eased(name, t):
    side, _, curve = name.rpartition("_")
    if side == "in_out":
        return ease_in(curve, 2 * t, True) / 2 if t < 0.5 else 1 - ease_in(curve, 2 - 2 * t, True) / 2
    return t if not side else ease_in(curve, t, False) if side == "in" else 1 - ease_in(curve, 1 - t, False)


def test_every_ease_follows_its_formula(game):
    start = f"""self.t = {{}}
        for i, ease in ipairs({{"{'", "'.join(EASES)}"}}) do
          self.t[i] = 0; self.behavior:Tween(self.t, {{[i] = 1}}, 1, {{ease = ease}})
        end"""
    expected = [eased(name, frame / 32) for frame in range(1, 33) for name in EASES]
    assert numbers(play(game, start, "unpack(self.t)", 32, dt=1 / 32)) == approx(expected, abs=1e-9)


def test_a_transform_ends_exactly_on_its_goals(game):
    start = """self.behavior:Tween(self.object, {position = {0.1, 2, 4}, scale = 3,
        rotation = Quaternion.Euler(0, 90, 0)}, 0.5)"""
    show = """self.object:GetLocalPosition().x == 0.1, self.object:GetPosition().z, self.object:GetLocalScale().y,
        ("%.6f"):format(self.object:GetRotation():ToEuler().y)"""
    assert play(game, start, show, 2) == ["false\t2\t2\t45.000000", "true\t4\t3\t90.000000"]


@pytest.mark.parametrize(
    ("first", "goal", "halfway"),
    [
        ("0, 0, 0", "Vector3.new(0, 360, 0)", "0, 180, 0"),
        ("0, 0, 0", "{0, 270, 0}", "0, 135, 0"),
        ("0, 0, 0", "Quaternion.Euler(0, 270, 0)", "0, -45, 0"),
        ("0, 270, 0", "{0, 360, 0}", "0, 315, 0"),
        ("0, 180, 0", "{0, -90, 0}", "0, -135, 0"),
        ("120, 0, 0", "{x = 0, y = 0, z = 0}", "60, 0, 0"),
    ],
)
def test_angles_go_one_by_one_and_a_quaternion_the_short_way(project, first, goal, halfway):
    start = f"""self.object:SetRotation(Quaternion.Euler({first}))
        self.behavior:Tween(self.object, {{rotation = {goal}}}, 0.5)"""
    show = f"self.object:GetRotation():Angle(Quaternion.Euler({halfway}))"
    assert numbers(play(project, start, show, 1)) == approx([0], abs=1e-4)


def test_a_table_gets_new_values_of_the_kinds_it_had(game):
    start = """self.v, self.c, self.q = Vector2.new(0, 0), Color.new(0, 0, 0, 1), Quaternion.identity
        self.old = self.v
        self.behavior:Tween(self, {v = {4, 8}, c = "#ffffff", q = Quaternion.Euler(60, 0, 0)}, 0.5)"""
    show = "self.v.y, self.old.y, self.c.g, self.q:ToEuler().x"
    assert numbers(play(game, start, show, 2)) == approx([4, 0, 0.5, 30, 8, 0, 1, 60])


def test_a_proxy_is_written_through_its_metamethod_inside_a_callback(game):
    game.script(
        "a",
        """
        function M.OnCreate(self)
          local proxy = setmetatable({}, { __index = { x = 0 }, __newindex = function(_, key, value)
            print(key, value)
            assert(value < 4, "too much")
          end })
          self.behavior:Tween(proxy, { x = 8 }, 1, { done = print })
        end
        """,
    )
    world = game.start({"A": "a"})
    world.step(dt=0.25, frames=5)
    assert game.printed() == ["x\t2", "x\t4"]
    assert [str(error) for error in world.errors] == ["scripts/a.lua:4: too much (in tweens of /A)"]


GOALS = {"number": 0.5, "Vector2": [40, 60], "sides": [1, 2, 3, 4]}


@pytest.mark.parametrize("key", [key for key in UI_KEYS.values() if key.type.column_for_lua().get("cell") in GOALS])
def test_every_numeric_key_of_a_ui_object(project, key):
    goal = GOALS[key.type.column_for_lua()["cell"]]
    written = str(goal).replace("[", "{").replace("]", "}")
    project.script(
        "a", f"function M.OnCreate(self) self.behavior:Tween(self.object, {{{key.name} = {written}}}, 1) end"
    )
    world = project.load(
        "ui: [{components: [{type: stack}], children: [{name: A, components: [{type: script, script: a}]}]}]"
    )
    seen = []
    for _ in range(3):
        seen.append(world.find("A").get()["object"][key.name])
        world.step(dt=0.5)
    assert seen[2] == goal and seen[1] not in (seen[0], goal)


def test_the_layout_follows_a_size(game):
    scene = """ui: [{components: [{type: stack, spacing: 0}],
        children: [{size: [10, 100], components: [%s]}, {name: Next}]}]"""
    start = "self.behavior:Tween(self.object, {size = Vector2.new(10, 20)}, 0.5)"
    assert numbers(play(game, start, "(select(2, UIObject.Find('Next'):GetRect()))", 2, scene)) == [60, 20]


def test_a_hosts_component_is_rounded_clamped_and_seen_by_a_query(game):
    @dataclass
    class Health:
        points: int = 0
        glow: float = 0

    world = game.world()
    world.register_component("health", Health)
    game.script(
        "a",
        """function M.OnCreate(self)
          self.behavior:Tween(Health.Attach(self.object), {points = 3, glow = 3}, 1)
          self.behavior:Tween(Light.Attach(self.object, {intensity = 1}), {intensity = -3, color = "#ff0000"}, 1)
        end""",
    )
    made = world.create("A")
    made.attach("a")
    world.step(dt=0.5)
    assert made.get()["health"] == {"points": 2, "glow": 1.5}
    assert made.get()["light"]["intensity"] == 0


def test_physics_hears_of_a_moved_body_and_of_a_field(game):
    scene = "objects: [{components: [{type: rigid_body, kind: static}, {type: collider}, %s]}]"
    start = """self.behavior:Tween(self.object, {position = Vector3.new(20, 0, 0)}, 0.5)
        self.behavior:Tween(Collider.Get(self.object), {size = {1, 5, 1}}, 0.5)"""
    show = "Physics.Raycast(self.object:GetPosition() + Vector3.up * 10, -Vector3.up, 20).point.y"
    assert numbers(play(game, start, show, 2, scene)) == approx([1.5, 2.5])


def test_python_is_not_called_from_lua_for_each(project):
    project.script(
        "a",
        """function M.OnCreate(self)
          self.x = 0
          for _ = 1, self.count do
            self.behavior:Tween(GameObject.Create("O"), {position = Vector3.up, rotation = {0, 90, 0}}, 9)
            self.behavior:Tween(Panel.Attach(UIObject.Create("U")), {color = "#123456"}, 9)
            self.behavior:Tween(UIObject.Create("U"), {opacity = 0, position = {9, 9}, size = {9, 9}}, 9)
          end
        end""",
    )

    def calls(count):
        world, seen = project.world(), []
        world.create("A").attach("a", {"count": count})
        world.step(frames=2)
        sys.setprofile(lambda _frame, event, _argument: seen.append(event == "call"))
        world.step()
        sys.setprofile(None)
        assert not world.errors
        return sum(seen)

    assert calls(100) < calls(1) + 50


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("self.object, {postion = Vector3.up}, 1", 'a GameObject has no field "postion"; did you mean "position"?'),
        ("{alpha = 0}, {alhpa = 1}, 1", 'the table has no field "alhpa"; did you mean "alpha"?'),
        ("{}, {1}, 1", "the table has no field [1]"),
        ("{s = 'a'}, {s = 1}, 1", 'the table\'s "s" is a string'),
        ("{x = 0/0}, {x = 1}, 1", '"x" must be finite'),
        ("UIObject.Create('U'), {clip = true}, 1", '"clip" cannot be tweened'),
        ("self.object, {position = Vector2.new(1, 2)}, 1", 'the goal for "position" must be a Vector3, got a Vector2'),
        ("self.object, {position = {1, 2, 1/0}}, 1", 'the goal for "position" must be finite'),
        ("self.object, {rotation = 90}, 1", "must be a Quaternion, or a Vector3 of angles, got a number"),
        ("self.object, {rotation = Quaternion.new(0, 0, 0, 0)}, 1", "must be a rotation"),
        ("self.object, {Vector3.up}, 1", "goals go by name"),
        ("Vector3.up, {x = 1}, 1", "argument 1 must be an object, a component or a table"),
        ("Light, {intensity = 1}, 1", "argument 1 must be an object, a component or a table"),
        ("self, 1, 1", "argument 2 must be a table of goals"),
        ("self, {}", "argument 3 must be a number"),
        ("self, {}, -1", "argument 3 must be from 0"),
        ("self, {}, 1, {ease = 'in_qaud'}", 'did you mean "in_quad"?'),
        ("self, {}, 1, {dleay = 1}", 'did you mean "delay"?'),
        ("self, {}, 1, {loops = 1.5}", "loops must be a whole number"),
        ("self, {}, 0, {loops = 0}", "must take some time"),
        ("self, {}, 1, {done = 1}", "done must be a function"),
    ],
)
def test_a_mistake_is_named_at_its_line(project, arguments, words):
    message = str(project.lua_error(f"self.behavior:Tween({arguments})"))
    assert message.startswith("scripts/a.lua:1: Tween: ") and words in message


def test_check_finds_a_wrong_ease_and_a_wrong_option(project):
    project.script("a", "function M.OnCreate(self) self.behavior:Tween(self, {}, 1, {ease = 'in_qaud', lops = 2}) end")
    project.write("scenes/main.yaml", "objects: [{components: [{type: script, script: a}]}]")
    found = invoke(project.root, "check").stdout
    assert 'did you mean "in_quad"?' in found and 'did you mean "loops"?' in found


@pytest.mark.parametrize(
    ("attach", "goal", "show", "expected"),
    [
        ("Particles.Attach(o, {size = 1})", "end_size = 3", "GetEndSize()", [2, 3]),
        ("Particles.Attach(o, {end_size = 2})", "end_size = -4", "GetEndSize()", [0, 0]),
        ("Particles.Attach(o)", "end_color = Color.clear", "GetEndColor().a", [0.5, 0]),
        ("Joint.Attach(o, {kind = 'rope', length = 4})", "length = 2", "GetLength()", [3, 2]),
        ("Joint.Attach(o, {kind = 'hinge', motor_force = 0})", "motor_force = 2", "GetMotorForce()", [1, 2]),
    ],
)
def test_a_field_that_may_be_left_out_moves_too(project, attach, goal, show, expected):
    start = f"local o = self.object; FixedRigidBody.Attach(o); self.c = {attach}"
    lines = play(project, f"{start}; self.behavior:Tween(self.c, {{{goal}}}, 0.5)", f"self.c:{show}", 2)
    assert numbers(lines) == approx(expected)


def test_a_field_with_no_value_has_none_to_start_from(project):
    code = "FixedRigidBody.Attach(self.object); self.behavior:Tween(Joint.Attach(self.object), {length = 2}, 1)"
    assert '"length" has no value to start from' in project.lua_error(code).message
