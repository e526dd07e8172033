"""Vectors, quaternions and colors, with PyGLM as the oracle."""

import math

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pyglm import glm

X, Y, Z = glm.dvec3(1, 0, 0), glm.dvec3(0, 1, 0), glm.dvec3(0, 0, 1)
# Tenths, so that zero, parallel and opposite directions are common and rounding still plays a part.
NUMBER = st.integers(-100, 100).map(lambda n: n / 10)
VECTOR = st.builds(glm.dvec3, NUMBER, NUMBER, NUMBER)
ANGLE = st.sampled_from([0, 90, -90, 180, 89.9999, -90.0001]) | st.floats(-720, 720)
ANGLES = st.builds(glm.dvec3, ANGLE, ANGLE, ANGLE)
FRACTION = st.floats(-0.5, 1.5)
quick = settings(max_examples=20)


def euler(angles):
    x, y, z = glm.radians(angles)
    return glm.angleAxis(y, Y) * glm.angleAxis(x, X) * glm.angleAxis(z, Z)


def unit(v):
    return glm.normalize(v) if glm.length(v) else v


@pytest.fixture
def evaluate(game):
    def run(expressions, **inputs):
        """The value of each expression, on the last of enough turns for it to be compiled."""
        loops = (f"for _ = 1, 150 do self[{i}] = {each} end" for i, each in enumerate(expressions, 1))
        names = ", ".join(inputs)
        values = ", ".join(f"self.{name}" for name in inputs)
        game.script("s", f"function M.OnCreate(self) local {names} = {values} {' '.join(loops)} end")
        with game.world() as world:
            state = world.create("A").attach("s", params=inputs).state
            assert world.errors == []
            return [state[i + 1] for i in range(len(expressions))]

    return run


def check(evaluate, expected, **inputs):
    for (expression, wanted), got in zip(expected.items(), evaluate(expected, **inputs), strict=True):
        if isinstance(wanted, glm.dquat) and glm.dot(wanted, got) < 0:
            got = -got
        if not isinstance(wanted, int | float):
            got, wanted = tuple(got), tuple(wanted)
        assert got == pytest.approx(wanted, abs=1e-5 if "Angle(" in expression else 1e-7), expression


@pytest.mark.slow
@pytest.mark.parametrize("kind", [glm.dvec2, glm.dvec3])
@quick
@given(VECTOR, VECTOR, FRACTION)
def test_vectors(evaluate, kind, a, b, t):
    a, b = kind(a), kind(b)
    gap, name = glm.distance(a, b), f"Vector{len(a)}"
    expected = {
        "a + b": a + b,
        "a - b": a - b,
        "-a": -a,
        "a * t": a * t,
        "t * a": a * t,
        "a * b": a * b,
        "a / 4": a / 4,
        f"a / (b * b + {name}.one)": a / (b * b + 1),
        "a == b": a == b,
        "a:Length()": glm.length(a),
        "a:LengthSquared()": glm.dot(a, a),
        "a:Normalized()": unit(a),
        f"{name}.Dot(a, b)": glm.dot(a, b),
        f"{name}.Distance(a, b)": gap,
        "a:Lerp(b, t)": glm.mix(a, b, glm.clamp(t, 0, 1)),
        "a:ClampLength(3)": unit(a) * min(3, glm.length(a)),
        "a:MoveTowards(b, 9 * t)": a + unit(b - a) * min(9 * t, gap),
        "a:Angle(b)": math.degrees(math.acos(max(-1, min(1, glm.dot(unit(a), unit(b))))))
        if glm.length(a) * glm.length(b)
        else 0,
    }
    check(evaluate, expected | ({"a:Cross(b)": glm.cross(a, b)} if kind is glm.dvec3 else {}), a=a, b=b, t=t)


@pytest.mark.slow
@quick
@given(ANGLES, ANGLES, VECTOR, FRACTION)
def test_quaternions(evaluate, angles, other, v, t):
    p, q = euler(angles), euler(other)
    expected = {
        "Quaternion.Euler(angles.x, angles.y, angles.z)": p,
        "Quaternion.AngleAxis(angles.x, v)": glm.angleAxis(math.radians(angles.x), unit(v))
        if glm.length(v)
        else glm.dquat(),
        "Quaternion.new(p.x, p.y, p.z, p.w)": p,
        "p * q": p * q,
        "p * v": p * v,
        "p:Inverse()": glm.inverse(p),
        "Quaternion.Euler(p:ToEuler())": p,
        "p:Angle(q)": math.degrees(2 * math.acos(min(1, abs(glm.dot(p, q))))),
    }
    if abs(glm.dot(p, q)) > 1e-9:  # Half a turn apart, either way round is as short.
        expected["p:Slerp(q, t)"] = glm.slerp(p, q, max(0, min(1, t)))
    check(evaluate, expected, angles=angles, p=p, q=q, v=v, t=t)


