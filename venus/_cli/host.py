"""`--host`: the function that prepares a world for a studio's own engine."""

import sys
from pathlib import Path

from venus._base.errors import Refusal, host_line
from venus._features.hosting.exposed import describe
from venus._world.world import World


def prepare(world: World, host: str | None) -> None:
    if host is None:
        return
    import pkgutil

    module, _, function = host.partition(":")
    if not all(part.isidentifier() for part in (*module.split("."), *function.split("."))) or module.endswith(".py"):
        raise Refusal(f"--host takes a module and a function in it, as in my_engine:setup, got {host!r}")
    # `python -m venus` looks in the current folder, and the `venus` command should find the same.
    # It goes last, so that no file of the project can pass for a library that the engine imports later.
    # An exported game has its host inside it, and takes no code from wherever it was started.
    if str(Path.cwd()) not in sys.path and not getattr(sys, "frozen", False):
        sys.path.append(str(Path.cwd()))
    try:
        pkgutil.resolve_name(host)(world)
    except Exception as error:
        cause = str(error) if isinstance(error, Refusal) else describe(error)
        raise Refusal(": ".join(filter(None, (f"--host {host}", host_line(error), cause)))) from None


def file_of(host: str | None) -> Path | None:
    """Of its module, once `prepare` has imported that."""
    file = getattr(sys.modules.get((host or "").partition(":")[0]), "__file__", None)
    return Path(file) if file else None
