"""Where UI objects are, and when scripts hear that it changed."""

import math
from dataclasses import dataclass, field

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import venus

ANCHORS = ["top_left", "top", "top_right", "left", "center", "right", "bottom_left", "bottom", "bottom_right"]
WATCH = "function M.OnTransformChanged(self) print(self.object:GetName()) end"
WATCHED = "{type: script, script: watch}"


def rects(project, scene, names, before=""):
    """The rectangles of some of a scene's objects, after a script has run `before`."""
    lines = "".join(f" print(find('{name}'):GetRect())" for name in names)
    project.script("show", f"function M.OnCreate() local find, V = UIObject.Find, Vector2.new {before} {lines} end")
    world = project.load(f"objects: [{{components: [{{type: script, script: show}}]}}]\nui: {scene}")
    assert world.errors == []
    return [tuple(map(float, line.split())) for line in project.printed()]


def test_each_anchor_puts_its_point_on_the_parents(project):
    entries = ", ".join(f"{{name: {name}, anchor: {name}, position: [1, 2], size: [80, 20]}}" for name in ANCHORS)
    expected = [(x + 1, y + 2, 80, 20) for y in (0, 350, 700) for x in (0, 600, 1200)]
    assert rects(project, f"[{entries}]", ANCHORS) == expected


def test_scale_is_about_the_centre_and_inherited(project):
    children = "[{name: F, anchor: fill, position: [5, 0]}, {name: C, anchor: right, size: {x: 20}, scale: 0.5}]"
    found = rects(project, f"[{{name: P, position: [100, 100], scale: 2, children: {children}}}]", "PFC")
    assert found == [(50, 50, 200, 200), (60, 50, 200, 200), (220, 100, 20, 100)]


@pytest.mark.parametrize(
    ("fields", "corners"),
    [
        ("direction: vertical", [(8, 8), (8, 33), (8, 78)]),
        ("direction: horizontal", [(8, 8), (23, 8), (58, 8)]),
        ("direction: horizontal, wrap: 2", [(8, 8), (23, 8), (8, 53)]),
        ("wrap: 2", [(8, 8), (8, 33), (43, 8)]),
    ],
)
def test_a_stack_places_the_children_that_are_active_and_exist(project, fields, corners):
    children = "{name: A, size: [10, 20]}, {active: false}, {name: X}, {name: B, size: [30, 40]}, {name: C}"
    scene = f"[{{components: [{{type: stack, spacing: 5, padding: 8, {fields}}}], children: [{children}]}}]"
    assert [rect[:2] for rect in rects(project, scene, "ABC", "find('X'):Destroy()")] == corners


@pytest.mark.parametrize(
    ("call", "rect"),
    [
        ("SetParent(find('P'))", (10, 20, 30, 40)),
        ("SetParent(find('P'), false)", (560, 300, 60, 80)),
        ("SetParent(find('S'))", (500, 0, 30, 40)),
        ("SetParent(find('Z'))", (50, 50, 0, 0)),
    ],
)
def test_a_new_parent_keeps_the_rectangle_where_it_can(project, call, rect):
    scene = """[{name: A, position: [10, 20], size: [30, 40]}, {name: P, anchor: center, scale: 2},
      {name: S, position: [500, 0], components: [{type: stack}]}, {name: Z, scale: 0}]"""
    assert rects(project, scene, "A", f"find('A'):{call}") == [rect]


@pytest.mark.parametrize(
    ("accessor", "default", "value", "stored"),
    [
        ("Anchor", "top_left", "'Center'", "center"),
        ("LocalPosition", "Vector2(0, 0)", "Vector2.new(-1.5, 1e300)", "Vector2(-1.5, 1000000)"),
        ("Size", "Vector2(100, 100)", "Vector2.new(-1, 2)", "Vector2(0, 2)"),
        ("LocalScale", "1", "-2", "0"),
        ("Opacity", "1", "0.25", "0.25"),
        ("Clip", "false", "true", "true"),
        ("BlocksPointer", "true", "false", "false"),
    ],
)
def test_each_key_has_a_getter_and_a_setter(game, accessor, default, value, stored):
    assert game.lua(f"""
        local o = UIObject.Create("U")
        print(o:Get{accessor}())
        o:Set{accessor}({value})
        print(o:Get{accessor}())
    """) == [default, stored]


