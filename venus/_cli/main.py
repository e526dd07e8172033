"""The command line. It imports the engine only once a command runs, so `--help` is quick."""

import gc
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from venus._base.collector import uncollected
from venus._base.distribution import VERSION
from venus._base.limits import LONGEST_FRAME
from venus._cli.values import Finite, ShellPath, size, with_wildcards


def _root_option(start: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        "--root",
        type=ShellPath(exists=True, file_okay=False, path_type=Path),
        metavar="DIR",
        help=f"The project's folder. By default it is found from {start}.",
    )


_mod_option = click.option(
    "--mod",
    type=ShellPath(readable=False, path_type=Path),
    multiple=True,
    metavar="DIR",
    help="Load the mod in this folder or zip, and none from the project's mods/. Repeat it for more.",
)
_host_option = click.option(
    "--host", metavar="MODULE:FUNCTION", help="Call this Python function with the world before anything loads."
)
_INPUT = ShellPath(readable=False, path_type=Path)
_OUTPUT = ShellPath(dir_okay=False, readable=False, path_type=Path)
_trace_option = click.option("--trace", is_flag=True, help="List each callback and event on stderr as it fires.")
_trace_only_option = click.option("--trace-only", metavar="TEXT", help="Trace only the lines that hold this text.")
_no_jit_option = click.option("--no-jit", is_flag=True, help="Run scripts in LuaJIT's interpreter.")
_seed_option = click.option("--seed", type=int, default=0, show_default=True, metavar="N", help="Seeds math.random.")
_save_dir_option = click.option(
    "--save-dir", type=_INPUT, metavar="DIR", help="Where scripts keep saves.  [default: saves/]"
)
_hash_option = click.option("--hash", is_flag=True, help="End stdout with a digest of the game after its last frame.")


def _scene_options(command: Callable[..., None]) -> Callable[..., None]:
    """The fields of a `SceneCommand`, but for `frames`."""
    options = (
        click.argument("scene", type=_INPUT, required=False),
        _seed_option,
        _root_option("the scene"),
        _mod_option,
        click.option(
            "--input",
            type=_INPUT,
            metavar="FILE",
            help="Play back the keys, text, axes and pointers in this YAML file.",
        ),
        _host_option,
        _trace_option,
        _trace_only_option,
        _no_jit_option,
        click.option("--time-limit", type=Finite(), metavar="S", help="Seconds that one callback may take."),
        click.option("--memory-limit", type=Finite(), metavar="MB", help="Megabytes that scripts may keep."),
        click.option("--deterministic", is_flag=True, help="Make the same seed and input give the same run."),
        _hash_option,
        click.option("--save", type=_OUTPUT, help="Save the game to this file after the last frame."),
        click.option("--restore", type=_INPUT, metavar="FILE", help="Go on from this saved game, in place of SCENE."),
        _save_dir_option,
        click.option("--record", type=_OUTPUT, help="Record the run for venus replay. Implies --deterministic."),
        click.option("--join", metavar="INVITE", help="Join a server, by its invite or its file, in place of SCENE."),
        click.option("--name", metavar="NAME", help="With --join, keep a key by which to return as the same player."),
    )
    for option in reversed(options):
        command = option(command)
    return command


