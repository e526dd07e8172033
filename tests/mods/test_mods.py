"""Mods: which load, what their names mean, and what a broken one costs."""

import pytest
from cli_rig import clean
from mod_rig import init
from system_rig import symlink
from waiting_rig import step_until

import venus

SHOW = "return {OnCreate = function(self) print(self.behavior:GetScriptName(), self.speed) end}"
TOWER = "components: [{type: script, script: gun, params: {speed: 2}}]"


def mod(project, name, files=(), rest="version: 1.10", folder="mods"):
    for file, text in {"mod.yaml": f"id: {name}\n{rest}", **dict(files)}.items():
        project.write(f"{folder}/{name}/{file}", text)
    return project.root / folder / name


def patch(speed):
    return f"components: [{{type: script, script: 'game:gun', params: {{speed: {speed}}}}}]"


def tower(project):
    project.write("scripts/gun.lua", "Script.Param('speed', 1) " + SHOW)
    project.write("prefabs/tower.yaml", TOWER)


@pytest.mark.parametrize(
    ("depends", "reason"),
    [
        ("{z: '>=1.9', game: 1.2}", None),
        ("[z, game >=1]", None),
        ("{z: '*'}", None),
        ("", None),
        ("{z: 1.11}", "z is 1.10"),
        ("{ghost: }", "missing"),
        ("[a]", "circular: a -> a"),
        ("\n  z: >=1.2", 'write ">=1.2"'),
        ("\n  z: *", 'write "*"'),
        ("{z: '^1'}", "must be a range"),
    ],
)
def test_dependencies(project, caplog, depends, reason):
    project.write("venus.yaml", "version: 1.2")
    mod(project, "a", rest=f"version: 1.0.0-beta\ndepends: {depends}")
    mod(project, "b", rest="version: 1\ndepends: [a]")
    mod(project, "z")
    loaded = [each.id for each in project.world().mods if each.loaded]
    assert loaded == (["z"] if reason else ["z", "a", "b"] if depends else ["a", "b", "z"])
    assert (reason in caplog.text and "needs a, which is skipped" in caplog.text) if reason else not caplog.text


def test_bare_names_follow_the_file_or_the_running_behavior(game):
    helper = """return {attach = function(o) return Behavior.Attach(o, 'show') end,
      mesh = function(o) return Mesh.Attach(o, {model = 'm.obj'}) end, set = function(m) m:SetModel('m.obj') end}"""
    mod(game, "a", {"scripts/lib.lua": helper, "scripts/show.lua": SHOW})
    body = """local lib = require('a:lib') lib.attach(self.object) local m = lib.mesh(self.object)
      print(m:GetModel()) lib.set(m) print(m:GetModel()) m:SetModel('game:m.obj') m:SetModel(m:GetModel())
      print(m:GetModel(), Script.Resolve('x'), self.object:GetPath()) Scene.Load('s')"""
    mod(game, "b", {**init(body), "scenes/s.yaml": ""})
    world, scenes = game.world(), []
    world.subscribe("venus:scene_loaded", scenes.append)
    world.step()
    assert game.printed() == ["a:show\tnil", "a:m.obj", "b:m.obj", "m.obj\tb:x\t/mods/b"]
    assert (scenes, world.errors) == (["b:s"], [])


@pytest.mark.parametrize(
    ("text", "speed"),
    [
        (patch(5), 5),
        (patch("fast"), 2),
        ("nme: [", 2),
        ("children: [{prefab: 'game:tower'}]", 2),
        ("components: [{type: kinematic_controller}]", 2),
    ],
)
def test_a_patch_never_fails_the_scene(project, caplog, text, speed):
    tower(project)
    mod(project, "a", {"patches/game/tower.yaml": text})
    world = project.load("objects: [{prefab: tower, components: [{type: rigid_body}]}]")
    assert (project.printed(), world.errors) == ([f"gun\t{speed}"], [])
    assert ("mods/a/patches/game/tower.yaml:" in caplog.text) == (speed == 2)