def test_a_stale_handle_gives_nil_and_takes_anything(project):
    body = """
        function M.OnCreate(self) self.o = UIObject.Create("U") self.o:Destroy() end
        function M.Update(self) self.o:SetSize(Vector2.one) print(self.o:GetSize(), self.o:GetRect()) end
    """
    project.script("s", body)
    project.start({"A": "s"}).step()
    assert project.printed() == ["nil\tnil"]


def test_a_number_is_text_as_lua_writes_it(project):
    assert project.lua("""
        local text = Text.Attach(UIObject.Create("U"), { text = 7 })
        print(text:GetText() == "7")
        for _, n in ipairs({ 0.1 + 0.2, 1 / 3, -5, 1e15, 2 ^ 63, 1 / 0, 0 / 0 }) do
          text:SetText(n)
          assert(text:GetText() == tostring(n), n)
        end
    """) == ["true"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("o:SetSize(Vector2.new(0 / 0, 1))", "SetSize: argument 1 must be finite"),
        ("o:SetLocalScale(1 / 0)", "must be finite"),
        ("o:SetLocalScale(Vector2.one)", "must be a number, got a Vector2"),
        ("o:SetLocalPosition(Vector3.one)", "must be a Vector2, got a Vector3"),
        ("o:SetSize(print)", "must be a Vector2, got a function"),
        ("o:SetAnchor('centre')", "center"),
        ("o.GetRect()", 'call it with ":"'),
        ("Text.Attach(o):SetText(('x'):rep(16385))", "limit of 16,384 characters"),
        ("Text.Attach(o):SetText(true)", "must be a string or a number"),
        ("Image.Attach(o) Image.Attach(o)", "already has an image"),
        ("Panel.Attach(self.object)", "Panel is a UI component, and this is a GameObject"),
        ("Mesh.Attach(o)", "Mesh is a 3D component, and this is a UIObject"),
    ],
)
def test_a_mistake_is_an_error_at_its_line(project, call, message):
    error = str(project.lua_error(f"local o = UIObject.Create('U') {call}"))
    assert "a.lua:1" in error
    assert message in error


@pytest.mark.parametrize(
    ("scene", "message"),
    [
        ("ui: [{size: [1, 2, 3]}]", "size must be 2 numbers"),
        ("ui: [{size: [.nan, 2]}]", "size must be finite"),
        ("ui: [{scale: [1, 2]}]", "scale must be a number"),
        ("ui: [{anchor: centre}]", "center"),
        ("ui: [{rotation: [0, 0, 0]}]", "rotation must be a number"),
        ("objects: [{anchor: top}]", 'no key "anchor"'),
        ("objects: [{components: [{type: panel}]}]", "panel is a UI component, and this is a 3D object"),
    ],
)
def test_a_mistake_in_a_scene_is_named(project, scene, message):
    with pytest.raises(venus.SceneError, match=message):
        project.load(scene)


@pytest.mark.parametrize("number", ["1e308", "-1e308", "0", "1e-320", "0.001"])
def test_extreme_values_a_hundred_levels_deep_stay_finite(project, number):
    (line,) = project.lua(f"""
        local n, o = {number}, nil
        for level = 1, 99 do
          o = UIObject.Create("U", o)
          o:SetLocalScale(n) o:SetSize(Vector2.new(n, n)) o:SetLocalPosition(Vector2.new(n, n))
          if level % 2 == 0 then Stack.Attach(o, {{ spacing = n, padding = n, wrap = math.floor(n) }}) end
        end
        local guest = UIObject.Create("Guest")
        guest:SetParent(o)
        print(guest:GetRect())
        guest:SetParent(nil)
    """)
    assert all(math.isfinite(float(word)) for word in line.split())


