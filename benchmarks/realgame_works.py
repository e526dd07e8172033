"""The workloads of realgame.py, each in Lua and in GDScript."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import realgame_rapier as bare
from realgame_rapier import grid

import venus


@dataclass
class Work:
    title: str
    scene: dict
    lua: str
    gd: str
    main: str
    result: Callable[[venus.World], list[float]]
    frames: int = 10
    warm: int = 30
    tolerance: float = 1e-3
    draw: Callable[[venus.World], object] = lambda world: None
    files: dict[str, str] = field(default_factory=dict)
    bare: Callable[[], Callable[[], None]] | None = None


def script(name="it", **params):
    return {"type": "script", "script": name, "params": params}


def crowd(count, *components, place=grid, **keys):
    return [
        {"name": f"O{i}", "position": place(i), "components": [*components, script(id=i)], **keys} for i in range(count)
    ]


def total(world, count, key):
    return sum(world.find(f"O{i}").behavior("it").state[key] for i in range(count))


def places(world, count):
    found = [world.find(f"O{i}").position for i in range(count)]
    homes = [grid(i) for i in range(count)]
    return [sum(math.hypot(p.x - h[0], p.z - h[2]) for p, h in zip(found, homes, strict=True))]


GD_PLACE = "var id := 0\nonready var home := Vector3(id % 50 * 2, 0, id / 50 * 2)\n"
GD_AWAY = """var away setget , get_away
func get_away():
  return Vector2(translation.x - home.x, translation.z - home.z).length()
"""


def draw_meshes(world):
    meshes = world.query("mesh")
    return meshes.matrices, meshes.column("color")


WORKS = {
    "spin": Work(
        "5,000 objects turn (the control)",
        {"objects": crowd(5000)},
        """function M.Update(self)
          self.object:SetLocalRotation(Quaternion.AngleAxis(math.deg(Time.Time()), Vector3.up))
        end""",
        """extends Spatial
var id := 0
func _process(_dt):
  transform.basis = Basis(Vector3.UP, G.time)
""",
        "func build():\n  crowd(5000)\n"
        "func result():\n  return [get_child(4999).transform.basis.get_rotation_quat().w]\n",
        lambda world: [world.find("O4999").rotation.w],
    ),
    "bullets": Work(
        "200 bullets (mesh, trigger, script) come and go each frame; 1,000 fly",
        {
            "objects": [
                {"name": "Gun", "components": [script("gun")]},
                {
                    "name": "Wall",
                    "position": [19, 0, 3],
                    "components": [
                        {"type": "collider", "size": [40, 2, 1.5]},
                        {"type": "rigid_body", "kind": "kinematic"},
                    ],
                },
            ]
        },
        """function M.OnCreate(self) self.age = 0 end
        function M.Update(self)
          self.object:Translate(Vector3.new(0, 0, 60) * Time.DeltaTime())
          self.age = self.age + 1
          if self.age == 5 then self.object:Destroy() end
        end
        function M.OnTriggerEnter(self, other) Events.Emit("scored", 1) end""",
        """extends Area
var age := 0
func _process(dt):
  translate(Vector3(0, 0, 60) * dt)
  age += 1
  if age == 5:
    queue_free()
func entered(_other):
  G.count += 1
""",
        """const Gun = preload("res://gun.gd")
func build():
  box(KinematicBody.new(), Vector3(19, 0, 3), Vector3(40, 2, 1.5))
  add_child(Gun.new())
func result():
  return [G.count, get_child(1).get_child_count() / 200 / 4]
""",
        lambda world: [world.find("Gun").behavior("gun").state["hits"], len(world.query("mesh")) // 200 // 4],
        frames=4,
        warm=12,
        tolerance=0.07,
        bare=bare.bullets,
        draw=draw_meshes,
        files={
            "prefabs/bullet.yaml": """components:
  - { type: mesh, shape: sphere, color: "#ffcc00" }
  - { type: collider, shape: sphere, radius: 0.1, trigger: true }
  - { type: script, script: it }
""",
            "scripts/gun.lua": """local M = {}
function M.OnCreate(self)
  self.hits = 0
  self.behavior:Subscribe("scored", function(self, points) self.hits = self.hits + points end)
