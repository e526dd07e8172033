"""A wrong argument names the function, what was expected and what came, at the caller's line."""

import pytest

LOCALS = "local o, b, v, q = self.object, self.behavior, Vector3.one, Quaternion.identity\n"
FIELD = "a field of a vector, a quaternion or a color"
DOT_FOR_COLON = '":", not "."'


def message_of(game, code):
    error = game.lua_error(LOCALS + code)
    assert (error.script, error.line) == ("scripts/a.lua", 2)
    return error.message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("Vector3.new(1, 2)", "Vector3.new: argument 3 must be a number, got nil"),
        ("Vector3.up.x = 'a'", f"{FIELD} must be a number, got a string"),
        ("q.w = nil", f"{FIELD} must be a number, got nil"),
        ("Color.new(1, 1, 1).r = o", f"{FIELD} must be a number, got a GameObject"),
        ("bit.band(v, 1)", "bad argument #1 to 'band' (number expected, got userdata)"),
        ("Vector2.new('1', 2)", "Vector2.new: argument 1 must be a number, got a string"),
        ("Vector3.Dot(v, 5)", "Vector3.Dot: argument 2 must be a Vector3, got a number"),
        ("v:Dot(Vector2.one)", "Vector3.Dot: argument 1 must be a Vector3, got a Vector2"),
        ("v:Lerp(v)", "Vector3.Lerp: argument 2 must be a number, got nil"),
        ("Vector3.Length(q)", "Vector3.Length: argument 1 must be a Vector3, got a Quaternion"),
        ("Quaternion.AngleAxis(v, 90)", "Quaternion.AngleAxis: argument 1 must be a number, got a Vector3"),
        ("Color.Hex('red')", 'Color.Hex: argument 1 must be "#rgb", "#rrggbb" or "#rrggbbaa", got "red"'),
        ("o:SetPosition(1, 2, 3)", "SetPosition: argument 1 must be a Vector3, got a number"),
        ("o:SetRotation({ x = 1 })", "SetRotation: argument 1 must be a Quaternion, got a table"),
        ("o:SetActive(0)", "SetActive: argument 1 must be true or false, got a number"),
        ("o:SetParent(UIObject.Create('U'))", "SetParent: argument 1 must be a GameObject or nil, got a UIObject"),
        ("o:SetParent(nil, 1)", "SetParent: argument 2 must be true or false, got a number"),
        ("o:SetSiblingIndex(0 / 0)", "SetSiblingIndex: argument 1 must be finite, got nan"),
        ("GameObject.Destroy(b)", "GameObject.Destroy: argument 1 must be a GameObject, got a Behavior"),
        ("Behavior.Get(self, 'a')", "Behavior.Get: argument 1 must be a GameObject or a UIObject, got a table"),
        ("require(5)", "require: argument 1 must be a string, got a number"),
        ("v = v + 1", "cannot add a Vector3 and a number"),
        ("v = nil * v", "cannot multiply nil and a Vector3"),
        ("v = 1 / v", "cannot divide a number and a Vector3"),
        ("v = v * q", "cannot multiply a Vector3 and a Quaternion; to turn a vector, put the Quaternion first"),
        ("v = v < v", "cannot order a Vector3 and a Vector3"),
        ("Vector3.zero()", "cannot call a Vector3"),
        ("v.w = 1", 'cannot set "w" on a Vector3; its fields are x, y, z'),
        ("o.hp = 1", 'cannot set "hp" on a GameObject; use its methods, and keep your data on self'),
    ],
)
def test_the_message(game, code, message):
    assert message_of(game, code) == message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("o.GetName()", DOT_FOR_COLON),
        ("o.SetPosition(v)", DOT_FOR_COLON),
        ("o.SetParent(o)", DOT_FOR_COLON),
        ("o.SetParent(o, false)", DOT_FOR_COLON),
        ("b.SetEnabled(false)", DOT_FOR_COLON),
        ("Camera.Attach(o).SetFov(5)", DOT_FOR_COLON),
        ("v.Length()", DOT_FOR_COLON),
        ("v.Dot(v)", DOT_FOR_COLON),
        ("v.Lerp(v, 0.5)", DOT_FOR_COLON),
        ("Vector2.one.MoveTowards(Vector2.up, 1)", DOT_FOR_COLON),
        ("q.Slerp(q, 0.5)", DOT_FOR_COLON),
        ("Vector3:new(1, 2, 3)", '".", not ":"'),
        ("GameObject:Find('A')", '".", not ":"'),
        ("GameObject:Exists(o)", '".", not ":"'),
        ("Camera:Get(o)", '".", not ":"'),
        ("Script:Order(1)", '".", not ":"'),
        ("Camera:SetFov(5)", "called on the class; get the Camera first, as in Camera.Get(object):SetFov"),
        ("GameObject:GetName()", "called on the class"),
        ("Behavior:SetEnabled(true)", "called on the class"),
        ("o:GetPositon()", 'GameObject has no GetPositon; did you mean "GetPosition"?'),
        ("Time.deltaTime()", 'Time has no deltaTime; did you mean "DeltaTime"?'),
        ("Script.order(1)", 'Script has no order; did you mean "Order"?'),
        ("v = v.X + 1", 'did you mean "x"?'),
        ("o:Exists()", "it belongs to the class, so write GameObject.Exists"),
        ("v = v.zero.x", "it belongs to the class, so write Vector3.zero"),
        ("v = Vector3.x + 1", "it belongs to each Vector3, not to the class"),
        ("Vector3(1, 2, 3)", "write Vector3.new(...)"),
        ("Vectr3.new()", 'did you mean "Vector3"?'),
        ("os.time()", "scripts have no os"),
    ],
)
def test_the_advice(game, code, advice):
    assert advice in message_of(game, code)


