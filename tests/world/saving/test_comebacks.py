"""What a save keeps for scripts, mods and layers that are broken, older, gone or moved when it is opened."""

import shutil

import pytest
from mod_rig import script_mod

import venus

HERO = """
    local kills = 0
    function M.OnCreate(self) self.gold, kills = 5, 7 end
    function M.Update(self) print(self.gold, kills) end
"""


def reopened(project, world):
    """Saves and closes it, and gives a new world with that save."""
    world.save(project.root / "a.save")
    world.close()
    world = project.world()
    world.restore(project.root / "a.save")
    return world


def restore_with_hero(project, world, body):
    """Saves it, and restores that save once the hero's script has that body."""
    world.save(project.root / "a.save")
    project.script("hero", body)
    world.restore(project.root / "a.save")


@pytest.mark.parametrize("fault", ["syntax", "runtime", "module", "gone"])
@pytest.mark.parametrize("by", ["reload", "watch"])
def test_a_script_that_is_mended_after_a_restore_gets_its_data_back(project, watch_clock, fault, by):
    file = project.script("hero", HERO)
    world = project.start({"Hero": "hero"})
    hero = world.find("Hero")
    world.save(project.root / "a.save")
    project.script("hero", {"syntax": "if", "runtime": "error('no')"}.get(fault, "require('purse') " + HERO))
    if fault == "gone":
        file.unlink()
    world.restore(project.root / "a.save")
    assert hero.behaviors == []
    world.watch()
    mended = "purse" if fault == "module" else "hero"
    project.script(mended, "" if fault == "module" else HERO)
    if by == "reload":
        assert world.reload(mended)
    world.step()
    assert project.printed() == ["5\t7"]
    reopened(project, world).step()
    assert project.printed() == ["5\t7"]


def test_a_script_that_is_still_broken_keeps_its_data_waiting(project):
    project.script("hero", HERO)
    world = project.start({"Hero": "hero"})
    restore_with_hero(project, world, "if")
    for body in ("if if", "error('no')"):
        project.script("hero", body)
        assert not world.reload("hero")
    project.script("hero", HERO)
    reopened(project, world).step()
    assert project.printed() == ["5\t7"]


def test_a_mended_script_waits_for_a_running_one_whose_edit_is_refused(project, caplog):
    project.script("hero", HERO)
    project.script("orc", "function M.Update() print('orc') end")
    world = project.start({"Hero": "hero", "Orc": "orc"})
    restore_with_hero(project, world, "if")
    project.script("orc", "error('no')")
    project.script("hero", HERO)
    assert (world.reload("orc"), world.reload("hero"), world.step(), project.printed()) == (False, False, None, ["orc"])
    assert "once scripts/orc.lua loads too" in caplog.text
    project.script("orc", "function M.Update() print('grr') end")
    world.eval("Save.Write('late')")
    assert (world.reload("orc"), world.step(), project.printed()) == (True, None, ["5\t7", "grr"])
    assert world.eval("Save.Exists('late')")


def test_a_script_is_mended_by_an_edit_of_a_module_that_it_has_come_to_need(project):
    project.script("hero", HERO)
    project.script("tools", "")
    world = project.start({"Hero": "hero", "Tools": "tools"})
    restore_with_hero(project, world, "require('tools').prepare() " + HERO)
    world.eval("local o = GameObject.Find('Hero') if not Behavior.Get(o, 'hero') then Behavior.Attach(o, 'hero') end")
    project.script("tools", "function M.prepare() end")
    assert (world.reload("tools"), world.step(), project.printed()) == (True, None, ["5\t7"])


def test_an_unrelated_edit_is_a_plain_reload_while_a_script_waits(project):
    project.script("hero", HERO)
    project.script("orc", "")
    world = project.start({"Hero": "hero", "Orc": "orc"})
    restore_with_hero(project, world, "error('no')")
    loads, errors = [], len(world.errors)
    world.subscribe("venus:save_loaded", lambda: loads.append(1))
    project.script("orc", "M.hp = 1")
    assert (world.reload("orc"), loads, len(world.errors)) == (True, [], errors)


