"""Local and world space, with PyGLM's matrices as the oracle."""

from dataclasses import dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyglm import glm

X, Y, Z = glm.dvec3(1, 0, 0), glm.dvec3(0, 1, 0), glm.dvec3(0, 0, 1)
COUNT = 5
INDEX = st.integers(0, COUNT - 1)
VECTOR = st.builds(glm.dvec3, *[st.integers(-50, 50).map(lambda n: n / 10)] * 3)
SCALE = st.builds(glm.dvec3, *[st.sampled_from([1, 0.5, 2, -1.5])] * 3)
SETTERS = "SetLocalPosition SetPosition SetLocalRotation SetRotation SetLocalEulerAngles SetLocalScale Translate Rotate"
STEP = st.tuples(st.sampled_from([*SETTERS.split(), "SetParent", "Keep"]), INDEX, INDEX, VECTOR, SCALE)

DRIVER = """
function M.OnMouseDown(self)
  local o = self.target
  o[self.method](o, unpack(self.arguments, 1, 2))
end

function M.Update(self)
  for i, o in ipairs(self.objects) do
    for _ = 1, 20 do
      self[i] = { o:GetPosition(), o:GetRotation() * self.point, o:GetForward(), o:GetRight(), o:GetUp(),
        o:TransformPoint(self.point), o:InverseTransformPoint(self.point), o:GetLocalPosition(), o:GetLocalScale(),
        o:GetLocalRotation() * self.point, Quaternion.Euler(o:GetLocalEulerAngles()) * self.point }
    end
  end
end
"""


def euler(angles):
    x, y, z = glm.radians(angles)
    return glm.angleAxis(y, Y) * glm.angleAxis(x, X) * glm.angleAxis(z, Z)


def facing(axes):
    return glm.quatLookAt(-glm.normalize(axes[2]), glm.normalize(axes[1]))


@dataclass(eq=False)
class Model:
    """One object's transform. The world is a Model with no parent."""

    parent: "Model | None"
    position: glm.dvec3
    turn: glm.dquat
    scale: glm.dvec3

    def matrix(self):
        own = glm.scale(glm.translate(glm.dmat4(), self.position) * glm.mat4_cast(self.turn), self.scale)
        return self.parent.matrix() * own if self.parent else own

    def axes(self):
        """As they are drawn, but for its own scale."""
        return glm.dmat3(self.parent.matrix()) * glm.mat3_cast(self.turn)

    def rotation(self):
        return facing(self.axes())

    def lengths(self):
        axes = self.axes()
        return glm.dvec3(*map(glm.length, axes)) * glm.dvec3(glm.sign(glm.determinant(axes)), 1, 1)

    def outward(self, point):
        return glm.dvec3(self.matrix() * glm.dvec4(point, 1))

    def inward(self, point):
        return glm.dvec3(glm.inverse(self.matrix()) * glm.dvec4(point, 1))

    def is_under(self, other):
        return self is other or bool(self.parent and self.parent.is_under(other))

    def apply(self, method, value):
        place, turn, size = self.outward(glm.dvec3()), self.rotation(), self.lengths() * self.scale
        match method:
            case "SetLocalPosition":
                self.position = value
            case "SetPosition":
                self.position = self.parent.inward(value)
            case "Translate":
                self.apply("SetPosition", place + glm.dmat3(*map(glm.normalize, self.axes())) * value)
            case "SetLocalRotation":
                self.turn = value
            case "SetRotation":
                self.turn = facing(glm.inverse(glm.dmat3(self.parent.matrix())) * glm.mat3_cast(value))
            case "SetLocalEulerAngles":
                self.turn = euler(value)
            case "Rotate":
                self.turn = self.turn * value
            case "SetLocalScale":
                self.scale = value
            case "SetParent":
                self.parent = value
            case "Keep":
                self.parent = value
                self.apply("SetPosition", place)
                self.apply("SetRotation", turn)
                self.scale = size / self.lengths()

    def readings(self, point):
        right, up, back = map(glm.normalize, self.axes())
        world = [self.outward(glm.dvec3()), self.rotation() * point, -back, right, up]
        local = [self.position, self.scale, self.turn * point, self.turn * point]
        return [*world, self.outward(point), self.inward(point), *local]


