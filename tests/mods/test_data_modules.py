"""YAML and JSON modules, and the patches of mods over them."""

import json

import pytest
from cli_rig import clean, invoke
from hypothesis import given, settings
from hypothesis import strategies as st
from mod_rig import folder_mod, problems, zip_mod
from waiting_rig import step_until

import venus

PATCH = "patches/game/scripts/data/items.yaml"
HOLDER = "local items = require('data.items') function M.OnCreate(self) self.items, self.sword = items, items.sword end"


def load(project, **options):
    project.script("holder", HOLDER)
    world = project.start({"A": "holder"}, **options)
    return world, lambda: json.loads(json.dumps(project.run_in(world, "return require('data.items')")))


def test_values_are_as_params_have_them_under_any_keys(game):
    game.write(
        "scripts/d.yml", "{object: 0x10, objects: [a, ~, c], 1: one, '2': 007, 1.5: '1', true: .inf, n: , e: {}}"
    )
    shown = "print(d.object, d.objects[3], d[1], d['2'], type(d[1.5]), d['true'], d.n, next(d.e), d == require('d'))"
    assert game.lua("local d = require('d') " + shown) == ["16\tc\tone\t7\tstring\tinf\tnil\tnil\ttrue"]


TEXT = st.text(max_size=6) | st.sampled_from(["x" * n for n in (191, 192, 9000)] + ['\\"\r\n\0'])
VALUES = st.recursive(
    st.booleans() | st.integers(-(2**53), 2**53) | st.floats(allow_nan=False, allow_infinity=False) | TEXT,
    lambda inner: st.lists(inner, min_size=1, max_size=3) | st.dictionaries(TEXT, inner, min_size=1, max_size=3),
    max_leaves=8,
)


@pytest.mark.slow
@settings(max_examples=20)
@given(VALUES)
def test_json_arrives_whole(project, value):
    project.write("scripts/d.json", json.dumps([value], indent="\t").encode())
    project.script("a", "Take(require('d'))")
    taken = []
    with venus.World(project.root) as world:
        world.expose("Take")(lambda given: taken.append(given))
        world.create("A").attach("a")
    assert taken == [[value]]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("suffix", ["yaml", "JSON"])
def test_a_file_as_windows_saves_it(project, encoding, suffix):
    project.write(f"scripts/d.{suffix}", '{\r\n  "a": "é"\r\n}\r\n'.encode(encoding))
    assert project.lua("print(require('d').a)") == ["é"]


def test_lua_comes_first_and_data_is_no_behavior(project):
    for name in ("a1.yaml", "a2.yaml", "a3.yaml", "a3.json"):
        project.write(f"scripts/{name}", json.dumps([name]))
    for name in ("a1.lua", "a2/init.lua"):
        project.write(f"scripts/{name}", "return {'lua'}")
    assert project.lua("print(require('a1')[1], require('a2')[1], require('a3')[1], decode)") == [
        "lua\tlua\ta3.yaml\tnil"
    ]
    assert "a data module cannot be attached" in project.start({"A": "a3"}).errors[0].message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "text", "said"),
    [
        ("d.yaml", "a: 1\nb: [1\nc: 2", "d.yaml:"),
        ("d.yaml", "a: 1\na: 2", "d.yaml:2:1: duplicate key"),
        ("d.yaml", "a:\n  b: 99999999999999999", "d.yaml:2:6: b is beyond 2^53"),
        ("d.yaml", "[" * 70 + "]" * 70, "limit of 64 levels"),
        ("d.json", '{"a": 1,\n "a": 2}', "d.json:2:2: duplicate key"),
        ("d.json", '{"a":\r\n tru}', "d.json:2:2: this is not JSON"),
        ("d.json", '["NaN",\n NaN]', "d.json:2:2: this is not JSON: it has no NaN"),
        ("d.json", "[1,\n// two\n2]", "d.json:2:1: this is not JSON: it has no comments"),
        ("d.json", "[\n99999999999999999]", "d.json:2:1: the value is beyond 2^53"),
        ("d.json", "[" * 5000 + "]" * 5000, "limit of 64 levels"),
    ],
    ids=range(10),
)
def test_a_mistake_has_its_place(project, file, text, said):
    project.write(f"scripts/{file}", text.encode())
    assert said in str(project.lua_error("require('d')"))
    (finding,) = invoke(project.root, "check", "scenes/main.yaml").stdout.splitlines()
    assert said in finding.replace(" error:", "")


def test_doubtful_text_warns(project, caplog):
    project.write("scripts/d.yaml", "boss: no")
    assert project.lua("print(require('d').boss)") == ["no"]
    assert caplog.text.count('scripts/d.yaml:1:7: warning: boss is the text "no"') == 1
    assert "d.yaml:1:7: warning" in invoke(project.root, "check").stdout


def test_a_file_may_have_more_tables_than_a_chunk_has_constants(project):
    project.write("scripts/d.json", json.dumps({f"item{n}": {"n": n} for n in range(70_000)}))
    assert project.lua("print(require('d').item69999.n)") == ["69999"]