end
function M.Update(self)
  for i = 0, 199 do Prefab.Instantiate("bullet", { position = Vector3.new(i * 2, 0, 0) }) end
end
return M""",
            "gun.gd": """extends Spatial
const Bullet = preload("res://bullet.tscn")
func _process(_dt):
  for i in 200:
    var bullet = Bullet.instance()
    bullet.translation = Vector3(i * 2, 0, 0)
    add_child(bullet)
""",
            "bullet.tscn": """[gd_scene load_steps=4 format=2]
[ext_resource path="res://it.gd" type="Script" id=1]
[sub_resource type="SphereMesh" id=1]
[sub_resource type="SphereShape" id=2]
radius = 0.1
[node name="Bullet" type="Area"]
script = ExtResource( 1 )
[node name="Mesh" type="MeshInstance" parent="."]
mesh = SubResource( 1 )
[node name="Shape" type="CollisionShape" parent="."]
shape = SubResource( 2 )
[connection signal="body_entered" from="." to="." method="entered"]
""",
        },
    ),
    "tint": Work(
        "5,000 meshes change color",
        {"objects": crowd(5000, {"type": "mesh"})},
        """function M.OnCreate(self) self.mesh = Mesh.Get(self.object) end
        function M.Update(self)
          local glow = 0.5 + 0.5 * math.sin(Time.Time() + self.id)
          self.mesh:SetColor(Color.new(glow, 0.2, 1 - glow))
        end""",
        """extends MeshInstance
var id := 0
var red setget , get_red
func get_red():
  return material_override.albedo_color.r * (id % 7)
func _ready():
  material_override = SpatialMaterial.new()
func _process(_dt):
  var glow := 0.5 + 0.5 * sin(G.time + id)
  material_override.albedo_color = Color(glow, 0.2, 1 - glow)
""",
        'func build():\n  crowd(5000)\nfunc result():\n  return [total("red"), get_child(1).red]\n',
        lambda world: (lambda red: [sum(r * (i % 7) for i, r in enumerate(red)), red[1]])(
            world.query("mesh").column("color")[:, 0].tolist()
        ),
        frames=3,
        warm=6,
        draw=draw_meshes,
    ),
    "forces": Work(
        "1,000 bodies read their velocity and add a force",
        {"objects": crowd(1000, {"type": "collider", "shape": "sphere"}, {"type": "rigid_body"})},
        """function M.OnCreate(self) self.body = FixedRigidBody.Get(self.object) end
        function M.FixedUpdate(self)
          local wanted = Vector3.new(2, 0, 1)
          self.body:AddForce((wanted - self.body:GetVelocity()) * 4 + Vector3.up * 9.81)
        end""",
        "extends RigidBody\n"
        + GD_PLACE
        + GD_AWAY
        + """func _ready():
  translation = home
  var shape = SphereShape.new()
  shape.radius = 0.5
  get_parent().shaped(self, shape)
func _physics_process(_dt):
  var wanted := Vector3(2, 0, 1)
  add_central_force((wanted - linear_velocity) * 4 + Vector3.UP * 9.81)
""",
        'func build():\n  crowd(1000)\nfunc result():\n  return [total("away")]\n',
        lambda world: places(world, 1000),
        frames=6,
        tolerance=0.06,
        bare=bare.forces,
    ),
    "rays": Work(
        "1,000 raycasts among 1,000 colliders",
        {
            "objects": crowd(1000, place=lambda i: grid(i, 5))
            + [{"position": grid(i), "components": [{"type": "collider"}]} for i in range(1000)]
        },
        """function M.OnCreate(self) self.seen = 0 end
        function M.FixedUpdate(self)
          local aim = Vector3.new(math.sin(self.id) * 0.6, -0.8, math.cos(self.id) * 0.6)
          local hit = Physics.Raycast(self.object:GetPosition(), aim, 20)
          self.seen = hit and hit.point.y + 1 or 0
        end""",
        "extends Spatial\n"
        + GD_PLACE
        + """var seen := 0.0
func _ready():
  translation = home + Vector3(0, 5, 0)
func _physics_process(_dt):
  var aim := Vector3(sin(id) * 0.6, -0.8, cos(id) * 0.6)
  var from := global_transform.origin
  var hit := get_world().direct_space_state.intersect_ray(from, from + aim * 20)
  seen = hit.position.y + 1 if hit else 0
