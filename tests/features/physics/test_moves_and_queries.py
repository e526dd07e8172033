"""Queries take several short cuts past objects that have moved. None may change an answer."""

import json
import logging

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

KINDS = [
    [{"type": "collider"}],
    [{"type": "collider", "center": [0, 1, 0], "layer": 1}],
    [{"type": "collider", "shape": "sphere"}, {"type": "rigid_body", "kind": "kinematic"}],
    [{"type": "collider", "size": [3, 0.5, 1], "layer": 1, "mask": []}, {"type": "rigid_body", "gravity_scale": 0}],
    [{"type": "kinematic_controller"}],
    [{"type": "collider", "shape": "capsule", "trigger": True}],
]
# With `thorough`, each query follows enough changes far away that Rapier's whole tree is refreshed.
SHUFFLER = """
local function spot() return Vector3.new(math.random() * 16, math.random() * 3, math.random() * 16) end
local function name(object) return object and object:GetName() or "-" end
function M.Update(self)
  local things, seen = GameObject.FindAllWithTag("thing"), {}
  for _ = 1, 150 do
    local thing, pick = things[math.random(#things)], math.random()
    if pick < 0.7 then thing:SetPosition(spot())
    elseif pick < 0.85 then thing:SetLocalEulerAngles(spot() * 20)
    elseif pick < 0.95 then thing:SetLocalScale(Vector3.one * (0.5 + math.random()))
    elseif pick < 0.97 then thing:SetActive(not thing:IsActive()) end
    for _, far in ipairs(self.thorough and GameObject.FindAllWithTag("far") or {}) do far:Translate(Vector3.up) end
    local options = ({ {}, { ignore = thing }, { mask = { 1 } }, { triggers = true, ignore = thing } })[math.random(4)]
    local from = math.random() < 0.3 and thing:GetPosition() + Vector3.up * 3 or spot()
    local hit = Physics.Raycast(from, spot() - from, 12, options)
    local is_outside = hit and hit.distance > 0
    seen[#seen + 1] = is_outside and ("%s %.2f"):format(name(hit.gameObject), hit.distance) or tostring(not hit)
    for _, each in ipairs(math.random() < 0.3 and Physics.OverlapSphere(spot(), 1.5, options) or {}) do
      seen[#seen + 1] = name(each)
    end
  end
  self.seen = seen
end
"""


@pytest.mark.slow
@settings(max_examples=8)
@given(seed=st.integers(0, 1 << 30))
def test_queries_see_every_move_however_few(project, seed):
    project.script("shuffler", SHUFFLER)
    kinds = KINDS[seed % 2 :: 1 + seed % 3 // 2]
    things = [
        {
            "name": f"T{i}",
            "tags": ["thing"],
            "position": [i % 8 * 2, 0, i // 8 * 2],
            "components": kinds[i % len(kinds)],
        }
        for i in range(40)
    ]
    things[0]["children"] = [{"name": "Arm", "tags": ["thing"], "position": [2, 0, 0], "components": KINDS[0]}]
    things[2]["children"] = [{"name": "Leg", "position": [0, 0, 2], "components": KINDS[0]}]
    things += [{"tags": ["far"], "position": [1000, 0, i], "components": KINDS[0]} for i in range(40)]
    answers = []
    for thorough in (True, False):
        world = project.load(json.dumps({"objects": things}), seed=seed)
        world.step()
        shuffler = world.create("S").attach("shuffler", {"thorough": thorough})
        world.step()
        answers.append(list(shuffler.state["seen"]))
        assert world.errors == []
    assert answers[0] == answers[1] and len(set(answers[0])) > 20


def test_a_velocity_that_is_fetched_ahead_is_as_one_that_is_not(game):
    game.script(
        "pusher",
        """function M.FixedUpdate(self)
          local body = FixedRigidBody.Get(self.object)
          if Time.FrameCount() == 4 then body:SetVelocity(body:GetVelocity() + Vector3.new(0.1, 0, 0)) end
          if Time.FrameCount() == 5 then body:AddImpulse(Vector3.new(0, 0, 0.3)) end
          self.velocity = body:GetVelocity()
          body:AddForce(-self.velocity)
        end""",
    )
    seen = []
    for count in (1, 40):
        parts = [{"type": "rigid_body"}, {"type": "script", "script": "pusher"}]
        world = game.load(json.dumps({"objects": [{"name": "B", "components": parts}] * count}))
        seen.append([world.step() or world.find("B").behavior("pusher").state["velocity"] for _ in range(8)])
    assert seen[0] == seen[1] and seen[0][-1].y < -1


def test_a_log_handler_cannot_enter_lua_from_inside_a_ray(project):
    project.script(
        "a",
        (
            "function M.Update(self) self.object:SetPosition(Vector3.up * 1e9) "
            "Physics.Raycast(Vector3.zero, Vector3.up) end"
        ),
    )
    world = project.load("objects: [{name: A, components: [{type: collider}, {type: script, script: a}]}]")
    handler = logging.Handler()
    handler.emit = lambda _: world.emit("noted")
    logging.getLogger("venus").addHandler(handler)
    try:
        with pytest.raises(RuntimeError, match="from a log or signal handler"):
            world.step()
    finally:
        logging.getLogger("venus").removeHandler(handler)
    world.step()
    assert world.errors == []
