"""Scene files: what they build, and how they are refused."""

import json
import math

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import venus

RICH = """\
objects:
  - &cube
    name: Cube
    position: [0, 1, 0]
    rotation: {y: 90}
    scale: 2
    tags: [enemy, "a b"]
    components:
      - {type: mesh, shape: sphere, color: "#ff8000"}
      - type: script
        script: a
        params: {speed: 2.5, path: [1, {x: ~}], note: !!str 1}
    children: [{name: Kid, active: false, components: [{type: light, color: [1, 0, 0]}]}]
  - <<: *cube
    name: Twin
ui:
  - name: Menu
"""


def with_params(params):
    return f"objects:\n- name: A\n  components:\n  - type: script\n    script: a\n    params: {params}\n"


def with_component(component):
    return f"objects: [{{name: A, components: [{component}]}}]"


@pytest.fixture(autouse=True)
def script(project):
    project.script("a", "")


def test_a_scene_builds_what_it_describes(project):
    project.script(
        "a",
        """function M.OnCreate(self)
          local o, mesh = self.object, Mesh.Get(self.object)
          print(o:GetName(), o:HasTag("a b"), mesh:GetShape(), mesh:GetColor().r, Light.Get(o:Find("Kid")):GetColor())
        end""",
    )
    world = project.load(RICH)
    assert project.printed() == [f"{name}\ttrue\tsphere\t1\tColor(1, 0, 0, 1)" for name in ("Cube", "Twin")]
    twin = world.find("/Twin")
    assert (twin.position, twin.local_scale) == ((0, 1, 0), (2, 2, 2))
    assert twin.rotation.y == pytest.approx(math.sqrt(0.5))
    assert world.find("/Twin/Kid").active is False
    assert isinstance(world.find("/Menu"), venus.UIObject)


def test_a_childs_transform_is_local(project):
    world = project.load(
        "objects: [{position: [1, 0, 0], rotation: [0, 90, 0], scale: 2, children: [{name: Kid, position: [1, 0, 0]}]}]"
    )
    assert tuple(world.find("/Object/Kid").position) == pytest.approx((1, 0, -2))


@pytest.mark.parametrize("scene", ["", "# Nothing yet\n", "objects:\nui:\n", "{}", "%YAML 1.2\n---\nobjects: []\n..."])
def test_an_empty_scene_replaces_the_old_one(project, scene):
    world = project.world()
    old = world.create("Old")
    world.load_scene(project.write("empty.yaml", scene))
    assert not old.exists


@pytest.mark.parametrize("name", ["007", "1.50", "true", "2024-01-01"])
def test_a_name_is_the_text_that_was_typed(project, name):
    assert project.load(f"objects: [{{name: {name}}}]").find(name).name == name


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        ("3", "integer 3"),
        ("2.0", "integer 2"),
        ("-2.5", "float -2.5"),
        ("1e3", "integer 1000"),
        ("0x1F", "integer 31"),
        ("010", "integer 10"),
        ("9007199254740992", "integer 9007199254740992"),
        ("-.inf", "float -inf"),
        ("true", "boolean true"),
        ("False", "boolean false"),
        ("null", "nil nil"),
        ('"3"', "string 3"),
        ("!!str true", "string true"),
        ("no", "string no"),
        ("12:30", "string 12:30"),
        ("2024-01-01", "string 2024-01-01"),
        ("2024-01-01T10:00:00Z", "string 2024-01-01T10:00:00Z"),
    ],
)
def test_params_keep_their_types(project, written, seen):
    project.script("a", "function M.OnCreate(self) print(math.type(self.v) or type(self.v), self.v) end")
    project.load(with_params(f"\n      v: {written}"))
    assert project.printed() == [seen.replace(" ", "\t")]


def test_aliased_tables_are_fresh_for_each_instance(project):
    project.script("a", "function M.OnCreate(self) table.insert(self.bag.items, 0) print(#self.bag.items) end")
    project.load("objects: [&o {components: [{type: script, script: a, params: {bag: {items: [1]}}}]}, *o, *o]")
    assert project.printed() == ["2", "2", "2"]


def test_own_keys_beat_merged_ones_and_earlier_merges_beat_later(project):
    world = project.load(with_params("{p: &p {a: 1, b: 1}, q: &q {b: 2, c: 2}, r: {a: 0, <<: [*p, *q]}}"))
    assert world.find("A").behavior("a").state["r"] == {"a": 0, "b": 1, "c": 2}