""",
        """func build():
  crowd(1000)
  for i in 1000:
    box(StaticBody.new(), Vector3(i % 50 * 2, 0, i / 50 * 2), Vector3.ONE)
func result():
  return [total("seen")]
""",
        lambda world: [total(world, 1000, "seen")],
        frames=6,
        warm=10,
        tolerance=0.03,
        bare=bare.rays,
    ),
    "sight": Work(
        "200 kinematic bodies each move, then cast a ray",
        {
            "objects": crowd(
                200, {"type": "collider"}, {"type": "rigid_body", "kind": "kinematic"}, place=lambda i: grid(i, 5)
            )
            + [{"position": grid(i), "components": [{"type": "collider"}]} for i in range(1000)]
        },
        """function M.FixedUpdate(self)
          self.object:Translate(Vector3.new(0.3, 0, 0) * Time.DeltaTime())
          local hit = Physics.Raycast(self.object:GetPosition() - Vector3.up, -Vector3.up, 20)
          self.seen = hit and hit.point.x + hit.point.y or 0
        end""",
        "extends KinematicBody\n"
        + GD_PLACE
        + """var seen := 0.0
func _ready():
  translation = home + Vector3(0, 5, 0)
  var shape = BoxShape.new()
  shape.extents = Vector3.ONE / 2
  get_parent().shaped(self, shape)
func _physics_process(dt):
  translate(Vector3(0.3, 0, 0) * dt)
  var from := global_transform.origin - Vector3.UP
  var hit := get_world().direct_space_state.intersect_ray(from, from - Vector3.UP * 20)
  seen = hit.position.x + hit.position.y if hit else 0
""",
        """func build():
  crowd(200)
  for i in 1000:
    box(StaticBody.new(), Vector3(i % 50 * 2, 0, i / 50 * 2), Vector3.ONE)
func result():
  return [total("seen")]
""",
        lambda world: [total(world, 200, "seen")],
        frames=3,
        warm=6,
    ),
    "crowd": Work(
        "200 kinematic characters walk",
        {
            "objects": [
                *crowd(200, {"type": "kinematic_controller"}, place=lambda i: grid(i, 1.05)),
                {"position": [0, -0.5, 0], "components": [{"type": "collider", "size": [400, 1, 400]}]},
            ]
        },
        """function M.OnCreate(self) self.controller, self.fall, self.t = KinematicController.Get(self.object), 0, 0 end
        function M.FixedUpdate(self)
          local dt = Time.DeltaTime()
          self.t = self.t + dt
          self.fall = (self.controller:IsGrounded() and 0 or self.fall) - 9.81 * dt
          self.controller:Move(Vector3.new(math.cos(self.t) * 2, self.fall, math.sin(self.t) * 2) * dt)
        end""",
        "extends KinematicBody\n"
        + GD_PLACE
        + GD_AWAY
        + """var fall := 0.0
var t := 0.0
var height setget , get_height
func get_height():
  return translation.y
func _ready():
  translation = home + Vector3(0, 1.05, 0)
  var shape = CapsuleShape.new()
  shape.radius = 0.5
  get_parent().shaped(self, shape).get_child(0).rotation_degrees.x = 90
func _physics_process(dt):
  t += dt
  fall = (0.0 if is_on_floor() else fall) - 9.81 * dt
  move_and_slide(Vector3(cos(t) * 2, fall, sin(t) * 2), Vector3.UP)
""",
        """func build():
  box(StaticBody.new(), Vector3(0, -0.5, 0), Vector3(400, 1, 400))
  crowd(200)
func result():
  return [total("away"), total("height")]
""",
        lambda world: [*places(world, 200), sum(world.find(f"O{i}").position.y for i in range(200))],
        frames=6,
        warm=20,
        tolerance=0.06,
        bare=bare.crowd,
    ),
    "hud": Work(
        "500 labels change their text and move",
        {"ui": crowd(500, {"type": "text"}, place=lambda i: [0, 0], size=[60, 20])},
        """function M.OnCreate(self) self.label, self.score = Text.Get(self.object), self.id end
        function M.Update(self)
          self.score = self.score + 1
          self.label:SetText("HP " .. self.score)
          local bob = math.sin(Time.Time() + self.id) * 8
          self.object:SetLocalPosition(Vector2.new(self.id % 20 * 60, 10 + math.floor(self.id / 20) * 24 + bob))
        end""",
        """extends Label
