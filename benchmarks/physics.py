"""Frames with physics, beside bare Rapier stepping the same bodies."""

import json
import math
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import rapier3d as rapier
from harness import Row, best_seconds, project
from spinning import python_calls

import venus

COUNT, FRAMES, ROUNDS = 1000, 60, 6
FLOOR = {"position": [0, -0.5, 0], "components": [{"type": "collider", "size": [1000, 1, 1000]}]}


def place(index: int, height: float) -> tuple[float, float, float]:
    return index % 100 * 2.0, height, index // 100 * 2.0


def drop_height(index: int) -> float:
    """They bounce for ever, each at its own pace, so every frame has about fifteen new contacts."""
    return 1.2 + index % 97 / 50


def load(root: Path, objects: list[dict]) -> venus.World:
    (root / "scene.yaml").write_text(json.dumps({"objects": objects}))
    world = venus.World(root)
    world.load_scene("scene.yaml")
    return world


def bouncing(root: Path, work: str, goal: float, listen: bool) -> Row:
    parts = [
        {"type": "collider", "shape": "sphere", "restitution": 1},
        {"type": "rigid_body", "collision_events": listen},
    ]
    parts += [{"type": "script", "script": "counter"}] * listen
    balls = [{"name": f"B{n}", "position": place(n, drop_height(n)), "components": parts} for n in range(COUNT)]

    bare = rapier.PhysicsWorld(gravity=(0, -9.81, 0))
    bare.set_num_threads(1)
    bare.add_collider(rapier.Collider.cuboid(500, 0.5, 500).translation((0, -0.5, 0)).restitution(1))
    for n in range(COUNT):
        bare.add_body(
            rapier.RigidBody.dynamic(translation=place(n, drop_height(n))), [rapier.Collider.ball(0.5).restitution(1)]
        )

    def step_and_read() -> None:
        for _ in range(FRAMES):
            bare.step()
            awake = map(bare.rigid_bodies.__getitem__, bare.active_bodies())
            assert len([(body.translation.to_tuple(), body.rotation.quaternion) for body in awake]) == COUNT

    with load(root, [FLOOR, *balls]) as world:
        ours, floor = best_seconds(lambda: world.step(frames=FRAMES), step_and_read, rounds=ROUNDS)
        assert not listen or world.find("B0").behavior("counter").state["hits"] > 3
    return Row(work, ours / floor, goal, "x", f"{ours / FRAMES * 1e3:.2f} ms against {floor / FRAMES * 1e3:.2f} ms")


def resting(root: Path, work: str, parts: list[dict]) -> Row:
    calls = []
    for count in (10_000, 10):
        with load(root, [FLOOR, *({"position": place(n, 0.5), "components": parts} for n in range(count))]) as world:
            world.step(frames=200)
            calls.append(python_calls(world))
    return Row(work, (calls[0] - calls[1]) / 10_000, 0, "", f"{calls[0]} calls in a frame of 10,000, {calls[1]} of 10")


def digging(root: Path) -> Row:
    worlds = []
    for side in (47, 1023):
        land = {"type": "voxel_terrain", "boxes": [{"from": [0, 0, 0], "to": [side, 7, side]}]}
        worlds.append(load(root, [{"components": [land, {"type": "script", "script": "digger"}]}]))
    small, large = best_seconds(*(lambda world=world: world.step(frames=20) for world in worlds), rounds=ROUNDS)
    for world in worlds:
        assert not world.errors
        world.close()
    detail = f"{large * 50:.2f} ms a frame with 8 million voxels, {small * 50:.2f} ms with 18,000"
    return Row("Editing one voxel of a terrain 450 times as large", large / small, 1.5, "x", detail)