def test_a_broken_mod_starts_once_when_mended_and_is_silent_when_removed(project):
    folder = script_mod(project, "if")
    project.write("mods/extra/scripts/bad.lua", "if")
    world = project.load("objects: [{name: A}]")
    world.find("A").attach("extra:bad")
    world = reopened(project, reopened(project, world))
    script_mod(project, "function M.OnCreate() print('started') end")
    world = reopened(project, world)
    assert project.printed() == ["started"]
    world.save(project.root / "a.save")
    shutil.rmtree(folder)
    world = project.world()
    world.restore(project.root / "a.save")
    assert world.errors == []


@pytest.mark.parametrize("by", ["reload", "restore"])
def test_a_param_of_a_rejected_attach_never_passes_to_another_object(project, by):
    project.script("dog", "if")
    world = project.world()
    bone = world.create("Bone")
    world.create("Dog").attach("dog", params={"target": bone})
    bone.destroy()
    world.create("Other")
    project.script("dog", "function M.OnCreate(self) print(self.target:GetName()) end")
    world.reload("dog") if by == "reload" else reopened(project, world)
    assert project.printed() == ["nil"]


@pytest.mark.parametrize("place", ["rules.damage", "rules.steps[1]"])
@pytest.mark.parametrize(("gone", "expected"), [("a", 1100), ("b", 22), ("ab", 11)])
def test_the_wrappers_of_the_mods_that_remain_still_hold(project, place, gone, expected):
    project.script("rules", "function M.damage(n) return n + 1 end M.steps = {function(n) return n + 1 end}")
    project.script("hero", f"local rules = require('rules') function M.Update() print({place}(10)) end")
    hook = """
        local rules = require("game:rules")
        function M.OnCreate() local old = %s; %s = function(n) return old(n) * %d end end
    """
    folders = {name: script_mod(project, hook % (place, place, by), name) for name, by in (("a", 2), ("b", 100))}
    project.start({"Hero": "hero"}).save(project.root / "a.save")
    for name in gone:
        shutil.rmtree(folders[name])
    world = project.world()
    world.restore(project.root / "a.save")
    (world := reopened(project, world)).step()
    assert (project.printed(), world.errors) == ([str(expected)], [])


def test_a_server_leaves_such_a_script_for_its_next_start(project):
    project.script("hero", HERO)
    project.write("scenes/main.yaml", "objects: [{name: Hero, components: [{type: script, script: hero}]}]")
    for body in (HERO, "if", None):
        if body:
            project.script("hero", body)
        with project.world() as world:
            world.serve("scenes/main.yaml", room=project.root / "a.room", network=venus.SimulatedNetwork())
            if body == "if":
                project.script("hero", HERO)
                assert (world.reload("hero"), "online" in world.errors[-1].message) == (False, True)
            world.step()
    assert project.printed() == ["5\t7"] * 2


@pytest.mark.parametrize("broken", ["if", "Script.Param('speed', 'fast')"], ids=["script", "param"])
def test_an_attach_that_was_rejected_is_made_once_a_save_opens_with_it_mended(project, broken):
    project.script("door", broken.replace("'fast'", "true"))
    project.write("prefabs/door.yaml", "{name: Door, components: [{type: script, script: door, params: {speed: 3}}]}")
    world = project.load("objects: [{prefab: door}]")
    world.eval("Prefab.Instantiate('door', {params = {door = {key = GameObject.Find('Door')}}})")
    world = reopened(project, world)
    assert world.find("Door").behaviors == []
    project.script("door", "Script.Param('speed', 1) function M.OnCreate(self) print(self.speed, self.key) end")
    world = reopened(project, reopened(project, world))
    assert (project.printed(), world.errors) == (["3\tnil", "3\tGameObject(/Door)"], [])


