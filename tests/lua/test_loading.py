"""How a file becomes a script, what `self` holds, and `require`."""

import pytest

HELLO = 'function M.OnCreate(self) print("hello", self.object:GetName()) end'


def test_a_chunk_runs_once_per_world_at_its_first_attach(game):
    game.script("s", 'print("chunk") local n = 0 function M.OnCreate() n = n + 1 print(n) end')
    for _ in range(2):
        world = game.world()
        assert game.printed() == []
        world.create("A").attach("s")
        world.create_ui("B").attach("s")
        world.load_scene(
            game.write("scenes/next.yaml", "objects: [{name: C, components: [{type: script, script: s}]}]")
        )
        assert game.printed() == ["chunk", "1", "2", "3"]


def test_every_spelling_of_a_file_is_one_script(game):
    game.script("enemies/bat", 'print("chunk")')
    spellings = ["enemies/bat", "enemies/bat.lua", "./enemies//bat", "enemies\\bat", "x/../enemies/bat", "Enemies/BAT"]
    owner = game.world().create("A")
    assert {owner.attach(name).script for name in spellings} == {"enemies/bat"}
    assert game.printed() == ["chunk"]


def test_callbacks_are_read_once_and_may_be_inherited(game):
    game.script("base", 'function M.Update() print("inherited") end')
    game.script(
        "s",
        """
        setmetatable(M, { __index = require("base") })
        function M.OnCreate()
          print("created")
          M.Update, M.LateUpdate, M.OnCreate = error, error, error
        end
        """,
    )
    world = game.start({"A": "s"})
    world.create_ui("B").attach("s")
    world.step()
    assert game.printed() == ["created", "created", "inherited", "inherited"]
    assert world.errors == []


def test_unknown_fields_and_callbacks_that_are_no_functions_are_ignored(game, caplog):
    game.script("s", "M.Updte, M.Update, M.OnCreate, M[1] = error, 5, setmetatable({}, { __call = error }), error")
    world = game.start({"A": "s"})
    world.step()
    assert world.find("A").behavior("s").enabled
    assert caplog.messages == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "reason", "line"),
    [
        ("local M = {}\nM.x = 1\n", "did not return a table", 2),
        ("return function() end", "did not return a table", 1),
        ("return Vector3.zero", "did not return a table", 1),
        ("", "did not return a table", 1),
        ("local M = {}\nfunction M.Update(\nreturn M", "Load error", 3),
        (b"\x1bLJ\x02\x00", "Load error: the file is bytecode", 1),
        (None, "Load error: there is no file scripts/bad.lua", 1),
        ('\nerror("boom")', "Exec error: boom", 2),
        ('return setmetatable({}, { __index = function() error("boom") end })', "Exec error: boom", 1),
        ("coroutine.yield() return {}", "Exec error", 1),
    ],
)
def test_a_rejected_script_is_logged_once_and_the_rest_runs(game, caplog, source, reason, line):
    if source is not None:
        game.write("scripts/bad.lua", source if isinstance(source, bytes) else source.encode())
    game.script("good", HELLO)
    world = game.start({"A": "bad", "B": "bad.lua", "C": "good"})
    assert world.find("C").attach("bad") is None
    world.step()
    (logged,), (error,) = caplog.messages, world.errors
    assert reason in logged
    assert "scripts/bad.lua" in logged
    assert (error.line, error.callback) == (line, None)
    assert world.find("A").behavior("bad") is None
    assert game.printed() == ["hello\tC"]


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("local a = 7 // 2", "math.floor"),
        ("local a = 7 & 2", "bit.band"),
        ("local a = 7 | 2", "bit.bor"),
        ("local a = 7 << 2", "bit.lshift"),
        ("local a <const> = 7", "without <const>"),
        ("if M != 2 then end", "~="),
        ("M.a += 2", "x = x + y"),
        ('if "a // b" != 2 then end', "~="),
    ],
)
def test_foreign_syntax_says_what_to_write(project, code, advice):
    project.script("s", code)
    (error,) = project.start({"A": "s"}).errors
    assert error.message.startswith("Load error")
    assert advice in error.message


@pytest.mark.parametrize("start", [b"\xef\xbb\xbf", b"#!/usr/bin/env lua\n", b"-- caf\xe9\r\n"])
def test_a_file_may_start_as_editors_start_it(project, start):
    project.write("scripts/s.lua", start + b"return { OnCreate = function() print(1) end } -- no newline")
    assert project.start({"A": "s"}).errors == []
    assert project.printed() == ["1"]


