"""Restoring a save after scripts and mods have been edited, added or removed."""

import shutil

import pytest

import venus


def saved(game, **scripts):
    for name, body in scripts.items():
        game.script(name, body)
    with game.start({name.upper(): name for name in scripts}) as world:
        world.step()
        world.save(game.root / "a.save")
    game.printed()


def restored(game):
    world = game.world()
    world.restore(game.root / "a.save")
    return world


def test_other_line_ends_are_no_edit(game):
    saved(game, a="local n = 0\nfunction M.Update() n = n + 1 print(n) end")
    path = game.root / "scripts/a.lua"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    restored(game).step()
    assert game.printed() == ["2"]


def test_a_migration_gets_the_version_and_one_that_fails_changes_nothing(game):
    saved(game, a="Script.Version(3) function M.OnCreate(self) self.gold = 7 end")
    before = (game.root / "a.save").read_bytes()
    game.script(
        "a", "Script.Version(4)\nScript.OnReload(function(self, from) self.coins = self.gold * from * self.rate end)"
    )
    game.script("b", "function M.Update() print('running') end function M.OnDestroy() print('destroyed') end")
    world = game.start({"B": "b"})
    running, digest = world.find("B"), world.hash()
    with pytest.raises(venus.SaveError, match=r"a.save: cannot restore: its migration failed: scripts/a.lua:2: .*rate"):
        world.restore(game.root / "a.save")
    assert (world.hash(), running.exists, (game.root / "a.save").read_bytes()) == (digest, True, before)
    world.step()
    game.script("a", "Script.Version(4) Script.OnReload(function(self, from) self.coins = self.gold * from end)")
    world.restore(game.root / "a.save")
    assert (world.find("A").behavior("a").state["coins"], game.printed()) == (21, ["running"])


@pytest.mark.parametrize("kept", [False, True])
def test_a_migration_that_loads_a_scene_does_so_at_once_and_forgets_the_old_one(game, caplog, kept):
    listens = "local function hear() end function M.OnCreate(self) self.behavior:Subscribe('x', hear) end"
    saved(game, a=listens, b="function M.OnCreate(self) Scene.Keep(self.object) end" if kept else "")
    (game.root / "scripts/b.lua").unlink()
    game.script("a", "Script.Version(2) Script.OnMigrate(function() Scene.Load('new') end) M.Update = error")
    game.write("scenes/new.yaml", "objects: [{name: New}]")
    world = restored(game)
    assert (world.find("A"), world.find("New").exists) == (None, True)
    world.step()
    world.save(game.root / "a.save")
    restored(game)
    assert ["the script b is gone" in each for each in caplog.messages] == [True, True] * kept


def test_a_hot_reload_gives_the_version_too(game):
    game.script("a", "Script.Version(2)")
    world = game.start({"A": "a"})
    game.script("a", "Script.Version(3) Script.OnReload(function(_, from) print(from) end)")
    assert world.reload("a") and game.printed() == ["2"]


@pytest.mark.slow
@pytest.mark.parametrize(("item", "count"), [("{ i }", 35_000), ("i", 260_000)])
def test_an_edited_module_near_the_memory_limit_is_no_obstacle(project, caplog, item, count):
    module = "return { f = print, all = {} }"
    project.write("scripts/lib.lua", module)
    project.script("a", f"local all = require('lib').all for i = 1, {count} do all[i] = {item} end")
    world = project.start({"A": "a"}, limits=venus.Limits(memory=6))
    world.save(project.root / "a.save")
    project.write("scripts/lib.lua", module + " -- edited")
    world.restore(project.root / "a.save")
    world.step()
    assert (world.errors, caplog.messages, project.run_in(world, "return #require('lib').all")) == ([], [], count)


def test_a_script_that_an_edited_class_library_made_functions_for_keeps_working(game):
    library = (
        "return function(c) c.__index = c c.new = function() return setmetatable({ by = '%s' }, c) end return c end"
    )
    game.write("scripts/class.lua", library % "old")
    saved(
        game,
        a="""local Dog = require("class")({ speak = function(self) return self.by end })
        function M.OnCreate(self) self.dog = Dog.new() end
        function M.Update(self) print(self.dog:speak(), Dog.new():speak(), getmetatable(self.dog) == Dog) end""",
    )
    game.write("scripts/class.lua", library % "new")
    restored(game).step()
    assert game.printed() == ["old\tnew\ttrue"]


