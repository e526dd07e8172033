"""What a game does to each object at each frame runs no Python for each."""

import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

CAMERA = "local camera = Camera.GetMain()"


@pytest.mark.parametrize(
    ("tree", "components", "body"),
    [
        ("objects", ["mesh"], "Mesh.Get(o):SetColor(Color.new(t * 9, -t, 0)) Mesh.Get(o):SetColor('#ff8800')"),
        ("objects", ["mesh"], "Mesh.Get(o):SetShape(Mesh.Get(o):GetShape() == 'cube' and 'plane' or 'cube')"),
        ("objects", ["collider"], "Collider.Get(o):SetRadius(Collider.Get(o):GetRadius())"),
        ("objects", ["rigid_body"], "local b = FixedRigidBody.Get(o) b:AddForce(-b:GetVelocity()) b:AddTorque(v)"),
        ("objects", ["kinematic_controller"], "local c = KinematicController.Get(o) c:Move(v) c:IsGrounded()"),
        ("objects", ["dynamic_character"], "local c = DynamicCharacter.Get(o) c:SetMoveVelocity(v) c:Jump(t)"),
        ("objects", [], f"{CAMERA} camera:WorldToScreen(v) camera:ScreenPointToRay(Vector2.new(t, t))"),
        ("ui", ["panel"], "o:SetLocalPosition(o:GetSize() * t) o:SetOpacity(t) o:SetAnchor('top') o:GetRect()"),
    ],
)
def test_no_python_runs_for_each(project, tree, components, body):
    project.script("a", f"function M.Update(self) local o, t, v = self.object, Time.Time(), Vector3.up {body} end")

    def calls(count):
        parts = [*({"type": each} for each in components), {"type": "script", "script": "a"}]
        scene = {"objects": [{"components": [{"type": "camera"}]}], "ui": []}
        scene[tree] += [
            {"components": parts, **({"position": [3 * i, 0, 0]} if tree == "objects" else {})} for i in range(count)
        ]
        world, seen = project.load(json.dumps(scene)), []
        world.step(frames=3)
        sys.setprofile(lambda frame, event, _: seen.append(frame.f_code.co_name) if event == "call" else None)
        world.step(dt=0)
        sys.setprofile(None)
        assert world.errors == []
        return len(seen)

    assert calls(50) < calls(20) + 30


@given(st.lists(st.tuples(st.sampled_from("mmmmda"), st.integers(0, 400), st.integers(-3, 400)), max_size=25))
def test_siblings_keep_the_order_of_a_list(project, steps):
    project.script(
        "a",
        """function M.OnCreate(self)
          local list, made = {}, 0
          local function add() made = made + 1 table.insert(list, GameObject.Create(tostring(made), self.object)) end
          for _ = 1, 300 do add() end
          for _, step in ipairs(self.steps) do
            local at = step[2] % #list + 1
            if step[1] == "a" then add() elseif step[1] == "d" then table.remove(list, at):Destroy() else
              local moved = table.remove(list, at)
              table.insert(list, math.min(math.max(step[3], 1), #list + 1), moved)
              moved:SetSiblingIndex(step[3])
            end
          end
          local children = self.object:GetChildren()
          self.same = #children == #list
          for i, child in ipairs(children) do self.same = self.same and child == list[i] end
        end""",
    )
    with project.world() as world:
        assert world.create("A").attach("a", {"steps": [list(each) for each in steps]}).state["same"]
