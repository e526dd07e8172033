"""The command line of an exported game."""

import gc
import os
import subprocess
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import platformdirs

from venus._base.collector import uncollected
from venus._base.files import real_path
from venus._base.project import MODS
from venus._cli import dialog, game_log
from venus._cli.values import size
from venus._export.names import PROJECT

_PATH = click.Path(readable=False, path_type=Path)
_UNUSABLE = 2
_SERVING = ("bind", "port", "invite", "room")


@dataclass(frozen=True)
class Installation:
    name: str
    host: str | None
    root: Path
    """Of the project."""
    beside: Path
    """The program's folder, which may be read-only."""
    data: Path
    """The player's folder."""


def main(name: str, host: str | None) -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As for `venus`.
    root, beside = Path(vars(sys)["_MEIPASS"], PROJECT), real_path(Path(sys.executable)).parent
    sys.exit(launch(Installation(name, host, root, beside, platformdirs.user_data_path(name, False)), sys.argv[1:]))


def launch(game: Installation, arguments: list[str]) -> int:
    """Gives the exit status. A player who has no terminal to read is shown why the game could not go on."""
    is_read = game_log.connect_streams()
    with suppress(OSError):
        (game.data / MODS).mkdir(parents=True, exist_ok=True)
    file = game.data / ("server-log.txt" if "--serve" in arguments else "log.txt")
    with game_log.kept(file) as last_words:
        try:
            status: int = _program.main(
                arguments, game.name, obj=game, standalone_mode=False, windows_expand_args=False
            )
        except click.ClickException as error:
            error.show()
            status = _UNUSABLE
        except click.Abort:
            return 130
        except Exception:
            traceback.print_exc()
            status = _UNUSABLE
    if (
        status == _UNUSABLE
        and not is_read
        and not any(each.startswith(("--headless", "--frames")) for each in arguments)
    ):
        dialog.show(game.name, f"{game.name} cannot go on.\n\n{''.join(last_words).strip()}\n\nThe log is {file}")
    return status


@click.command()
@click.argument("invitation", required=False, metavar="[INVITE]")
@click.option("--join", metavar="INVITE", help="Join a friend's game, by its invite or a file that holds it.")
@click.option("--name", metavar="NAME", help="When joining, keep a key by which to return as the same player.")
@click.option("--serve", is_flag=True, help="Host a game for others to join, and join it unless --headless.")
@click.option("--bind", metavar="ADDRESS", help="With --serve, 0.0.0.0 lets other machines in.  [default: 127.0.0.1]")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="With --serve.  [default: 7777]")
@click.option("--invite", type=_PATH, metavar="FILE", help="With --serve, where to write the invite.")
@click.option("--room", type=_PATH, metavar="FILE", help="With --serve, keep the game in this file.")
@click.option("--headless", is_flag=True, help="Run with no window.")
@click.option("--frames", type=click.IntRange(0), metavar="N", help="Stop after this many frames.")
@click.option("--size", type=size, metavar="WxH", help="The window's size in pixels, as in 1280x720.")
@click.option("--screenshot", type=_PATH, metavar="FILE", help="Save the last frame to this file.")
@click.option("--input", type=_PATH, metavar="FILE", help="Play back the keys and pointers in this YAML file.")
@click.option("--record", type=_PATH, metavar="FILE", help="Record the run, for the game's author to replay.")
@click.option("--save-dir", type=_PATH, metavar="DIR", help="Where saves and settings are kept.")
@click.option("--dev", is_flag=True, help="For modders: hot reload, F1 to F3, and errors over the game.")
@click.pass_obj
def _program(
    game: Installation, /, invitation: str | None, serve: bool, headless: bool, dev: bool, **given: Any
) -> int:
    """Play the game. An INVITE, or its file dropped on the program, is the same as --join."""
    given["join"] = invitation if given["join"] is None else given["join"]
    serving, window = ({key: given.pop(key) for key in keys} for keys in (_SERVING, ("size", "screenshot")))
    _refuse(serving, not serve, "needs --serve")
    _refuse(window, headless, "needs a window, so it cannot go with --headless")
    _refuse({key: given[key] for key in ("join", "record")}, serve, "cannot go with --serve")
    _refuse({key: given[key] for key in ("frames", "input", "name")}, serve and headless, "is not for a server")
    with uncollected():
        from venus._cli.play import Play
        from venus._cli.run import Run
        from venus._mods.discovery import mods_in
    gc.freeze()

    # The first with an id is loaded, so a player can replace one of the game's own.
    mods = tuple(mod for top in (game.data, game.beside, game.root) for mod in mods_in(top / MODS))
    common: dict[str, Any] = {
        "root": game.root,
        "mod": mods,
        "host": game.host,
        "scene": None,
        "seed": 0,
        "trace": False,
    }
    common |= {"no_jit": False, "save_dir": given.pop("save_dir") or game.data / "saves"}
    if serve:
        own = {**given, **window, "name": given["name"] or "host", "save-dir": common["save_dir"]}
        flags = [f"--{key}={'x'.join(map(str, v)) if key == 'size' else v}" for key, v in own.items() if v is not None]
        return _serve(game, common | serving | {"watch": dev}, None if headless else flags + ["--dev"] * dev)
    common |= dict.fromkeys(("time_limit", "memory_limit", "save", "restore"), None)
    common |= given | {"deterministic": False, "hash": False}
    if headless:
        return Run(**common, dt=1 / 60, dump=None, watch=dev, profile=False).execute()
    return Play(**common, **window, dev=dev, caption=game.name).execute()


def _refuse(flags: dict[str, Any], if_so: bool, why: str) -> None:
    for flag, value in flags.items():
        if if_so and value is not None:
            raise click.UsageError(f"--{flag} {why}")


def _serve(game: Installation, options: dict[str, Any], window_flags: list[str] | None) -> int:
    """The host plays in a second process, as any other player does. The server stops when that ends."""
    from venus._cli.serve import Serve

    invite = options["invite"] or game.data / "invite.txt"
    failures = []

    @contextmanager
    def company() -> Iterator[Callable[[], bool]]:
        print(f"send your friends the invite in {invite}", file=sys.stderr)
        if window_flags is None:
            yield lambda: True
            return
        with subprocess.Popen([sys.executable, f"--join={invite}", *window_flags]) as window:
            try:
                yield lambda: window.poll() is None
            finally:
                failures.append(bool(window.poll()))
                window.terminate()

    options |= {"invite": invite, "bind": options["bind"] or "127.0.0.1"}
    return Serve(**options, company=company).execute() or int(any(failures))
