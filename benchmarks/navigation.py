"""Paths against Godot 3, agents against scripted characters, and what mapping costs, in CPU time."""

import json
import math
import random
from collections.abc import Iterator

import shapely
from harness import Row, project
from realgame import cpu, lay_out, play
from realgame_works import WORKS, Work, crowd, grid, script

import venus

# From one side of the level to the other, and from corner to corner.
TRIPS = [(-49, -40, 49, -25), (-49, 10, 49, -5), (-30, -49, -10, 49), (35, 49, 20, -49), (-49, -49, 49, 49)]
FIND = """local TRIPS = { %s }
function M.Update(self)
  self.length = 0
  for _, trip in ipairs(TRIPS) do
    local path = Nav.FindPath(Vector3.new(trip[1], 0, trip[2]), Vector3.new(trip[3], 0, trip[4]))
    for i = 2, #path do self.length = self.length + (path[i] - path[i - 1]):Length() end
  end
end"""
GD_FIND = """extends Spatial
var id := 0
var length := 0.0
func _process(_dt):
  length = 0.0
  for trip in %s:
    var path = get_parent().nav.get_simple_path(Vector3(trip[0], 0, trip[1]), Vector3(trip[2], 0, trip[3]))
    for i in range(1, path.size()):
      length += path[i].distance_to(path[i - 1])
"""
GD_MAIN = """var nav = Navigation.new()
func build():
  var file = File.new()
  file.open("res://mesh.json", File.READ)
  var corners := PoolVector3Array()
  for point in parse_json(file.get_as_text()):
    corners.append(Vector3(point[0], 0, point[1]))
  var mesh = NavigationMesh.new()
  mesh.vertices = corners
  for i in range(0, corners.size(), 3):
    mesh.add_polygon(PoolIntArray([i, i + 1, i + 2]))
  add_child(nav)
  nav.navmesh_add(mesh, Transform())
  crowd(1)
func result():
  return [total("length")]
"""
WALK = """function M.OnCreate(self)
  self.goal = self.object:GetPosition() + Vector3.new(30 * math.cos(self.id * %s), -1, 60)
  NavAgent.Get(self.object):SetDestination(self.goal)
end"""


def box(x: float, y: float, z: float, *size: float, **keys: object) -> dict:
    return {"position": [x, y, z], "components": [{"type": "collider", "size": size}], **keys}


def level(side: float, count: int) -> list[dict]:
    between, half = random.Random(1).uniform, side / 2 - 3
    spots = [(between(-half, half), 1, between(-half, half), between(0.5, 2), 2, between(0.5, 2)) for _ in range(count)]
    return [box(0, -0.5, 0, side, 1, side), *(box(*spot) for spot in spots)]


def finder(objects: list[dict], trips: list[tuple[int, ...]]) -> Work:
    lua = FIND % ", ".join("{{ {}, {}, {}, {} }}".format(*trip) for trip in trips)
    scene = {"objects": [*objects, {"name": "Finder", "components": [script()]}]}
    gd = GD_FIND % json.dumps(trips)
    return Work("", scene, lua, gd, GD_MAIN, lambda world: [world.find("Finder").behavior("it").state["length"]], 2, 2)


def against_godot() -> Row:
    """Godot is given a finished mesh of the same ground, with one cut across each corner as ours has."""
    objects = level(100, 500)
    outlines = []
    for each in objects[1:]:
        (x, _, z), (width, _, depth) = each["position"], each["components"][0]["size"]
        outlines.append(shapely.box(x - width / 2, z - depth / 2, x + width / 2, z + depth / 2))
    solid = shapely.union_all(outlines).buffer(0.5, join_style="mitre", mitre_limit=1.03)
    free = shapely.set_precision(shapely.box(-49.5, -49.5, 49.5, 49.5) - solid, 1 / 32)
    triangles = shapely.orient_polygons(shapely.get_parts(shapely.constrained_delaunay_triangles(free)))
    work = finder(objects, TRIPS)
    work.tolerance = 0.15
    corners = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3]
    work.files["mesh.json"] = json.dumps(corners.reshape(-1, 2).tolist())
    with project() as root:
        ours, theirs = (seconds / len(TRIPS) * 1e3 for seconds in play(root, work))
    return Row(
        "A path across 100 m with 500 obstacles, against Godot",
        ours / theirs,
        2,
        "x",
        f"{ours:.2f} ms, {theirs:.2f} ms",
    )


