"""The classes that scripts get from each component's table of fields."""

import pytest

FIELDS = [
    ("Mesh", "shape", "cube", '"capsule"'),
    ("Mesh", "model", "nil", '"ships/a.obj"'),
    ("Mesh", "color", "Color(1, 1, 1, 1)", "Color.new(0.1, 0.2, 0.3, 0.4)"),
    ("Camera", "fov", "60", "42.5"),
    ("Camera", "near", "0.1", "2"),
    ("Camera", "far", "1000", "50"),
    ("Camera", "primary", "true", "false"),
    ("Light", "kind", "directional", '"point"'),
    ("Light", "color", "Color(1, 1, 1, 1)", "Color.Hex('#102030')"),
    ("Light", "intensity", "1", "0"),
    ("Light", "range", "10", "3"),
    ("AudioSource", "volume", "1", "0.25"),
    ("AudioSource", "pitch", "1", "2"),
    ("AudioSource", "loop", "false", "true"),
    ("AudioSource", "autoplay", "false", "true"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "field", "default", "value"), FIELDS)
def test_each_field_has_a_default_a_getter_a_setter_and_a_key(game, kind, field, default, value):
    name = field.title()
    assert game.lua(f"""
        local set = {kind}.Attach(self.object)
        local given = {kind}.Attach(GameObject.Create("B"), {{ {field} = {value} }})
        print(set:Get{name}())
        set:Set{name}({value})
        print(set:Get{name}() == {value}, given:Get{name}() == {value})
        print({kind}.Attach(GameObject.Create("C")):Get{name}())
    """) == [default, "true\ttrue", default]


def test_a_scenes_components_are_there_before_any_script_starts(game):
    game.script("s", "function M.OnCreate() local c = Camera.Get(GameObject.Find('B')) print(c:GetFov(), c) end")
    game.load("""
        objects:
          - {name: A, components: [{type: script, script: s}]}
          - {name: B, components: [{type: camera, fov: 30}]}
    """)
    assert game.printed() == ["30\tCamera(/B)"]


def test_a_component_has_one_handle_until_it_is_detached(game):
    assert game.lua("""
        local o = self.object
        print(Light.Get(o))
        local old = Light.Attach(o, { range = 1 })
        print(rawequal(Light.Get(o), old), Camera.Get(o))
        Light.Detach(o)
        Light.Detach(o)
        print(Light.Get(o))
        local new = Light.Attach(o)
        old:SetRange(2)
        print(old:GetRange(), new:GetRange(), old == new)
    """) == ["nil", "true\tnil", "nil", "nil\t10\tfalse"]


def test_a_component_goes_stale_with_its_object(game):
    game.script(
        "s",
        """
        local old = GameObject.Create("Old")
        local light = Light.Attach(old)
        function M.Update() old:Destroy() print(light:GetRange()) end
        function M.LateUpdate()
          local new = GameObject.Create("New")
          print(Light.Get(new))
          Light.Attach(new)
          light:SetRange(2)
          Light.Detach(old)
          print(light:GetRange(), Light.Get(old), Light.Attach(old), Light.Get(new):GetRange())
        end
        """,
    )
    game.start({"A": "s"}).step()
    assert game.printed() == ["10", "nil", "nil\tnil\tnil\t10"]


def test_numbers_from_a_script_are_clamped_without_a_warning(game, caplog):
    assert game.lua("""
        local light, camera = Light.Attach(self.object, { intensity = -1 }), Camera.Attach(self.object)
        camera:SetFov(1e300)
        light:SetColor(Color.new(2, -1, 0.5))
        print(light:GetIntensity(), camera:GetFov(), light:GetColor())
    """) == ["0\t179\tColor(1, 0, 0.5, 1)"]
    assert caplog.messages == []


def test_colors_are_copied_both_ways(game):
    assert game.lua("""
        local color = Color.new(0, 0, 0)
        local mesh = Mesh.Attach(self.object, { color = color })
        color.r, mesh:GetColor().g = 1, 1
        print(mesh:GetColor())
    """) == ["Color(0, 0, 0, 1)"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("light:SetRange('far')", "SetRange: argument 1 must be a number, got a string"),
        ("light:SetRange(print)", "SetRange: argument 1 must be a number, got a function"),
        ("light:SetRange()", "SetRange: argument 1 must be a number, got nil"),
        ("light:SetRange(0 / 0)", "must be finite"),
        ("light:SetRange(1 / 0)", "must be finite"),
        ("light:SetColor(Color.new(0 / 0, 0, 0))", "must be finite"),
        ("light:SetColor(Vector3.one)", "got a Vector3"),
        ("light:SetKind('pont')", 'did you mean "point"?'),
        ("Light.Attach(o, { range = 1 })", "already has a light; use Light.Get"),
        ("Camera.Attach(o, { fvo = 1 })", 'no field "fvo"; did you mean "fov"?'),
        ("Camera.Attach(o, { far = 9, primary = 1 })", "primary must be true or false, got a number"),
        ("Camera.Attach(o, { 60 })", "fields go by name"),
        ("Camera.Attach(o, 60)", "argument 2 must be a table of fields, got a number"),
        ("Camera.Attach(UIObject.Create('U'))", "Camera is a 3D component, and this is a UIObject"),
        ("Mesh.Attach(o, { model = '../a.obj' })", "leads outside"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(game, call, message):
    refusal, after = game.lua(f"""
        local o = self.object
        local light = Light.Attach(o)
        print(select(2, pcall(function() {call} end)))
        print(light:GetRange(), light:GetKind(), light:GetColor().r, Camera.Get(o), Mesh.Get(o))
    """)
    assert refusal.startswith("scripts/a.lua:3: ")
    assert message in refusal
    assert after == "10\tdirectional\t1\tnil\tnil"