def sliding(root: Path, work: str, floor: list[dict]) -> Row:
    parts = [{"type": "collider", "friction": 0}, {"type": "rigid_body", "velocity": [2, 0, 0]}]
    boxes = [{"position": [2 + n % 20 * 2, 0.5, 2 + n // 20 * 2], "components": parts} for n in range(200)]
    worlds = [load(root, [*ground, *boxes]) for ground in (floor, [FLOOR])]
    ours, slab = best_seconds(*(lambda world=world: world.step(frames=20) for world in worlds), rounds=ROUNDS)
    for world in worlds:
        world.close()
    return Row(work, ours / slab, math.inf, "x", f"{ours * 50:.2f} ms against {slab * 50:.2f} ms")


def heaped(root: Path, work: str, objects: list[dict]) -> Row:
    """The first frame builds it."""
    with load(root, objects) as world:
        spent = []
        for _ in range(20):
            start = time.process_time()
            world.step()
            spent.append(time.process_time() - start)
    return Row(work, max(spent), 0.25, " s", f"the middle one took {statistics.median(spent) * 1e3:.0f} ms")


def heaps(root: Path) -> Iterator[Row]:
    crate = {"position": [0, 0.5, 0], "components": [{"type": "collider"}, {"type": "rigid_body"}]}
    yield heaped(root, "The slowest frame of 1,000 boxes at one point", [FLOOR, *[crate] * 1000])
    compound = {**crate, "children": [{"components": [{"type": "collider"}]}] * 300}
    yield heaped(root, "Of two bodies with 300 colliders each, in one place", [FLOOR, compound, compound])
    land = {"type": "voxel_terrain", "voxel_size": 0.01, "boxes": [{"from": [0, 0, 0], "to": [399, 3, 399]}]}
    large = {**crate, "position": [2, 1.6, 2], "scale": [3, 3, 3]}
    yield heaped(root, "Of a 3 m box on 1 cm voxels", [{"components": [land]}, large])


def jointed(root: Path, work: str, goal: float, fields: dict) -> Row:
    """Arms that swing or are driven about Z, a metre from their pivots."""
    joint = {"type": "joint", "anchor": [-1, 0, 0], "axis": [0, 0, 1], **fields}
    parts = [{"type": "collider", "shape": "sphere", "radius": 0.2}, {"type": "rigid_body"}, joint]
    places = [(n % 20 * 3.0, 0.0, n // 20 * 1.0) for n in range(200)]

    bare = rapier.PhysicsWorld(gravity=(0, -9.81, 0))
    bare.set_num_threads(1)
    ground = bare.add_body(rapier.RigidBody.fixed())
    for x, y, z in places:
        body = bare.add_body(rapier.RigidBody.dynamic(translation=(x, y, z)), [rapier.Collider.ball(0.2)])
        hinge = rapier.RevoluteJointBuilder((0, 0, 1)).local_anchor1((x - 1, y, z)).local_anchor2((-1, 0, 0))
        bare.impulse_joints.insert(ground, body, hinge.build(), True)

    def step_and_read() -> None:
        for _ in range(20):
            bare.step()
            awake = map(bare.rigid_bodies.__getitem__, bare.active_bodies())
            assert [(body.translation.to_tuple(), body.rotation.quaternion) for body in awake]

    with load(root, [{"position": each, "components": parts} for each in places]) as world:
        ours, floor = best_seconds(lambda: world.step(frames=20), step_and_read, rounds=ROUNDS)
    return Row(work, ours / floor, goal, "x", f"{ours * 50:.2f} ms against {floor * 50:.2f} ms")


def casts(root: Path) -> Iterator[Row]:
    calls = {
        "Raycast": "at, Vector3.down",
        "RaycastAll": "at, Vector3.down",
        "SphereCast": "at, 0.2, Vector3.down",
        "OverlapBox": "at + Vector3.down * 4, Vector3.one",
    }
    boxes, worlds = [{"position": place(n, 0.5), "components": [{"type": "collider"}]} for n in range(COUNT)], []
    for name, arguments in calls.items():
        loop = f"for n = 1, 500 do local at = Vector3.new(n % 100 * 2, 5, 4) assert(Physics.{name}({arguments})) end"
        (root / "scripts" / f"{name}.lua").write_text(f"return {{ Update = function() {loop} end }}")
        worlds.append(load(root, [FLOOR, *boxes, {"components": [{"type": "script", "script": name}]}]))
    ray, *others = best_seconds(*(lambda world=world: world.step(frames=4) for world in worlds), rounds=ROUNDS)
    for world in worlds:
        assert not world.errors
        world.close()
    for name, ours in zip(list(calls)[1:], others, strict=True):
        detail = f"{ours * 500:.1f} µs against {ray * 500:.1f} µs"
        yield Row(f"`{name}` among 1,000 boxes, against `Raycast`", ours / ray, 8, "x", detail)


def measure() -> Iterator[Row]:
    with project() as root:
        yield bouncing(root, "1,000 moving bodies", 2.5, listen=False)
        yield bouncing(root, "The same, all with `OnCollisionEnter`", 4, listen=True)
        sleeper = [{"type": "rigid_body", "collision_events": True}, {"type": "script", "script": "counter"}]
        yield resting(root, "Python calls per sleeping body", [{"type": "collider"}, *sleeper])
        yield resting(root, "Python calls per static collider", [{"type": "collider"}])
        yield digging(root)
        tile = [{"type": "collider", "size": [4, 1, 4]}]
        tiles = [{"position": [x * 4, -0.5, z * 4], "components": tile} for x in range(16) for z in range(7)]
        yield sliding(root, "200 boxes sliding on tiles, against on one slab", tiles)
        land = {"type": "voxel_terrain", "boxes": [{"from": [0, 0, 0], "to": [63, 0, 23]}]}
        yield sliding(root, "The same on terrain", [{"position": [0, -1, 0], "components": [land]}])
        yield from heaps(root)
        yield jointed(root, "200 swinging ball joints", 2.5, {"kind": "ball"})
        yield jointed(root, "200 swinging hinges", 3, {"kind": "hinge"})
        yield jointed(root, "The same, breakable", math.inf, {"kind": "hinge", "break_force": 1e6})
        yield jointed(root, "The same, driven by motors", math.inf, {"kind": "hinge", "motor_speed": 90})
        yield from casts(root)