def frames(work: Work, warm: int, count: int, before=lambda world: None) -> list[float]:
    """The milliseconds of each."""
    with project() as root:
        lay_out(root, work)
        with venus.World(root, limits=venus.Limits(time=60, phase_time=60)) as world:
            world.load_scene("scenes/main.yaml")
            world.step(frames=warm)
            times = [cpu(lambda: (before(world), world.step())) * 1e3 for _ in range(count)]
            assert not world.errors, world.errors[0]
    return times


def walking() -> Iterator[Row]:
    def typical(work: Work) -> float:
        return sorted(frames(work, 40, 120))[60]

    scripted = typical(WORKS["crowd"])
    for title, body, spread in (
        ("200 agents walk with controllers", [{"type": "kinematic_controller"}], 0),
        ("200 agents walk with no character", [], 0),
        ("200 agents with controllers cross each other's ways", [{"type": "kinematic_controller"}], 1),
    ):
        agents = crowd(200, *body, {"type": "nav_agent"}, place=lambda i: grid(i, 1.05))
        ours = typical(Work("", {"objects": [*agents, box(0, -0.5, 0, 400, 1, 400)]}, WALK % spread, "", "", list))
        yield Row(f"{title}, against `crowd`", ours / scripted, 1.5, "x", f"{ours:.2f} ms, {scripted:.2f} ms")


def moving_a_wall() -> Row:
    def move(world: venus.World) -> None:
        world.find("Wall").patch({"object": {"position": [math.sin(world.frame), 1, 0]}})

    costs, near = [], level(100, 500)[1:]
    for copies in (1, 16):
        shifted = [
            {**each, "position": [each["position"][0] + copy % 4 * 100, 1, each["position"][2] + copy // 4 * 100]}
            for copy in range(copies)
            for each in near
        ]
        objects = [box(0, -0.5, 0, 1000, 1, 1000), box(0, 1, 0, 0.5, 2, 4, name="Wall"), *shifted]
        costs.append(sorted(frames(finder(objects, [(-4, 0, 4, 0)]), 3, 15, move))[7])
    detail = f"{costs[1]:.1f} ms, {costs[0]:.1f} ms"
    return Row(
        "Moving a wall and finding a way past it, among 8,000 obstacles against 500",
        costs[1] / costs[0],
        1.3,
        "x",
        detail,
    )


def cold() -> Iterator[Row]:
    land = {"type": "voxel_terrain", "boxes": [{"from": [-128, -4, -128], "to": [127, -1, 127]}]}
    for title, objects, trip in (
        ("across 100 m with 500 obstacles", level(100, 500), TRIPS[-1]),
        ("across a bare slab of 1,000 m", level(1000, 0), (-490, -490, 490, 490)),
        ("across a slab of 1,000 m with 2,000 obstacles", level(1000, 2000), (-490, -490, 490, 490)),
        ("across 256 m of voxels", [{"components": [land]}], (-120, -120, 120, 120)),
    ):
        work = finder(objects, [trip])
        work.lua = work.lua.replace("self.length = 0", "self.length = 0 if Time.FrameCount() < 3 then return end")
        yield Row(f"The first path {title}", max(frames(work, 2, 2)), 500, " ms", "With no tile at hand")


def measure() -> Iterator[Row]:
    yield against_godot()
    yield from walking()
    yield moving_a_wall()
    yield from cold()
