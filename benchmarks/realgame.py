"""What games do, in Venus and in Godot 3: Venus's CPU time over Godot's, so lower is better.

Usage: realgame.py [NAME[=MAX_RATIO] ...]

With no name, every workload runs. The last line has the ratios. The status is 1 if one is over its maximum or a result
is wrong, and 2 if the run could not be made. Needs Linux, and Debian's `godot3-server` or the binary named by $GODOT.

The engines take turns, and the best round of each counts. Each then reports a few numbers, which have to agree with
the other's. A Venus frame includes asking for whatever a host would have to draw again.
"""

import json
import math
import os
import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from harness import Row
from realgame_godot import DRIVER, GODOT, MAIN, PROJECT, SHARED, Godot, Wrong
from realgame_works import WORKS, Work, crowd, grid, total

import venus

ROUNDS = 6
GOALS = {
    "spin": 0.06, "bullets": 0.3, "tint": 0.1, "forces": 1.3, "rays": 1, "sight": 2, "crowd": 2, "hud": 0.5,
    "events": 0.2, "boids": 0.3, "closure": 0.1, "tables": 0.4, "ai": 0.6, "find": 0.5,
    "load": 3, "again": 1.2, "cold": 4,
}  # fmt: skip


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text.replace("  ", "\t") if name.endswith(".gd") else text)


def lay_out(root, work):
    godot = {
        "project.godot": PROJECT,
        "g.gd": SHARED,
        "main.tscn": MAIN,
        "main.gd": DRIVER + work.main,
        "it.gd": work.gd,
    }
    ours = {"scenes/main.yaml": json.dumps(work.scene), "scripts/it.lua": f"local M = {{}}\n{work.lua}\nreturn M\n"}
    write(root, godot | ours | work.files)


