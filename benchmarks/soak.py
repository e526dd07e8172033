"""Plays the demo game round after round, with saves, reloads and a mod that misbehaves, and shows what is held.

Usage: xvfb-run python benchmarks/soak.py [ROUNDS] [--minutes N] [--headless] [--skip PART]...

It stops at the first progress or setting that is lost, and at any message that is not about the mod in `rogue/`.
A restore brings a new Lua state and empties the caches, so use `--skip restores` to watch those grow old. The
rogue's new words then fill the caches of text, which are bounded. It reads /proc, so it needs Linux.
"""

import argparse
import gc
import logging
import math
import os
import shutil
import statistics
import sys
import time
from collections.abc import Collection
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import Any

from harness import HERE, project
from memory import resident

import venus

PARTS = ("restores", "reloads", "rogue")
VICES = ("errors", "output", "particles", "hoard", "loop", "objects")
# Low, so that the rogue reaches each of them in every round.
LIMITS = venus.Limits(time=0.25, memory=32, objects=1500, particles=20_000)
SIZE, DRAWN_EVERY, MB = (240, 135), 30, 1 << 20

SETTINGS = """{
  Prefs.Get("sound", true), Prefs.Get("effects_volume", 1), Audio.GetBusVolume("master"), Audio.GetBusVolume("effects"),
  Locale.Get(), Input.GetBindings("jump"), Input.GetBindings("fire"),
}"""


class Complaints(logging.Handler):
    """Keeps what is logged about anything but the rogue."""

    def __init__(self) -> None:
        super().__init__()
        self.messages: list[str] = []
        self.of_rogue = 0

    def emit(self, record: logging.LogRecord) -> None:
        if "rogue" in record.getMessage():
            self.of_rogue += 1
        else:
            self.messages.append(record.getMessage())


class Player:
    """Works the game through its input, and reads what must not be lost."""

    def __init__(self, world: venus.World, window: Any = None) -> None:
        self.world, self._window, self.frames = world, window, 0
        world.load_scene("scenes/game.yaml")
        self.step(2)

    def step(self, frames: int = 1, dt: float = 1 / 60) -> None:
        for _ in range(frames):
            self.frames += 1
            if self._window:
                self._window.listen()
            self.world.step(dt)
            if self._window and self.frames % DRAWN_EVERY == 0:
                self._window.draw()
                self._window.show()

    def hold(self, keys: str, frames: int, dt: float = 1 / 60) -> None:
        for down, wait in (True, frames), (False, 2):
            for key in keys.split():
                self.world.input.key(key, down)
            self.step(wait, dt)

    def tap(self, keys: str) -> None:
        for key in keys.split():
            self.hold(key, 1)

    def press(self, name: str, along: float = 0.5) -> None:
        """Clicks a widget of the page that is shown."""
        widget = self.world.find(f"/Screen/Canvas/{self.screen()}/Card/Buttons/{name}")
        x, y, width, height = next(item.rect for item in self.world.ui_draw_list() if item.object == widget)
        for down in True, False:
            self.world.input.pointer("mouse", at=(x + width * along, y + height / 2), down=down)
            self.step(2)

    def visit(self, target: venus.GameObject, south: float = 0) -> None:
        x, y, z = target.position
        self.world.find("/Player").position = (x, y + 0.8, z + south)
        self.step(3)

    def screen(self) -> str:
        return self.world.eval("UIFsm.GetState(UIObject.Find('/Screen/Canvas'))")

    def settings(self) -> list[Any]:
        return self.world.eval(SETTINGS)

    def progress(self) -> list[Any]:
        """It stands still while the game is paused."""
        found: list[Any] = [self.screen(), self.world.find("/Rules").behavior("game/rules").state["embers"]]
        for each in self.world.query("networked").objects:
            health = each.behavior("game/health")
            found.append((each.name, tuple(each.position), health and health.state["points"]))
        return found


