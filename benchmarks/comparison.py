"""Spinning 10,000 objects in other engines, beside the same floor. One that is not installed is left out.

Each object has a script instance that sets its rotation from the time, and every final rotation is checked. The others
run one after another, and the best of five rounds counts. They are Godot 3.2.3 and Minetest 5.6.1 (Debian's
`godot3-server` and `minetest-server`, the latter in `/usr/games`) and Panda3D 1.10.16 (`pip install panda3d`).
Luanti's figure is the object phase of a server step, and it takes Euler angles. The others' are whole frames.
"""

import json
import math
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib.util import find_spec

from harness import HERE, Row, project
from spinning import COUNT, populate, time_with_floor

import venus


def peers() -> Iterator[tuple[str, list[str]]]:
    if shutil.which(os.environ.get("GODOT", "godot3-server")):
        yield "Godot 3, GDScript", ["sh", "godot.sh"]
    if find_spec("panda3d"):
        yield "Panda3D, Python", [sys.executable, "panda.py"]
    if shutil.which(os.environ.get("LUANTI", "minetestserver")):
        yield "Luanti (Minetest), LuaJIT", ["sh", "luanti.sh"]
    yield "lupa with Python objects behind the API", [sys.executable, "naive_lupa.py"]


def measure() -> Iterator[Row]:
    with project() as root, venus.World(root) as world:
        ours, floor = time_with_floor(world, populate(world, ["spin"]))
    times = {"Venus, with its sandbox and every limit": ours, "Bare LuaJIT, with no engine": floor}
    for name, command in peers():
        printed = subprocess.check_output([*command, str(COUNT)], cwd=HERE / "peers", text=True, stderr=subprocess.PIPE)
        times[name] = json.loads(printed.splitlines()[-1])["ns_per_instance"]
    for name, each in times.items():
        yield Row(name, each / floor, math.inf, "x", f"{each:,.0f} ns for each object")
