"""`--host`: the function that prepares a world for a studio's own engine."""

import pkgutil
import sys
import traceback
from pathlib import Path

from venus._errors import Refusal
from venus._scripting.exposed import describe
from venus._world import World


def prepare(world: World, host: str | None) -> None:
    if host is None:
        return
    module, _, function = host.partition(":")
    if not all(part.isidentifier() for part in (*module.split("."), *function.split("."))) or module.endswith(".py"):
        raise Refusal(f"--host takes a module and a function in it, as in my_engine:setup, got {host!r}")
    # `python -m venus` looks in the current folder, and the `venus` command should find the same.
    # It goes last, so that no file of the project can pass for a library that the engine imports later.
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        pkgutil.resolve_name(host)(world)
    except Exception as error:
        cause = str(error) if isinstance(error, Refusal) else describe(error)
        raise Refusal(f"--host {host}: {_place(error)}{cause}") from None


def _place(error: Exception) -> str:
    """The last line of the host's own code that it passed through."""
    others = (str(Path(__file__).parent.parent), str(Path(pkgutil.__file__).parent), "<")
    frames = [each for each in traceback.extract_tb(error.__traceback__) if not each.filename.startswith(others)]
    return f"{frames[-1].filename}:{frames[-1].lineno}: " if frames else ""
