"""Sizes that follow content and parents, margins, and a stack's alignment."""

import io
import json
import subprocess
import sys

import pytest
from cli_rig import invoke
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pytest import approx

from venus._features.ui import UI
from venus._world.inspector import Inspector

WORDS = "one two three four five six seven eight"
WRAPPED = f"{{type: text, text: {WORDS}, wrap: true}}"


def rects(project, scene, names, before=""):
    world = project.load(f"ui: {scene}")
    listed = ", ".join(f"{{find('{name}'):GetRect()}}" for name in names)
    found = project.run_in(world, f"local find = UIObject.Find {before} return {{{listed}}}")
    return [tuple(each) for each in found]


def stack(fields, children, size="[200, 100]"):
    return f"[{{name: S, size: {size}, components: [{{type: stack, {fields}}}], children: [{children}]}}]"


@pytest.mark.parametrize(
    ("keys", "rect"),
    [
        ("size: [fill, 25%]", (0, 0, 1280, 180)),
        ("size: {x: ' 12.5 % ', y: FILL}, margin: 10", (10, 10, 160, 700)),
        ("size: [fill, fill], max_size: {x: 300}, anchor: center", (490, 0, 300, 720)),
        ("anchor: fill, margin: [1, 2, 3, 4]", (1, 2, 1276, 714)),
        ("anchor: bottom_right, margin: {right: 30, bottom: 20}", (1150, 600, 100, 100)),
        ("min_size: [150, 0], max_size: [120, 50]", (0, 0, 150, 50)),
    ],
)
def test_an_object_outside_a_stack(project, keys, rect):
    assert rects(project, f"[{{name: A, {keys}}}]", "A") == [rect]


def test_fills_get_equal_shares_whatever_they_hold(project):
    padded = "{name: A, size: [fill, fill], components: [{type: stack, padding: 20}], children: [{}]}"
    children = f"{padded}, {{name: B, size: [fill, 50%]}}, {{name: C, size: [fill, 1], max_size: [20, 9]}}"
    found = rects(project, stack("direction: horizontal", children), "ABC")
    assert found == [(0, 0, 90, 100), (90, 0, 90, 50), (180, 0, 20, 1)]


def test_a_grid_of_fills_has_equal_cells(project):
    children = ", ".join(f"{{name: {name}, size: [fill, fill]}}" for name in "ABCD")
    found = rects(project, stack("direction: horizontal, wrap: 2, spacing: 10, padding: 5", children), "AD")
    assert found == [(5, 5, 90, 40), (105, 55, 90, 40)]


def test_a_grid_of_any_size_wraps_its_lines(project):
    children = "{size: [10, 20]}, {name: B, size: [30, 40]}, {active: false}, {name: C, size: [5, 5], margin: 1}"
    scene = stack("direction: horizontal, wrap: 2, spacing: 2, align: end", children, "[auto, auto]")
    assert rects(project, scene, "SBC") == [(0, 0, 42, 49), (12, 0, 30, 40), (1, 43, 5, 5)]


def test_wrapped_text_is_as_high_as_its_width_makes_it(project):
    children = (
        f"{{name: T, size: [fill, auto], components: [{WRAPPED}]}}, {{size: [10, 10], components: [{{type: panel}}]}}"
    )
    world = project.load("ui: " + stack("padding: 4", children, "[auto, auto]"))

    def after(code):
        project.run_in(world, f"local s, text = UIObject.Find('S'), Text.Get(UIObject.Find('T')) {code}")
        text, below = world.ui_draw_list()
        assert below.rect[1] == approx(4 + text.rect[3])
        return text.rect[2], len(text.lines), text.rect[3] / len(text.lines) / text.fields["font_size"]

    width, lines, pitch = after("")
    assert (width > 200, lines) == (True, 1)
    assert after("s:SetMaxSize(Vector2.new(128, 9999))") == approx((120, 3, pitch))
    assert after("text:SetFontSize(40)") == approx((120, 8, pitch))
    assert after("text:SetText('one two') s:SetWidth(108)") == approx((100, 2, pitch))