def _project_options(start: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """The fields of a `Command`."""
    return lambda command: _root_option(start)(_mod_option(_host_option(command)))


class _Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        # On Windows click would expand `$name` and `*` in every argument, a patch's JSON included.
        return super().main(*arguments, **{"windows_expand_args": False, **options})


@click.group(cls=_Commands)
@click.version_option(VERSION, prog_name="venus")
def main() -> None:
    """Venus runs scenes of sandboxed Lua behaviors."""
    # Numpy would start a thread for each core, which burn more time than all the rest of starting, and get no work.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@main.command()
@click.option(
    "--frames", type=click.IntRange(0), metavar="N", help="Frames to run.  [default: 300; no end with --watch]"
)
@click.option(
    "--dt", type=Finite(0, LONGEST_FRAME), default="1/60", show_default=True, metavar="S", help="Seconds in a frame."
)
@click.option("--dump", type=_OUTPUT, help="Write each 3D object's final transform to this file, as JSON.")
@click.option("--watch", is_flag=True, help="Run in real time, and reload each file that is saved.")
@click.option("--profile", is_flag=True, help="Show on stderr what each callback and part of the engine cost.")
@_scene_options
def run(**options: Any) -> None:
    """Run SCENE headless, as fast as possible. SCENE is a file, or ID:NAME for a mod's scene. Without it, the project's
    main_scene runs.

    Exits with 0 after a clean run, 1 if a script failed, 2 if the input is unusable, and 130 on Ctrl-C.
    """
    with uncollected():
        from venus._cli.run import Run

        gc.freeze()  # What is imported lasts, so neither a collection nor the exit need go through it.

    sys.exit(Run(**options).execute())


@main.command()
@click.option(
    "--frames", type=click.IntRange(0), metavar="N", help="Stop after this many frames, each of exactly 1/60 s."
)
@click.option("--size", type=size, metavar="WxH", help="The window's size in pixels, as in 1280x720.")
@click.option("--screenshot", type=_OUTPUT, help="Save the last frame to this file.")
@click.option(
    "--unsaved", type=_INPUT, metavar="FILE", help="Play this file's text in place of SCENE's, for an editor."
)
@_scene_options
def play(unsaved: Path | None, **options: Any) -> None:
    """Play SCENE in a window, and reload each file that is saved. F1 shows timings, F2 colliders and F3 a console.

    Exits as `venus run` does, and with 2 if there can be no window.
    """
    from venus._cli.edit import PlayUnsaved
    from venus._cli.play import Play

    sys.exit((PlayUnsaved(unsaved=unsaved, **options) if unsaved else Play(**options)).execute())


@main.command()
@click.argument("scene", type=_INPUT, required=False)
@click.option("--bind", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="The address to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="0 takes a free one.  [default: the room's, or 7777]"
)
@click.option("--invite", type=_OUTPUT, help="Also write the invite to this file.")
@click.option("--room", type=_OUTPUT, help="Keep the game in this file, and go on from it if it is there.")
@click.option("--watch", is_flag=True, help="Reload each file that is saved.")
@_seed_option
@_save_dir_option
@_trace_option
@_trace_only_option
@_no_jit_option
@_project_options("the scene")
def serve(**options: Any) -> None:
    """Serve SCENE to players until stopped. The invite that it prints on stderr is the only way in.

    Exits with 0 on SIGTERM, 130 on Ctrl-C, and 2 if it cannot start.
    """
    with uncollected():
        from venus._cli.serve import Serve

        gc.freeze()

    sys.exit(Serve(**options).execute())


@main.command()
@click.argument("scene", type=_INPUT, required=False)
@click.option("--frames", type=click.IntRange(0), metavar="N", help="Stop after this many frames, without asking.")
@click.option("--size", type=size, metavar="WxH", help="The window's size in pixels, as in 1280x720.")
@click.option("--screenshot", type=_OUTPUT, help="Save the last frame to this file.")
@_project_options("the scene, or the current folder")
def edit(**options: Any) -> None:
    """Edit SCENE, a scene or a prefab, in a window. Without it, the project's main scene opens.

    Exits with 2 if the file has mistakes, or there can be no window.
    """
    from venus._cli.edit import Edit

    sys.exit(Edit(**options).execute())


@main.command()
@click.argument("file", type=_INPUT)
@_hash_option
@_trace_option
@_trace_only_option
@_no_jit_option
@_project_options("the recording, or the current folder")
def replay(**options: Any) -> None:
    """Run again, headless, what --record wrote to FILE.

    Exits with 0 if every hash matches, 1 at the first that differs, and 2 if the file is unusable.
    """
    from venus._cli.replay import Replay

    sys.exit(Replay(**options).execute())


@main.command()
def debug() -> None:
    """Be a debugger for an editor, speaking the Debug Adapter Protocol on stdin and stdout."""
    from venus._cli.debug import serve

    sys.exit(serve())


@main.command()
@click.argument("folder", type=_INPUT)
@_host_option
def new(**options: Any) -> None:
    """Write a small working project into FOLDER, which must be new or empty."""
    from venus._cli.new import New

    sys.exit(New(**options).execute())


@main.command()
@click.argument("paths", nargs=-1, type=_INPUT, callback=with_wildcards)
@click.option("--json", is_flag=True, help="Print the findings as JSON.")
@_project_options("the first path, or the current folder")
def check(**options: Any) -> None:
    """Find mistakes in PATHS, or in the whole project, without running a callback. Exits with 1 if there are any."""
    from venus._cli.check import Check

    sys.exit(Check(**options).execute())


@main.command()
@click.argument("script")
@_project_options("the script, or the current folder")
def graph(**options: Any) -> None:
    """Print the state machine of SCRIPT, a name or a file, as a Mermaid diagram."""
    from venus._cli.graph import Graph

    sys.exit(Graph(**options).execute())


@main.command()
@click.argument("paths", nargs=-1, type=_INPUT, callback=with_wildcards)
@click.option("--junit", type=_OUTPUT, help="Write a JUnit XML report to this file.")
@click.option(
    "--save-every", type=click.IntRange(min=1), metavar="N", help="Save and restore after every Nth frame of each test."
)
@_no_jit_option
@_project_options("the first path, or the current folder")
def test(**options: Any) -> None:
    """Run the Lua tests in PATHS, or every tests/**/*_test.lua. Exits with 1 on a failure, or if there are none."""
    from venus._cli.test import Test

    sys.exit(Test(**options).execute())


@main.command()
@click.option("--output", type=_OUTPUT, help="Write them to this file.")
@_project_options("the current folder")
def api(**options: Any) -> None:
    """Write lua-language-server definitions of the whole Lua API."""
    from venus._cli.api import Api

    sys.exit(Api(**options).execute())


@main.command()
@click.argument("type", required=False)
@click.option("--prefab", is_flag=True, help="Print that of prefab files instead.")
@click.option("--output", type=_OUTPUT, help="Write it to this file.")
@_project_options("the current folder")
def schema(**options: Any) -> None:
    """Print the JSON Schema of scene files, or of the component TYPE."""
    from venus._cli.schema import Schema

    sys.exit(Schema(**options).execute())


@main.command()
@click.argument("scene", type=_INPUT)
@click.argument("path")
@_project_options("the scene")
def get(**options: Any) -> None:
    """Print the object at PATH in SCENE as JSON, keyed by component type."""
    from venus._cli.get import Get

    sys.exit(Get(**options).execute())


@main.command()
@click.argument("scene", type=_INPUT)
@click.argument("path")
@click.argument("json")
@_project_options("the scene")
def patch(**options: Any) -> None:
    """Change the object at PATH in the file SCENE, as JSON says, or stdin if that is "-". All else stays as it is."""
    from venus._cli.patch import Patch

    sys.exit(Patch(**options).execute())


@main.command()
@_project_options("the current folder")
def mods(**options: Any) -> None:
    """List each mod with its version and status, and what is wrong with it. No script runs."""
    from venus._cli.mods import Mods

    sys.exit(Mods(**options).execute())


@main.command()
@click.argument("folder", type=_INPUT, metavar="DIR")
@click.option("--out", type=_OUTPUT, help="The zip to write.  [default: the mod's id and .zip, in the current folder]")
@_project_options("the current folder")
def pack(**options: Any) -> None:
    """Check the mod in DIR against the project, and zip it. Exits with 1, and writes nothing, if it has mistakes."""
    from venus._cli.pack import Pack

    sys.exit(Pack(**options).execute())


@main.command()
@click.argument("project", type=_INPUT, required=False)
@click.option(
    "--out", type=_INPUT, required=True, metavar="DIR", help="The folder to write, which must be new or empty."
)
@click.option("--include", type=_INPUT, multiple=True, metavar="PATH", help="A file or folder that the host reads.")
@_project_options("the current folder")
def export(**options: Any) -> None:
    """Check PROJECT, and make of it a program that needs no Python, for this kind of system.

    Exits with 1 if the project has errors, and with 2 if it cannot be exported. It then writes nothing.
    """
    from venus._cli.export import Export

    sys.exit(Export(**options).execute())
