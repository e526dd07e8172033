"""What the window costs in Python for 10,000 spinning cubes. It needs a display: `xvfb-run` will do.

The window's side includes the frame itself.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from unittest.mock import patch

from drawing import COUNT, PREFABS, crowd
from harness import Row, best_seconds, project

from venus._play import window

FRAMES, ROUNDS = 10, 15
# The calls in which a software driver rasterises. Uploads and all the other calls still count.
RASTERISING = ("rlDrawVertexArrayInstanced", "rlClearScreenBuffers", "rlBlitFramebuffer", "SwapScreenBuffer")


def measure() -> Iterator[Row]:
    with project() as root, ExitStack() as stack:
        (root / "prefabs").mkdir()
        (root / "prefabs/spinner.yaml").write_text(PREFABS["spinner"])
        headless, world = crowd(root, stack, spinner=COUNT), crowd(root, stack, spinner=COUNT)
        shown = stack.enter_context(window.opened(world, "Benchmark", (640, 360), live=False))
        for name in RASTERISING:
            stack.enter_context(patch(f"raylib.{name}", lambda *_: None))

        def played() -> None:
            for _ in range(FRAMES):
                shown.listen()
                world.step()
                shown.draw()
                shown.show()

        ours, alone = best_seconds(played, lambda: headless.step(frames=FRAMES), rounds=ROUNDS)
        assert not world.errors
        detail = f"{ours / FRAMES * 1000:.2f} ms against {alone / FRAMES * 1000:.2f} ms"
        yield Row("A frame in the window, the rasteriser aside, against a headless one", ours / alone, 10, "x", detail)
        yield Row("Draw calls", shown.painter.calls, 3, "", "Shadows, the sky and the cubes")
