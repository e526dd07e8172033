"""A list of 1,000 rows of wrapped text, against Godot 3's containers. Each frame includes the draw list.

Godot's headless build breaks its labels into lines as usual, but with a bitmap font and no shaping.
"""

import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import Row
from realgame import play
from realgame_godot import GODOT
from realgame_works import Work

import venus

ROWS = 1000
WORDS = "the caravan left at dawn with salt, rope and lamp oil, and came back with rather less of each"
ROW = {"size": ["fill", "auto"], "components": [{"type": "text", "wrap": True}]}
LIST = {"name": "List", "size": ["fill", "auto"], "components": [{"type": "stack"}], "children": [ROW] * ROWS}
VIEW = [{"type": "scroll"}, {"type": "script", "script": "it"}]
SCENE = {"ui": [{"name": "View", "size": [400, 600], "components": VIEW, "children": [LIST]}]}

LUA = f"""
local function write(self, turn)
  for i, row in ipairs(self.rows) do Text.Get(row):SetText(i .. " " .. turn .. " {WORDS}") end
end
function M.OnCreate(self)
  self.rows = UIObject.Find("List"):GetChildren()
  write(self, 0)
end
function M.Update(self) local turn = Time.FrameCount() %s end
"""
GDSCRIPT = f"""var view := ScrollContainer.new()
var list := VBoxContainer.new()
var frame := 0
func write(number):
  for row in list.get_children():
    row.text = str(row.get_index()) + " " + str(number) + " {WORDS}"
func build():
  view.rect_size = Vector2(400, 600)
  view.scroll_horizontal_enabled = false
  list.size_flags_horizontal = Control.SIZE_EXPAND_FILL
  add_child(view)
  view.add_child(list)
  for i in {ROWS}:
    var row = Label.new()
    row.autowrap = true
    list.add_child(row)
  write(0)
  get_tree().connect("idle_frame", self, "change")
func change():
  frame += 1
  %s
func result():
  var wrapped := 0
  for row in list.get_children():
    wrapped += int(row.get_line_count() > 1 and row.rect_size.y >= 2 * row.get_line_height())
  return [wrapped]
"""


def wrapped_rows(world: venus.World) -> list[float]:
    return [int((world.query("text").matrices[:, 1, 1] > 32).sum())]


def compare(title: str, lua: str, gdscript: str, frames: int) -> Row:
    draw = venus.World.ui_draw_list
    work = Work(
        title, SCENE, LUA % lua, "extends Node", GDSCRIPT % gdscript, wrapped_rows, frames=frames, warm=4, draw=draw
    )
    with TemporaryDirectory() as folder:
        ours, theirs = play(Path(folder), work)
    return Row(title, ours / theirs, 2, "x", f"{ours * 1e3:,.2f} ms against {theirs * 1e3:,.2f} ms")


def measure() -> Iterator[Row]:
    if shutil.which(GODOT):
        yield compare(
            "Laying them out at a new width", "self.object:SetWidth(400 - turn)", "view.rect_size.x = 400 - frame", 2
        )
        yield compare("Laying them out with new text in each", "write(self, turn)", "write(frame)", 2)
        yield compare(
            "Scrolling them", "Scroll.Get(self.object):SetValue(turn * 7)", "view.scroll_vertical = frame * 7", 50
        )