@pytest.mark.slow
@pytest.mark.thorough
@settings(max_examples=20)
@given(st.lists(st.tuples(INDEX, VECTOR, VECTOR, SCALE), min_size=COUNT, max_size=COUNT), st.lists(STEP, min_size=4))
def test_every_getter_is_right_after_any_setter_anywhere(game, ample_time, layout, steps):
    game.script("driver", DRIVER)
    point = glm.dvec3(1, -2, 3)
    with game.world() as world:
        models, objects = [Model(None, glm.dvec3(), glm.dquat(), glm.dvec3(1))], [None]
        for above, position, angles, scale in layout:
            above = max(0, len(models) - 1 - above // 2)
            models.append(Model(models[above], position, euler(angles * 36), scale))
            objects.append(made := world.create("O", objects[above]))
            made.local_position, made.local_rotation, made.local_scale = position, angles * 36, scale
        driver = world.create("Driver").attach("driver", params={"objects": objects[1:], "point": point})

        for method, target, other, vector, scale in steps:
            model, value = models[target + 1], vector
            if "Rotat" in method:
                value = euler(vector * 36)
            elif method in ("SetLocalEulerAngles", "SetLocalScale"):
                value = scale if "Scale" in method else vector * 36
            call = {"target": objects[target + 1], "method": method, "arguments": [value]}
            if method in ("SetParent", "Keep"):
                value = models[other]
                if value.is_under(model) or value is model.parent:
                    continue
                keep = None if method == "Keep" else False
                call |= {"method": "SetParent", "arguments": {1: objects[other], 2: keep}}
            model.apply(method, value)
            driver.state.update(call)
            driver.object.fire("OnMouseDown")
            world.step()
            assert world.errors == []
            for i, each in enumerate(models[1:], 1):
                got, wanted = ([n for v in side for n in v] for side in (driver.state[i], each.readings(point)))
                assert got == pytest.approx(wanted, rel=1e-6, abs=1e-6)


def test_look_at_aims_upright_from_under_a_turned_parent(game):
    assert game.lua("""
        local eye, target = GameObject.Create("Eye", self.object), Vector3.new(4, -2, 7)
        self.object:SetLocalEulerAngles(Vector3.new(20, 30, 40))
        eye:SetLocalPosition(Vector3.one)
        eye:LookAt(target)
        local aimed = eye:GetRotation()
        eye:LookAt(eye:GetPosition())
        print(eye:GetForward():Angle(target - eye:GetPosition()) < 1e-9, math.abs(eye:GetRight().y) < 1e-9,
          eye:GetUp().y > 0, eye:GetRotation() == aimed)
    """) == ["true\ttrue\ttrue\ttrue"]


def test_getters_give_copies_and_setters_take_them(game):
    assert game.lua("""
        local o = self.object
        for name in ("LocalPosition Position LocalScale LocalEulerAngles LocalRotation Rotation"):gmatch("%S+") do
          local get, set = o["Get" .. name], o["Set" .. name]
          for _ = 1, 100 do
            local value = get(o)
            set(o, value)
            value.x, get(o).y = 7, 7
          end
        end
        print(o:GetPosition(), o:GetLocalScale(), o:GetRotation() == Quaternion.identity)
    """) == ["Vector3(0, 0, 0)\tVector3(1, 1, 1)\ttrue"]


@pytest.mark.parametrize("setter", [*SETTERS.split(), "LookAt"])
def test_a_setter_refuses_nan_and_infinity_and_changes_nothing(game, setter):
    printed = game.lua(f"""
        local o = self.object
        for _, bad in ipairs({{ 0 / 0, 1 / 0, -1 / 0 }}) do
          local value = {"Quaternion.new(0, 1, bad, 1)" if "Rotat" in setter else "Vector3.new(5, 5, bad)"}
          print(select(2, pcall(o.{setter}, o, value)):find("{setter}: argument 1 must be finite") ~= nil)
        end
        print(o:GetPosition(), o:GetLocalScale(), o:GetRotation())
    """)
    assert printed == ["true"] * 3 + ["Vector3(0, 0, 0)\tVector3(1, 1, 1)\tQuaternion(0, 0, 0, 1)"]


def test_a_compiled_setter_still_refuses_nan(game):
    error = game.lua_error("for i = 300, 0, -1 do self.object:SetLocalPosition(Vector3.new(i / i, 0, 0)) end")
    assert "must be finite" in error.message


def test_a_rotation_is_stored_at_unit_length(game):
    assert game.lua("""
        local o = self.object
        o:SetLocalRotation(Quaternion.new(0, 3, 0, 4))
        print(o:GetLocalRotation(), (pcall(o.SetLocalRotation, o, Quaternion.new(0, 0, 0, 0))))
        for _ = 1, 20000 do o:Rotate(Quaternion.Euler(1, 2, 3)) end
        print(math.abs(o:GetForward():Length() - 1) < 1e-14)
    """) == ["Quaternion(0, 0.6, 0, 0.8)\tfalse", "true"]


def test_euler_angles_hold_for_a_camera_that_looks_straight_down_and_keeps_turning(game):
    assert game.lua("""
        local o, worst = self.object, 0
        o:SetLocalEulerAngles(Vector3.new(-90, 0, 0))
        for step = 1, 20 do
          local turn = Quaternion.AngleAxis(step / 7, Vector3.up)
          for _ = 1, 500 do
            o:SetLocalRotation(turn * o:GetLocalRotation())
            worst = math.max(worst, Quaternion.Euler(o:GetLocalEulerAngles()):Angle(o:GetLocalRotation()))
          end
        end
        print(("%.3f"):format(worst))
    """) == ["0.000"]


def test_a_parent_scaled_to_nothing_gives_no_nan(game):
    assert game.lua("""
        self.object:SetLocalScale(Vector3.new(0, 2, 2))
        local child = GameObject.Create("Child")
        child:SetParent(self.object)
        child:SetPosition(Vector3.one)
        child:Translate(Vector3.one)
        print(child:GetPosition(), child:GetLocalScale(), child:InverseTransformPoint(Vector3.one))
    """) == ["Vector3(0, 2, 2)\tVector3(1, 0.5, 0.5)\tVector3(0, -1, -1)"]


def test_transforms_hold_while_a_hot_loop_makes_the_world_grow(game):
    game.script(
        "s",
        """
        function M.Update(self)
          for i = 1, 3000 do
            self.object:Translate(Vector3.right)
            if i > 300 then GameObject.Create("N" .. i):SetPosition(self.object:GetPosition()) end
          end
        end
        """,
    )
    world = game.start({"A": "s"})
    world.step()
    assert [world.find(name).position.x for name in ("A", "N301", "N2999")] == [3000, 301, 2999]


def test_world_space_is_right_at_every_depth(game):
    """Near and far ancestors are walked in different ways."""
    game.script(
        "a",
        """function M.Update(self)
          local object = self.object
          self.position, self.rotation = object:GetPosition(), object:GetRotation()
          self.inside = object:InverseTransformPoint(object:TransformPoint(Vector3.new(1, 2, 3)))
        end""",
    )
    world, chain = game.world(), []
    for depth in range(40):
        chain.append(link := world.create("Link", chain[-1] if chain else None))
        link.local_position, link.local_rotation, link.local_scale = (1, 0.5, 0), (depth, 20, 5), (1.01, 1, 0.98)
        link.attach("a")
    world.step(frames=10)
    for link in chain:
        state = link.behavior("a").state
        found = (*state["position"], *state["rotation"], *state["inside"])
        assert found == pytest.approx((*link.position, *link.rotation, 1, 2, 3), abs=1e-9)
