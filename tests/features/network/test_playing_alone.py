"""Shared objects and players in a world that is offline."""

import subprocess
import sys

import pytest
from cli_rig import invoke
from sharing_rig import game, paths, script, shared

import venus

LOBBY = """
    local function joined(_, player, hero) print("joined", player, hero) end
    function M.OnCreate(self)
      print("lobby", GameObject.Find("/Player1"))
      self.behavior:Subscribe("venus:player_joined", joined)
    end
"""


def test_player_one_is_built_with_the_first_scene_and_joins_after_the_last_on_create(project):
    project.script("lobby", LOBBY)
    project.script("hero", "function M.OnCreate(self) print('hero', Networked.Get(self.object):GetOwner()) end")
    scene, world = game(project, f"{{name: Lobby, components: [{script('lobby')}]}}"), project.world()
    world.load_scene(scene)
    assert project.printed() == ["lobby\tGameObject(/Player1)", "hero\t1", "joined\t1\tGameObject(/Player1)"]
    world.save(project.root / "a.save")
    before = world.hash()
    world.restore(project.root / "a.save")
    assert world.hash() == before
    world.load_scene(scene)
    assert (project.printed(), paths(world)) == (["lobby\tGameObject(/Player1)"], ["/Lobby", "/Player1"])
    assert world.eval("Net.GetCharacter(1)") == world.find("/Player1")


def test_edit_mode_has_no_player_and_saves_the_component(project):
    scene, world = game(project, shared("Crate")), project.world(mode="edit")
    world.load_scene(scene)
    world.find("/Crate").patch({"networked": {"sync": ["hp"], "range": 5}})
    world.save_scene(scene)
    world.load_scene(scene)
    assert paths(world) == ["/Crate"]
    assert world.find("/Crate").get()["networked"]["sync"] == ["hp"]


def test_net_answers_for_a_world_that_is_its_own_server(project):
    project.script("far", "Script.RunOn('client'); function M.OnCreate() print('ran') end")
    world = project.world()
    world.load_scene(game(project, shared("Crate", script("far"), fields="owner: 2")))
    asked = "local o = GameObject.Find('Crate'); return {Net.IsServer(), Net.IsMine(o), Net.IsSimulated(o), %s}"
    answers = project.run_in(world, asked % "Net.GetPlayer(), Net.GetPlayers(), Net.GetCharacter(3) == nil")
    assert (answers, project.printed()) == ([True, True, True, 1, [1], True], ["ran"])


def test_an_emit_is_heard_at_once_as_a_copy(project):
    assert project.lua("""
        local sent = {n = 1}
        self.behavior:Subscribe("x", function(_, got, gap, v) print(got == sent, got.n, gap, v) end)
        Net.Emit("x", sent, nil, Vector3.up); Net.EmitTo(2, "x", {n = 2}); Net.EmitTo(1, "x", {n = 3})
    """) == ["false\t1\tnil\tVector3(0, 1, 0)", "false\t3\tnil\tnil"]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("Net.Emit('x', print)", "a function cannot be sent"),
        ("Net.Emit('x', self.object)", "/A cannot be sent, since it is not networked"),
        ("Net.Emit('x', {[{}] = 1})", "cannot be a key"),
        ("local t = {}; t.t = t; Net.Emit('x', t)", "16 levels"),
        ("Net.Emit('x', ('a'):rep(20000))", "16 KB"),
        ("Net.Emit('venus:x')", "only the engine"),
        ("Net.EmitTo(1.5, 'x')", "a player's number"),
        ("Networked.Attach(self.object)", "only in a scene or a prefab"),
        ("Networked.Detach(self.object)", "for life"),
        ("Script.RunOn('clint')", 'did you mean "client"'),
        ("Script.RunOn('client')", "file scope"),
    ],
)
def test_a_mistake_is_an_error_at_its_line(project, code, words):
    error = project.lua_error(code)
    assert (error.line, words in error.message) == (1, True), error.message


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        (shared("A", "{type: rigid_body}", fields="predict: true"), "predict cannot go with a rigid_body"),
        (shared("A", "{type: dynamic_character}", fields="predict: true"), "dynamic_character"),
        (shared("A", fields="sync: [object]"), "the engine sets self.object"),
    ],
)
def test_a_file_that_cannot_work_is_refused(project, entry, words):
    (problem,) = project.problems(f"objects: [{entry}]")
    assert words in problem.message


@pytest.mark.slow
@pytest.mark.parametrize(("hero", "words"), [("name: Hero", "needs a networked"), (None, "hero")])
def test_a_bad_player_prefab_is_reported_at_its_setting(project, hero, words):
    scene = game(project, hero=hero or "")
    if not hero:
        (project.root / "prefabs/hero.yaml").unlink()
    world = project.world()
    world.load_scene(scene)
    (error,) = world.errors
    assert (error.script, error.line, words in error.message) == ("venus.yaml", 1, True)
    assert "venus.yaml:1" in "".join(invoke(project.root, "check").stdout)
    server = project.world()
    with pytest.raises(venus.SceneError, match=f"venus.yaml:1.*{words}"):
        server.serve(scene, network=venus.SimulatedNetwork())
    assert server.net.status == "offline"


@pytest.mark.parametrize(
    ("name", "more", "said"),
    [
        ("helth", "", 'no script sets a field "helth", so it is never sent; did you mean "health"?'),
        ("lives", "", 'no script sets a field "lives", so it is never sent'),
        ("health", "", None),
        ("speed", "", None),
        ("lives", "Script.Param('lives', 3)", None),
        ("lives", "function M.Update(self) Behavior.Get(self.object, 'life'):GetSelf().lives = 1 end", None),
        ("lives", "function M.Update(self) self['li' .. 'ves'] = 1 end", None),
    ],
)
def test_check_finds_a_synced_field_that_no_script_sets(project, name, more, said):
    project.script("life", f"function M.OnCreate(self) self.health = 3 end {more}")
    script = "{type: script, script: life}" if "Param" in more else "{type: script, script: life, params: {speed: 1}}"
    project.write("prefabs/a.yaml", f"components:\n- {{type: networked, sync_owner: [{name}]}}\n- {script}")
    wanted = [f"prefabs/a.yaml:2:34: warning: {said}"] if said else []
    assert invoke(project.root, "check").stdout.splitlines() == wanted


def test_playing_alone_imports_nothing_of_sessions(project):
    game(project, shared("Crate"))
    code = "import sys, venus; w = venus.World('.'); w.load_scene('scenes/main.yaml'); w.step(); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], cwd=project.root, capture_output=True, text=True, check=True)
    assert not {"qh3", "cryptography", "venus._features.network.sharing.catalog"} & set(done.stdout.split())
