"""Keys and pointers, to and from a save."""

from msgspec import Struct

from venus._base.saved_numbers import Count, Finite, Point
from venus._features.input.controls import Controls
from venus._features.input.pointers import Pointer, Pointers
from venus._scene.graph import Graph
from venus._scene.node import Node


class PointerState(Struct):
    at: Point | None
    down: bool
    unstepped: Point
    hovered: Count
    pressed: Count


class InputState(Struct):
    frame: dict[str, Finite]
    step: dict[str, Finite]
    """The keys and axes that are not at rest, as frames and as fixed steps see them."""
    unstepped: list[bytes | tuple[str, Finite] | dict[str, Finite] | int]
    """A bound on that `int` would crash msgspec, which cannot have one in a union with a tuple."""
    cursor_locked: bool
    pointers: dict[str, PointerState]


def capture(controls: Controls, pointers: Pointers) -> InputState:
    saved = {
        source: PointerState(each.at, each.down, each.unstepped, _slot(each.hovered), _slot(each.pressed))
        for source, each in pointers.by_source.items()
    }
    return InputState(*controls.state(), controls.cursor_locked, saved)


def restore(controls: Controls, pointers: Pointers, graph: Graph, state: InputState) -> None:
    controls.put_back(state.frame, state.step, state.unstepped, state.cursor_locked)
    for source, each in state.pointers.items():
        hovered, pressed = (graph.saved_nodes([slot])[0] if slot else None for slot in (each.hovered, each.pressed))
        pointers.by_source[source] = Pointer(
            each.at, each.down, unstepped=each.unstepped, target=hovered, hovered=hovered, pressed=pressed
        )


def _slot(node: Node | None) -> int:
    return node.slot if node else 0