@pytest.mark.parametrize(
    ("own", "first", "second", "entered"),
    [
        ("idle", "nope", "null", "idle"),
        ("idle", "alert", "nope", "alert"),
        ("idle", "nope", "nor", "idle"),
        ("null", "nope", "null", None),
    ],
)
def test_a_patch_with_an_unknown_state_leaves_the_machine_as_it_was(project, caplog, own, first, second, entered):
    entry = "components: [{type: script, script: 'game:gun', fsm: %s}]"
    project.script(
        "gun", "for _, name in ipairs({'idle', 'alert'}) do M[name] = {enter = function() print(name) end} end"
    )
    project.write("prefabs/tower.yaml", entry % own)
    mod(project, "a", {"patches/game/tower.yaml": entry % first})
    mod(project, "b", {"patches/game/tower.yaml": entry % second, **init("Prefab.Instantiate('game:tower')")})
    world = project.load("objects: [{prefab: tower, components: [{type: script, script: gun, enabled: true}]}]")
    assert (project.printed(), world.errors) == ([entered] * 2 if entered else [], [])
    wrong = [f"mods/{name}/patches" for name, state in (("b", second), ("a", first)) if state in ("nope", "nor")]
    assert [text.partition("/game/tower.yaml:1:")[0] for text in caplog.messages] == wrong


@pytest.mark.parametrize("source", ["return {", "error('no')", "return { OnCreate = error }"])
def test_a_failing_init_costs_that_script_alone(project, source):
    mod(project, "a", {"scripts/init.lua": source, "scripts/lib.lua": "return 'lent'"})
    mod(project, "b", init("print(require('a:lib'))"), rest="version: 1\ndepends: [a]")
    world = project.load("")
    assert (project.printed(), [error.mod for error in world.errors]) == (["lent"], ["a"])


def test_assets_stay_in_their_mod(project, caplog):
    secret = project.write("assets/secret.png", "")
    folder = mod(
        project,
        "a",
        {"assets/Ship.obj": "", "scenes/s.yaml": "objects: [{components: [{type: mesh, model: shp.obj}]}]"},
    )
    symlink(folder / "assets/out.png", secret)
    symlink(project.root / "assets/in.obj", folder / "assets/Ship.obj")
    world = project.world()
    world.load_scene("a:s")
    assert "mods/a/scenes/s.yaml:1:" in caplog.text
    assert 'did you mean "Ship.obj"' in caplog.text
    assert world.asset_path("A:ship.OBJ") == folder / "assets/Ship.obj"
    for name in ("a:out.png", "a:../../../assets/secret.png", f"a:{secret}", "in.obj", "../mods/a/assets/Ship.obj"):
        with pytest.raises(ValueError, match="leads outside"):
            world.asset_path(name)


def test_a_mod_is_the_same_wherever_it_lies(project):
    for place in ("mods", "../elsewhere"):
        folder = mod(project, "a", init("print(math.random()) error('oops')"), folder=place)
        (error,) = project.load("", mods=[folder]).errors
        assert (error.mod, error.line, str(error).endswith("[mod a]")) == ("a", 1, True)
        assert (project.root / error.script).is_file()
    first, second = project.printed()
    assert first == second
    assert project.load("", mods=[]).find("/mods") is None


@pytest.mark.usefixtures("watch_clock")
def test_saved_patches_and_scripts_are_taken_in(project):
    tower(project)
    mod(project, "a", {"patches/game/tower.yaml": patch(5), **init("")})
    world, taken = project.load("objects: [{prefab: tower}]"), set()
    assert world.reload("a:init")
    world.subscribe("venus:reloaded", taken.add)
    world.watch()
    project.write("mods/a/patches/game/tower.yaml", patch(6))
    project.write("mods/a/scripts/init.lua", "return {}")
    step_until(world, lambda: len(taken) == 2)
    assert project.printed() == ["gun\t5", "gun\t6"]


def test_what_is_no_sound_mod_costs_nothing_else(project, caplog):
    mod(project, "a", init("print('a')"), rest="version: 1\ncolour: red")
    mod(project, "b", {"mod.yaml": "{id: A, version: 2}", **init("print('copy')")})
    mod(project, "c", {"mod.yaml": "{id: game, version: 2}"})
    mod(project, "d", {"scripts/init.lua": "return {", "patches/game/none.yaml": ""})
    for litter in ("mods/readme.txt", "mods/.git/config", "mods/e/notes.txt"):
        project.write(litter, "")
    symlink(project.root / "mods/f", mod(project, "f", init("print('f')"), folder="../elsewhere"))
    world = project.load("")
    assert project.printed() == ["a", "f"]
    assert [(each.id, each.loaded, len(each.problems)) for each in world.mods] == [
        *[("a", True, 1), ("d", True, 1), ("f", True, 0)],
        *[("A", False, 1), ("e", False, 1), ("game", False, 1)],
    ]
    assert [error.mod for error in world.errors] == ["d"]
    assert "mods/b/mod.yaml:1:6: the mod A is skipped: duplicate id" in caplog.text


