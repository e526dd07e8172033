"""The one rule for an edit, by a restore and by a hot reload."""

import pytest
from cli_rig import invoke

from venus import SaveError


class Play:
    def __init__(self, project, how, caplog):
        self.project, self.how, self.caplog, self.world = project, how, caplog, None

    def start(self, frames=1, attach="a", **scripts):
        for name, body in scripts.items():
            self.project.script(name, body)
        self.world = self.project.start({name.upper(): name for name in attach})
        return self.step(frames)

    def step(self, frames=1):
        """What the last frame printed."""
        for _ in range(frames):
            self.project.printed()
            self.world.step()
        assert self.world.errors == []
        return " ".join(" ".join(self.project.printed()).split())

    def edit(self, script, *texts):
        """Replaces each text with the next, and gives the warnings."""
        path, save = self.project.root / f"scripts/{script}.lua", self.project.root / "a.save"
        if self.how == "restore":
            self.world.save(save)
        source = path.read_text("utf-8") + "-- Edited.\n"
        for old, new in zip(texts[::2], texts[1::2], strict=True):
            assert old in source
            source = source.replace(old, new)
        path.write_text(source)
        self.caplog.clear()
        if self.how == "restore":
            self.world = self.project.world(seed=99)
            self.world.restore(save)
        else:
            assert self.world.reload(script), self.world.errors
        return [text.replace(" warning:", "") for text in self.caplog.messages]


@pytest.fixture(params=["restore", "reload"])
def play(request, project, caplog):
    return Play(project, request.param, caplog)