var id := 0
onready var score := id
var shown setget , get_shown
var top setget , get_top
func get_shown():
  return int(text.substr(3, 9))
func get_top():
  return rect_global_position.y
func _ready():
  rect_size = Vector2(60, 20)
func _process(_dt):
  score += 1
  text = "HP " + str(score)
  var bob := sin(G.time + id) * 8
  rect_position = Vector2(id % 20 * 60, 10 + id / 20 * 24 + bob)
""",
        'func build():\n  crowd(500)\nfunc result():\n  return [total("shown"), total("top")]\n',
        lambda world: [
            sum(int(item.fields["text"][3:]) for item in world.ui_draw_list()),
            sum(item.rect[1] for item in world.ui_draw_list()),
        ],
        frames=6,
        warm=10,
        tolerance=1e-5,
        draw=lambda world: world.ui_draw_list(),
    ),
    "events": Work(
        "5,000 emits, each with one listener",
        {"objects": [{"name": "Board", "components": [script("board")]}, *crowd(5000)]},
        'function M.Update(self) Events.Emit("scored", self.id % 3) end',
        'extends Node\nvar id := 0\nfunc _process(_dt):\n  G.emit_signal("scored", id % 3)\n',
        """var score := 0
func build():
  G.connect("scored", self, "scored")
  crowd(5000)
func scored(points):
  score += points
func result():
  return [score]
""",
        lambda world: [world.find("Board").behavior("board").state["score"]],
        frames=6,
        warm=10,
        tolerance=0,
        files={
            "scripts/board.lua": """local M = {}
function M.OnCreate(self)
  self.score = 0
  self.behavior:Subscribe("scored", function(self, points) self.score = self.score + points end)
end
return M"""
        },
    ),
    "boids": Work(
        "1,000 boids sum vectors over 10 neighbours",
        {"objects": crowd(1000)},
        """local flock = {}
        function M.OnCreate(self)
          self.velocity = Vector3.new(math.sin(self.id), 0, math.cos(self.id))
          flock[self.id] = self
        end
        function M.Update(self)
          local here, dt = self.object:GetPosition(), Time.DeltaTime()
          local centre, heading, away = Vector3.zero, Vector3.zero, Vector3.zero
          for k = 1, 10 do
            local other = flock[(self.id + k) % 1000]
            local offset = other.object:GetPosition() - here
            centre, heading = centre + offset, heading + other.velocity
            if offset:Length() < 5 then away = away - offset / (offset:LengthSquared() + 0.1) end
          end
          self.velocity = self.velocity + (centre * 0.01 + heading * 0.1 + away * 2) * dt
          if self.velocity:Length() > 1.2 then self.velocity = self.velocity:Normalized() * 1.2 end
          self.object:SetPosition(here + self.velocity * dt)
        end""",
        "extends Spatial\n"
        + GD_PLACE
        + GD_AWAY
        + """onready var velocity := Vector3(sin(id), 0, cos(id))
onready var flock: Array = get_parent().flock
func _ready():
  translation = home
  flock.append(self)
func _process(dt):
  var here := translation
  var centre := Vector3.ZERO
  var heading := Vector3.ZERO
  var apart := Vector3.ZERO
  for k in range(1, 11):
    var other = flock[(id + k) % 1000]
    var offset: Vector3 = other.translation - here
    centre += offset
    heading += other.velocity
    if offset.length() < 5:
      apart -= offset / (offset.length_squared() + 0.1)
  velocity += (centre * 0.01 + heading * 0.1 + apart * 2) * dt
  if velocity.length() > 1.2:
    velocity = velocity.normalized() * 1.2
  translation = here + velocity * dt
