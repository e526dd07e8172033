"""`Script.Param`, and what the installer makes of a layout's params."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import venus

SCENE = """
objects:
  - name: A
    children: [{name: Kid}]
    components:
      - type: script
        script: a
        params:
          %s
  - name: B
ui: [{name: Hud}]
"""


def load(project, declaration, params, shown="self.p"):
    project.script("a", f'Script.Param("p", {declaration}) function M.OnCreate(self) print({shown}) end')
    return project.load(SCENE % params)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("declaration", "written", "expected"),
    [
        ("1", '"2.5"', "2.5"),
        ("1", "null", "1"),
        ("math.huge", "null", "math.huge"),
        ("true", "No", "false"),
        ("false", "null", "false"),
        ("true", "false", "false"),
        ('"x"', "007", '"007"'),
        ('"x"', "1.10", '"1.10"'),
        ('"x"', "True", '"True"'),
        ('"x"', "off", '"off"'),
        ('"x"', "1,5", '"1,5"'),
        ("Vector2.zero", "[1, '2']", "Vector2.new(1, 2)"),
        ("Vector3.up", "{X: 1, z: 3}", "Vector3.new(1, 0, 3)"),
        ("Quaternion.identity", "[10, 20, 30]", "Quaternion.Euler(10, 20, 30)"),
        ('nil, {type = "color"}', '"#ff000080"', 'Color.Hex("#ff000080")'),
        ('"#00ff00", {type = "Color"}', "null", "Color.new(0, 1, 0)"),
        ("Color.new(0, 0, 0)", "[1, 0, 1]", "Color.new(1, 0, 1)"),
        ('nil, {choices = {"on", "Off"}}', "off", '"Off"'),
        ("1, {choices = {1, 2}}", "2", "2"),
        ('nil, {type = "asset"}', r"ui\a.png", '"ui/a.png"'),
        ('nil, {type = "object"}', "/B", 'GameObject.Find("B")'),
        ('nil, {type = "object"}', "../B", 'GameObject.Find("B")'),
        ('nil, {type = "object"}', "/Hud", 'UIObject.Find("Hud")'),
        ('"Kid", {type = "object"}', "null", 'GameObject.Find("Kid")'),
    ],
)
def test_a_value_becomes_its_declared_type(project, caplog, declaration, written, expected):
    load(project, declaration, f"p: {written}", f"self.p == {expected} or self.p")
    assert (project.printed(), caplog.messages) == (["true"], [])


@pytest.mark.parametrize(
    ("declaration", "written", "expected"),
    [
        ("1", "fast", 'must be a number, got "fast"'),
        ("1", "1,5", "decimal point"),
        ("1", ".nan", "must be a number"),
        ("1", "true", "must be a number"),
        ("true", "1", "true or false"),
        ('"x"', "[1]", "must be a string"),
        ("{}", "1", "a list or a map"),
        ("Vector3.up", "[1, 2]", "3 numbers"),
        ("Vector3.up", "[1, null, 3]", "3 numbers"),
        ("Vector3.up", "{w: 1}", "3 numbers"),
        ("Color.new(0, 0, 0)", "red", "#rrggbb"),
        ('"walk", {choices = {"walk", "run"}}', "wlak", 'did you mean "walk"?'),
        ('nil, {type = "asset"}', "../secret", "under assets/"),
    ],
)
def test_a_wrong_type_rejects_the_attach_at_its_line(project, declaration, written, expected):
    world = load(project, declaration, f"p: {written}")
    (error,) = world.errors
    assert (error.script, error.line, world.find("A").behavior("a")) == ("scenes/main.yaml", 8, None)
    assert expected in error.message


@pytest.mark.parametrize(
    ("declaration", "params", "value", "warning"),
    [
        ("1, {min = 0, max = 9}", "p: 10", "9", "p goes from 0 to 9, so it is clamped"),
        ("1, {max = 9}", "p: 10", "9", "p goes up to 9"),
        ('nil, {type = "object"}', "p: /Nope", "nil", 'there is no object "/Nope"'),
        ("1", "pp: 5", "1", 'declares no param "pp"; did you mean "p"?'),
    ],
)
def test_a_doubtful_value_is_a_warning(project, caplog, declaration, params, value, warning):
    assert load(project, declaration, params).errors == []
    (message,) = caplog.messages
    assert project.printed() == [value]
    assert message.startswith("scenes/main.yaml:8:11: warning: ")
    assert warning in message


def test_an_undeclared_switch_stays_text(project, caplog):
    load(project, "1", "hostile: no", "self.hostile")
    assert project.printed() == ["no"]
    assert "any text is true in Lua" in caplog.text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("1, 1", "argument 1 must be a string"),
        ('"object", 1', "the engine sets self.object"),
        ('"first", 1', "already declared on line 1"),
        ('"p"', "it needs a type"),
        ('"p", print', "cannot be a function"),
        ('"p", {print}', "plain data"),
        ('"p", {GameObject.Create("X")}', "cannot hold an object"),
        ('"p", 1, {mim = 0}', 'did you mean "min"?'),
        ('"p", 1, {min = "0"}', "min must be a number"),
        ('"p", 1, {min = 2, max = 0}', "no number lies between"),
        ('"p", 1, {min = 2}', "the default is outside"),
        ('"p", "x", {min = 2}', "for numbers and vectors"),
        ('"p", nil, {type = "objet"}', 'did you mean "object"?'),
        ('"p", "x", {type = "number"}', "the default must be a number"),
        ('"p", "x", {choices = {}}', "one or more strings"),
        ('"p", "x", {choices = {"a"}}', 'the default cannot be "x"'),
        ('"p", ("x"):rep(2 ^ 20)', "1 MB"),
    ],
)
def test_a_bad_declaration_fails_the_load(project, arguments, expected):
    project.script("a", f'Script.Param("first", 1)\nScript.Param({arguments})')
    (error,) = project.start({"A": "a"}).errors
    assert (error.script, error.line) == ("scripts/a.lua", 2)
    assert expected in error.message


def test_declaring_is_for_file_scope(project):
    assert "at file scope" in project.lua_error('Script.Param("p", 1)').message


def test_each_instance_has_its_own_defaults_and_attach_has_none(game):
    game.script(
        "b",
        """Script.Param("t", {inner = {n = 1}}) Script.Param("v", Vector3.up)
        function M.OnCreate(self)
          if not self.t then return print(self.v) end
          print(self.t.inner.n, self.v.y)
          self.t.inner.n, self.v.y = 2, 2
        end""",
    )
    game.script("a", 'function M.OnCreate(self) Behavior.Attach(self.object, "b") end')
    game.start({"B": "b", "C": "b", "A": "a"})
    assert game.printed() == ["1\t1", "1\t1", "nil"]


def test_python_stands_in_for_a_layout(project):
    project.script(
        "a",
        'Script.Param("n", 0, {min = -5, max = 5}) Script.Param("v", Vector3.up)\n'
        'Script.Param("o", nil, {type = "object"})',
    )
    world = project.world()
    cube = world.create("A")

    @given(st.floats(allow_nan=False, allow_infinity=False), st.booleans())
    def check(number, quoted):
        state = cube.attach("a", {"n": repr(number) if quoted else number, "v": (1, 2, 3), "o": cube}).state
        assert (state["n"], tuple(state["v"]), state["o"]) == (min(max(number, -5), 5), (1, 2, 3), cube)

    check()
    assert cube.attach("a", {"o": [1]}) is None
    assert [(error.script, error.line) for error in world.errors] == [("scripts/a.lua", 2)]


def test_each_instance_of_a_prefab_finds_its_own_child_and_only_the_first_warns(game, caplog):
    game.script(
        "b",
        """Script.Param("kid", nil, {type = "object"}) Script.Param("n", 0, {max = 1}) Script.Param("m", 0, {max = 1})
        function M.OnCreate(self)
          assert(self.kid:GetParent() == self.object and self.n == 1 and self.m == "as is")
        end""",
    )
    game.write(
        "prefabs/p.yaml",
        "{children: [{name: Kid}], components: [{type: script, script: b, params: {kid: Kid, n: 5, m: bad}}]}",
    )
    game.lua('for _ = 1, 200 do Prefab.Instantiate("p", {params = {b = {m = "as is", kidd = 1}}}) end')
    assert [message.partition(":")[0] for message in caplog.messages] == ["prefabs/p.yaml", "scripts/a.lua"]


def test_what_is_passed_to_a_rejected_script_cannot_fill_the_heap(project):
    project.write("prefabs/p.yaml", "components: [{type: script, script: gone}]")
    project.script(
        "a",
        'function M.Update() Prefab.Instantiate("p", {params = {gone = {x = ("x"):rep(1e6) .. Time.Time()}}}) end',
    )
    world = project.start({"A": "a"}, limits=venus.Limits(memory=8))
    world.step(frames=40)
    assert [error.script for error in world.errors] == ["prefabs/p.yaml"]
