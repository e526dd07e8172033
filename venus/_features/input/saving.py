"""Keys and pointers, to and from their saved state."""

from venus._features.input.pointers import Change, Pointer
from venus._scene.node import Node
from venus._world.saving.objects import nodes_at
from venus._world.saving.state import InputState, PointerState
from venus._world.systems import Systems


def capture(systems: Systems) -> InputState:
    frame, step, unstepped = systems.controls.state()
    pointers = {
        source: PointerState(each.at, each.down, each.unstepped, _slot(each.hovered), _slot(each.pressed))
        for source, each in systems.pointers.by_source.items()
    }
    return InputState(frame, step, unstepped, systems.controls.cursor_locked, pointers)


def restore(systems: Systems, state: InputState) -> None:
    systems.controls.put_back(state.frame, state.step, state.unstepped, state.cursor_locked)
    for source, each in state.pointers.items():
        hovered, pressed = (
            nodes_at(systems.graph, [slot])[0] if slot else None for slot in (each.hovered, each.pressed)
        )
        systems.pointers.by_source[source] = Pointer(
            each.at, each.down, unstepped=each.unstepped, target=hovered, hovered=hovered, pressed=pressed
        )


def follow(systems: Systems, before: Systems) -> None:
    """Goes from the save's keys and pointers to the player's. What has been let go of since gets its release."""
    systems.controls.follow(before.controls)
    pointers, live = systems.pointers.by_source, before.pointers.by_source
    for source in {**pointers, **live}:
        pointer, now = pointers.setdefault(source, Pointer()), live.get(source, Pointer())
        released = [Change(down=False)] if pointer.down and not now.down else []
        pointer.at, pointer.down, pointer.changes = now.at, pointer.down or now.down, released + now.changes


def _slot(node: Node | None) -> int:
    return node.slot if node else 0
