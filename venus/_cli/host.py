"""`--host`: the function that prepares a world for a studio's own engine."""

from venus._world import World


def prepare(world: World, host: str | None) -> None: ...