def test_a_script_can_set_each_kind_of_length(game):
    assert game.lua("""
        local o = UIObject.Create("U")
        o:SetWidth("50%") o:SetHeight("fill") o:SetMargin(10) print(o:GetSize(), unpack(o:GetMargin()))
        o:SetHeight(5) print(o:GetSize())
        o:SetSize(Vector2.new(7, 8)) print(o:GetSize())
        o:SetSize({ "fill", 3 }) print(o:GetSize())
    """) == ["Vector2(640, 700)\t10\t10\t10\t10", "Vector2(640, 5)", "Vector2(7, 8)", "Vector2(1260, 3)"]


@pytest.mark.parametrize("kind", ["png", "jpeg", "webp", "gif", "bmp", "tga", "qoi"])
def test_an_image_has_its_files_size_and_keeps_its_shape(project, kind):
    Image.new("RGB", (60, 20)).save(data := io.BytesIO(), kind)
    project.write(f"assets/a.{kind}", data.getvalue())
    sizes = {"A": "[auto, auto]", "B": "[30, auto]", "C": "[auto, 40]"}
    scene = [f"{{name: {n}, size: {s}, components: [{{type: image, image: a.{kind}}}]}}" for n, s in sizes.items()]
    assert [each[2:] for each in rects(project, f"[{', '.join(scene)}]", sizes)] == [(60, 20), (30, 10), (120, 40)]


def test_a_sliced_image_fits_what_it_frames(project):
    Image.new("RGB", (96, 96)).save(data := io.BytesIO(), "png")
    project.write("assets/a.png", data.getvalue())
    frame = "size: [400, auto], components: [{type: image, image: a.png, slice: 16}, {type: stack, padding: 10}]"
    world = project.load(f"ui: [{{name: A, {frame}, children: [{{size: [5, 50]}}]}}, {{name: B, {frame}}}]")
    assert [item.rect[3] for item in world.ui_draw_list()] == [70, 32]
    world.eval('Image.Get(UIObject.Find("/B")):SetSlice(20)')
    assert [item.rect[3] for item in world.ui_draw_list()] == [70, 40]


@pytest.mark.parametrize("data", [b"", b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff", b"RIFF1234WEBP", b"qoif", b"BM", b"<svg"])
def test_a_damaged_image_has_the_size_of_its_stand_in(project, data):
    project.write("assets/a.png", data)
    scene = "[{name: A, size: [auto, auto], components: [{type: image, image: a.png}]}]"
    assert rects(project, scene, "A") == [(0, 0, 128, 128)]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("size: [atuo, 1]", 'did you mean "auto"'),
        ("size: ['1,5%', 1]", "decimal point"),
        ("size: [[1], 1]", "auto, fill or a percentage"),
        ("size: auto", "as in [auto, auto]"),
        ("size: [1e999%, 1]", "finite"),
        ("margin: [1, 2]", "[left, top, right, bottom]"),
    ],
)
def test_a_bad_length_is_refused_with_its_place(project, keys, message):
    (problem,) = project.problems(f"ui:\n  - {keys}")
    assert (problem.line, message in problem.message) == (2, True)


MISTAKEN = """
    ui:
      - {name: Empty, size: [auto, 10]}
      - {name: Crossed, min_size: [50, 0], max_size: [40, 40]}
      - size: [auto, auto]
        components: [{type: stack}]
        children:
          - {name: Rule, size: [fill, 2]}
          - {name: Lost, size: [10, fill]}
          - {name: Half, size: [10, 50%], components: [{type: text, text: a}]}
"""


def test_a_circular_or_impossible_size_gets_one_warning_with_its_place(project, caplog):
    project.load(MISTAKEN).step(frames=3)
    lines = [f"scenes/main.yaml:{line}:" for line in (2, 3, 8, 9)]
    assert [message[: len(lines[0])] for message in caplog.messages] == lines
    checked = invoke(project.root, "check")
    assert all(line in checked.stdout + checked.stderr for line in lines)


