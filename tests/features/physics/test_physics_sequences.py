"""Whatever scripts do, in whatever order and with whatever values, physics stays sound."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from physics_rig import CUBE, FLOOR, VEE, ball, block, bob, build, grid, joint, part, terrain, thing

NAMES = ["Floor", "Land", "Ball", "Box", "Leg", "Zone", "Hero", "Walker", "Cart", "Bob", "Arm", "Rock", "Bowl"]
ACTIONS = [
    "o:SetPosition(v)",
    "o:Translate(v)",
    "o:SetLocalScale(v)",
    "o:SetLocalEulerAngles(v)",
    "o:SetActive(on)",
    "o:SetParent(other, on)",
    "o:SetParent(nil)",
    "o:Destroy()",
    "Collider.Attach(o, {trigger = on, size = v})",
    "Collider.Detach(o)",
    "Collider.Get(o):SetShape(on and 'sphere' or 'capsule')",
    "Collider.Get(o):SetRadius(v.x) Collider.Get(o):SetHeight(v.y)",
    "Collider.Get(o):SetSize(v)",
    "Collider.Get(o):SetCenter(v)",
    "Collider.Get(o):SetTrigger(on)",
    "Collider.Get(o):SetFriction(v.x) Collider.Get(o):SetRestitution(v.y)",
    "FixedRigidBody.Attach(o, {collision_events = on, ccd = true})",
    "FixedRigidBody.Detach(o)",
    "FixedRigidBody.Get(o):SetKind(on and 'dynamic' or v.x > 0 and 'kinematic' or 'static')",
    "FixedRigidBody.Get(o):SetCollisionEvents(on)",
    "FixedRigidBody.Get(o):SetMass(v.x) FixedRigidBody.Get(o):SetGravityScale(v.y)",
    "FixedRigidBody.Get(o):SetLinearDamping(v.x) FixedRigidBody.Get(o):SetLockRotation(on)",
    "FixedRigidBody.Get(o):SetVelocity(v)",
    "FixedRigidBody.Get(o):SetAngularVelocity(v)",
    "FixedRigidBody.Get(o):AddForce(v) FixedRigidBody.Get(o):AddTorque(v)",
    "FixedRigidBody.Get(o):AddImpulse(v)",
    "KinematicController.Attach(o, {radius = v.x, height = v.y, step_height = v.z})",
    "DynamicCharacter.Attach(o, {radius = v.x, height = v.y, mass = v.z})",
    "KinematicController.Detach(o) DynamicCharacter.Detach(o)",
    "KinematicController.Get(find('Hero')):Move(v)",
    "KinematicController.Get(find('Hero')):SetMaxSlope(v.x) KinematicController.Get(find('Hero')):SetRadius(v.y)",
    "DynamicCharacter.Get(find('Walker')):SetMoveVelocity(v)",
    "DynamicCharacter.Get(find('Walker')):Jump(v.y)",
    "VoxelTerrain.Attach(o, {boxes = {{from = {0, 0, 0}, to = {2, 0, 1}}}})",
    "VoxelTerrain.Get(find('Land')):SetVoxel(v.x, v.y, v.z, on)",
    "VoxelTerrain.Get(find('Land')):SetVoxelSize(v.x)",
    "VoxelTerrain.Detach(o)",
    "Physics.SetGravity(v)",
    "Physics.Raycast(v, o:GetPosition() - v, nil, {ignore = other, triggers = on})",
    "Physics.OverlapSphere(v, math.abs(v.x))",
    "Physics.SphereCast(o:GetPosition(), math.abs(v.x), v, nil, {ignore = other, triggers = on})",
    "Physics.RaycastAll(v, o:GetPosition() - v) Physics.OverlapBox(o:GetPosition(), v, other:GetRotation())",
    "Collider.Get(o):SetShape('cylinder')",
    "Collider.Get(o):SetModel(v.x > 0 and 'cube.obj' or 'vee.obj') Collider.Get(o):SetShape(on and 'convex' or 'mesh')",
    "Collider.Get(o):SetModel(on and 'flat.obj' or 'missing.obj')",
    *(
        f"Joint.Attach(o, {{kind = '{kind}', to = on and other or nil, anchor = v}})"
        for kind in ("fixed", "hinge", "ball", "slider", "spring", "rope")
    ),
    "Joint.Detach(o)",
    "Joint.Get(o):SetTo(on and other or nil)",
    "Joint.Get(o):SetAxis(v)",
    "Joint.Get(o):SetKind(on and 'hinge' or 'slider')",
    "Joint.Get(o):SetLimits({math.min(v.x, v.y), math.max(v.x, v.y)})",
    "Joint.Get(o):SetMotorSpeed(v.x) Joint.Get(o):SetMotorForce(on and v.y or nil)",
    "Joint.Get(o):SetLength(v.x) Joint.Get(o):SetStiffness(v.y) Joint.Get(o):SetDamping(v.z)",
    "Joint.Get(o):SetBreakForce(v.x) Joint.Get(o):GetValue()",
]
# Each runs its next action from whichever callback comes, and checks that its contacts pair up.
ACTOR = """
    local find, plan = GameObject.Find, require("plan")
    local actions = {%s}
    local function act(in_contact)
      local step = plan[plan.next]
      if not step or step.wait > 0 or in_contact and not step.early then return end
      plan.next = plan.next + 1
      pcall(actions[step.action], find(step.o), find(step.other), Vector3.new(unpack(step.v)), step.on)
      return true
    end
    function M.OnCreate(self)
      self.open = {Trigger = {}, Collision = {}}
      if self.plan then table.move(self.plan, 1, #self.plan, 1, plan).next = 1 end
    end
    function M.FixedUpdate(self)
      if not self.plan then return end
      while act() do end
      if plan[plan.next] then plan[plan.next].wait = plan[plan.next].wait - 1 end
    end
    function M.OnDisable(self) self.rested = true end
    for _, family in ipairs {"Trigger", "Collision"} do
      for moment, change in pairs {Enter = 1, Stay = 0, Exit = -1} do
        M["On" .. family .. moment] = function(self, other)
          if type(other) == "table" then
            assert(other.impulse >= 0 and other.point == other.point and other.normal == other.normal)
            other = other.gameObject
          end
          local open = self.open[family]
          local count = open[other] or 0
          -- Every terrain is the one null object, and a behavior that is off misses its Exit.
          assert(change == 1 and (count == 0 or self.rested or not other:GetName()) or change < 1 and count > 0)
          open[other] = count + change
          act(true)
        end
      end
    end
"""
number = st.sampled_from([0, 1, -1, 0.5, 2, 3, -0.2, 1e-30, 1e-4, 40, 1e4, -1e7, 1e20, 1e300, math.inf, math.nan])
step = st.fixed_dictionaries(
    {
        "action": st.integers(1, len(ACTIONS)),
        "o": st.sampled_from(NAMES),
        "other": st.sampled_from(NAMES),
        "v": st.tuples(number, number, number),
        "on": st.booleans(),
        "early": st.booleans(),
        "wait": st.sampled_from([0, 0, 1, 4]),
    }
)


def play(project, plan):
    project.write("scripts/plan.lua", "return {}")
    project.script("a", ACTOR % ", ".join(f"function(o, other, v, on) {action} end" for action in ACTIONS))
    for name, text in {"cube": CUBE, "vee": VEE, "flat": grid(3, 1)}.items():
        project.write(f"assets/{name}.obj", text)
    leg = block("Leg", (1, 0, 0), (1, 1, 1), script="a")
    with build(
        project,
        FLOOR,
        terrain(((2, 0, -2), (17, 0, 2))),
        ball(at=(3, 1.5, 0), script="a", collision_events=True),
        block("Box", (-2, 0.5, 0), (1, 1, 1), part("rigid_body", collision_events=True), script="a", children=[leg]),
        thing("Zone", (0, 1, 0), part("collider", trigger=True, size=[7, 2, 7]), script="a"),
        thing("Hero", (0, 1, 2), part("kinematic_controller")),
        thing("Walker", (0, 1, -2), part("dynamic_character")),
        block("Cart", (0, 0.5, 4), (2, 1, 2), part("rigid_body", kind="kinematic", velocity=[0, 0, -3])),
        bob(joint("hinge", to="Zone", anchor=[1, 0, 0], motor_speed=90, limits=[0, 400]), name="Arm", at=(0, 3, 0)),
        bob(joint("spring", to="Arm", break_force=40), joint("rope", to="Hero"), at=(0, 2, 0)),
        thing(
            "Rock",
            (-5, 2, 0),
            part("collider", shape="convex", model="cube.obj"),
            part("rigid_body"),
            joint("ball", to="Box"),
        ),
        thing("Bowl", (-5, 0, 0), part("collider", shape="mesh", model="vee.obj")),
    ) as world:
        world.create("Director").attach("a", {"plan": plan})
        frames = sum(each["wait"] for each in plan) // 2 + 5
        world.step(frames=frames)
        world.save(project.root / "half.save")
        world.step(frames=frames)
        assert not world.errors, str(world.errors[0])
        for found in filter(None, map(world.find, NAMES)):
            assert all(map(math.isfinite, (*found.local_position, *found.local_rotation)))
        expected = world.hash()
        world.restore(project.root / "half.save")
        world.step(frames=frames)
        assert world.hash() == expected


@pytest.mark.slow
@pytest.mark.thorough
@settings(max_examples=25)
@given(st.lists(step, min_size=8, max_size=25))
def test_any_sequence_of_operations(project, plan):
    play(project, plan)