""",
        'var flock := []\nfunc build():\n  crowd(1000)\nfunc result():\n  return [total("away")]\n',
        lambda world: places(world, 1000),
    ),
    "closure": Work(
        "2,000 Updates steer with a local helper function",
        {"objects": crowd(2000)},
        """function M.OnCreate(self) self.home = self.object:GetPosition() end
        function M.Update(self)
          local here = self.object:GetPosition()
          local function pull(point, strength) return (point - here):Normalized() * strength end
          local step = pull(self.home + Vector3.new(9, 0, 0), 2) + pull(self.home + Vector3.new(0, 0, 9), 1)
          self.object:SetPosition(here + step * Time.DeltaTime())
        end""",
        "extends Spatial\n"
        + GD_PLACE
        + GD_AWAY
        + """func _ready():
  translation = home
func pull(here: Vector3, point: Vector3, strength: float) -> Vector3:
  return (point - here).normalized() * strength
func _process(dt):
  var here := translation
  var step := pull(here, home + Vector3(9, 0, 0), 2) + pull(here, home + Vector3(0, 0, 9), 1)
  translation = here + step * dt
""",
        'func build():\n  crowd(2000)\nfunc result():\n  return [total("away")]\n',
        lambda world: places(world, 2000),
        frames=6,
        warm=20,
    ),
    "tables": Work(
        "1,000 Updates use pairs, table.sort with a closure and string.format",
        {"objects": crowd(1000)},
        """function M.OnCreate(self)
          self.threats, self.letters = {}, 0
          for k, name in ipairs({ "orc", "wolf", "bat", "troll", "imp", "wyvern" }) do
            self.threats[name] = Vector3.new((self.id * 7 + k * 31) % 101, k / 7, (self.id + k * 17) % 43)
          end
        end
        function M.Update(self)
          local here, ranked = self.object:GetPosition(), {}
          for name, place in pairs(self.threats) do
            table.insert(ranked, { name = name, distance = Vector3.Distance(here, place) })
          end
          table.sort(ranked, function(a, b) return a.distance < b.distance end)
          self.status = string.format("%s at %.1f m", ranked[1].name, ranked[1].distance)
          self.letters = #self.status
        end""",
        "extends Spatial\n"
        + GD_PLACE
        + """var threats := {}
var status := ""
var letters := 0
func _ready():
  translation = home
  var k := 0
  for name in ["orc", "wolf", "bat", "troll", "imp", "wyvern"]:
    k += 1
    threats[name] = Vector3((id * 7 + k * 31) % 101, k / 7.0, (id + k * 17) % 43)
func nearer(a, b):
  return a.distance < b.distance
func _process(_dt):
  var here := translation
  var ranked := []
  for name in threats:
    ranked.append({"name": name, "distance": here.distance_to(threats[name])})
  ranked.sort_custom(self, "nearer")
  status = "%s at %.1f m" % [ranked[0].name, ranked[0].distance]
  letters = status.length()
""",
        'func build():\n  crowd(1000)\nfunc result():\n  return [total("letters")]\n',
        lambda world: [total(world, 1000, "letters")],
        frames=6,
        warm=20,
    ),
    "ai": Work(
        "2,000 long, branchy Updates with many vectors",
        {"objects": crowd(2000)},
        """function M.OnCreate(self)
          self.home, self.velocity = self.object:GetPosition(), Vector3.zero
          self.health, self.clock = self.id * 37 % 100, self.id * 53 % 90
        end
        function M.Update(self)
          local object, dt = self.object, Time.DeltaTime()
          local here, forward, right = object:GetPosition(), object:GetForward(), object:GetRight()
          local player = self.home + Vector3.new(math.sin(self.id) * 12, 0, math.cos(self.id * 3) * 12)
          local to_player, to_home = player - here, self.home - here
          local distance, aim = to_player:Length(), to_player:Normalized()
          local velocity, rotation, wanted = self.velocity, object:GetRotation(), nil
          self.clock = (self.clock + 1) % 90
          if self.health < 25 then
            wanted = -aim * 3 + to_home * 0.2
          elseif distance < 6 then
            if self.clock < 30 then wanted = right * 2 + aim else wanted = aim * 0.5 - right end
          elseif distance < 13 and forward:Dot(aim) > -0.5 then
            wanted = aim * 4 + forward * 0.5
          elseif to_home:Length() > 1 then
            wanted = to_home:Normalized() * 2
          else
            wanted = forward + right * math.sin(self.clock)
          end
          if self.clock % 3 == 0 then wanted = wanted + aim:Cross(Vector3.up) * 0.3 end
          local steer = wanted - velocity
          if steer:Length() > 2 then steer = steer:Normalized() * 2 end
          velocity = velocity + steer * (4 * dt)
          if velocity:Length() > 3 then velocity = velocity:Normalized() * 3 end
          if velocity:LengthSquared() > 0.01 then
            local face = distance < 6 and aim or velocity
            object:SetRotation(Quaternion.Slerp(rotation, Quaternion.LookRotation(face), 5 * dt))
          end
          self.velocity = velocity
          object:SetPosition(here + velocity * dt)
        end""",
        "extends Spatial\n"
        + GD_PLACE
        + GD_AWAY
        + """var velocity := Vector3.ZERO