def test_only_an_object_whose_rectangle_changed_hears_of_it(game):
    game.script("watch", WATCH)
    game.script(
        "grow",
        """function M.Update(self)
          self.object:SetSize(Vector2.new(200, 200))
          local back = UIObject.Find("Back")
          back:SetLocalScale(2) back:GetRect() back:SetLocalScale(1)
        end""",
    )
    world = game.load(f"""
        ui:
          - name: Parent
            components: [{WATCHED}, {{type: script, script: grow}}]
            children:
              - {{name: Still, components: [{WATCHED}]}}
              - {{name: Pushed, anchor: right, components: [{WATCHED}]}}
          - {{name: Back, components: [{WATCHED}]}}
          - {{name: Odd, position: [0.1, 0.7], scale: 0.3}}
    """)
    world.create_ui("New").attach("watch")
    world.step(frames=2)
    assert game.printed() == ["Parent", "Pushed"]
    world.find("Pushed").parent = world.find("Odd")
    world.step()
    assert game.printed() == []


def test_a_move_made_by_the_callback_is_reported_in_the_next_frame(project):
    body = """
        function M.OnCreate(self) self.object:SetLocalScale(2) end
        function M.OnTransformChanged(self) print(Time.FrameCount()) self.object:SetLocalScale(3) end
    """
    project.script("s", body)
    project.load("ui: [{components: [{type: script, script: s}]}]").step(frames=4)
    assert project.printed() == ["1", "2"]


@dataclass(eq=False)
class Model:
    """A UI object, laid out from scratch whenever it is asked."""

    name: str
    parent: "Model | None" = None
    children: list = field(default_factory=list)
    anchor: str = "top_left"
    position: tuple = (0, 0)
    size: tuple = (100, 100)
    scale: float = 1
    active: bool = True
    stack: dict | None = None

    def below(self):
        return [each for child in self.children for each in (child, *child.below())]

    def running(self):
        return self.active and (self.parent is None or self.parent.running())

    def move_to(self, parent):
        if self.parent:
            self.parent.children.remove(self)
        self.parent = parent
        parent.children.append(self)

    def extent(self):
        return self.parent.extent() if self.anchor == "fill" and not self.parent.stack else self.size

    def corner(self):
        if stack := self.parent.stack:
            siblings, axis = self.parent.children, int(stack["direction"] == "vertical")
            sizes = [each.size for each in siblings[: siblings.index(self)] if each.active]
            per_line = stack["wrap"] or len(sizes) + 1
            *full, last = [sizes[start : start + per_line] for start in range(0, len(sizes) + 1, per_line)]
            along = stack["padding"] + sum(size[axis] + stack["spacing"] for size in last)
            across = stack["padding"] + sum(max(size[1 - axis] for size in line) + stack["spacing"] for line in full)
            return (across, along) if axis else (along, across)
        row, column = divmod(ANCHORS.index(self.anchor), 3) if self.anchor != "fill" else (0, 0)
        room, extent = self.parent.extent(), self.extent()
        return [self.position[axis] + (room[axis] - extent[axis]) * (column, row)[axis] / 2 for axis in (0, 1)]

    def to_screen(self, point):
        if self.parent is None:
            return point
        axes = zip(point, self.corner(), self.extent(), strict=True)
        return self.parent.to_screen([start + span / 2 + (at - span / 2) * self.scale for at, start, span in axes])

    def rect(self):
        (left, top), (right, bottom) = self.to_screen((0, 0)), self.to_screen(self.extent())
        return left, top, right - left, bottom - top