@pytest.mark.slow
@quick
@given(VECTOR, VECTOR)
@example(Y, Y)
@example(-Y, Y)
@example(X, -X)
@example(glm.dvec3(0.1, 0.2, 0.3), glm.dvec3(-0.3, -0.6, -0.9))
@example(X, glm.dvec3())
@example(glm.dvec3(), X)
def test_aiming(evaluate, a, b):
    calls = ["LookRotation(a, b)", "LookRotation(a)", "FromToRotation(a, b)"]
    look, upright, turn = turns = evaluate([f"Quaternion.{call}" for call in calls], a=a, b=b)
    assert [glm.length(each) for each in turns] == pytest.approx([1, 1, 1])
    for got, up in ((look, b), (upright, Y)):
        assert glm.distance(got * -Z, unit(a) if glm.length(a) else -Z) < 1e-9
        if glm.length(glm.cross(a, up)) > 1e-6:
            assert abs(glm.dot(got, glm.quatLookAt(unit(a), unit(up)))) == pytest.approx(1)
    if glm.length(a) * glm.length(b):
        assert glm.distance(turn * unit(a), unit(b)) < 1e-9
        assert glm.dot(glm.dvec3(turn.x, turn.y, turn.z), a) == pytest.approx(0, abs=1e-7)
    else:
        assert turn == glm.dquat()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("expression", "shown"),
    [
        ("Vector3.zero, Vector3.one", "Vector3(0, 0, 0)\tVector3(1, 1, 1)"),
        ("Vector3.right, Vector3.up, Vector3.forward", "Vector3(1, 0, 0)\tVector3(0, 1, 0)\tVector3(0, 0, -1)"),
        ("Vector2.zero, Vector2.one", "Vector2(0, 0)\tVector2(1, 1)"),
        ("Vector2.right, Vector2.up", "Vector2(1, 0)\tVector2(0, 1)"),
        ("Quaternion.identity", "Quaternion(0, 0, 0, 1)"),
        ("'at ' .. Vector3.new(0.5, -2, 1e20)", "at Vector3(0.5, -2, 1e+20)"),
        ("Vector3.up * -1, Vector2.up * -1", "Vector3(0, -1, 0)\tVector2(0, -1)"),
        ("Vector3.new(1e-200, 0, 0):Normalized()", "Vector3(1, 0, 0)"),
        ("Vector3.new(0, 1e200, 0):Normalized()", "Vector3(0, 1, 0)"),
        ("Quaternion.Euler(10, 200, -30):ToEuler()", "Vector3(10, -160, -30)"),
        ("Quaternion.Euler(90, 50, 20):ToEuler()", "Vector3(90, 30, 0)"),
        ("Color.new(0.1, 0.2, 0.3), Color.new(0, 0, 0, 0.5).a", "Color(0.1, 0.2, 0.3, 1)\t0.5"),
        ("Color.Hex('#FF3300'), Color.Hex('#00ff0033')", "Color(1, 0.2, 0, 1)\tColor(0, 1, 0, 0.2)"),
        ("Color.Lerp(Color.new(1, 0, 0, 0), Color.new(0, 1, 0), 0.25)", "Color(0.75, 0.25, 0, 0.25)"),
        ("Color.new(1, 0, 0):Lerp(Color.new(0, 1, 0), 7) == Color.Hex('#00ff00')", "true"),
    ],
)
def test_values_as_they_print(game, expression, shown):
    assert game.lua(f"print({expression})") == [shown]


def test_values_are_mutable_and_constants_and_results_are_fresh(game):
    assert game.lua("""
        local a, b, total = Vector3.zero, Vector3.one, 0
        for _ = 1, 300 do
          local alias = a
          alias.x = alias.x + 1
          for _, fresh in ipairs({ Vector3.up, Vector2.up, Quaternion.identity, a:MoveTowards(b, 1e9) - b, b * 0 }) do
            total = total + fresh.x
            fresh.x = 9
          end
          a:Lerp(b, 1).y, a:MoveTowards(b, 1e9).y, b:Normalized().y = 9, 9, 9
        end
        print(a, b, total)
    """) == ["Vector3(300, 0, 0)\tVector3(1, 1, 1)\t0"]


def test_a_value_equals_nothing_of_another_kind(game):
    assert game.lua("""
        local values = { Vector2.zero, Vector3.zero, Quaternion.new(0, 0, 0, 0), Color.new(0, 0, 0, 0), self.object,
          self.behavior, 0, "x", false, { x = 0, y = 0, z = 0 }, print }
        local wrong = 0
        for i = 1, 12 do
          for j = 1, 12 do
            local a, b = values[i], values[j]
            for _ = 1, 100 do
              if (a == b) ~= (i == j) then wrong = wrong + 1 end
            end
          end
        end
        print(wrong)
    """) == ["0"]


