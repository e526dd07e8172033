"""The editor in a scene of 10,000 objects, against one of 100. It needs a display: `xvfb-run` will do.

Drawing the scene is left out. An object is selected, so the property grid and the gizmo are there.
"""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

from harness import Row, best_seconds, project

from venus import World
from venus._editor import actions, window
from venus._editor.document import Document

FEW, MANY, FRAMES, ROUNDS = 100, 10_000, 10, 8
RASTERISING = (
    "venus._editor.stage.Stage.begin",
    "venus._editor.backend.Backend.draw",
    "venus._play.targets.Picture.show",
    "raylib.SwapScreenBuffer",
)


def timed(root: Path, count: int) -> list[float]:
    """The seconds of a still frame, a frame of a drag, an edit with its undo, a deletion with its undo, and a save."""
    entry = "  - {{name: Box {0}, position: [{1}, 0, {2}], components: [{{type: mesh}}, {{type: collider}}]}}\n"
    scene = root / "crowd.yaml"
    scene.write_text("objects:\n" + "".join(entry.format(each, *divmod(each, 100)) for each in range(count)))
    with window.listening() as log, World(root, mode="edit") as world:
        document = Document(world, root)
        document.open(scene)
        box = world.find(f"/Box {count // 2}")
        with window.opened(document, log, lambda *_: [], (1280, 720), live=False) as shown:
            document.select(box)
            shown.frame()

            def still() -> None:
                for _ in range(FRAMES):
                    shown.frame()

            def dragged() -> None:
                for _ in range(FRAMES):
                    with document.edit("drag"):
                        box.position += (0, 0.5, 0)
                    shown.frame()

            def edited() -> None:
                box.patch({"mesh": {"shape": "sphere"}})
                world.undo()

            def deleted() -> None:
                actions.delete(document)
                shown.frame()
                document.undo()
                document.select(box)
                shown.frame()

            frames = best_seconds(still, dragged, rounds=ROUNDS)
            edits = best_seconds(edited, deleted, rounds=ROUNDS)
            return [*(each / FRAMES for each in frames), *edits, *best_seconds(document.save, rounds=1)]


def measure() -> Iterator[Row]:
    with project() as root, ExitStack() as stack:
        for name in RASTERISING:
            stack.enter_context(patch(name, lambda *_: None))
        # There can be only one window at a time, so the small scene goes both before and after.
        before, many, after = timed(root, FEW), timed(root, MANY), timed(root, FEW)
        few = list(map(min, before, after))
    works = {
        "A frame": 3,
        "A frame of a drag": 3,
        "A patch and its undo": 3,
        "A deletion and its undo, with a frame after each": math.inf,
        "A save": math.inf,
    }
    for (work, goal), small, large in zip(works.items(), few, many, strict=True):
        yield Row(work, large / small, goal, "x", f"{large * 1000:.2f} ms against {small * 1000:.2f} ms")