onready var health := id * 37 % 100
onready var clock := id * 53 % 90
func _ready():
  translation = home
func _process(dt):
  var pose := transform
  var here := pose.origin
  var forward := -pose.basis.z
  var right := pose.basis.x
  var player := home + Vector3(sin(id) * 12, 0, cos(id * 3) * 12)
  var to_player := player - here
  var to_home := home - here
  var distance := to_player.length()
  var aim := to_player.normalized()
  var wanted: Vector3
  clock = (clock + 1) % 90
  if health < 25:
    wanted = -aim * 3 + to_home * 0.2
  elif distance < 6:
    wanted = right * 2 + aim if clock < 30 else aim * 0.5 - right
  elif distance < 13 and forward.dot(aim) > -0.5:
    wanted = aim * 4 + forward * 0.5
  elif to_home.length() > 1:
    wanted = to_home.normalized() * 2
  else:
    wanted = forward + right * sin(clock)
  if clock % 3 == 0:
    wanted += aim.cross(Vector3.UP) * 0.3
  var steer := wanted - velocity
  if steer.length() > 2:
    steer = steer.normalized() * 2
  velocity += steer * (4 * dt)
  if velocity.length() > 3:
    velocity = velocity.normalized() * 3
  if velocity.length_squared() > 0.01:
    var face := aim if distance < 6 else velocity
    var look := Transform().looking_at(face, Vector3.UP).basis.get_rotation_quat()
    pose.basis = Basis(pose.basis.get_rotation_quat().slerp(look, 5 * dt))
  pose.origin = here + velocity * dt
  transform = pose
""",
        'func build():\n  crowd(2000)\nfunc result():\n  return [total("away")]\n',
        lambda world: places(world, 2000),
        frames=6,
        warm=40,
        tolerance=0.01,
    ),
    "find": Work(
        "100 Updates list 1,000 tagged objects, while 5 come and go",
        {"objects": [{"name": "Nest", "components": [script("nest")]}, *crowd(100)]},
        """function M.Update(self)
          local enemies = GameObject.FindAllWithTag("enemy")
          self.seen = #enemies
          self.target = enemies[self.id % #enemies + 1]
        end""",
        """extends Spatial
var id := 0
var seen := 0
var target
func _process(_dt):
  var enemies := get_tree().get_nodes_in_group("enemy")
  seen = enemies.size()
  target = enemies[id % enemies.size()]
""",
        """const Nest = preload("res://nest.gd")
func build():
  add_child(Nest.new())
  crowd(100)
func result():
  return [total("seen")]
""",
        lambda world: [total(world, 100, "seen")],
        tolerance=0.01,
        files={
            "scripts/nest.lua": """local M = {}
local function hatch(self)
  local enemy = GameObject.Create("Enemy")
  enemy:AddTag("enemy")
  table.insert(self.brood, enemy)
end
function M.OnCreate(self)
  self.brood = {}
  for _ = 1, 1000 do hatch(self) end
end
function M.Update(self)
  for _ = 1, 5 do
    table.remove(self.brood, 1):Destroy()
    hatch(self)
  end
end
return M""",
            "nest.gd": """extends Spatial
var brood := []
func hatch():
  var enemy = Spatial.new()
  enemy.add_to_group("enemy")
  add_child(enemy)
  brood.append(enemy)
func _ready():
  for _i in 1000:
    hatch()
func _process(_dt):
  for _i in 5:
    brood.pop_front().queue_free()
    hatch()
""",
        },
    ),
}