def test_an_edited_script_registers_itself_with_the_saved_registry(game):
    game.write("scripts/items.lua", "return { uses = 0 }")
    item = "require('items').sword = { use = function() return '%s' end }"
    user = """local items = require("items")
        function M.Update() items.uses = items.uses + 1 print(items.uses, items.sword.use()) end"""
    saved(game, a=item % "old", b=user)
    game.script("a", item % "new")
    restored(game).step()
    assert game.printed() == ["2\tnew"]


@pytest.mark.slow
@pytest.mark.parametrize("absence", [None, "oops("])
def test_what_a_script_that_is_gone_had_is_carried_until_it_is_back(game, caplog, absence):
    source = """
        local Pet, fed = { kind = function() return "cat" end }, 0
        Pet.__index = Pet
        local function feed(self) fed = fed + 1 print(self.pet:kind(), self.pet.owner, fed, count) end
        function M.OnCreate(self)
          self.pet, count = setmetatable({ owner = self.object }, Pet), 5
          self.behavior:Every(0, feed)
        end
    """
    saved(game, a=source, b="function M.Update(self) self.n = (self.n or 0) + 1 end")
    path = game.root / "scripts/a.lua"
    path.unlink() if absence is None else path.write_text(absence)
    for _ in range(2):
        world = restored(game)
        world.step()
        assert (world.find("A").behavior("a"), len(world.errors)) == (None, bool(absence))
        world.save(game.root / "a.save")
    assert "scripts/a.lua: warning: the script a is gone" in caplog.text
    game.script("a", source)
    world = restored(game)
    world.step()
    assert (game.printed(), world.find("B").behavior("b").state["n"]) == (["cat\tGameObject(/A)\t2\t5"], 4)


@pytest.mark.usefixtures("work_clock")
def test_an_edit_revives_what_was_parked_or_halted(game):
    game.script("a", "function M.Update() error('x') end")
    game.script("b", "function M.Update() while true do end end")
    world = game.start({"A": "a", "B": "b"}, limits=venus.Limits(time=0.1))
    world.step(frames=4)
    world.save(game.root / "a.save")
    for name in "ab":
        game.script(name, f"function M.Update() print('{name}') end")
    restored(game).step()
    assert game.printed() == ["a", "b"]


def test_mods_that_are_new_start_and_those_that_are_gone_are_named_and_kept(game, caplog, tmp_path):
    def install(mod):
        game.write(f"mods/{mod}/mod.yaml", f"{{id: {mod}, version: 1.5}}")
        game.write(
            f"mods/{mod}/scripts/init.lua",
            f"""return {{
              OnCreate = function(self) self.n = 0 print("{mod} starts") end,
              Update = function(self) self.n = self.n + 1 print("{mod}", self.n) end,
            }}""",
        )

    install("old")
    saved(game, a="")
    shutil.move(game.root / "mods/old", tmp_path / "elsewhere")
    install("new")
    world = restored(game)
    world.step()
    world.save(game.root / "a.save")
    assert game.printed() == ["new starts", "new\t1"]
    assert "the mod old 1.5, which is not loaded" in caplog.text and "scripts/old:init" not in caplog.text
    world = game.world(mods=[tmp_path / "elsewhere", game.root / "mods/new"])
    world.restore(game.root / "a.save")
    world.step()
    assert sorted(game.printed()) == ["new\t2", "old\t2"]


def test_a_mod_that_did_not_load_when_the_game_was_saved_starts_once_it_is_mended(game):
    game.write("mods/moat/mod.yaml", "{id: moat, version: 1}")
    game.write("mods/moat/scripts/init.lua", "return {")
    saved(game, a="")
    game.write("mods/moat/scripts/init.lua", 'return { Update = function() print("moat") end }')
    world = restored(game)
    world.save(game.root / "a.save")
    world.restore(game.root / "a.save")
    world.step()
    assert game.printed() == ["moat"] and len(world.find("/mods").children) == 1