def test_a_script_is_warned_at_its_line_only_of_what_it_leaves_wrong(project, caplog):
    project.script(
        "s",
        """function M.OnCreate()
          local mended, left = UIObject.Create("Mended"), UIObject.Create("Left")
          mended:SetWidth("auto") mended:GetRect() Text.Attach(mended)
          left:SetHeight("auto")
        end""",
    )
    project.start({"A": "s"}).step(frames=2)
    (message,) = caplog.messages
    assert message.startswith("scripts/s.lua:4")
    assert "/Left has an auto height" in message


def test_lengths_survive_get_and_patch(project):
    world = project.load("ui: [{name: A, size: [33.3%, auto], margin: 2, components: [{type: text}]}]")
    found = world.find("A")
    assert (found.get()["object"]["size"], found.get()["object"]["margin"]) == (["33.3%", "auto"], [2, 2, 2, 2])
    found.patch({"object": {"size": {"y": "fill"}, "margin": {"left": 0, "top": 0}}})
    assert world.ui_draw_list()[0].rect == approx((0, 0, 426.24, 718))


def test_scrolling_shifts_and_clips_children_and_leaves_out_the_far_ones(project):
    rows = ", ".join(["{size: [fill, 50], margin: [0, 0, 0, 10], components: [{type: panel}]}"] * 100)
    world = project.load("ui: " + stack("padding: 5, justify: center", rows))
    inspector = Inspector(world)
    layout, node = inspector.feature(UI).layout, inspector.graph.trees[True].find("S")
    for offset in (0, 3000, 3030, 0):
        layout.set_scroll(node, (0, offset))
        items = world.ui_draw_list()
        tops = [5 + 60 * row - offset for row in range(100)]
        assert [each.rect for each in items] == [(5, top, 190, 50) for top in tops if -150 <= top <= 200]
        assert {each.clip for each in items} == {(0, 0, 200, 100)}
        assert layout.extent(node) == (200, 6010)
    layout.set_scroll(node, None)
    assert len(world.ui_draw_list()) == 100


def test_stacks_nest_as_deep_as_objects_can(project):
    assert project.lua("""
        local root = UIObject.Create("Root")
        local o = root
        for _ = 1, 98 do
          Stack.Attach(o, { padding = 1 }) o:SetSize({ "auto", "auto" })
          o = UIObject.Create("U", o)
        end
        print(root:GetSize())
    """) == ["Vector2(296, 296)"]


