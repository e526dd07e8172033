"""Fields that lie in shared columns: what a script writes there itself, a host sees as if Python had set it."""

from dataclasses import dataclass, field

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyglm import glm


@dataclass
class Stats:
    level: int = field(default=1, metadata={"min": 0, "max": 9})
    share: float = field(default=0.5, metadata={"min": 0, "max": 1})
    free: float = 0
    on: bool = False
    at: glm.vec2 = field(default_factory=glm.vec2)
    aim: glm.vec3 = field(default_factory=glm.vec3, metadata={"min": -2, "max": 2})
    tint: glm.vec4 = field(default_factory=glm.vec4)


def stats_world(game):
    world = game.world()
    world.register_component("stats", Stats)
    return world


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "written", "held"),
    [
        ("level", "3", 3),
        ("level", "30", 9),
        ("share", "0.25", 0.25),
        ("share", "-1", 0),
        ("on", "true", True),
        ("at", "Vector2.new(1, 2)", [1, 2]),
        ("at", "{ 3, 4 }", [3, 4]),
        ("aim", "Vector3.new(1, 2, -1)", [1, 2, -1]),
        ("aim", "Vector3.new(1, 5, -1)", [1, 2, -1]),
        ("tint", "Color.new(1, 0.5, 0, 1)", [1, 0.5, 0, 1]),
        ("tint", "Color.new(2, 0.5, 0, 1)", [1, 0.5, 0, 1]),
        ("tint", '"#ff0000"', [1, 0, 0, 1]),
    ],
)
def test_what_a_script_sets_reaches_get_a_query_and_a_save(game, name, written, held):
    world = stats_world(game)
    world.create("A").patch({"stats": {}})
    before = world.query("stats")
    game.run_in(world, f'Stats.Get(GameObject.Find("A")):Set{name.title()}({written})')
    assert world.find("A").get()["stats"][name] == held
    assert world.query("stats").column(name).tolist() == [held] != before.column(name).tolist()
    world.save(game.root / "a.save")
    world.restore(game.root / "a.save")
    assert world.find("A").get()["stats"][name] == held


@pytest.mark.parametrize(
    ("call", "why"),
    [
        ("SetFree(0 / 0)", "must be finite"),
        ("SetFree(math.huge)", "must be finite"),
        ("SetLevel(1.5)", "must be a whole number"),
        ("SetOn(1)", "must be true or false"),
        ("SetAt(Vector2.new(math.huge, 0))", "must be finite"),
        ("SetTint(Vector3.one)", "must be a Color"),
    ],
)
def test_a_wrong_value_is_an_error_and_changes_nothing(game, call, why):
    world = stats_world(game)
    thing = world.create("A")
    thing.patch({"stats": {}})
    before = thing.get()["stats"]
    game.script("a", f"function M.OnCreate(self) Stats.Get(self.object):{call} end")
    thing.attach("a")
    (error,) = world.errors
    assert (error.line, why in error.message, call.partition("(")[0] in error.message) == (1, True, True)
    assert thing.get()["stats"] == before


def test_a_handle_does_not_follow_its_row_to_another_object(game):
    lines = game.lua("""
        local first = Light.Attach(self.object, { range = 1 })
        Light.Detach(self.object)
        local second = Light.Attach(GameObject.Create("B"))
        first:SetRange(7)
        print(first:GetRange(), second:GetRange(), first, second)
    """)
    assert lines == ["nil\t10\tLight(destroyed)\tLight(/B)"]


def test_compiled_code_follows_the_columns_as_they_grow(game, ample_time):
    lines = game.lua("""
        local lights, sum = {}, 0
        for i = 1, 3000 do
          lights[i] = Light.Attach(GameObject.Create("L"))
          for j = math.max(i - 3, 1), i do lights[j]:SetRange(j) end
        end
        for i = 1, 3000 do sum = sum + lights[i]:GetRange() end
        print(sum)
    """)
    assert lines == [str(3000 * 3001 // 2)]


def test_a_panel_that_a_script_tints_is_drawn_anew(game):
    world = game.load("ui: [{name: P, components: [{type: panel}]}]")
    world.ui_draw_list()
    game.run_in(world, 'Panel.Get(UIObject.Find("P")):SetColor(Color.new(0, 1, 0, 1))')
    assert world.ui_draw_list()[0].fields["color"] == glm.dvec4(0, 1, 0, 1)


STEPS = st.tuples(st.sampled_from(["set", "attach", "detach", "replace", "look"]), st.integers(0, 3), st.integers(0, 9))


@pytest.mark.slow
@given(steps=st.lists(STEPS, max_size=25))
def test_a_query_has_what_scripts_have_done(project, steps):
    project.script(
        "a",
        """function M.OnCreate(self)
          self.behavior:Subscribe("do", function(_, what, object, value)
            local light = Light.Get(object)
            if what == "set" and light then light:SetRange(value)
            elseif what == "attach" and not light then Light.Attach(object, { range = value })
            elseif what == "detach" then Light.Detach(object) end
          end)
        end""",
    )
    with project.start({"A": "a"}) as world:
        objects, ranges = [world.create("L") for _ in range(4)], {}
        for what, index, value in [*steps, ("look", 0, 0)]:
            thing = objects[index]
            world.emit("do", what, thing, value)
            if what == ("set" if thing in ranges else "attach"):
                ranges[thing] = value
            elif what in ("detach", "replace"):
                ranges.pop(thing, None)
            if what == "replace":
                thing.destroy()
                objects[index] = world.create("L")
            elif what == "look":
                query = world.query("light")
                assert dict(zip(query.objects, query.column("range").tolist(), strict=True)) == ranges
