"""What a host pays each frame for the things to draw, beside a frame of 10,000 spinning meshes."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from harness import Row, best_seconds, project

import venus

COUNT, FRAMES, ROUNDS = 10_000, 10, 15
MESH, SPIN = "{type: mesh}", "{type: script, script: spin}"
PREFABS = {
    "still": f"components: [{MESH}]",
    "spinner": f"components: [{MESH}, {SPIN}]",
    "carrier": f"components: [{SPIN}]\nchildren: [{{name: Hat, position: [1, 0, 0], components: [{MESH}]}}]",
    "body": f"components: [{MESH}, {{type: rigid_body, angular_velocity: [0, 90, 0], gravity_scale: 0}}]",
}
PAINTER = """return { Update = function(self)
  Mesh.Get(self.object):SetColor(Color.new(math.random(), 0, 0))
end }"""
SPAWNER = """return { Update = function(self)
  if self.last then self.last:Destroy() end
  self.last = Prefab.Instantiate("still")
end }"""


def scene(root: Path, worlds: ExitStack, text: str) -> venus.World:
    (root / "scene.yaml").write_text(text)
    world = worlds.enter_context(venus.World(root))
    world.load_scene(root / "scene.yaml")
    return world


def crowd(root: Path, worlds: ExitStack, **counts: int) -> venus.World:
    entries = (f"- {{name: A, prefab: {name}}}\n" * count for name, count in counts.items())
    return scene(root, worlds, "objects:\n" + "".join(entries))


def against(work: str, goal: float, base: venus.World, world: venus.World, ask: Callable[[], object]) -> Row:
    """A frame of `world` and what the host asks of it, beside a frame of `base`."""

    def drawn() -> None:
        for _ in range(FRAMES):
            world.step()
            ask()

    ours, alone = best_seconds(drawn, lambda: base.step(frames=FRAMES), rounds=ROUNDS)
    assert not world.errors
    return Row(work, ours / alone, goal, "x", f"{ours / FRAMES * 1e3:.3f} ms against {alone / FRAMES * 1e3:.3f} ms")


def batches(world: venus.World) -> object:
    meshes = world.query("mesh")
    return meshes.column("color"), meshes.groups("shape", "model")


def measure() -> Iterator[Row]:
    with project() as root, ExitStack() as worlds:
        (root / "prefabs").mkdir()
        for name, text in PREFABS.items():
            (root / f"prefabs/{name}.yaml").write_text(text)
        (root / "scripts/painter.lua").write_text(PAINTER)
        (root / "scripts/spawner.lua").write_text(SPAWNER)

        base = crowd(root, worlds, spinner=COUNT)
        yield against("That frame, with its matrices", 8, base, base, partial(base.query, "mesh"))
        yield against("The same, interpolated", 8, base, base, partial(base.query, "mesh", interpolate=True))
        world = crowd(root, worlds, carrier=COUNT)
        yield against("Each mesh below a spinning parent", 16, world, world, partial(world.query, "mesh"))
        world = crowd(root, worlds, body=1000)
        blend = partial(world.query, "mesh", interpolate=True)
        yield against("1,000 moving bodies interpolated, beside their own frame", 1.5, world, world, blend)

        world = crowd(root, worlds, still=COUNT)
        meshes, ask = world.query("mesh").objects, partial(batches, world)
        yield against("10,000 still meshes, with colors and groups", 0.2, base, world, ask)
        for work, goal, script, some in (
            ("The same, 10 spinning", 1.5, "spin", meshes[::1000]),
            ("The same, 1 recolored each frame", 1.5, "painter", meshes[:1]),
            ("The same, 1 spawned and 1 destroyed each frame", 5, "spawner", meshes[:1]),
        ):
            behaviors = [each.attach(script) for each in some]
            yield against(work, goal, base, world, ask)
            for behavior in behaviors:
                behavior.enabled = False

        world = scene(root, worlds, "ui:\n" + "- {name: A, components: [{type: panel}, {type: text}]}\n" * 1000)
        yield against("2,000 still UI items", 0.2, base, world, world.ui_draw_list)
        terrain = "{type: voxel_terrain, boxes: [{from: [0, 0, 0], to: [159, 159, 159]}]}"
        world = scene(root, worlds, f"objects: [{{name: Land, components: [{terrain}]}}]")
        yield against("1,000 unchanged chunks", 0.4, base, world, world.voxel_chunks)
