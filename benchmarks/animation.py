"""A frame of 100 animated characters of 50 bones, in processor time, against Godot 3's AnimationPlayer and Skeleton.

Each has a speed of its own, and every bone turns and moves. Venus's side includes the query of every pose, as Godot's
includes each bone's global pose. The two must end in the same place. The draw calls need a display.
"""

import json
import math
import os
import runpy
import shutil
from collections.abc import Iterator

import numpy as np
from harness import HERE, Row, project
from realgame import agree, cpu, write
from realgame_godot import DRIVER, GODOT, MAIN, PROJECT, SHARED, Godot

import venus

COUNT, BONES, KEYS = 100, 50, 31
WARM, FRAMES, ROUNDS = 20, 30, 7
# A spine, and four limbs as long.
PARENTS = [bone - 1 if bone % 10 or not bone else 4 for bone in range(BONES)]
SCRIPT = """return { Update = function(self)
  local frame = Time.FrameCount()
  if frame % 30 == 0 then Animator.Get(self.object):Play(frame % 60 == 0 and "A" or "B", { fade = 0.5 }) end
end }
"""
GD = """var skeletons := []
var players := []
func clip(rate):
  var made = Animation.new()
  made.loop = true
  for bone in $BONES:
    var track = made.add_track(Animation.TYPE_TRANSFORM)
    made.track_set_path(track, "Skeleton:b%d" % bone)
    for key in $KEYS:
      var swing = sin(rate * TAU * key / ($KEYS - 1.0) + bone)
      var turn = Quat(Vector3.BACK, 0.2 * swing)
      var place = Vector3(0.02, 0.1 + 0.01 * swing, 0)
      made.transform_track_insert_key(track, key / ($KEYS - 1.0), place, turn, Vector3.ONE)
  return made
func build():
  var clips = [clip(1), clip(2)]
  for i in $COUNT:
    var it = Spatial.new()
    var skeleton = Skeleton.new()
    skeleton.name = "Skeleton"
    for bone in $BONES:
      skeleton.add_bone("b%d" % bone)
      skeleton.set_bone_parent(bone, $PARENTS[bone])
    var player = AnimationPlayer.new()
    player.add_animation("A", clips[0])
    player.add_animation("B", clips[1])
    player.playback_speed = 1 + i / 200.0
    it.add_child(skeleton)
    it.add_child(player)
    add_child(it)
    player.play("A")
    skeletons.append(skeleton)
    players.append(player)
var frame := 0
func _physics_process(_dt):
  frame += 1
  if $FADES and frame % 30 == 0:
    for player in players:
      player.play("A" if frame % 60 == 0 else "B", 0.5 * player.playback_speed)
func result():
  var sum := 0.0
  for skeleton in skeletons:
    sum += skeleton.get_bone_global_pose($BONES - 1).origin.y
  return [sum]
"""


def skeleton() -> bytes:
    writer, times = runpy.run_path(str(HERE.parent / "assets/make_robot.py"))["Writer"](), np.linspace(0, 1, KEYS)
    nodes = [{"children": [each for each in range(BONES) if PARENTS[each] == bone]} for bone in range(BONES)]
    writer.document |= {"nodes": nodes, "animations": []}
    for name, rate in (("A", 1), ("B", 2)):
        samplers, channels, shared = [], [], writer.accessor(times)
        for bone in range(BONES):
            swing = np.sin(rate * math.tau * times + bone)
            turns = np.column_stack([0 * swing, 0 * swing, np.sin(0.1 * swing), np.cos(0.1 * swing)])
            for path, keys in (
                ("rotation", turns),
                ("translation", np.outer(swing, (0, 0.01, 0)) + np.array([0.02, 0.1, 0])),
            ):
                channels.append({"sampler": len(samplers), "target": {"node": bone, "path": path}})
                samplers.append({"input": shared, "output": writer.accessor(keys)})
        writer.document["animations"].append({"name": name, "samplers": samplers, "channels": channels})
    return writer.binary()


def crowd(model: str, clip: str, count: int, *more: dict[str, str]) -> str:
    animators = ({"type": "animator", "autoplay": clip, "speed": 1 + index / 200} for index in range(count))
    return json.dumps(
        {"objects": [{"components": [{"type": "mesh", "model": model}, each, *more]} for each in animators]}
    )


def against_godot(work: str, fades: bool) -> Row:
    main = GD
    for name, value in {"BONES": BONES, "KEYS": KEYS, "COUNT": COUNT, "PARENTS": PARENTS, "FADES": int(fades)}.items():
        main = main.replace(f"${name}", str(value))
    with project() as root:
        theirs = {"project.godot": PROJECT, "g.gd": SHARED, "main.tscn": MAIN, "it.gd": "extends Node\nvar id"}
        scene = crowd("skeleton.glb", "A", COUNT, *[{"type": "script", "script": "fader"}] * fades)
        write(root, theirs | {"main.gd": DRIVER + main, "scenes/main.yaml": scene, "scripts/fader.lua": SCRIPT})
        (root / "assets").mkdir()
        (root / "assets/skeleton.glb").write_bytes(skeleton())
        with Godot(root, WARM, FRAMES, ROUNDS + 1) as godot, venus.World(root) as world:

            def frames(count: int = FRAMES) -> None:
                for _ in range(count):
                    world.step()
                    world.query("animator").column("pose")

            world.load_scene("scenes/main.yaml")
            frames(WARM)
            godot.wait()
            rounds = [(cpu(frames), godot.round()) for _ in range(ROUNDS + 1)]
            assert not world.errors
            agree([world.query("animator").column("pose")[:, -1, 1, 3].sum()], godot.result, 0.01)
    ours, theirs = np.min(rounds[:-1], axis=0) / FRAMES * 1000
    return Row(work, ours / theirs, 1, "x", f"{ours:.2f} ms against {theirs:.2f} ms")


def draw_calls() -> Row:
    from venus._play import window

    calls = []
    with (
        project() as root,
        venus.World(HERE.parent) as world,
        window.opened(world, "", (160, 90), live=False) as shown,
    ):
        for count in (1, COUNT):
            write(root, {"crowd.yaml": crowd("robot.glb", "Walk", count)})
            world.load_scene(root / "crowd.yaml")
            world.step()
            shown.draw()
            shown.show()
            calls.append(shown.painter.calls)
    return Row("Draw calls for 100 robots, against one", calls[1] / calls[0], 1, "x", f"{calls[1]} against {calls[0]}")


def measure() -> Iterator[Row]:
    if shutil.which(GODOT):
        yield against_godot("100 characters of 50 bones", fades=False)
        yield against_godot("The same, always in a cross-fade", fades=True)
    else:
        print(f"{GODOT} is not installed")
    if "DISPLAY" in os.environ:
        yield draw_calls()