def test_after_a_tail_call_the_line_is_the_callbacks_first(game):
    game.script("s", "local _\nfunction M.OnCreate(self)\nreturn self.object:SetName(5)\nend")
    (error,) = game.start({"A": "s"}).errors
    assert (error.line, error.message) == (2, "SetName: argument 1 must be a string, got a number")


def test_the_line_is_right_when_compiled_code_meets_a_wrong_argument(game):
    error = game.lua_error("""
        for i = 1, 500 do
          local offset = i < 400 and Vector3.up or Vector2.up
          self.object:Translate(offset)
        end
    """)
    assert (error.line, error.message) == (3, "Translate: argument 1 must be a Vector3, got a Vector2")


def test_every_function_of_every_class_takes_any_arguments_or_refuses_them_by_name(game):
    assert game.lua("""
        local o = GameObject.Create("O")
        local values = { false, 1, "text", {}, Vector3.one, Quaternion.identity, o, n = 8 }
        local receivers = { [o] = "SetName SetActive SetParent SetSiblingIndex Find AddTag RemoveTag HasTag LookAt "
          .. "SetLocalPosition SetLocalRotation SetLocalEulerAngles SetLocalScale SetPosition SetRotation Translate "
          .. "Rotate TransformPoint InverseTransformPoint", [Mesh.Attach(o)] = "SetShape SetModel SetColor" }
        local refused = 0
        local function try(name, fn, ...)
          local ok, why = pcall(fn, ...)
          assert(ok or why:find("^scripts/a.lua:%d+: [%w.]*" .. name .. ": ") and not why:find("attempt to"), why)
          refused = refused + (ok and 0 or 1)
        end
        for i = 1, values.n do
          for receiver, names in pairs(receivers) do
            for name in names:gmatch("%S+") do try(name, receiver[name], receiver, values[i]) end
          end
        end
        for i = 1, values.n do
          for _, class in ipairs({ Vector2, Vector3, Quaternion, Color, GameObject, UIObject, Camera }) do
            for name, fn in pairs(class) do
              for j = 1, values.n do try(name, fn, values[i], values[j]) end
            end
          end
        end
        print(refused > 2000)
    """) == ["true"]


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("print(self.object.position.x)", 'did you mean "GetPosition"?'),
        ("print(self.object.scale.x)", 'did you mean "GetLocalScale"?'),
        ("print(Mesh.Attach(self.object).shap.x)", 'did you mean "GetShape"?'),
        ("self.object:SetPositon()", 'did you mean "SetPosition"?'),
        ("self.object.local_scale = 1", "call :SetLocalScale(...)"),
    ],
)
def test_a_field_in_place_of_a_method_gets_the_likely_word(project, code, advice):
    assert project.lua_error(code).message.endswith(advice)