def test_patches_merge_in_mod_order(project):
    project.write("scripts/data/items.yaml", "sword: &s {damage: 1, tags: [a, b], fx: {x: 1}}\ncopy: *s\nstick: 1")
    folder_mod(project, "a", {PATCH: "sword: {damage: 2, tags: [c], fx: 3}\nstick:\nbow: {icon: 'a:bow.png', x: ~}"})
    zip_mod(project, "b", {PATCH.replace("yaml", "json"): '{"sword": {"damage": 3, "fx": {"y": 2}}}'})
    folder_mod(project, "c", {PATCH: "# Nothing yet"})
    assert load(project)[1]() == {
        "sword": {"damage": 3, "tags": ["c"], "fx": {"y": 2}},
        "copy": {"damage": 1, "tags": ["a", "b"], "fx": {"x": 1}},
        "bow": {"icon": "a:bow.png"},
    }


BOMB = "a0: &a0 [[], []]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(19))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "text", "said"),
    [
        (PATCH, "sword: 2\nsword: 3", "items.yaml:2:1: the patch is ignored: duplicate key"),
        (PATCH, "sword:2", "it must be a map, as scripts/data/items.yaml is"),
        (PATCH, BOMB, "over the limit"),
        (PATCH.replace("items", "itms"), "a: 1", 'did you mean "items"'),
        (PATCH.replace("yaml", "lua"), "return {}", "Lua cannot be patched"),
        ("patches/game/scripts/holder.yaml", "a: 1", "scripts/holder.lua is Lua"),
    ],
    ids=range(6),
)
def test_a_wrong_patch_is_left_out(project, caplog, file, text, said):
    project.write("scripts/data/items.yaml", "sword: 1")
    folder_mod(project, "a", {file: text})
    folder_mod(project, "b", {PATCH: "bow: 2"})
    world, items = load(project)
    assert items() == {"sword": 1, "bow": 2}
    (problem,) = problems(world, "a")
    assert said in problem and caplog.text.count(said) == 1
    assert f"mods/a/{file}" in invoke(project.root, "check").stdout


def test_a_mod_cannot_fill_the_memory_through_many_modules(project):
    for n in range(4):
        project.write(f"scripts/d{n}.yaml", "{}")
    folder_mod(project, "a", {f"patches/game/scripts/d{n}.yaml": f"junk: {[0] * 3000}" for n in range(4)})
    folder_mod(project, "b", {"patches/game/scripts/d3.yaml": "fine: 1"})
    world = project.world(limits=venus.Limits(memory=4))
    assert (len(problems(world, "a")), problems(world, "b")) == (3, [])


def test_a_path_that_names_a_prefab_means_the_prefab(project):
    project.write("prefabs/scripts/data/items.yaml", "name: Crate")
    project.write("scripts/data/items.yaml", "sword: 1")
    folder_mod(project, "a", {PATCH: "tags: [old]"})
    assert load(project)[1]() == {"sword": 1}
    assert clean(project.root, "check") == []


def test_an_edit_reaches_what_play_has_not_changed(project, watch_clock):
    project.write("scripts/data/items.yaml", "sword: {damage: 1, wear: 0}")
    folder_mod(project, "a", {"patches/game/scripts/data/.keep": ""})
    world, items = load(project)
    project.run_in(world, "require('data.items').sword.wear = 5")
    sword = world.find("A").behavior("holder").state
    world.watch()
    project.write("scripts/data/items.yaml", "sword: {damage: 2, wear: 1}")
    step_until(world, lambda: sword["sword"] == {"damage": 2, "wear": 5})
    project.write(f"mods/a/{PATCH}", "sword: {damage: 3}")
    step_until(world, lambda: sword["sword"] == {"damage": 3, "wear": 5})
    for file in (f"mods/a/{PATCH}", "scripts/data/items.yaml"):
        for text, said in (("", "the file is empty"), ("a: 1\na: 2", "duplicate key")):
            project.write(file, text)
            step_until(world, lambda: world.errors)
            assert world.errors[0].script == file and said in world.errors.pop().message
            assert items() == {"sword": {"damage": 3, "wear": 5}}


def test_a_save_takes_in_edits_and_other_mods(game, tmp_path):
    game.write("scripts/data/items.yaml", "sword: {damage: 1, wear: 0}")
    world, items = load(game)
    game.run_in(world, "require('data.items').sword.wear = 5")
    world.save(tmp_path / "save")
    before = world.hash()
    world.restore(tmp_path / "save")
    assert world.hash() == before

    (game.root / "scripts/data/items.yaml").unlink()
    game.write("scripts/data/items.json", '{"sword": {"damage": 2, "wear": 0}}')
    zip_mod(game, "a", {PATCH: "bow: 1"})
    world, items = load(game)
    world.restore(tmp_path / "save")
    assert items() == {"sword": {"damage": 2, "wear": 5}, "bow": 1}
    assert world.find("A").behavior("holder").state["sword"] == {"damage": 2, "wear": 5}
