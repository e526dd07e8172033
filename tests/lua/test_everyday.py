"""Constants, short colors, and what `math` has from Luau."""

from decimal import ROUND_HALF_UP, Decimal

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st


def test_each_read_of_a_constant_is_a_new_value(game):
    body = "Color.red.g = 1 print(Color.red, Color.clear, Vector3.back + Vector3.left + Vector3.down, Vector2.left)"
    assert game.lua(body) == ["Color(1, 0, 0, 1)\tColor(0, 0, 0, 0)\tVector3(-1, -1, 1)\tVector2(-1, 0)"]


def test_a_number_leaves_alpha_alone_and_a_color_does_not(game):
    body = "local c = Color.new(1, 0.5, 0, 0.5) print(c * 0.5, 0.5 * c == c * 0.5, c * c)"
    assert game.lua(body) == ["Color(0.5, 0.25, 0, 0.5)\ttrue\tColor(1, 0.25, 0, 0.25)"]
    assert "multiply" in game.lua_error("print(Color.red * Vector3.one)").message


@pytest.mark.parametrize(("short", "long"), [("#F80", "#ff8800"), ("#1a2b", "#11aa22bb")])
def test_a_short_color_is_the_long_one_everywhere(game, short, long):
    world = game.load(f'objects: [{{name: A, components: [{{type: mesh, color: "{short}"}}]}}]')
    body = f"""local mesh, long = Mesh.Get(GameObject.Find("A")), Color.Hex("{long}")
        local read = mesh:GetColor()
        mesh:SetColor("#000") mesh:SetColor("{short}")
        return {{read == long, mesh:GetColor() == long, Color.Hex("{short}") == long}}"""
    assert game.run_in(world, body) == [True] * 3


@pytest.mark.parametrize("text", ["#", "#12", "#12345", "#ggg", "1234", "#1234567"])
def test_other_lengths_are_no_color(project, text):
    assert "must be" in project.lua_error(f"Color.Hex('{text}')").message
    assert project.problems(f'objects: [{{components: [{{type: mesh, color: "{text}"}}]}}]')


def test_a_short_color_needs_its_quotes_and_a_comment_like_one_is_a_comment(project):
    (problem,) = project.problems("objects:\n  - components:\n      - type: mesh\n        color: #f00\n")
    assert '"#f00"' in str(problem)
    assert project.load("objects:\n  - name: A\n    children: #add some\n").find("A")


@settings(max_examples=10)
@given(st.lists(st.floats(-1e18, 1e18) | st.integers(-9, 9).map(lambda n: n / 2), min_size=1))
@example([0.49999999999999994, -0.49999999999999994, 2.0**52 + 1, 2.0**52 - 0.5, -2.5, -0.3])
def test_round_takes_halves_away_from_zero(game, values):
    body = f"local all = {{}} for i, v in ipairs({{{', '.join(map(repr, values))}}}) do all[i] = math.round(v) end"
    expected = [float(Decimal(each).to_integral_value(ROUND_HALF_UP)) for each in values]
    assert game.run_in(game.world(), body + " return all") == expected


def test_clamp_lerp_and_sign(game):
    body = "print(math.clamp(-1, 0, 2), math.lerp(2, 4, 2), math.lerp(1e20, 0.1, 1), math.sign(0), math.round(-0.3))"
    assert game.lua(body) == ["0\t6\t0.1\t0\t0"]
    assert "bad argument #3 to 'clamp' (number expected, got nil)" in game.lua_error("math.clamp(1, 2)").message
    assert "#3 to 'clamp'" in game.lua_error("math.clamp(1, 2, 0)").message


def test_a_script_keeps_a_round_of_its_own(game):
    assert game.lua("function math.round(x, step) return x - x % step end print(math.round(17, 5))") == ["15"]