DRIVER = """
    local find, V = UIObject.Find, Vector2.new
    local CHANGES = {
      anchor = function(o, anchor) o:SetAnchor(anchor) end,
      position = function(o, v) o:SetLocalPosition(V(v[1], v[2])) end,
      size = function(o, v) o:SetSize(V(v[1], v[2])) end,
      scale = function(o, scale) o:SetLocalScale(scale) end,
      active = function(o, active) o:SetActive(active) end,
      index = function(o, index) o:SetSiblingIndex(index) end,
      parent = function(o, name) o:SetParent(find(name), false) end,
      create = function(o, name) Behavior.Attach(UIObject.Create(name, o), "watch") end,
      destroy = function(o) o:Destroy() end,
      stack = function(o, fields)
        local stack = Stack.Get(o)
        if not fields then return Stack.Detach(o) end
        if not stack then return Stack.Attach(o, fields) end
        stack:SetDirection(fields.direction) stack:SetWrap(fields.wrap)
        stack:SetSpacing(fields.spacing) stack:SetPadding(fields.padding)
      end,
      read = function(o) Test.Saw(o:GetName(), o:GetRect()) end,
    }
    function M.Update()
      for _, change in ipairs(Test.Changes()) do CHANGES[change[1]](find(change[2]), change[3]) end
    end
"""
# Whole numbers and powers of two, so that the model's arithmetic and the engine's are both exact.
LENGTHS = st.sampled_from([0, 10, 100, 250])
STACKS = st.fixed_dictionaries(
    {
        "direction": st.sampled_from(["vertical", "horizontal"]),
        "spacing": st.sampled_from([0, 4, -2]),
        "padding": st.sampled_from([0, 6]),
        "wrap": st.integers(0, 3),
    }
)
VALUES = {
    "anchor": st.sampled_from([*ANCHORS, "fill"]),
    "position": st.tuples(LENGTHS, LENGTHS),
    "size": st.tuples(LENGTHS, LENGTHS),
    "scale": st.sampled_from([0, 0.5, 1, 2]),
    "active": st.booleans(),
    "index": st.integers(1, 4),
    "parent": st.integers(0, 9),
    "stack": st.none() | STACKS,
    **dict.fromkeys(("create", "destroy", "read"), st.none()),
}
CHANGE = st.one_of([st.tuples(st.just(name), st.integers(0, 9), values) for name, values in VALUES.items()])


def apply(screen, change, target, value, new_name):
    """Changes the model, and gives the value for the script's same change."""
    if change == "parent":
        parents = [each for each in (screen, *screen.below()) if each not in (target, *target.below())]
        parent = parents[value % len(parents)]
        if parent is not target.parent:
            target.move_to(parent)
        return parent.name
    if change == "create":
        Model(new_name).move_to(target)
        return new_name
    if change in ("destroy", "index"):
        target.parent.children.remove(target)
        if change == "index":
            target.parent.children.insert(value - 1, target)
    elif change != "read":
        setattr(target, change, value)
    return value


# Each example makes a world, so shrinking a failure would take a minute.
@pytest.mark.slow
@settings(max_examples=30, phases=[Phase.generate])
@given(STACKS, st.lists(st.lists(CHANGE, min_size=1, max_size=6), min_size=3, max_size=8))
def test_any_changes_give_the_rectangles_and_reports_of_a_fresh_layout(project, stack, frames):
    project.script("watch", WATCH)
    project.script("driver", DRIVER)
    screen, pending, seen = Model("Screen", size=(1280, 720)), [], []
    with venus.World(project.root) as world:
        world.expose("Test.Changes")(lambda: pending)
        world.expose("Test.Saw")(lambda name, *rect: seen.append((name, rect)))
        world.create("Driver").attach("driver")
        models = {"Screen": screen}
        for name, parent in zip("ABCDEFG", ["Screen", "A", "A", "A", "A", "C", "Screen"], strict=True):
            models[name] = Model(name)
            models[name].move_to(models[parent])
            world.create_ui(name, world.find(parent)).attach("watch")

        before = {}
        for frame, changes in enumerate([[("stack", 0, stack)], *frames]):
            expected = [(each.name, each.rect()) for each in screen.below()]
            pending[:] = [("read", name, None) for name, _ in expected]
            for number, (change, pick, value) in enumerate(changes):
                if objects := screen.below():
                    target = objects[pick % len(objects)]
                    pending.append((change, target.name, apply(screen, change, target, value, f"N{frame}_{number}")))
                    if change == "read":
                        expected.append((target.name, target.rect()))
            seen.clear()
            world.step()
            assert world.errors == []
            assert seen == expected
            now = {each: each.rect() for each in screen.below()}
            moved = [each.name for each, rect in now.items() if each.running() and before.get(each, rect) != rect]
            assert sorted(project.printed()) == sorted(moved)
            before = now

        seen.clear()
        pending[:] = [("read", each.name, None) for each in before]
        world.step()
        assert seen == [(each.name, rect) for each, rect in before.items()]
        assert project.printed() == []
