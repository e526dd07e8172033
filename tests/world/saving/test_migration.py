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


def test_self_is_kept_file_scope_starts_over_and_code_is_found_by_name(game, caplog):
    source = """
        %(top)s
        local Dog, count = {}, 0
        Dog.__index = Dog
        function Dog:speak() return "%(word)s " .. self.name end
        local function bark(self) count = count + 1 print(self.dog:speak(), count, self.config.n, self.size) end
        local CONFIG = { n = %(n)d }
        M.idle = { update = function(_, _, data) data.ticks = (data.ticks or 0) + 1 print("%(word)s", data.ticks) end }
        function M.OnCreate(self)
          self.dog, self.config = setmetatable({ name = "Rex" }, Dog), CONFIG
          self.behavior:Every(0, bark)
          FixedUpdateFSM.Attach(self.behavior, "idle")
        end
    """
    saved(game, a=source % {"top": "", "word": "woof", "n": 1})
    game.script("a", source % {"top": "local function other() end Script.Param('size', 4)", "word": "yap", "n": 2})
    restored(game).step()
    assert (game.printed(), caplog.messages) == (["yap\t2", "yap Rex\t1\t1\t4"], [])


def test_other_line_ends_are_no_edit(game):
    saved(game, a="local n = 0\nfunction M.Update() n = n + 1 print(n) end")
    path = game.root / "scripts/a.lua"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    restored(game).step()
    assert game.printed() == ["2"]


def test_a_function_that_the_edit_removed_is_named(game, caplog):
    saved(game, a="local function bark() end function M.OnCreate(self) self.f = bark self.behavior:Every(0, bark) end")
    game.script("a", "function M.Update(self) print(self.f) end")
    world = restored(game)
    world.step()
    assert (game.printed(), world.errors) == (["nil"], [])
    assert 'the save refers to "bark"' in caplog.text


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


def test_a_hot_reload_gives_the_version_too(game):
    game.script("a", "Script.Version(2)")
    world = game.start({"A": "a"})
    game.script("a", "Script.Version(3) Script.OnReload(function(_, from) print(from) end)")
    assert world.reload("a") and game.printed() == ["2"]


def test_an_edited_module_starts_over_and_those_that_use_it_do_not(game):
    module = "local calls = 0 return { say = function() calls = calls + 1 return '%s ' .. calls end }"
    game.write("scripts/lib.lua", module % "old")
    saved(
        game,
        a="""local lib, n = require("lib"), 0 local say = lib.say
        function M.Update() n = n + 1 print(n, lib.say(), say(), lib == require("lib")) end""",
    )
    game.write("scripts/lib.lua", module % "new")
    restored(game).step()
    assert game.printed() == ["2\tnew 1\tnew 2\ttrue"]


@pytest.mark.slow
@pytest.mark.parametrize("keep", ["hooks[#hooks + 1] = fn", "hooks[fn] = true", "hooks.a = { fn }", "last = fn"])
def test_what_an_edited_module_forgets_is_named(game, caplog, keep):
    module = f"local hooks = {{}} return {{ on = function(fn) {keep} end }}"
    game.write("scripts/lib.lua", module)
    saved(game, a='require("lib").on(function() end)', b='local lib = require("lib") function M.Update() end')
    restored(game)
    assert not caplog.messages
    game.write("scripts/lib.lua", module + " -- edited")
    restored(game)
    (message,) = caplog.messages
    assert "scripts/a.lua:1" in message and "scripts/lib.lua was edited since the save" in message


REGISTRY = "local items, level = { stick = { damage = 1 } }, 1 return { add = function(k, v) %s end, get = %s }"
GETTER = "function() return items, level end"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keep", "user", "path"),
    [
        ("items[k] = v", "lib.add('sword', { damage = 3 })", "items.sword.damage"),
        ("items[k] = v", "function M.OnCreate() lib.add('sword', {}) end", "items.sword"),
        ("items[#items + 1] = k", "lib.add('sword')", "items.1"),
        ("items[v] = k", "function M.OnCreate(self) lib.add(1, self.object) end", "items[...]"),
        ("level = v", "lib.add('level', 3)", "level"),
        ("items.stick[k] = v", "lib.add('damage', 3)", "items.stick.damage"),
        ("last = v", "function M.OnCreate() lib.add('at', Vector3.up) end", "last"),
        ("", "lib.extra = false", "M.extra"),
    ],
)
@pytest.mark.parametrize("name", ["items", "renamed"])
def test_data_that_an_edited_module_forgets_is_named(project, caplog, keep, user, path, name):
    module = REGISTRY % (keep, GETTER)
    project.write("scripts/lib.lua", module)
    saved(project, a=f"local lib = require('lib') {user}")
    project.write("scripts/lib.lua", module.replace("items", name) + " -- edited")
    restored(project)
    (message,) = caplog.messages
    assert message.startswith("scripts/lib.lua:1: warning: scripts/lib.lua was edited") and "OnReload" in message
    assert f'such as "{path}"' in message


@pytest.mark.parametrize(
    ("user", "edited"),
    [
        ("", False),
        ("local function add() lib.add('sword', { damage = 3 }) end add() Script.OnReload(add)", False),
        ("lib.add('sword', { damage = 3 })", True),
    ],
)
def test_an_edited_module_that_forgets_nothing_gets_no_warning(project, caplog, user, edited):
    module, source = REGISTRY % ("items[k] = v", GETTER), f"local lib = require('lib') {user}"
    project.write("scripts/lib.lua", module)
    saved(project, a=source, b="require('lib')")
    project.write("scripts/lib.lua", module.replace("1", "2").replace("items", "renamed").replace("level", "rank"))
    project.script("a", source + " -- edited" * edited)
    restored(project)
    assert caplog.messages == []


@pytest.mark.parametrize(
    "holder", ["self.bag = Bag", "self.all = { [{}] = Bag }", "self.top = { bag = Bag, f = print }"]
)
def test_a_selfs_table_keeps_its_data_though_it_holds_a_function(game, caplog, holder):
    source = """
        local Bag = { gold = 0, gems = {}, show = function(bag) return "%s " .. bag.gold .. " " .. #bag.gems end }
        function M.OnCreate(self) %s Bag.gold, Bag.gems[1] = 7, "ruby" end
        %s
    """
    update = """function Bag.new() return "added" end
        function M.Update(self)
          local bag = self.bag or self.top and self.top.bag or select(2, next(self.all))
          print(bag:show(), bag.new(), Bag:show())
        end"""
    saved(game, a=source % ("old", holder, ""))
    game.script("a", source % ("new", holder, update))
    restored(game).step()
    assert (game.printed(), caplog.messages) == (["new 7 1\tadded\tnew 0 0"], [])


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
    assert world.errors == [] and "M.all.1" in caplog.text


def test_a_class_or_a_table_with_the_same_data_is_the_edited_chunks_own(game):
    source = """
        local Dog, Methods, goblin = { legs = %(n)d }, { n = %(n)d, f = print }, { at = Vector3.up, { 1 }, f = print }
        Dog.__index, M.n, M.idle = Dog, %(n)d, { update = print }
        function M.OnCreate(self)
          self.all, self.child = { Dog, Methods, goblin, M, M.idle }, setmetatable({}, { __index = Methods })
        end
        function M.Update(self)
          for i, each in ipairs({ Dog, Methods, goblin, M, M.idle }) do print(self.all[i] == each) end
        end
    """
    saved(game, a=source % {"n": 1})
    game.script("a", source % {"n": 2})
    restored(game).step()
    assert game.printed() == ["true"] * 5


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