def test_a_mod_whose_id_changes_its_letter_case_does_not_start_twice(game):
    game.write("mods/m/mod.yaml", "{id: moat, version: 1}")
    game.write("mods/m/scripts/init.lua", 'return { Update = function() print("moat") end }')
    saved(game, a="")
    game.write("mods/m/mod.yaml", "{id: Moat, version: 1}")
    restored(game).step()
    assert game.printed() == ["moat"]


@pytest.mark.usefixtures("work_clock")
def test_what_was_stopped_is_named_and_runs_again_with_other_mods(project, caplog):
    project.script("a", "function M.Update() assert(Time.FrameCount() > 4) print('a') end")
    project.script(
        "b",
        """function M.OnCreate(self) self.behavior:Every(0, function() print("timer") end) end
        function M.Update() while Time.FrameCount() == 1 do end end""",
    )
    world = project.start({"A": "a", "B": "b"}, limits=venus.Limits(time=0.1))
    world.step(frames=4)
    world.save(project.root / "a.save")
    caplog.clear()
    restored(project).step()
    assert project.printed() == []
    assert [text.split(" when")[0] for text in caplog.messages] == [
        "scripts/b.lua:1: warning: the script was halted",
        "scripts/a.lua:1: warning: its behavior on /A was parked",
    ]
    project.write("mods/new/mod.yaml", "{id: new, version: 1}")
    restored(project).step()
    assert project.printed() == ["a", "timer"]


@pytest.mark.parametrize("slip", ["Script.OnMigrate(function(self) self.n = 0 error('slip') end)", "error('slip')"])
def test_a_mod_that_fails_is_carried_as_the_save_had_it_until_it_is_mended(project, slip):
    source = """Script.Version(%d) local M, STEP, seen = {}, %d, 0 %s
        function M.OnCreate(self)
          self.n = 0
          self.behavior:StartTask(function() while true do Task.Wait() seen = seen + 1 end end)
        end
        function M.Update(self) self.n = self.n + STEP print(self.n, seen) end
        return M"""
    project.write("mods/m/mod.yaml", "{id: m, version: 1}")
    project.write("mods/m/scripts/init.lua", source % (1, 1, ""))
    saved(project, a="function M.Update() print('game') end")
    project.write("mods/m/scripts/init.lua", source % (2, 10, slip))
    world = restored(project)
    world.step()
    world.save(project.root / "a.save")
    assert project.printed() == ["game"] and ["slip" in error.message for error in world.errors] == [True]
    project.write("mods/m/scripts/init.lua", source % (2, 100, "Script.OnMigrate(function(_, from) print(from) end)"))
    restored(project).step(frames=2)
    assert project.printed() == ["1", "101\t1", "game", "201\t2", "game"]


def test_what_a_mod_registered_goes_and_comes_back_with_it(project):
    project.write("scripts/items.lua", "return { 'stick' }")
    project.write("mods/m/mod.yaml", "{id: m, version: 1}")
    project.write("mods/m/scripts/init.lua", "table.insert(require('game:items'), 'sword') return {}")
    saved(project, a="local items = require('items') function M.Update() print(unpack(items)) end")
    for mods in ([], None):
        world = project.world(mods=mods)
        world.restore(project.root / "a.save")
        world.step()
        world.save(project.root / "a.save")
    assert project.printed() == ["stick", "stick\tsword"]


def test_old_code_that_a_reload_left_running_ends_at_a_restore(project, caplog):
    project.script(
        "a",
        """
        function M.OnCreate(self)
          self.behavior:Every(0, function() print("timer") end)
          self.behavior:StartTask(function()
            while true do Task.Wait() print("task") end
          end)
        end""",
    )
    world = project.start({"A": "a"})
    project.script("a", "Script.OnMigrate(function(_, from) print('migrate', from) end)")
    assert world.reload("a")
    world.step()
    world.save(project.root / "a.save")
    assert (project.printed(), caplog.messages) == (["timer", "task"], [])
    restored(project).step()
    assert project.printed() == ["migrate\t1"]
    assert {text.partition(" warning")[0] for text in caplog.messages} >= {"scripts/a.lua:2:", "scripts/a.lua:4:"}