def cpu(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def agree(ours, theirs, tolerance):
    if not all(a and math.isclose(a, b, rel_tol=tolerance) for a, b in zip(ours, theirs, strict=True)):
        raise Wrong(f"Venus ended with {ours}, and Godot with {theirs}")


def play(root, work):
    """The seconds of a frame in Venus, in Godot and, for physics, in bare Rapier."""
    lay_out(root, work)

    def frames(count):
        for _ in range(count):
            world.step()
            work.draw(world)

    bare = work.bare and work.bare()
    ours, theirs, floors = [], [], []
    with Godot(root, work.warm, work.frames, ROUNDS + 1) as godot, venus.World(root) as world:
        world.load_scene("scenes/main.yaml")
        frames(work.warm)
        godot.wait()
        for _ in range(ROUNDS + 1):
            ours.append(cpu(lambda: frames(work.frames)))
            theirs.append(godot.round())
            if bare:
                floors.append(cpu(lambda: [bare() for _ in range(work.frames)]))
        if world.errors:
            raise Wrong(str(world.errors[0]))
        agree(work.result(world), godot.result, work.tolerance)
    # Godot's last round also works out its result.
    return [min(times[:-1]) / work.frames for times in (ours, theirs, floors) if times]


def load(root, fresh=True):
    """Each round is in a new Godot and a new world. If `fresh`, its files are new too, so that no cache helps."""
    count = 10_000
    scene = "objects:\n" + "".join(
        f"  - name: O{i}\n    position: {grid(i)}\n    components:\n      - {{ type: mesh, shape: cube }}\n"
        f"      - {{ type: script, script: it, params: {{ id: {i} }} }}\n"
        for i in range(count)
    )
    level = '[gd_scene load_steps=3 format=2]\n[ext_resource path="res://it.gd" type="Script" id=1]\n'
    level += '[sub_resource type="CubeMesh" id=1]\n[node name="Level" type="Spatial"]\n' + "".join(
        f'[node name="O{i}" type="MeshInstance" parent="."]\n'
        f"transform = Transform( 1, 0, 0, 0, 1, 0, 0, 0, 1, {str(grid(i))[1:-1]} )\n"
        f"mesh = SubResource( 1 )\nscript = ExtResource( 1 )\nid = {i}\n"
        for i in range(count)
    )
    work = Work(
        "",
        {},
        "function M.Update(self) self.ran = self.id end",
        "extends MeshInstance\nexport var id := 0\nfunc _process(_dt):\n  G.count += id\n",
        """func build():
  pass
func _physics_process(_dt):
  if turn == 1:
    add_child(load("res://level.tscn").instance())
func result():
  return [G.count]
""",
        lambda world: [total(world, count, "ran")],
        files={"level.tscn": level},
    )
    ours, theirs = [], []
    for turn in range(3):
        folder = root / str(turn * fresh)
        if not folder.exists():
            folder.mkdir()
            work.files["scenes/main.yaml"] = f"# {folder}\n{scene}"
            lay_out(folder, work)
        (folder / "go1").unlink(missing_ok=True)
        with Godot(folder, 1, 1, 1) as godot, venus.World(folder) as world:
            godot.wait()
            ours.append(cpu(lambda: (world.load_scene("scenes/main.yaml"), world.step())))
            theirs.append(godot.round())
            agree(work.result(world), godot.result, 0)
    return min(ours), min(theirs)


def cold(root):
    """Whole processes, which load one scripted body, run a frame and quit."""
    body = [{"type": "mesh"}, {"type": "collider"}, {"type": "rigid_body"}]
    work = Work("", {"objects": crowd(1, *body)}, 'function M.Update(self) print("first frame") end', "", "", list)
    work.files["main.gd"] = """extends Spatial
func _ready():
  var body = RigidBody.new()
  var holder = CollisionShape.new()
  holder.shape = BoxShape.new()
  body.add_child(holder)
  body.add_child(MeshInstance.new())
  add_child(body)
func _process(_dt):
  print("first frame")
  get_tree().quit()
"""
    lay_out(root, work)

    def run(*command):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        # The first round fills a cache of bytecode, as installing would.
        env = os.environ | {
            "HOME": str(root),
            "PYTHONPYCACHEPREFIX": str(root / "cache"),
            "PYTHONDONTWRITEBYTECODE": "",
        }
        done = subprocess.run(command, cwd=root, env=env, capture_output=True, text=True, timeout=60, check=False)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        if "first frame" not in done.stdout:
            raise Wrong(f"{command[0]} ran no frame: {done.stderr}")
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    ours = (sys.executable, "-m", "venus", "run", "scenes/main.yaml", "--frames", "1")
    times = [(run(*ours), run(GODOT, "--path", ".", "--fixed-fps", "60")) for _ in range(5)]
    return [min(each) for each in zip(*times, strict=True)]


ONCE = {
    "load": ("Loading 10,000 scripted meshes, to the first frame", load),
    "again": ("The same, from a file that an earlier world has loaded", lambda root: load(root, fresh=False)),
    "cold": ("A process, to its first frame", cold),
}


def run(name):
    """Its title, then the seconds that `play` gives."""
    title, work = ONCE.get(name) or (WORKS[name].title, lambda root: play(root, WORKS[name]))
    with TemporaryDirectory() as folder, TemporaryDirectory() as cache, patch.dict(os.environ, XDG_CACHE_HOME=cache):
        return title, *work(Path(folder))


def measure() -> Iterator[Row]:
    ratios = []
    for name, goal in GOALS.items() if shutil.which(GODOT) else ():
        title, ours, theirs, *_ = run(name)
        ratios += [ours / theirs] * (name in WORKS)
        yield Row(
            f"`{name}`: {title}", ours / theirs, goal, "x", f"{ours * 1e3:,.2f} ms against {theirs * 1e3:,.2f} ms"
        )
    if ratios:
        yield Row("The geometric mean of the rows for a frame", statistics.geometric_mean(ratios), math.inf, "x", "")


def main(arguments):
    try:
        goals = {name: float(most or "inf") for name, _, most in (each.partition("=") for each in arguments)}
    except ValueError:
        goals = {"": 0}
    goals = goals or dict.fromkeys([*WORKS, *ONCE], math.inf)
    if not goals.keys() <= {*WORKS, *ONCE} or not shutil.which(GODOT):
        print(__doc__, "Names:", *WORKS, *ONCE, file=sys.stderr)
        return 2
    figures, failed = [], False
    for name, most in goals.items():
        try:
            title, ours, theirs, *floor = run(name)
        except Wrong as wrong:
            print(f"{name:8} {wrong}", flush=True)
            figures.append(f"{name}=WRONG")
            failed = True
            continue
        ratio = ours / theirs
        beside = f"; {ours / floor[0]:.1f}x bare Rapier's {floor[0] * 1e3:.2f} ms" if floor else ""
        print(f"{name:8} {ours * 1e3:8.2f} ms / {theirs * 1e3:7.2f} ms = {ratio:5.2f}  {title}{beside}", flush=True)
        figures.append(f"{name}={ratio:.2f}" + (f"(over {most:g})" if ratio > most else ""))
        failed |= ratio > most
    print("Venus/Godot CPU time:", *figures)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