def test_data_is_not_migrated_twice_after_a_roll_back(project, caplog):
    first = "function M.OnCreate(self) self.money = 5 end"
    second = """
        Script.Version(2)
        Script.OnMigrate(function(self, version) if version < 2 then self.money = self.money * 100 end end)
        function M.OnCreate(self) self.money = 500 end
    """
    project.script("purse", second)
    world = project.start({"New": "purse"})
    project.script("purse", first)
    world = reopened(project, world)
    assert "data of version 2, and this script is version 1" in caplog.text
    world.create("Old").attach("purse")
    world = reopened(project, world)
    project.script("purse", second)
    assert [each.behaviors[0].state["money"] for each in reopened(project, world).roots] == [500, 500]


def test_a_removed_mod_s_hooks_give_way_and_come_back_with_it(project, caplog):
    project.script(
        "rules", "local bonus = 0 M.listeners = {} function M.damage(n) bonus = bonus + 1 return n + bonus end"
    )
    project.script(
        "hero",
        """
        local rules = require("rules")
        function M.Update()
          for _, listener in ipairs(rules.listeners) do listener() end
          print(rules.damage(10))
        end
        """,
    )
    hooks = """
        local rules = require("game:rules")
        function M.OnCreate()
          local old = rules.damage
          function rules.damage(n) return old(n) * 2 end
          table.insert(rules.listeners, function() print("heard") end)
        end
    """
    folder = script_mod(project, hooks)
    world = project.start({"Hero": "hero"})
    world.step()
    assert project.printed() == ["heard", "22"]
    world.save(project.root / "a.save")
    shutil.rmtree(folder)
    world = project.world()
    world.restore(project.root / "a.save")
    world.step()
    (world := reopened(project, world)).step()
    assert (project.printed(), world.errors) == (["12", "13"], [])
    assert "scripts/hero.lua:3: warning: a function of extra:init, which is gone, does nothing" in caplog.text
    script_mod(project, hooks)
    (world := reopened(project, world)).step()
    assert (project.printed(), world.errors) == (["heard", "28"], [])


@pytest.mark.parametrize(
    "layers", ["default, pickup, enemy, shot", "shot, enemy, default", "default, Shot, new, ENEMY"]
)
def test_saved_colliders_stay_on_the_layers_of_their_names(project, layers):
    project.write("venus.yaml", "layers: [default, enemy, shot]")
    world = project.load(
        """
        objects:
          - {name: Orc, components: [{type: collider, layer: enemy, mask: [shot]}]}
          - {name: Other, components: [{type: collider, layer: 3}]}
        """
    )
    world.step()
    project.write("venus.yaml", f"layers: [{layers}]")
    world, names = reopened(project, world), layers.lower().split(", ")
    assert world.eval("Physics.OverlapSphere(Vector3.zero, 1, {mask = {'enemy'}})") == [world.find("Orc")]
    assert world.eval("Physics.OverlapSphere(Vector3.zero, 1, {mask = {'shot', 'default'}})") in ([], {})
    assert list(world.find("Orc").component("collider").mask) == [names.index("shot")]
    assert len(world.find("Other").component("collider").mask) == 32


@pytest.mark.parametrize("need", ["require('coins')", "require[[coins]]", "require('game:' .. 'coins.' .. 'lua')"])
def test_a_script_is_mended_by_an_edit_of_a_module_that_it_needs_through_another(project, need):
    project.script("hero", HERO)
    world = project.start({"Hero": "hero"})
    world.save(project.root / "a.save")
    project.script("hero", "require('purse') " + HERO)
    project.script("purse/init", need)
    project.script("coins", "if")
    world.restore(project.root / "a.save")
    project.script("coins", "")
    assert (world.reload("coins"), world.step(), project.printed()) == (True, None, ["5\t7"])
