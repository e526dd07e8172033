"""Scenes for the physics tests, written as Python data."""

import json

CALLBACKS = {
    "character": "OnLanded OnLeftGround OnWallHit OnCeilingHit",
    "contact": "OnTriggerEnter OnTriggerExit OnCollisionEnter OnCollisionExit",
}
# It notes each callback in self.log, with its other object's name or its rounded normal.
_NOTER = """
local function note(self, callback, a, ny, nz)
  local what = type(a) == "table" and a.gameObject or a
  if type(a) == "number" then
    what = ("%d %d %d"):format(math.floor(a + 0.5), math.floor(ny + 0.5), math.floor(nz + 0.5))
  elseif what then what = what:GetName() or "stale" end
  self.log[#self.log + 1] = callback:sub(3) .. (what and " " .. what or "")
end
function M.OnCreate(self) self.log = {} end
for callback in ("NAMES"):gmatch("%S+") do M[callback] = function(self, ...) note(self, callback, ...) end end
"""


def part(kind, /, **fields):
    return {"type": kind, **fields}


def thing(name, at, *components, script=None, **keys):
    scripts = [part("script", script=script)] if script else []
    return {"name": name, "position": list(at), "components": [*components, *scripts], **keys}


def block(name, at, size, *more, **keys):
    return thing(name, at, part("collider", size=list(size)), *more, **keys)


def ball(name="Ball", at=(0, 2.5, 0), script=None, collider=(), **body):
    shape = part("collider", shape="sphere", **dict(collider))
    return thing(name, at, shape, part("rigid_body", **body), script=script)


def terrain(*boxes, **fields):
    listed = [{"from": list(low), "to": list(high)} for low, high in boxes]
    return thing("Land", (0, 0, 0), part("voxel_terrain", boxes=listed, **fields))


FLOOR = block("Floor", (0, -0.5, 0), (60, 1, 60))


def noter(game, name="a", body=""):
    """Writes a script that logs the callbacks which begin or end something. `body` may add to it."""
    game.script(name, _NOTER.replace("NAMES", " ".join(CALLBACKS.values())) + body)


def build(game, *objects):
    return game.load(json.dumps({"objects": objects}))


def run(world, frames):
    world.step(frames=frames)
    assert not world.errors, str(world.errors[0])
    return world


def state(world, name, script="a"):
    return world.find(name).behavior(script).state


def log(world, name, script="a"):
    return state(world, name, script)["log"]


def do(game, world, code):
    """Runs Lua between frames, and gives what it returns. `find` and `body` look objects up by name."""
    prelude = "local find = GameObject.Find local function body(name) return FixedRigidBody.Get(find(name)) end"
    return game.run_in(world, f"{prelude} {code}")


CUBE = "".join(f"v {x} {y} {z}\n" for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)) + (
    "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n"
)
VEE = "v -2 2 -1\nv -2 2 1\nv 0 0 -1\nv 0 0 1\nv 2 2 -1\nv 2 2 1\nf 1 2 4 3\nf 3 4 6 5\n"


def grid(cells, side, height=lambda x, z: 0):
    """An OBJ of a square of ground, centred on the origin."""
    steps, row = [(n - cells / 2) * side for n in range(cells + 1)], cells + 1
    corners = [x * row + z + 1 for x in range(cells) for z in range(cells)]
    faces = "".join(f"f {n} {n + 1} {n + row + 1} {n + row}\n" for n in corners)
    return "".join(f"v {x} {height(x, z)} {z}\n" for x in steps for z in steps) + faces


def joint(kind, **fields):
    return part("joint", kind=kind, **fields)


def bob(*joints, name="Bob", at=(0, 0, 0), script=None, **body):
    shape = part("collider", shape="sphere", radius=0.1)
    return thing(name, at, shape, part("rigid_body", **body), *joints, script=script)


def value(game, world, name="Bob"):
    """Of an object's first joint; None if it has none."""
    return do(game, world, f"local joint = Joint.Get(find('{name}')) return joint and joint:GetValue()")


# At 3 m/s, with either kind of character.
WALK_ALONG_X = """
    function M.FixedUpdate(self)
      local controller = KinematicController.Get(self.object)
      if controller then return controller:Move(Vector3.new(0.05, -0.02, 0)) end
      DynamicCharacter.Get(self.object):SetMoveVelocity(Vector3.new(3, 0, 0))
    end
"""