def test_an_asset_param_means_the_file_that_its_writer_meant(project):
    show = """Script.Param('x', 'own', {type = 'asset'}) return {OnCreate = function(self) print(self.x) end}"""
    project.write("scripts/show.lua", show)
    prefab = "components: [{type: script, script: show}, {type: script, script: 'game:show', params: {x: p}}]"
    mod(project, "a", {"scripts/show.lua": show, "prefabs/p.yaml": prefab})
    project.load("objects: [{prefab: 'a:p'}, {components: [{type: script, script: 'a:show', params: {x: g}}]}]")
    assert project.printed() == ["a:own", "a:p", "game:g"]


@pytest.mark.slow
def test_the_command_line_runs_a_mods_scene(project):
    tower(project)
    body = "Prefab.Instantiate('game:tower', {params = {['game:gun'] = {speed = 9}}})"
    mod(project, "a", {"scenes/s.yaml": "objects: [{prefab: 'game:tower'}]", **init(body)})
    done = project.venus("run", "a:s", "--frames", 1)
    assert (done.returncode, done.stdout) == (0, "gun\t9\ngun\t2\n")


def test_a_tail_call_does_not_hide_the_mod_at_fault(project):
    project.write("scripts/lib.lua", "return function() error('no') end")
    project.write("mods/m/mod.yaml", "{id: m, version: 1}")
    project.write("mods/m/scripts/init.lua", "return { OnCreate = function() return require('game:lib')() end }")
    world = project.world()
    world.step()
    assert [(error.script, error.mod) for error in world.errors] == [("scripts/lib.lua", "m")]


@pytest.mark.parametrize("keeper", ["self.object", "root"])
def test_a_mod_that_keeps_too_much_loses_it_and_the_scene_loads(project, keeper):
    for mod, count in (("hog", 1000), ("modest", 5)):
        project.write(f"mods/{mod}/mod.yaml", f"{{id: {mod}, version: 1}}")
        project.write(
            f"mods/{mod}/scripts/init.lua",
            f"""return {{ OnCreate = function(self)
              local root = GameObject.Create("{mod} root")
              Scene.Keep(root)
              for _ = 1, {count} do pcall(GameObject.Create, "x", {keeper}) end
            end }}""",
        )
    project.write("mods/hog/mod.yaml", "{id: hog, version: 1, depends: [modest]}")
    world = project.load(f"objects: [{'{name: A}, ' * 50}]", limits=venus.Limits(objects=100))
    assert [(error.mod, "no room" in error.message) for error in world.errors] == [("hog", True)]
    assert world.find("A") and world.find("/mods/modest") and not world.find("hog root")


def test_a_copy_that_cannot_load_does_not_take_the_id(project):
    project.write("mods/t-1/mod.yaml", "{id: t, version: 1, depends: [ghost]}")
    project.write("mods/t-2/mod.yaml", "{id: t, version: 2}")
    assert [(mod.version, mod.loaded) for mod in project.world().mods] == [("2", True), ("1", False)]


@pytest.mark.slow
def test_a_mods_scene_by_its_path_is_in_the_project_and_stays_in_the_mod(project):
    project.write("prefabs/t.yaml", "name: T")
    project.write("mods/a/mod.yaml", "{id: a, version: 1}")
    project.write("mods/a/scripts/unused.lua", "")
    scene = project.write("mods/a/scenes/s.yaml", "objects: [{prefab: 'game:t'}]")
    assert project.venus("run", scene, "--frames", 0).returncode == 0
    symlink(scene.with_name("link.yaml"), project.write("private.yaml", ""))
    with pytest.raises(venus.SceneError, match="outside its mod"):
        project.world().load_scene("mods/a/scenes/link.yaml")


def test_the_list_of_mods_leaves_the_log_as_it_was(project, caplog):
    mod(project, "a", rest="")
    assert clean(project.root, "mods")[0].split() == ["a", "-", "skipped", "mods/a"]
    assert not caplog.text
    project.world()
    assert "the mod a is skipped" in caplog.text
