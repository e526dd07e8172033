"""Tries a snapshot out on a copy, because Rapier reads one without checking that it makes sense."""

import rapier3d as rapier

from venus._features.physics.simulation import configure


class Trial:
    """Either method raises if the snapshot is damaged."""

    def __init__(self, snapshot: bytes) -> None:
        self._world = world = rapier.PhysicsWorld.restore(snapshot)
        configure(world)
        if len(world.soft_bodies):
            raise ValueError("no game has soft bodies")
        world.update_query_pipeline()

    def step(self) -> None:
        self._world.step()
