"""Where the objects that ride on bodies are drawn."""

from collections.abc import Callable

from venus._base.clock import Clock
from venus._features.physics.components import PHYSICAL_MARK
from venus._features.physics.system import PhysicsSystem
from venus._scene.bulk import Rows, Slots
from venus._scene.store import Store
from venus._world.drawing.matrices import at_or_below, world_matrices


def riders(store: Store, clock: Clock, physics: PhysicsSystem, among: Callable[[], Slots]) -> tuple[Slots, Rows] | None:
    """Which of some slots do, by index, and their matrices between the last two fixed steps."""
    if not physics.simulation:
        return None
    slots = among()
    found = at_or_below(store, slots, store.marks[PHYSICAL_MARK]).nonzero()[0]
    return (found, world_matrices(store, slots[found], physics.trail.blend(clock.step_share))) if len(found) else None
