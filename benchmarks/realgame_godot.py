"""Godot's side of realgame.py: its project, and a process that runs a round of frames when it is told to."""

import json
import os
import subprocess
import time

GODOT = os.environ.get("GODOT", "godot3-server")
PROJECT = """config_version=4
[application]
config/name="realgame"
run/main_scene="res://main.tscn"
[autoload]
G="*res://g.gd"
[logging]
file_logging/enable_file_logging=false
file_logging/enable_file_logging.pc=false
[physics]
3d/default_gravity=9.81
3d/default_linear_damp=0.0
"""
SHARED = "extends Node\nsignal scored(points)\nvar time := 0.0\nvar count := 0\nfunc _process(dt):\n\ttime += dt\n"
MAIN = """[gd_scene load_steps=2 format=2]
[ext_resource path="res://main.gd" type="Script" id=1]
[node name="Main" type="Spatial"]
script = ExtResource( 1 )
"""
# After each round it says so, and waits for the file that starts the next.
DRIVER = """extends Spatial
const It = preload("res://it.gd")
var left := int(OS.get_environment("WARM"))
var turn := 0
func _ready():
  process_priority = 100
  build()
func _process(_dt):
  left -= 1
  if left == 0:
    printerr("MARK ", to_json(result()) if turn == int(OS.get_environment("ROUNDS")) else "0")
    turn += 1
    while not File.new().file_exists("res://go%d" % turn):
      OS.delay_msec(5)
    left = int(OS.get_environment("FRAMES"))
func crowd(count):
  for i in count:
    var it = It.new()
    it.id = i
    add_child(it)
func shaped(node, shape):
  var holder = CollisionShape.new()
  holder.shape = shape
  node.add_child(holder)
  return node
func box(node, at, size):
  var shape = BoxShape.new()
  shape.extents = size / 2
  node.translation = at
  add_child(shaped(node, shape))
func total(key):
  var sum := 0.0
  for it in get_children():
    if it is It:
      sum += it.get(key)
  return sum
"""


class Wrong(Exception):
    pass


class Godot:
    def __init__(self, root, warm, frames, rounds):
        settings = {"WARM": str(warm), "FRAMES": str(frames), "ROUNDS": str(rounds), "HOME": str(root)}
        command = [GODOT, "--path", str(root), "--fixed-fps", "60"]
        self.process = subprocess.Popen(
            command, env=os.environ | settings, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )
        self.root, self.turn, self.result = root, 0, None
        self.clock = ~self.process.pid << 3 | 2  # What clock_getcpuclockid gives on Linux.

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def wait(self):
        for line in self.process.stderr:
            if "MARK " in line:
                self.result = json.loads(line.split("MARK ")[1])
                return
            if "SCRIPT ERROR" in line:
                raise Wrong("Godot: " + line + self.process.stderr.readline())
        raise Wrong("Godot ended early")

    def round(self):
        self.turn += 1
        start = time.clock_gettime(self.clock)
        (self.root / f"go{self.turn}").touch()
        self.wait()
        return time.clock_gettime(self.clock) - start