# The file's scope, what play does, what is shown, the edit, and what is shown after it.
DATA = {
    "constants": (
        "local A, b = 1, 2 C, d = 3, 4",
        "b, d = 20, 40",
        "A, b, C, d",
        ("1, 2", "5, 6", "3, 4", "7, 8"),
        "5 20 7 40",
    ),
    "put back": ("local n = 1", "n = 2 n = 1", "n", ("local n = 1", "local n = 3"), "3"),
    "set to nil": ("local n, m = 1 G = 1", "n, m, G = nil, 2, nil", "n, m, G", ("= 1", "= 3"), "nil 2 nil"),
    "NaN": ("local t = { 0 / 0, n = 0 / 0 }", "", "t[1], t.n", ("0 / 0", "1"), "1 1"),
    "vectors": (
        "local a, b = Vector3.new(1, 1, 1), Vector3.new(1, 1, 1)",
        "a.x = 5",
        "a.y, b.y",
        ("(1, 1, 1)", "(2, 2, 2)"),
        "1 2",
    ),
    "a hidden local": (
        "local n = 1 local function first(by) n = n + by return n end local n = 2",
        "first(10)",
        "first(0), n",
        ("n = 1", "n = 3", "n = 2", "n = 4"),
        "11 4",
    ),
    "a block's local": (
        "do local n, by = 0, 1 function M.bump() n = n + by return n end end",
        "M.bump()",
        "M.bump()",
        ("0, 1", "50, 100"),
        "102",
    ),
    "a factory's closure": (
        "local function counter(by) local n = 0 return function() n = n + by return n end end local count = counter(1)",
        "count()",
        "count()",
        ("counter(1)", "counter(100)"),
        "102",
    ),
    "a replaced table": (
        "local t = { a = 1 }",
        "t = { a = 1 }",
        "t.a, t.b",
        ("local t = { a = 1", "local t = { a = 2, b = 2"),
        "1 nil",
    ),
    "a table pointed elsewhere": (
        "local levels = { one = { n = 1 }, two = { n = 1 } } local at = { now = levels.one }",
        "at.now = levels.two",
        "at.now == levels.two, levels.one.n, levels.two.n",
        ("one = { n = 1 }, two = { n = 1 }", "one = { n = 2 }, two = { n = 3 }"),
        "true 2 3",
    ),
    "a variable pointed elsewhere": (
        "local levels = { two = { n = 1 } } local now = { n = 1 }",
        "now = levels.two",
        "now == levels.two, now.n",
        ("two = { n = 1", "two = { n = 3", "now = { n = 1", "now = { n = 2"),
        "true 3",
    ),
    "a chosen function": (
        "local function walk() return 'walk' end local function run() return 'run' end local mode = walk",
        "mode = run",
        "mode(), walk()",
        ("'run'", "'fast'", "'walk'", "'slow'"),
        "fast slow",
    ),
    "an element that is held": (
        "local items = { { id = 'axe', n = 1 }, { id = 'bow', n = 2 } }",
        "self.item = items[2]",
        "self.item.id, self.item.n, self.item == items[3]",
        ("{ { id", "{ { id = 'cap' }, { id", "n = 2", "n = 5"),
        "bow 5 true",
    ),
    "sparse keys": (
        "local t = { [3] = 1, [7] = 1 }",
        "t[3] = 9",
        "t[3], t[7], t[8]",
        ("[7] = 1", "[7] = 2, [8] = 2"),
        "9 2 2",
    ),
    "tables and functions as keys": (
        "local key, set = { id = 1 }, {} set[key], set[{ id = 2 }], set[function() end] = 1, 1, 1",
        "set[key] = 9",
        "(function() local sum = 0 for _, n in pairs(set) do sum = sum + n end return sum end)()",
        ("= 1, 1, 1", "= 10, 10, 10"),
        "29",
    ),
    "a cycle": (
        "local t = { n = 1, m = 1 } t.t = t",
        "t.m = 5",
        "t.t.t.n, t.t.m, t.t == t",
        ("n = 1, m = 1", "n = 2, m = 2"),
        "2 5 true",
    ),
    "a library's additions": (
        "function math.twice(n) return 2 * n end math.calls = 0",
        "math.calls = 4",
        "math.twice(1), math.calls, math.floor(1.5)",
        ("2 * n", "3 * n"),
        "3 4 1",
    ),
    "a generator": (
        "local ids = coroutine.wrap(function() for i = 1, 9 do coroutine.yield('a' .. i) end end)",
        "ids()",
        "ids()",
        ("'a'", "'b'"),
        "b3",
    ),
    "the engine's functions": (
        "local random, find, show = math.random, GameObject.Find, print",
        "",
        "random == math.random, find == GameObject.Find, show == print, find('A') == self.object",
        (),
        "true true true true",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize(("scope", "played", "shown", "edit", "after"), DATA.values(), ids=DATA)
def test_what_play_changed_is_kept_and_the_rest_is_new(play, scope, played, shown, edit, after):
    play.start(a=f"{scope}\nfunction M.OnCreate(self) {played} end\nfunction M.Update(self) print({shown}) end")
    assert (play.edit("a", *edit), play.step()) == ([], after)


def test_after_an_edit_play_is_compared_with_the_new_files(play):
    play.start(a="local t = { n = 1, list = { 1 } } function M.Update() print(t.n, t.list[1], t.more and t.more.n) end")
    play.edit("a", "n = 1, list = { 1 }", "n = 2, list = { 2 }, more = { n = 2 }")
    play.edit("a", "2", "3")
    assert play.step() == "3 3 3"


def test_what_the_files_have_no_place_for_is_named(play):
    play.start(
        a="""local gold, shop, bag, SAME = 0, { axe = { n = 1 }, bow = 1 }, { "a", "b" }, 1 score, RANGE = 0, 1
        function M.OnCreate() gold, score, shop.axe.n, bag[2] = SAME, 1, 0, nil end
        function M.Update() print(shop.axe.n, shop.bow, score, #bag) end"""
    )
    warnings = play.edit(
        "a", "gold", "coins", "SAME", "ONE", "axe = { n = 1 }, bow = 1", "", "score, RANGE = 0, 1", "", '"b"', '"c"'
    )
    assert sorted(text.split('"')[1] for text in warnings) == ["bag", "gold", "score", "shop.axe"]
    assert play.step() == "0 nil nil 1"


def test_files_run_again_with_the_time_and_the_random_numbers_that_they_had(play):
    late = "local roll, at = math.random(1e9), Time.FrameCount() function M.Update() print(roll + 0, at) end"
    play.start(3, attach="", b=late)
    play.world.create("B").attach("b")
    roll, at = play.step(2).split()
    play.edit("b", "math.random(1e9), Time", "math.random(1e9) + 1, 1 + Time")
    assert (at, play.step()) == ("3", f"{int(roll) + 1} 4")


def test_a_registry_has_each_entry_once_with_what_play_did_to_it(play):
    play.start(
        lib="M.all, M.hooks = {}, {} function M.add(id, def) M.all[id] = def M.hooks[#M.hooks + 1] = def.hook end",
        b="require('lib').add('b', { cost = 1, uses = 0, hook = function() return 'b' end })",
        c="require('lib').add('c', { cost = 2, uses = 0, hook = function() return 'c' end })",
        a="""local lib = require("lib")
        function M.Update()
          require("b") require("c")
          lib.all.b.uses = lib.all.b.uses + 1
          print(lib.all.b.cost, lib.all.b.uses, #lib.hooks, lib.hooks[1](), lib.hooks[2]())
        end""",
    )
    assert (play.edit("b", "cost = 1", "cost = 5", "return 'b'", "return 'B'"), play.step()) == ([], "5 2 2 B c")
    assert (play.edit("lib"), play.step()) == ([], "5 3 2 B c")


def test_an_edit_may_require_a_module_that_others_have_filled(play):
    play.start(
        attach="ab",
        lib="M.n = 0",
        b="local lib = require('lib') lib.b = 1 function M.OnCreate() lib.n = 7 end",
        a="function M.Update() print(0) end",
    )
    play.edit(
        "a", "function M", "local lib = require('lib') lib.a = 2 function M", "print(0)", "print(lib.a, lib.b, lib.n)"
    )
    assert play.step() == "2 1 7"


CLASSES = {
    "copied methods": """return function(parent)
          local class = {}
          for key, value in pairs(parent or {}) do class[key] = value end
          class.__index = class
          return setmetatable(class, { __call = function() return setmetatable({}, class) end })
        end""",
    "hidden tables": """return function(parent)
          local methods = {}
          methods.__index = methods
          local class = { methods = methods, subclasses = setmetatable({}, { __mode = "k" }) }
          if parent then setmetatable(methods, parent.methods) parent.subclasses[class] = true end
          return setmetatable(class, {
            __newindex = function(_, key, value) methods[key] = value end,
            __call = function() return setmetatable({}, methods) end,
          })
        end""",
}


@pytest.mark.parametrize("library", CLASSES.values(), ids=CLASSES)
def test_instances_get_new_and_added_methods(play, library):
    play.project.write("scripts/class.lua", library)
    play.start(
        a="""local class = require("class")
        local Unit = class()
        function Unit:hit() return 1 end
        local Orc = class(Unit)
        function M.OnCreate(self) self.orc = Orc() end
        function M.Update(self) print(self.orc:hit(), getmetatable(self.orc) == getmetatable(Orc())) end"""
    )
    assert play.edit("a", "return 1 end", "return self:base() + 1 end function Unit:base() return 5 end") == []
    assert (play.step(), play.edit("class"), play.step()) == ("6 true", [], "6 true")


def test_what_file_scope_did_to_the_game_is_not_done_again_and_what_is_new_is(play):
    play.project.write("prefabs/p.yaml", "name: P")
    play.start(
        b="function M.OnCreate() print('b') end",
        a="""local one, two, spawned = GameObject.Create("X"), GameObject.Create("X"), Prefab.Instantiate("p")
        local mesh = Mesh.Attach(one)
        Mesh.Attach(two):SetColor("#ff0000") Behavior.Attach(one, "b")
        one:SetPosition(Vector3.one) Time.SetTimeScale(2) GameObject.Find("A"):Translate(Vector3.up) --more
        function M.OnCreate() two:Destroy() one:SetPosition(Vector3.zero) Time.SetTimeScale(3) end
        function M.Update(self)
          print(one:GetPosition().x, GameObject.Exists(two), mesh == Mesh.Get(one), #Behavior.GetAll(one),
            spawned == GameObject.Find("p") or spawned == GameObject.Find("P"), Time.GetTimeScale(),
            self.object:GetPosition().y, self.object:HasTag("t"), one:Find("New") and one:Find("New"):HasTag("t"))
        end""",
    )
    more = "GameObject.Create('New', one):AddTag('t') GameObject.Find('A'):AddTag('t')"
    assert play.edit("a", "Vector3.one", "Vector3.one * 2", "--more", more) == []
    assert play.step() == "0 false true 1 true 3 1 true true"
    assert (play.edit("a"), len(play.world.find("X").children)) == ([], 1)


def test_a_handle_that_file_scope_found_is_kept_if_the_object_is_gone(play):
    play.start(
        attach="ba",
        b="",
        a="""local boss, WORD = GameObject.Find("B"), "old"
        local name = GameObject.Find("B"):GetName()
        function M.OnCreate(self) self.boss = boss boss:Destroy() end
        function M.Update(self) print(boss == self.boss, name, WORD) end""",
    )
    assert (play.edit("a", '"old"', '"new"'), play.step()) == ([], "true B new")


def test_a_refused_edit_changes_nothing(project):
    project.script("b", "function M.OnCreate() print('b') end")
    project.script("a", "local n = 0 function M.Update() n = n + 1 print(n, Time.GetTimeScale()) end")
    world = project.start({"A": "a"})
    project.script(
        "a",
        """local a = GameObject.Find("A")
        Behavior.Attach(GameObject.Create("New"), "b") Mesh.Attach(a) a:SetName("Other") Time.SetTimeScale(2)
        error("typo")""",
    )
    assert not world.reload("a")
    world.step()
    assert (project.printed(), world.find("New"), "mesh" in world.find("A").get()) == (["1\t1"], None, False)


def test_a_mistake_in_a_new_change_at_file_scope_has_its_line(project):
    project.script("a", "")
    world = project.start({"A": "a"})
    project.script("a", "local n = 1\n\nTime.SetTimeScale('fast')")
    world.reload("a")
    assert [str(error)[:38] for error in world.errors] == ["scripts/a.lua:3: Time.SetTimeScale: ar"]


def test_a_script_that_restarts_has_its_own_scope_start_over(play):
    play.start(
        lib="M.n = 0",
        a="""local lib, n, bag, Dog = require("lib"), 0, { gold = 0 }, {}
        Dog.__index = Dog
        function Dog.speak() return "old" end
        Script.OnReload(function() end)
        function M.OnCreate(self) self.bag, self.dog, bag.gold, n, G, lib.n = bag, setmetatable({}, Dog), 7, 7, 7, 7 end
        function M.Update(self) print(n, G, bag.gold, self.bag.gold, lib.n, self.dog.speak()) end""",
    )
    assert (play.edit("a", '"old"', '"new"'), play.step()) == ([], "0 nil 0 7 7 new")


TIMERS = """local WORD = "w"
function M.OnCreate(self)
  local n = 0
  self.behavior:Subscribe("one", function() print("a") end)
  self.behavior:Subscribe("two", function() print("b", n) end)
end
function M.Update() Events.Emit("one") Events.Emit("two") end"""
ONE, TWO = (line.strip() for line in TIMERS.splitlines()[3:5])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edit", "after"),
    [
        ((ONE, "--1", TWO, ONE.replace('"a"', '"A"'), "--1", TWO.replace('"b"', '"B"')), "A B 0"),
        (('print("a")', "print(WORD)"), "w b 0"),
        (('"one", function() print("a")', '"uno", function() print("A")'), "A b 0"),
        (("M.", "Mod.", "local WORD", "local Mod = M local WORD"), "a b 0"),
        ((ONE, ONE + ' self.behavior:Subscribe("new", function() print("c") end)'), "a b 0"),
    ],
    ids=["swapped", "a new file-scope local", "another event", "another table", "one more"],
)
def test_a_function_is_found_by_name_and_never_by_position(play, edit, after):
    play.start(a=TIMERS)
    assert (play.edit("a", *edit), play.step()) == ([], after)


@pytest.mark.parametrize("new", ["", ONE.replace('"a"', "n"), ONE.replace('"a"', "1, 2") + ONE.replace('"a"', "3, 4")])
def test_one_that_is_gone_ambiguous_or_short_of_an_upvalue_stays_or_ends(play, new):
    play.start(a=TIMERS)
    warnings = [text[:16] for text in play.edit("a", ONE, new)]
    assert (warnings, play.step()) == (([], "a b 0") if play.how == "reload" else (["scripts/a.lua:4:"], "b 0"))


QUEST = """local function say(word, ...)
  local unused = { word }
  Task.Wait(0)
  print(word)
end
local function quest(self)
  for lap = 1, 3 do
    say("x")
    say("x")
  end
end
Script.OnMigrate(function(self) self.migrated = true end)
function M.OnCreate(self) self.behavior:StartTask(quest) end
function M.Update(self) if self.migrated then print("migrated") end end"""


@pytest.mark.parametrize(
    ("edit", "after"),
    [
        (('"x"', '"y"', "Wait(0)", "Wait(0.001)", "1, 3", "1, 2"), ["x", "y", "y", "y", "y", ""]),
        (("print(word)", "print(unused[1] .. word)"), ["xx"] * 5 + [""]),
        (("  Task.Wait(0)", "  if word then local other = 1 Task.Wait(0) end"), ["x"] * 5 + [""]),
    ],
    ids=["numbers and strings", "a local that was not read", "a new block"],
)
def test_a_task_goes_on_in_the_new_code(play, edit, after):
    play.start(a=QUEST)
    assert (play.edit("a", *edit), [play.step() for _ in after]) == ([], after)


@pytest.mark.parametrize(
    ("edit", "line"),
    [
        (('say("x")\n  end', 'say("x") say("z")\n  end'), 9),
        (("  Task.Wait(0)", "  local new = 1 Task.Wait(0) print(new)"), 3),
        (("  Task.Wait(0)", "  for _ = 1, 1 do Task.Wait(0) end"), 3),
        (("  Task.Wait(0)", "  Task.Wait(0) Task.Wait(0)"), 3),
    ],
    ids=["two of that text", "a new local", "another loop", "two now"],
)
def test_any_other_task_keeps_its_old_code_or_ends_with_a_migration(play, edit, line):
    play.start(a=QUEST)
    warnings = [text[:16] for text in play.edit("a", *edit)]
    assert (warnings, play.step()) == (([], "x") if play.how == "reload" else ([f"scripts/a.lua:{line}:"], "migrated"))


def test_a_hot_loop_keeps_its_old_limit(play):
    play.start(
        a="""function M.OnCreate(self)
          self.behavior:StartTask(function()
            local turns = 0
            for i = 1, 5000 do if i == 200 then Task.Wait(0.02) end turns = turns + 1 end
            print(turns)
          end)
        end"""
    )
    assert (play.edit("a", "5000", "900"), play.step()) == ([], "5000")


def test_a_task_shares_its_variables_with_closures_still(play):
    play.start(
        a="""function M.OnCreate(self)
          self.behavior:StartTask(function()
            local n = 0
            self.behavior:Every(0, function() n = n + 1 end)
            while true do Task.Wait() n = n * 2 print(n) end
          end)
        end"""
    )
    assert (play.edit("a", "n + 1", "n + 10", "print(n)", "print('n', n)"), play.step(2)) == ([], "n 24")


def test_a_migration_runs_once_when_the_version_rose_and_cancels_nothing(play):
    play.start(
        a="""local old = 0 --new
        function M.OnCreate(self) old = 7 self.behavior:Every(0, function() print(self.gold) end) end"""
    )
    play.edit(
        "a", "--new", "Script.Version(3) Script.OnMigrate(function(self, from) self.gold, old = old + from, 0 end)"
    )
    assert (play.step(), play.edit("a"), play.step()) == ("8", [], "8")


def test_an_error_in_the_games_migration_refuses_the_save(project):
    project.script("a", "")
    world = project.start({"A": "a"})
    world.save(project.root / "a.save")
    project.script("a", "Script.Version(2)\nScript.OnMigrate(function() error('slip') end)")
    with pytest.raises(SaveError, match=r"its migration failed: scripts/a.lua:2: slip"):
        world.restore(project.root / "a.save")


def test_a_script_that_calls_the_host_at_file_scope_gets_its_new_constants(project):
    project.script("a", "local size, BY = Host().size, 1 function M.Update() print(size * BY) end")
    world = project.world()
    world.expose("Host")(lambda: {"size": 3})
    world.create("A").attach("a")
    world.save(project.root / "a.save")
    project.script("a", "local size, BY = Host().size, 2 function M.Update() print(size * BY) end")
    world.restore(project.root / "a.save")
    world.step()
    assert project.printed() == ["6"]


def data(play, scope, played, shown, *edit):
    play.start(a=f"{scope}\nfunction M.OnCreate(self) {played} end\nfunction M.Update(self) print({shown}) end")
    warnings = play.edit("a", *edit)
    return play.step(), warnings


def task(play, body, *edit):
    play.start(
        a="local function go(o) Task.Wait(o.t) end\n"
        f"function M.OnCreate(self) self.a = true self.behavior:StartTask(function()\n{body}\nend) end"
    )
    warnings = play.edit("a", *edit)
    return " ".join(" ".join(play.step() for _ in range(6)).split()), warnings


def test_file_scope_may_have_read_what_play_put_into_a_module(play):
    play.start(
        st="",
        b="local MAX, gold = require('st').player.hp, 0 function M.Update() gold = gold + 1 print(MAX, gold) end",
        a=(
            "local st = require('st') function M.OnCreate(self) st.player = {hp "
            "= 5} Behavior.Attach(self.object, 'b') end"
        ),
    )
    assert (play.edit("b"), play.step()) == ([], "5 2")


@pytest.mark.parametrize(
    "scope",
    [
        "local boss = GameObject.Find('B') local y = boss:GetPosition().y",
        "local boss = GameObject.Create('X') local y = boss:GetPosition().y",
        "local boss = GameObject.FindAllWithTag('boss')[1] local y = boss:GetName()",
    ],
    ids=["found", "made", "tagged"],
)
def test_file_scope_may_have_read_an_object_that_is_now_destroyed(play, scope):
    play.start(
        attach="ba",
        b="GameObject.Find('B'):AddTag('boss')",
        a=scope
        + " local gold = 0 function M.OnCreate() gold = 5 boss:Destroy() end function M.Update() print(gold) end",
    )
    assert (play.edit("a"), play.step()) == ([], "5")


def test_such_a_file_gets_the_edit_of_its_module(play):
    play.start(
        attach="ba",
        lib="M.dmg = 1",
        b="",
        a="local K = require('lib').dmg local boss = GameObject.Find('B') "
        "local y = boss:GetPosition().y function M.OnCreate() boss:Destroy() end function M.Update() print(K) end",
    )
    assert (play.edit("lib", "dmg = 1", "dmg = 2"), play.step()) == ([], "2")


def test_a_cursor_may_have_gone_round_a_ring(play):
    scope = (
        "local red, green = {name='red', time=3}, {name='green', time=3} red.next, "
        "green.next = green, red local light = red"
    )
    assert data(
        play, scope, "light = light.next", "light.name, light.time, light.next.time", "'red', time=3", "'red', time=9"
    ) == ("green 3 9", [])


def test_a_cursor_may_have_left_its_first_table_behind(play):
    assert data(
        play,
        "local node = {text='a', next={text='b', next={text='c'}}}",
        "node = node.next",
        "node.text, node.gold, node.next.text",
        "text='a'",
        "text='a', gold=100",
        "'c'",
        "'C'",
    ) == ("b nil C", [])


def test_play_may_have_swapped_two_locals(play):
    assert data(
        play,
        "local cur, alt = {name='sword', dmg=1}, {name='bow', dmg=1}",
        "cur, alt = alt, cur",
        "cur.name, cur.dmg, alt.dmg",
        "'sword', dmg=1",
        "'sword', dmg=10",
    ) == ("bow 1 10", [])


def test_play_may_have_swapped_two_fields(play):
    assert data(
        play,
        "local h = {l={name='sword', dmg=1}, r={name='bow', dmg=2}}",
        "h.l, h.r = h.r, h.l",
        "h.l.name, h.l.dmg, h.r.dmg",
        "dmg=1",
        "dmg=10",
    ) == ("bow 2 10", [])


def test_an_alias_that_an_edit_points_elsewhere_takes_no_data_along(play):
    assert data(
        play,
        "local L = {easy={n=1}, hard={n=2}} local cur = L.easy",
        "L.easy.wins = 3",
        "cur.n, L.easy.wins, L.hard.wins",
        "cur = L.easy",
        "cur = L.hard",
    ) == ("2 3 nil", [])


def test_closures_of_a_list_go_by_their_upvalues(play):
    assert data(
        play,
        "local h = {} for i, n in ipairs{'a','b'} do h[i] = function() return n end end",
        "self.f = h[1]",
        "self.f()",
        "{'a','b'}",
        "{'z','a','b'}",
    ) == ("a", [])


def test_a_held_element_does_not_become_the_one_that_replaces_it(play):
    assert (
        data(
            play,
            "local items = {{id='axe', n=1}, {id='bow', n=2}}",
            "self.item = items[2]",
            "self.item.id",
            "id='bow', n=2",
            "id='cap', n=7",
        )[0]
        == "bow"
    )


def test_elements_that_are_reordered_and_tuned_go_by_their_strings(play):
    assert (
        data(
            play,
            "local items = {{title='axe', n=1},{title='bow', n=2}}",
            "self.item = items[1]",
            "self.item.title",
            "{title='axe', n=1},{title='bow', n=2}",
            "{title='bow', n=3},{title='axe', n=4}",
        )[0]
        == "axe"
    )


def test_a_closure_that_play_made_is_not_taken_for_the_files(play):
    scope = "local function mk(n, m) return function() return n..'/'..m end end local a = mk(1, 1)"
    assert data(play, scope, "a = mk(2, 1)", "a()", "local a = mk(1, 1)", "local a = mk(1, 7)") == ("2/1", [])


def test_a_constant_that_only_a_coroutine_uses_is_updated(play):
    scope = "local STEP = 1 local gen = coroutine.wrap(function() while true do coroutine.yield(STEP) end end)"
    assert data(play, scope, "", "gen()", "STEP = 1", "STEP = 2") == ("2", [])


def test_a_constant_that_only_a_listener_uses_is_updated(play):
    play.start(
        attach="ba",
        b="",
        a="local K = 1 Behavior.Get(GameObject.Find('B'), 'b'):Subscribe('e', function() print(K) end) "
        "function M.Update() Events.Emit('e') end",
    )
    assert (play.edit("a", "K = 1", "K = 2"), play.step()) == ([], "2")


def test_a_tuned_timer_of_file_scope_is_not_doubled(play):
    play.start(attach="ba", b="", a="Behavior.Get(GameObject.Find('B'), 'b'):Every(0, function() print('t') end)")
    assert (play.edit("a", "Every(0,", "Every(0.001,"), play.step()) == ([], "t")


def test_a_tuned_attach_of_file_scope_is_not_doubled(play):
    play.start(b="function M.Update() print('b') end", a="Behavior.Attach(GameObject.Find('A'), 'b', {n = 1})")
    assert (play.edit("a", "n = 1", "n = 2"), play.step()) == ([], "b")


@pytest.mark.parametrize(
    "body",
    [
        "Task.WaitUntil(function() return self.a end) Task.WaitUntil(function() return Time.FrameCount() > 2 end)",
        "local a, b = 0, 0.03 go{t=a} go{t=b}",
    ],
    ids=["WaitUntil", "table argument"],
)
def test_waits_differ_by_the_functions_and_tables_in_them(play, body):
    assert task(play, body + " print('two')", "print('two')", "print('two') print('x')") == ("two x", [])


def test_an_edit_can_remove_a_handle(play):
    assert data(
        play,
        "local t = {a=GameObject.Find('A'), b=GameObject.Find('A')}",
        "",
        "t.b == nil",
        ", b=GameObject.Find('A')",
        "",
    ) == ("true", [])


def test_a_local_may_move_out_of_its_block(play):
    shown, warnings = data(
        play,
        "do local n = 1 function M.bump() n = n + 1 return n end end",
        "M.bump() M.bump()",
        "M.bump()",
        "do local n = 1 ",
        "local n = 1 ",
        "return n end end",
        "return n end",
    )
    assert (shown, warnings) == ("5", [])


def test_the_loss_of_a_blocks_local_is_told(play):
    shown, warnings = data(
        play,
        "do local n = 1 function M.bump() n = n + 1 return n end end",
        "M.bump() M.bump()",
        "M.bump()",
        "bump",
        "incr",
    )
    assert shown == "2" and '"n" is gone' in warnings[0]


def test_a_change_to_a_class_is_none_to_a_list_of_its_instances(play):
    scope = (
        "local Unit = {count = 0} Unit.__index = Unit local function new(hp) return "
        "setmetatable({class = Unit, hp = hp}, Unit) end "
        "local waves = {new(1), new(2)}"
    )  # As middleclass and 30log do.
    assert data(play, scope, "Unit.count = 4", "waves[1].hp", "new(1)", "new(9)") == ("9", [])


def test_a_write_that_is_due_outlasts_save_and_load(project):
    project.write(
        "tests/x_test.lua",
        "return {a = function(t) Save.Write('p') t:SaveAndLoad() t:Step() t:True(Save.Exists('p')) end}",
    )
    done = invoke(project.root, "test")
    assert done.exit_code == 0, done.stdout


def test_a_constant_made_from_a_setting_is_updated(play):
    assert data(play, "local K = 10 * Prefs.Get('vol', 1)", "Prefs.Set('vol', 2)", "K", "10 *", "30 *") == ("30", [])


@pytest.mark.parametrize(
    ("body", "edit", "shown"),
    [
        ("local n = 1 do local n = 2 go{t=0.03} end print(n)", ("local n = 2", "local m = 2"), "1"),
        ("local n = 1 do local m = 2 go{t=0.03} print(m) end", ("m = 2", "n = 2", "print(m)", "print(n)"), "2"),
    ],
)
def test_renaming_a_local_that_hides_another_swaps_no_values(play, body, edit, shown):
    printed, warnings = task(play, body, *edit)
    assert (printed, len(warnings)) == (("", 1) if play.how == "restore" else (shown, 0))