# A ^ marks where the problem must be placed.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("marked", "message"),
    [
        ("^object: []", 'did you mean "objects"?'),
        ("objects:\n  - name: A\n    ^postion: [0, 0, 0]", 'did you mean "position"?'),
        ("objects: ^{name: A}", "must be a list"),
        ("objects: [^Cube]", "an object must be a map"),
        ("objects: [{name: ^[A]}]", "name must be a string"),
        ("objects: [{name: épée, position: ^[1, 2]}]", "must be 3 numbers"),
        ("objects: [{position: [1, ^up, 3]}]", "must be a number"),
        ("objects: [{rotation: [1, ^.nan, 3]}]", "must be finite"),
        ("objects: [{scale: ^true}]", "must be a number"),
        ("objects: [{active: ^maybe}]", "true or false"),
        ("objects: [{tags: [a, ^[b]]}]", "a tag must be a string"),
        ("objects:\n- name: A\n  ^name: B", "already on line 2"),
        ("objects:\n^\t- name: A", "tab"),
        ("objects:\n-^\tchildren:\n    name: A", "tab"),
        ("objects:\n- name: A\n    active^: true", "check the indentation"),
        ("objects: [{name: ^? what}]", "bare ?; if it is part of a name, quote the name"),
        ("objects: [{tags: [^?, b]}]", "quote the name"),
        ("objects: [{tags: [^*.png]}]", "quote the name"),
        ("objects: [{name: C^:}]", "quote text that holds a colon"),
        ("objects: [{name^:A}]", "needs a space after it"),
        ("objects: [{name:^\xa0A}]", "no-break space"),
        ("objects: [{position^:[1, 2, 3]}]", "needs a space after it"),
        ('objects: [{name: "\\u^d83d"}]', "half of a character"),
        ("objects: [{name: slot^[1]}]", "quote the name"),
        ("objects:\n- name: ^@home", "cannot start with a bare @"),
        ("objects: [{name: A scale^: 2}]", "put a comma before the key"),
        ("objects: [&cube {}, ^*cub]", 'did you mean "cube"?'),
        ("objects: &all [{children: ^*all}]", "inside its own anchor"),
        ("objects: [{^<<: 1}]", "<< takes a map"),
        ("objects: ^!!python/tuple []", "plain data only"),
        ("objects: []\n^---\nui: []", "several YAML documents"),
        ("^- type: script\n  script: a", "wrap it in an object: objects:"),
        ("^- name: Cube", 'under "objects:"'),
        ("ui: [{components: [^{type: mesh}]}]", "3D component"),
        (with_component("^{script: a}"), 'needs a "type"'),
        (with_component("^{type: script}"), "needs the name of a file"),
        (with_component("{type: ^scrpt}"), 'did you mean "script"?'),
        (with_component("{type: mesh, ^colour: red}"), 'did you mean "color"?'),
        (with_component("{type: mesh, shape: ^spere}"), 'did you mean "sphere"?'),
        (with_component("{type: mesh, color: ^red}"), "#rrggbb"),
        (with_component("{type: mesh, model: ^../../x.obj}"), "leads outside"),
        (with_component("{type: light}, ^{type: light}"), "already has a light"),
        ("objects:\n- components:\n  - type: mesh\n    color:^ #ff0000", "quote it"),
        (with_params("^[1]"), "params must be a map"),
        (with_params("{^object: 1}"), 'cannot be named "object"'),
        (with_params("{^behavior: 1}"), 'cannot be named "behavior"'),
        (with_params("{id: [^9007199254740993]}"), "beyond 2^53"),
        (with_params("{id: ^-9007199254740993}"), "beyond 2^53"),
        (with_params("{speed: 1,^5}"), "decimal point"),
    ],
)
def test_a_problem_is_located_and_explained(project, marked, message):
    before = marked[: marked.index("^")].split("\n")
    (problem,) = project.problems(marked.replace("^", ""))
    assert str(problem).startswith(f"scenes/main.yaml:{len(before)}:{len(before[-1]) + 1}: ")
    assert message in problem.message


def test_every_problem_is_reported_once_and_in_order(project):
    found = project.problems("ui: 1\nobjects:\n- &a {nme: A}\n- *a\n- scale: big\n- children: [{active: 3}]")
    assert [problem.line for problem in found] == [1, 3, 5, 6]


