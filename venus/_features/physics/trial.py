"""Tries a snapshot out on a copy, because Rapier reads one without checking that it makes sense."""

import rapier3d as rapier

from venus._features.physics.faults import is_fault
from venus._features.physics.simulation import configure


def survives(snapshot: bytes) -> bool:
    try:
        world = rapier.PhysicsWorld.restore(snapshot)
        configure(world)
        if len(world.impulse_joints) or len(world.soft_bodies):
            return False
        world.update_query_pipeline()
        world.step()
    except BaseException as error:
        if not is_fault(error):
            raise
        return False
    return True
