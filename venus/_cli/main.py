"""The command line. It imports the engine only once a command runs, so `--help` is quick."""

import math
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

LONGEST_SIDE = 8192
"""Of a window, in pixels."""


class _Finite(click.FloatRange):
    """Also takes a fraction, since 1/60 has no exact decimal."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            above, slash, below = str(value).partition("/")
            number = float(above) / (float(below) if slash else 1)
        except (ValueError, ZeroDivisionError):
            number = math.nan
        if math.isnan(number):
            self.fail(f"{value!r} is not a number such as 0.5 or 1/60.", param, ctx)
        return super().convert(number, param, ctx)


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,9})[xX]([0-9]{1,9})", text)
    if not found or not all(1 <= int(side) <= LONGEST_SIDE for side in found.groups()):
        raise ValueError(f"{text!r} is not a size such as 1280x720, with sides from 1 to {LONGEST_SIDE}.")
    return int(found[1]), int(found[2])


def _root_option(start: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        "--root",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        metavar="DIR",
        help=f"The project's folder. By default it is found from {start}.",
    )


_mod_option = click.option(
    "--mod",
    type=click.Path(readable=False, path_type=Path),
    multiple=True,
    metavar="DIR",
    help="Load the mod in this folder, and none from the project's mods/. Repeat it for more.",
)
_host_option = click.option(
    "--host", metavar="MODULE:FUNCTION", help="Call this Python function with the world before anything loads."
)
_OUTPUT = click.Path(dir_okay=False, readable=False, path_type=Path)


def _scene_options(command: Callable[..., None]) -> Callable[..., None]:
    """The fields of a `SceneCommand`, but for `frames`."""
    options = (
        click.argument("scene", type=click.Path(path_type=Path, readable=False)),
        click.option("--seed", type=int, default=0, show_default=True, metavar="N", help="Seeds math.random."),
        _root_option("the scene"),
        _mod_option,
        click.option(
            "--input",
            type=click.Path(readable=False, path_type=Path),
            metavar="FILE",
            help="Play back the keys, text, axes and pointers in this YAML file.",
        ),
        _host_option,
        click.option("--trace", is_flag=True, help="List each callback on stderr as it fires."),
        click.option("--no-jit", is_flag=True, help="Run scripts in LuaJIT's interpreter."),
        click.option("--time-limit", type=_Finite(), metavar="S", help="Seconds that one callback may take."),
        click.option("--memory-limit", type=_Finite(), metavar="MB", help="Megabytes that scripts may keep."),
    )
    for option in reversed(options):
        command = option(command)
    return command


@click.group()
@click.version_option(package_name="venus", prog_name="venus")
def main() -> None:
    """Venus runs scenes of sandboxed Lua behaviors."""


@main.command()
@click.option(
    "--frames", type=click.IntRange(0), metavar="N", help="Frames to run.  [default: 300; no end with --watch]"
)
@click.option("--dt", type=_Finite(0, 1e9), default="1/60", show_default=True, metavar="S", help="Seconds in a frame.")
@click.option("--dump", type=_OUTPUT, help="Write each 3D object's final transform to this file, as JSON.")
@click.option("--watch", is_flag=True, help="Run in real time, and reload each file that is saved.")
@_scene_options
def run(**options: Any) -> None:
    """Run SCENE headless, as fast as possible. SCENE is a file, or ID:NAME for a mod's scene.

    Exits with 0 after a clean run, 1 if a script failed, 2 if the input is unusable, and 130 on Ctrl-C.
    """
    from venus._cli.run import Run

    sys.exit(Run(**options).execute())


@main.command()
@click.option(
    "--frames", type=click.IntRange(0), metavar="N", help="Stop after this many frames, each of exactly 1/60 s."
)
@click.option("--size", type=_size, metavar="WxH", help="The window's size in pixels, as in 1280x720.")
@click.option("--screenshot", type=_OUTPUT, help="Save the last frame to this file.")
@_scene_options
def play(**options: Any) -> None:
    """Play SCENE in a window, and reload each file that is saved. F1 shows timings, and F2 colliders.

    Exits as `venus run` does, and with 2 if there can be no window.
    """
    from venus._cli.play import Play

    sys.exit(Play(**options).execute())


@main.command()
@_root_option("the current folder")
@_mod_option
@_host_option
def mods(**options: Any) -> None:
    """List each mod with its version and status, and what is wrong with it. No script runs."""
    from venus._cli.mods import Mods

    sys.exit(Mods(**options).execute())
