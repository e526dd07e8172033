"""Lua libraries as they are published: their layout, their names, and what they take from LuaJIT."""

import pytest
from cli_rig import invoke


@pytest.mark.parametrize("name", ["lib.words", "lib/words", "lib.words.init", "lib\\\\words", "game:lib.words"])
def test_a_folder_is_its_init_file(project, name):
    project.write("scripts/lib/words/init.lua", 'return { part = require((...):gsub("%.init$", "") .. ".part") }')
    project.write("scripts/lib/words/part.lua", "return 7")
    assert project.lua(f'print(require("{name}").part, require("{name}") == require("lib/words/init"))') == ["7\ttrue"]


def test_a_dot_beside_a_slash_may_be_either(project):
    for name in ("lib/a/b", "lib/v1.2/c", "lib/d", "lib/d/init"):
        project.write(f"scripts/{name}.lua", f"return '{name}'")
    assert project.lua('print(require("lib/a.b"), require("lib.a/b"), require("lib/v1.2/c"), require("lib.d"))') == [
        "lib/a/b\tlib/a/b\tlib/v1.2/c\tlib/d"
    ]


def test_an_init_file_that_comes_later_is_taken_in(project):
    project.script("a", 'local n = require("lib") function M.Update() print(n) end')
    world = project.start({"A": "a"})
    assert "there is no file scripts/lib.lua" in world.errors[0].message
    project.write("scripts/lib/init.lua", "return 3")
    assert world.reload("lib")
    world.step()
    assert project.printed() == ["3"]


def test_table_new_and_clear(game):
    assert game.lua("""
        local t = require("table.new")(2 ^ 40, 0 / 0)
        t[1], t.a = 1, 2
        require("table.clear")(t)
        print(next(t), table.new == require("table.new"), (pcall(table.clear, self.object)), (pcall(table.new, "a", 1)))
    """) == ["nil\ttrue\tfalse\tfalse"]


def test_a_method_added_to_string_is_that_files_own(game):
    game.write("scripts/loud.lua", "string.shout = string.upper return function(s) return s:shout() end")
    body = 'for _ = 1, 500 do assert(require("loud")("a") == "A") end print(require("loud")("a")) print(("b"):shout())'
    error = game.lua_error(body)
    assert game.printed() == ["A"]
    assert error.message.endswith("string.shout would be a method only in the file that sets it")


@pytest.mark.slow
def test_check_leaves_an_excluded_folder_alone_unless_it_fails_to_load(project):
    project.write("scripts/vendor/ok/init.lua", 'return { dead = function() return os.time(), require("x") end }')
    project.write("scripts/vendor/spec.lua", "describe('it', function() end) for")
    project.write("scripts/vendored.lua", "return { f = function() return require('table.new')(1, 1) end }")
    project.script("a", "require('vendor.ok')")
    assert invoke(project.root, "check").exit_code == 1
    project.write("venus.yaml", "check: { exclude: [./Scripts/vendor/] }")
    assert (done := invoke(project.root, "check")).exit_code == 0, done.stdout
    project.write("scripts/vendor/ok/init.lua", "return os.time()")
    project.write("scripts/vendored.lua", "return { f = function() return os.time() end }")
    files = [line.partition(":")[0] for line in invoke(project.root, "check").stdout.splitlines()]
    assert files == ["scripts/vendor/ok/init.lua", "scripts/vendored.lua"]
