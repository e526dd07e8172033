"""`--dump`: every 3D object's place in the world, as JSON."""

import json
import math
import os
from collections.abc import Iterable
from pathlib import Path

from venus._cli import terminal
from venus._errors import Refusal
from venus._files import write_whole
from venus._scene import space
from venus._world import World


def check(path: Path) -> None:
    """Refuses before the run what would surely fail after it."""
    if str(path) == "-" or os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises where this says no
        raise Refusal("--dump: give the name of a file")
    if not os.path.isdir(path.parent):  # noqa: PTH112
        raise Refusal(f"--dump: there is no folder {path.parent}")


def write(world: World, path: Path) -> None:
    store = world._graph.store
    objects = (
        {
            "path": node.path,
            "active": all(each.active for each in node.lineage()),
            "position": _numbers(space.position(store, node.slot)),
            "rotation": _numbers(space.xyzw(space.rotation(store, node.slot))),
            "scale": _numbers(space.scale(store, node.slot)),
        }
        for node in world._graph.trees[False].top.subtree()
        if node.slot
    )
    # An object to a line keeps the file fit for diff and grep.
    rows = ",\n".join(map(json.dumps, objects))
    text = f'{{"frame": {world.frame}, "time": {world.time}, "objects": [\n{rows}\n]}}\n'
    # Replacing the file behind /dev/stdout would throw away what scripts have printed.
    if stream := terminal.stream_at(path):
        stream.write(text)
        return
    try:
        write_whole(path, text.encode())
    except OSError as error:
        raise Refusal(f"--dump: cannot write {path}: {error.strerror}") from None


def _numbers(values: Iterable[float]) -> list[float | None]:
    """Huge scales can multiply to infinity, which JSON cannot hold."""
    return [value if math.isfinite(value) else None for value in values]