def test_taffy_is_loaded_on_first_use_and_leaves_the_hosts_logging_alone(project):
    project.write("scenes/plain.yaml", "ui: " + stack("padding: 1", "{}"))
    project.write("scenes/flex.yaml", "ui: " + stack("align: end", "{}"))
    host = """
import logging, sys, venus
with venus.World(".") as world:
    for name in ("plain", "flex"):
        world.load_scene(f"scenes/{name}.yaml")
        print("stretchable" in sys.modules, logging.root.handlers)
"""
    done = subprocess.run([sys.executable, "-c", host], cwd=project.root, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == ["False []", "True []"]


DRIVER = """
    local find, V = UIObject.Find, Vector2.new
    local function under(o, above) return o ~= nil and (o == above or under(o:GetParent(), above)) end
    local CHANGES = {
      width = function(o, value) o:SetWidth(value) end,
      height = function(o, value) o:SetHeight(value) end,
      size = function(o, v) o:SetSize(V(v[1], v[2])) end,
      least = function(o, v) o:SetMinSize(V(v[1], v[2])) end,
      most = function(o, n) o:SetMaxSize(V(n, n)) end,
      margin = function(o, n) o:SetMargin(n) end,
      anchor = function(o, anchor) o:SetAnchor(anchor) end,
      active = function(o, active) o:SetActive(active) end,
      index = function(o, index) o:SetSiblingIndex(index) end,
      parent = function(o, name) if not under(find(name), o) then o:SetParent(find(name), false) end end,
      destroy = function(o) o:Destroy() end,
      follow = function(o, on) Follow.Detach(o) if on then Follow.Attach(o) end end,
      text = function(o, text)
        if text == "" then return Text.Detach(o) end
        (Text.Get(o) or Text.Attach(o, { wrap = true })):SetText(text)
      end,
      font = function(o, size) if Text.Get(o) then Text.Get(o):SetFontSize(size) end end,
      stack = function(o, fields) Stack.Detach(o) if fields then Stack.Attach(o, fields) end end,
      align = function(o, align) if Stack.Get(o) then Stack.Get(o):SetAlign(align) end end,
      read = function(o) o:GetRect() end,
    }
    function M.Update()
      for _, change in ipairs(Test.Changes()) do
        local o = find(change[1]) or UIObject.Create(change[1], find("A"))
        CHANGES[change[2]](o, change[3])
      end
    end
    function M.LateUpdate()
      for name in ("ABCDEF"):gmatch(".") do
        local o = find(name)
        if o then Test.Saw(name, o:GetSize().x, o:GetSize().y, o:GetRect()) end
      end
    end
"""
NAMES = st.sampled_from("ABCDEF")
PIXELS = st.sampled_from([0, 10.1, 100, 250])
LENGTHS = PIXELS | st.sampled_from(["auto", "fill", "30%"])
ALIGNS = st.sampled_from(["start", "start", "center", "stretch"])
TEXTS = st.sampled_from(["", "word", WORDS])
STACKS = st.fixed_dictionaries(
    {
        "direction": st.sampled_from(["vertical", "horizontal"]),
        "spacing": st.sampled_from([0, 4.3, -2]),
        "padding": st.sampled_from([0, 6]),
        "wrap": st.sampled_from([0, 0, 2]),
        "align": ALIGNS,
        "justify": st.sampled_from(["start", "start", "end", "space_between"]),
    }
)
VALUES = {
    "width": LENGTHS,
    "height": LENGTHS,
    "size": st.lists(PIXELS, min_size=2, max_size=2),
    "least": st.lists(PIXELS, min_size=2, max_size=2),
    "most": st.sampled_from([60, 1e6]),
    "margin": st.sampled_from([0, 3, -3]),
    "anchor": st.sampled_from(["fill", "center"]),
    "active": st.booleans(),
    "index": st.integers(1, 3),
    "parent": NAMES,
    "destroy": st.just(0),
    "follow": st.booleans(),
    "text": TEXTS,
    "font": st.sampled_from([16, 31]),
    "stack": st.just(False) | STACKS,
    "align": ALIGNS,
    "read": st.just(0),
}
CHANGES = st.one_of([st.tuples(NAMES, st.just(name), value) for name, value in VALUES.items()])


@st.composite
def scenes(draw):
    roots, entries = [], []
    for name in "ABCDEF":
        components = [{"type": "stack", **fields}] if (fields := draw(st.none() | STACKS)) else []
        components += [{"type": "text", "text": text, "wrap": True}] if (text := draw(TEXTS)) else []
        entry = {"name": name, "size": [draw(LENGTHS), draw(LENGTHS)], "components": components, "children": []}
        (draw(st.sampled_from(entries[::-1]))["children"] if entries else roots).append(entry)
        entries.append(entry)
    return {"objects": [{"components": [{"type": "script", "script": "driver"}]}], "ui": roots}


@pytest.mark.slow
@settings(max_examples=24)
@given(scenes(), st.lists(st.lists(CHANGES, max_size=6), min_size=1, max_size=4))
def test_after_any_changes_the_layout_is_exactly_that_of_a_restored_save(project, scene, frames):
    project.script("driver", DRIVER)
    pending, seen = [], {}
    with project.world() as world:
        world.expose("Test.Changes")(lambda: [list(pending.pop(0)) for _ in pending[:]])
        world.expose("Test.Saw")(lambda name, *numbers: seen.update({name: numbers}))
        world.load_scene(project.write("scenes/main.yaml", json.dumps(scene)))

        def look():
            seen.clear()
            world.step()
            return dict(seen)

        for number, changes in enumerate(frames):
            pending += changes
            world.screen_size = (1280, 720) if number % 2 else (300, 200)
            world.step()
        incremental = look()
        Inspector(world).save_and_load(exact=True)
        assert (look(), world.errors) == (incremental, [])
        assert all(numbers[:2] == numbers[4:] for numbers in incremental.values())
