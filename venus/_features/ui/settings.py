"""The `screen` and `ui_scale` settings of `venus.yaml`."""

from venus._base.document import Node
from venus._base.reader import Reader
from venus._scene.fields import Choice

SCREEN = (1280, 720)
_LONGEST_SIDE = 65536
FIT = "fit"
_SCALING = Choice(("none", FIT))


def read_screen(reader: Reader, node: Node) -> tuple[float, float]:
    width, height = reader.vector(node, "screen", ("width", "height"), SCREEN)
    if not all(1 <= side <= _LONGEST_SIDE for side in (width, height)):
        reader.problem(node, f"screen must be from 1 to {_LONGEST_SIDE} pixels each way, got {width:g} by {height:g}")
    return width, height


def read_ui_scale(reader: Reader, node: Node) -> str | None:
    chosen: str | None = _SCALING.read(reader, node, "ui_scale")
    return chosen