@pytest.mark.parametrize("name", ["../outside", "lib/../../outside", "..\\\\outside", "/outside"])
def test_no_name_leaves_the_scripts_folder(project, name):
    project.write("outside.lua", 'print("ran") return {}')
    assert project.lua(f'print((pcall(require, "{name}")))') == ["false"]
    world = project.world()
    assert world.create("A").attach(name) is None
    assert "outside its folder" in world.errors[0].message
    assert project.printed() == []


def test_self_is_plain_and_only_an_installer_gives_it_params(game):
    game.script(
        "s",
        """
        function M.OnCreate(self)
          local keys = {}
          for key in pairs(self) do keys[#keys + 1] = key end
          table.sort(keys)
          print(table.concat(keys, " "), getmetatable(self))
          if self.again then Behavior.Attach(self.object, "s", { speed = 1 }) end
        end
        """,
    )
    world = game.load("objects: [{name: A, components: [{type: script, script: s, params: {again: true}}]}]")
    world.create("B").attach("s", params={"speed": 2})
    assert game.printed() == ["again behavior object\tnil", "behavior object\tnil", "behavior object speed\tnil"]


def test_overwriting_self_harms_only_that_script(game):
    game.script(
        "s",
        """
        function M.OnCreate(self) self.object, self.behavior = GameObject.Find("B"), 5 end
        function M.Update() error("boom") end
        function M.OnDestroy() print("destroyed") end
        """,
    )
    game.script("idle", "")
    world = game.start({"A": "s", "B": "idle"})
    world.step()
    world.find("A").destroy()
    assert [error.object for error in world.errors] == ["/A"]
    assert game.printed() == ["destroyed"]
    assert world.find("B").exists


def test_a_script_cannot_be_attached_by_its_own_chunk(game):
    game.script("s", 'print(Behavior.Attach(GameObject.Create("B"), "s"))' + HELLO)
    game.start({"A": "s"})
    refusal, greeting = game.printed()
    assert refusal.startswith("nil\tscripts/s.lua is still loading")
    assert greeting == "hello\tA"


def test_a_module_loads_once_in_its_own_sandbox_and_is_shared(game):
    game.write("scripts/lib/util.lua", 'print("loaded", mine, ...) theirs = 1 return { n = 0 }')
    game.script("s", 'mine = 1 local util = require("lib.util") util.n = util.n + 1 print(util.n, theirs)')
    game.script("t", 'print(require("lib.util").n, require("lib/util.lua") == require("lib.util"))')
    for _ in range(2):
        game.start({"A": "s", "B": "t"})
        assert game.printed() == ["loaded\tnil\tlib.util", "1\tnil", "1\ttrue"]


@pytest.mark.parametrize(("ending", "value"), [("", "true"), ("return false", "false"), ("return 7, 8", "7")])
def test_a_module_may_give_any_value(game, ending, value):
    game.write("scripts/m.lua", f'print("loaded") {ending}')
    assert game.lua('print(require("m")) print(require("m"))') == ["loaded", value, value]


def test_a_file_that_is_both_module_and_behavior_runs_once(game):
    game.script("s", 'print("chunk")' + HELLO)
    assert game.lua('require("s") Behavior.Attach(self.object, "s") require("s")') == ["chunk", "hello\tA"]


def test_a_cycle_shows_its_chain(game):
    for name, needed in ["xy", "yz", "zy"]:
        game.script(name, f'require("{needed}")')
    assert game.lua_error('require("x")').message.endswith("cycle: scripts/y.lua -> scripts/z.lua -> scripts/y.lua")


@pytest.mark.parametrize(
    ("source", "reason"), [(None, "no file scripts/m.lua"), ("x =", "scripts/m.lua:1:"), ("error('boom')", "boom")]
)
def test_a_failed_require_is_an_ordinary_error(game, caplog, source, reason):
    if source:
        game.write("scripts/m.lua", source)
    first, second = game.lua('for _ = 1, 2 do print(pcall(require, "m")) end')
    assert first == second
    assert first.startswith("false\t")
    assert reason in first
    assert caplog.messages == []
    assert reason in str(game.lua_error('require("m")'))


def test_a_module_cannot_yield_its_requirer(game):
    game.write("scripts/m.lua", "coroutine.yield()")
    (line,) = game.lua('print(coroutine.resume(coroutine.create(function() require("m") end)))')
    assert line.startswith("false\t")
    assert "yield" in line


def test_a_behaviors_chunk_is_given_no_arguments(project):
    project.script("a", "print(select('#', ...))")
    project.start({"A": "a"})
    assert project.printed() == ["0"]