@pytest.mark.slow
@settings(max_examples=10)
@given(st.lists(st.floats(-1e4, 1e4) | st.floats(-1e-3, 1e-3) | st.floats(-1e300, 1e300), min_size=60, max_size=60))
def test_a_turn_is_as_accurate_as_the_c_library_makes_it(game, angles):
    turning = "for _ = 1, 3 do for i, a in ipairs(self.angles) do self[i] = Quaternion.AngleAxis(a, Vector3.up) end end"
    game.script("s", f"function M.OnCreate(self) {turning} end")
    with game.world() as world:
        state = world.create("A").attach("s", {"angles": angles}).state
        for index, angle in enumerate(angles, 1):
            half = math.radians(math.remainder(angle, 720)) / 2
            assert (state[index].y, state[index].w) == pytest.approx((math.sin(half), math.cos(half)), abs=7e-16, rel=0)


def test_whole_turns_add_no_error(game):
    code = "for _, a in ipairs({ 0, 720, -720, 720e6 }) do print(Quaternion.AngleAxis(a, Vector3.up)) end"
    assert game.lua(code) == ["Quaternion(0, 0, 0, 1)"] * 4


@pytest.mark.slow
@pytest.mark.parametrize("x", [0, 1e-200, -1e-17, 1e-9, -1])
@pytest.mark.parametrize("z", [0, 1e-200, -1e-9, 1, -1])
def test_looking_along_and_near_an_axis_loses_no_accuracy(project, x, z):
    aim = f"local aim = Vector3.new({x}, 0.5, {z}) local turn = Quaternion.LookRotation(aim)"
    errors = "(turn * Vector3.forward - aim:Normalized()):Length() < 1e-15, math.abs((turn * Vector3.right).y) < 1e-15"
    assert project.lua(f"{aim} print({errors}, turn.w >= 0)") == ["true\ttrue\ttrue"]


def test_only_whole_hexadecimal_colors_are_taken(game):
    texts = '"", "#", "#12345", "#1234567", "#123456789", "1234567", "#12345g", "#123456g0", "#12 456", "#1234\\0006"'
    assert game.lua(f"for _, text in ipairs({{ {texts} }}) do print((pcall(Color.Hex, text))) end") == ["false"] * 10


@pytest.mark.parametrize("half_turn", [180, -180])
def test_a_half_turn_keeps_its_direction(evaluate, half_turn):
    turns = [
        "Quaternion.Euler(0, degrees, 0)",
        "Quaternion.AngleAxis(degrees, Vector3.up)",
        "Quaternion.LookRotation(Vector3.new(0, 0, 1) * Vector3.new(-degrees, 1, 1))",  # Its x is 0 or -0.
    ]
    halfway = [f"Quaternion.identity:Slerp({turn}, 0.5)" for turn in turns]
    yaws = evaluate([f"{turn}:ToEuler().y" for turn in turns + halfway], degrees=half_turn)
    assert yaws == pytest.approx([half_turn] * 3 + [half_turn / 2] * 3)


def test_rotations_from_odd_numbers_stay_finite(evaluate):
    expected = {
        "Quaternion.AngleAxis(30, Vector3.new(0 / 0, 0, 0))": glm.dquat(),
        "Quaternion.identity:Slerp(Quaternion.new(0, 0, 0, 1e200), 0.5)": glm.dquat(),
    }
    check(evaluate, expected, unused=0)


@pytest.mark.parametrize("make", ["Vector3.new(%s, 0.7, -0.3)", "Vector2.new(%s, 0.7)"])
def test_moving_towards_arrives_and_rests_exactly(game, make):
    moves = "a:MoveTowards(b, 0) == a", "a:MoveTowards(b, a:Distance(b)) == b", "a:MoveTowards(b, math.huge) == b"
    rests = "a:MoveTowards(a, 0) == a", "a:MoveTowards(a, -1e9) == a", "a:MoveTowards(b, -5).x < a.x"
    code = f"local a, b = {make % 0.1}, {make % 7.3} * 1.1 print({', '.join(moves + rests)})"
    assert game.lua(code) == ["\t".join(["true"] * 6)]


def test_any_length_can_be_normalized(game):
    lengths = "5e-324, 1e-200, 1e-116, 1e-100, 1e-99, 2e-99, 1e99, 1e101, 1e308"
    code = f"for _, x in ipairs({{ {lengths} }}) do print(Vector3.new(-x, 0, 0):Normalized() == -Vector3.right) end"
    assert game.lua(code) == ["true"] * 9