class Soak:
    def __init__(self, root: Path, player: Player, complaints: Complaints, skipped: Collection[str]) -> None:
        self._root, self._player, self._world = root, player, player.world
        self._complaints, self._skipped = complaints, skipped
        self.settings, self.saved = player.settings(), player.progress()
        self._number = 0
        self._reloaded: set[str] = set()
        self._world.subscribe("venus:reloaded", self._reloaded.add)
        self._world.watch()

    def play_round(self) -> None:
        """From the title to the title."""
        self._number += 1
        self._begin()
        self._gather(3)
        if "rogue" not in self._skipped:
            self._misbehave()
        self._save()
        if "reloads" not in self._skipped:
            self._edit_scripts()
        self._change_settings()
        if "restores" not in self._skipped:
            self._continue()
        self._win()
        if "reloads" not in self._skipped:
            self._edit_prefab()

    def _check(self, when: str, screen: str, progress: list[Any] | None = None) -> None:
        player, errors = self._player, self._world.errors
        for what, found, expected in (
            ("the log", self._complaints.messages, []),
            ("the game's errors", [str(each) for each in errors if each.mod != "rogue"], []),
            ("the screen", player.screen(), screen),
            ("the settings", player.settings(), self.settings),
            ("the progress", progress and player.progress(), progress),
        ):
            if found != expected:
                sys.exit(f"round {self._number}, after {when}: {what} should be\n{expected}\nand not\n{found}")

    def _begin(self) -> None:
        self._player.press("Play")
        self._check("Play", "intro")
        self._player.step(50, dt=0.25)
        self._check("the cutscene", "playing")
        self._player.visit(self._world.find("/Feather"))

    def _gather(self, count: int) -> None:
        for ember in self._world.find_all("ember")[:count]:
            self._player.visit(ember)
            self._player.hold("f space", 20)

    def _misbehave(self) -> None:
        for vice in VICES:
            self._world.emit("rogue:run", vice)
            self._player.step(6)
        halted = {Path(each.script).stem for each in self._world.errors if "halted" in each.message}
        assert halted >= {"loop", "hoard"}, self._world.errors[-5:]
        self._check("the rogue", "playing")

    def _save(self) -> None:
        self._player.tap("escape")
        self.saved = self._player.progress()
        self._player.press("Save")
        self._check("a save", "paused", self.saved)

    def _edit_scripts(self) -> None:
        """And all else that leaves the scene in place."""
        number, scripts = self._number, sorted((self._root / "scripts/game").rglob("*.lua"))
        scripts = [each for each in scripts if each.stem != "upgrade"]
        files = [scripts[(number * 5 + index) % len(scripts)] for index in range(5)]
        files += [self._root / name for name in ("scripts/game/data/items.yaml", "locale/de.yaml", "theme.yaml")]
        keeper = "keeper_blue" if number % 2 else "keeper"
        for name, model in ("keeper", keeper), ("island", "island"):
            shutil.copy(HERE.parent / f"assets/game/{model}.glb", self._root / f"assets/game/{name}.glb")
        self._edit(files)
        self._check("a reload", "paused", self.saved)

    def _edit_prefab(self) -> None:
        self._edit([self._root / "prefabs/game/gloom.yaml"])
        self._player.step(2)
        self._check("a prefab's reload", "title")

    def _edit(self, files: list[Path]) -> None:
        """Gives each a new first line, and waits until all are taken in."""
        for file in files:
            mark = "-- Edit" if file.suffix == ".lua" else "# Edit"
            lines = [line for line in file.read_text("utf-8").splitlines(True) if not line.startswith(mark)]
            file.write_text("".join([f"{mark} {self._number}\n" * (1 + self._number % 2), *lines]), "utf-8")
        self._reloaded.clear()
        deadline = time.monotonic() + 30
        while missing := {file.relative_to(self._root).as_posix() for file in files} - self._reloaded:
            assert time.monotonic() < deadline, f"not reloaded: {missing}; {self._complaints.messages}"
            time.sleep(0.03)
            self._player.step()

    def _change_settings(self) -> None:
        """After the save, which must not bring the old ones back."""
        player, before = self._player, self.settings
        player.press("Settings")
        player.press("Sound")
        player.press("Effects", along=0.2 + self._number % 7 / 10)
        player.press("Language")
        player.tap("up enter" if before[4] == "en" else "down enter")
        player.press("Controls")
        player.press("jump")
        player.tap("k" if self._number % 2 else "space")
        player.step(2)
        player.press("Back")
        player.press("Back")
        self.settings = player.settings()
        assert all(self.settings[index] != before[index] for index in (0, 1, 4, 5)), (before, self.settings)
        self._check("the settings", "paused", self.saved)

    def _continue(self) -> None:
        self._player.press("Title")
        self._check("leaving the game", "title")
        self._player.press("Continue")
        self._check("Continue", "paused", self.saved)

    def _win(self) -> None:
        player, world = self._player, self._world
        player.press("Resume")
        for ember in world.find_all("ember"):
            player.visit(ember)
        for enemy in world.find_all("enemy"):
            enemy.destroy()
        player.visit(world.find("Gate"), south=0.7)
        player.hold("w", 30, dt=0.1)
        self._check("the beacon", "won")
        player.press("Restart")
        player.step(3)
        self._check("a restart", "playing")
        player.tap("escape")
        player.press("Title")
        self._check("the round", "title")
        if "rogue" not in self._skipped:  # Only an edit starts a halted script again.
            self._edit([self._root / f"mods/rogue/scripts/{name}.lua" for name in ("loop", "hoard")])


