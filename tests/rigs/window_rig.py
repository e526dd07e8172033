"""A real X server for the window's tests, and a game that is played on it."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from importlib.util import find_spec

import pytest


@contextmanager
def x_server(*options):
    """Gives the environment in which to run. It has no audio device unless a test makes one."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool") and find_spec("raylib")):
        pytest.skip("the window's tests need Xvfb, xdotool and the extra `play`")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-noreset", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield {**displayless(), "DISPLAY": f":{server.stdout.readline().strip()}"}
        finally:
            server.terminate()


def displayless():
    desktop = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "PULSE_SERVER")
    return {
        **{name: value for name, value in os.environ.items() if name not in desktop},
        "ALSA_CONFIG_PATH": os.devnull,
    }


def shoot(project, env, scene, *flags, frames=2, size="400x300"):
    """The finished command, and its screenshot."""
    from PIL import Image

    file = project.write("scenes/main.yaml", scene)
    done = project.venus("play", file, "--frames", frames, "--size", size, "--screenshot", "shöt", *flags, env=env)
    assert done.returncode in (0, 1), done.stderr
    with Image.open(project.root / "shöt") as picture:
        return done, picture.convert("RGB")


def thing(x, y, component, more="", z=0):
    return f"{{name: A, position: [{x}, {y}, {z}], components: [{{{component}}}], {more}}}"


def at(picture, x, y):
    """For a camera that gives 20 pixels to the metre on a screen of 400 by 300."""
    return picture.getpixel((round(200 + 20 * x), round(150 - 20 * y)))


def hue(pixel):
    """The channels that stand out, as in "r" or "rb"; "" for a grey."""
    if max(pixel) - min(pixel) < 40:
        return ""
    return "".join(name for name, value in zip("rgb", pixel, strict=True) if value > (max(pixel) + min(pixel)) / 2)


class Player:
    def __init__(self, project, env, process):
        self._project, self._env, self.process = project, env, process

    def do(self, words):
        done = subprocess.run(["xdotool", *words.split()], env=self._env, check=True, capture_output=True, timeout=20)
        return done.stdout.decode().strip()

    def printed(self):
        return (self._project.root / "out").read_text("utf-8").splitlines()

    def logged(self):
        return (self._project.root / "err").read_text("utf-8")

    def pixel(self, x, y):
        from PIL import ImageGrab

        return ImageGrab.grab(xdisplay=self._env["DISPLAY"]).getpixel((x, y))

    def until(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert self.process.poll() is None and time.monotonic() < deadline, (self.printed(), self.logged())
            time.sleep(0.02)

    def sees(self, *lines):
        self.until(lambda: set(lines) <= set(self.printed()))


@contextmanager
def started(project, env, *arguments):
    """A `venus` process whose output goes where a `Player` reads it. The caller has to end it."""
    command = [sys.executable, "-m", "venus", *arguments]
    with (
        (project.root / "out").open("w") as out,
        (project.root / "err").open("w") as err,
        subprocess.Popen(command, env=env, cwd=project.root, stdout=out, stderr=err) as process,
    ):
        yield process


@contextmanager
def playing(project, env, scene, size="400x300"):
    """Its window has the focus and is in the corner of the screen. A script has to print "ready"."""
    with started(project, env, "play", project.write("scenes/main.yaml", scene), "--size", size) as process:
        try:
            player = Player(project, env, process)
            player.sees("ready")
            player.do("search --name Venus windowmove 0 0 windowfocus --sync")
            yield player
        finally:
            process.kill()
