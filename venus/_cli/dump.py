"""`--dump`: every 3D object's place in the world, as JSON."""

import json
import math
from collections.abc import Iterable
from pathlib import Path

from venus._cli import output
from venus._scene import space
from venus._world.inspector import Inspector
from venus._world.world import World


def write(world: World, path: Path) -> None:
    store = Inspector(world).graph.store
    objects = (
        {
            "path": node.path,
            "active": all(each.shown for each in node.lineage()),
            "position": _numbers(space.position(store, node.slot)),
            "rotation": _numbers(space.xyzw(space.rotation(store, node.slot))),
            "scale": _numbers(space.scale(store, node.slot)),
        }
        for node in Inspector(world).graph.trees[False].top.subtree()
        if node.slot
    )
    # An object to a line keeps the file fit for diff and grep.
    rows = ",\n".join(map(json.dumps, objects))
    text = f'{{"frame": {world.frame}, "time": {world.time}, "objects": [\n{rows}\n]}}\n'
    output.write("--dump", path, text.encode())


def _numbers(values: Iterable[float]) -> list[float | None]:
    """Huge scales can multiply to infinity, which JSON cannot hold."""
    return [value if math.isfinite(value) else None for value in values]