def copy_game(root: Path) -> None:
    for folder in "assets/game", "prefabs/game", "scenes", "locale":
        shutil.copytree(HERE.parent / folder, root / folder)
    for file in "venus.yaml", "theme.yaml":
        shutil.copy(HERE.parent / file, root)
    shutil.copytree(HERE / "rogue", root / "mods/rogue")
    shutil.make_archive(str(root / "mods/tide"), "zip", HERE.parent / "examples/mods/tide")


def holdings(world: venus.World) -> dict[str, float]:
    world.errors.clear()  # The host's to clear, or else it grows to 10,000.
    heap = world._engine.game.runtime._bridge._heap  # The engine's own Lua counts too, which `usage` leaves out.
    heap._lua.gccollect()
    return {
        "Resident MB": resident() / MB,
        "Python objects": len(gc.get_objects()),
        "Python blocks": sys.getallocatedblocks(),
        "Lua KB": heap.used() / 1024,
        "Threads": len(list(Path("/proc/self/task").iterdir())),
        "Open files": len(list(Path("/proc/self/fd").iterdir())),
    }


def report(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", file=sys.__stdout__, flush=True)


def soak(rounds: int, minutes: float, headless: bool, skipped: Collection[str]) -> None:
    complaints, samples, began = Complaints(), list[dict[str, float]](), time.monotonic()
    logging.getLogger("venus").addHandler(complaints)
    with project() as root, Path(os.devnull).open("w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
        copy_game(root)
        with venus.World(root, limits=LIMITS) as world, ExitStack() as stack:
            window = None
            if not headless:
                from venus._play.window import opened

                window = stack.enter_context(opened(world, "Soak", SIZE, live=False))
                for message in complaints.messages:  # Such as that there is no audio device.
                    print(message, file=sys.stderr)
                complaints.messages.clear()
            run = Soak(root, player := Player(world, window), complaints, skipped)
            report("Round", "Seconds", "Frames", *(names := list(holdings(world))))
            report(*["---"] * (3 + len(names)))
            for number in range(1, rounds + 1):
                run.play_round()
                samples.append(holdings(world))
                figures = (time.monotonic() - began, player.frames, *samples[-1].values())
                report(number, *(f"{each:,.0f}" for each in figures))
                if figures[0] > minutes * 60:
                    break
        with venus.World(root, limits=LIMITS) as world:
            player = Player(world)
            player.press("Continue")
            assert (player.progress(), player.settings(), complaints.messages) == (run.saved, run.settings, [])
    if len(later := samples[len(samples) // 2 :]) > 1:
        slopes = (statistics.linear_regression(range(len(later)), [each[name] for each in later])[0] for name in names)
        report("Growth a round, in the second half", "", "", *(f"{each:+,.2f}" for each in slopes))
    print(f"\nNothing was lost. The rogue caused {complaints.of_rogue:,} messages, and the game none.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rounds", type=int, nargs="?", default=40)
    parser.add_argument("--minutes", type=float, default=math.inf, help="begin no round after this long")
    parser.add_argument("--headless", action="store_true")
    parser.add_argument("--skip", action="append", choices=PARTS, default=[])
    arguments = parser.parse_args()
    soak(arguments.rounds, arguments.minutes, arguments.headless, arguments.skip)