def test_a_refused_scene_runs_nothing_and_leaves_the_old_one(project):
    project.script("old", 'function M.Update() print("old") end')
    project.script("a", 'print("new")')
    world = project.start({"Old": "old"})
    with pytest.raises(venus.SceneError):
        world.load_scene(project.write("bad.yaml", with_params("{}") + "- oops: 1"))
    world.step()
    assert project.printed() == ["old"]


@pytest.mark.parametrize("name", ["scenes/none.yaml", "scripts", "a\0b", "x" * 5000, "../none.yaml"], ids=range(5))
def test_an_unreadable_scene_is_a_scene_error(project, name):
    with pytest.raises(venus.SceneError) as caught:
        project.world().load_scene(name)
    assert [(problem.line, problem.column) for problem in caught.value.problems] == [(0, 0)]


def test_a_missing_script_is_no_reason_to_refuse_a_scene(project):
    world = project.load("objects:\n- name: A\n  components:\n  - {type: script, script: enemies/bat}")
    assert world.find("/A").exists
    assert list(map(str, world.errors)) == ["scenes/main.yaml:4: Load error: there is no file scripts/enemies/bat.lua"]


def test_a_number_out_of_range_is_clamped_with_a_warning(project, caplog):
    project.script("a", "function M.OnCreate(self) print(Camera.Get(self.object):GetFov()) end")
    world = project.load(with_component("{type: camera, fov: 500}, {type: script, script: a}"))
    assert (project.printed(), world.errors) == (["179"], [])
    assert caplog.messages == ["scenes/main.yaml:1:54: warning: fov goes from 1 to 179, so it is clamped"]


def flow(value):
    """JSON is YAML, except for its surrogate pairs."""
    text = json.dumps(value, ensure_ascii=False)
    return "".join(each if each.isascii() and each.isprintable() else f"\\U{ord(each):08x}" for each in text)


words = st.text(st.characters(codec="utf-8"), max_size=8)
scalars = st.booleans() | st.integers(-(2**53), 2**53) | st.floats(allow_nan=False, allow_infinity=False) | words
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, min_size=1), max_leaves=8
)
triples = st.lists(st.floats(-1e6, 1e6), min_size=3, max_size=3)
fields = {"name": words, "active": st.booleans(), "position": triples, "scale": triples}
objects = st.recursive(
    st.fixed_dictionaries(fields),
    lambda inner: st.fixed_dictionaries({**fields, "children": st.lists(inner, max_size=3)}),
    max_leaves=6,
)


@pytest.mark.slow
def test_generated_params_round_trip(project):
    world = project.world()

    @given(st.dictionaries(words.filter(lambda key: key not in ("object", "behavior")), values, max_size=4))
    def check(params):
        world.load_scene(project.write("main.yaml", with_params(flow(params)).encode()))
        behavior = world.find("/A").behavior("a")
        assert dict(behavior.state) == {**params, "object": behavior.object, "behavior": behavior}

    check()


def test_generated_scenes_round_trip(project):
    world = project.world()

    def compare(parent, entries):
        for built, entry in zip(parent.children, entries, strict=True):
            found = built.name, built.active, list(built.local_position), list(built.local_scale)
            assert found == tuple(entry[key] for key in fields)
            compare(built, entry.get("children", []))

    @given(st.lists(objects, max_size=3))
    def check(entries):
        world.load_scene(project.write("main.yaml", flow({"objects": [{"name": "Top", "children": entries}]}).encode()))
        compare(world.find("/Top"), entries)

    check()


@pytest.mark.slow
def test_mutated_text_loads_or_is_a_scene_error(project):
    world = project.world()
    pieces = [
        *"[]{},:-?&*!|>#%@'\"\\\n\t \0é\u2028\x85",
        "<<: ",
        "*cube",
        "---\n",
        "!!int ",
        "1e999",
        "~",
        "type: ",
        "",
    ]
    edit = st.tuples(st.sampled_from(range(len(RICH))), st.integers(0, 6), st.sampled_from(pieces))

    @settings(max_examples=500)
    @given(st.lists(edit, min_size=1, max_size=4))
    @example([(8, 0, " !%C0%80")])  # A tag whose escapes are not UTF-8.
    def check(edits):
        text = RICH
        for at, removed, piece in edits:
            text = text[:at] + piece + text[at + removed :]
        try:
            world.load_scene(project.write("main.yaml", text.encode()))
        except venus.SceneError as error:
            assert error.problems
            assert all(1 <= each.line <= len(text.splitlines()) + 1 and each.column >= 1 for each in error.problems)

    check()
