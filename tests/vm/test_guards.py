"""The guards stop every way of repeating, and change nothing else."""

import pytest
from fuzz import guards as fuzz
from hypothesis import assume, given
from hypothesis import strategies as st
from lupa.luajit21 import LuaRuntime

import venus

QUICK = venus.Limits(time=0.05)
UPVALUES = ", ".join(f"u{n}" for n in range(60))
LOCALS = ", ".join(f"v{n}" for n in range(200))


def brief(value):
    return str(value)[:60]


@pytest.mark.slow
@pytest.mark.parametrize(
    "loop",
    [
        "while true do end",
        "while 1 do local x = 1 end",
        "repeat until false",
        "::again:: goto again",
        "::again:: do local goto = 1 goto again end",
        "for i = 1, math.huge do end",
        "for i = 1, 2, 0 do end",
        "for i = 1, 2, 1 - 1 do end",
        "for i = 2^60, 2^61 do end",
        "for i = 0, -math.huge, -4 do end",
        "for _ in math.abs, 1 do end",
        "while true do for i = 1, 4 do end end",
        "while (function() do end return true end)() do end",
        "local function f() return f() end f()",
        "local function f(n) return (n and f)(n) end f(1)",
        "local function f(n) if n > 0 then f(n - 1) f(n - 1) end end f(200)",
        "local function f() return 1 end while true do f() end",
        "local t = {}; t = {t; t}; ::again:: goto again",
        "do " * 196 + "while true do end" + " end" * 196,
        "local function f(n) return n < 2 and n or f(n - 1) + f(n - 2) end f(200)",
        "while not pcall(next, 1) do end",
        "while true do pcall(function() while true do end end) end",
        "pcall(function() while true do end end)",
        "xpcall(function() while true do end end, print)",
        "coroutine.resume(coroutine.create(function() while true do end end))",
        "coroutine.wrap(function() repeat until false end)()",
        f"local {UPVALUES}; (function() while true do u0 = {{{UPVALUES}}} end end)()",
    ],
    ids=brief,
)
@pytest.mark.usefixtures("work_clock")
def test_an_endless_callback_is_stopped_at_its_line(game, loop):
    game.script("stuck", f"function M.Update(self)\n{loop}\nself.escaped = true end")
    game.script("witness", "function M.Update(self) self.frame = Time.FrameCount() end")
    world = game.start({"Stuck": "stuck", "Witness": "witness"}, limits=QUICK)
    world.step(frames=3)
    (error,) = world.errors
    assert (error.script, error.line, error.callback, error.object) == ("scripts/stuck.lua", 2, "Update", "/Stuck")
    assert "time limit" in error.message
    assert "escaped" not in world.find("Stuck").behavior("stuck").state
    assert world.find("Witness").behavior("witness").state["frame"] == 3
    assert game.printed() == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "code",
    [
        "s = s .. 'y' " * 1500,
        ";(self).s = s .. 'y'" * 1500,
        "".join(f"goto l{n} {'s = s ' * 70} ::l{n}:: self.s = s .. 'y' " for n in range(1500)),
    ],
    ids=["plain", "parentheses", "jumps"],
)
def test_slow_code_with_no_loop_is_stopped(project, code):
    error = project.lua_error(f"local s = ('x'):rep(4e6) {code} print('escaped')", limits=QUICK)
    assert "time limit" in error.message
    assert project.printed() == []


def test_a_script_with_no_room_for_guards_is_told_so(project):
    nested = "do " * 197 + "repeat print() until 1" + " end" * 197
    project.write("scripts/full.lua", f"local {LOCALS} {nested}")
    assert "split this function up" in project.lua_error("require('full')").message


def test_a_nul_in_a_comment_is_not_blamed_for_a_load_error(project):
    project.write("scripts/typo.lua", "local a = 1 != 2 -- \0")
    assert "write ~=" in project.lua_error("require('typo')").message


@pytest.mark.usefixtures("work_clock")
def test_an_endless_chunk_is_rejected(game):
    game.write("scripts/stuck.lua", "local n = 0\nwhile true do end")
    world = game.world(limits=QUICK)
    assert world.create("A").attach("stuck") is None
    (error,) = world.errors
    assert error.line == 2 and "Exec error" in error.message and "time limit" in error.message


@pytest.mark.slow
def test_the_default_limit_is_on(project):
    assert "time limit of 1 s" in project.lua_error("while true do end").message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("local s = 0 for i = 1, 4 do if i % 2 == 0 then goto continue end local k = i s = s + k ::continue:: end", 4),
        ("local s = 0 ::top:: s = s + 1 if s < 3 then goto top end", 3),
        ("local s local function f(...) (function(n) s = n end)(select('#', ...)) end f(nil, nil)", 2),
        ("local s = 0 repeat (print)() local done = true s = 7 until done", 7),
        ("local s = #'while true do end' + #[==[ repeat ]] do ]==] --[[ function( ]] -- do", 31),
        ("local s = #'\\'do' + #\"\\\"do\\z\n   do\"", 8),
        ("local goto, s = 5 s = goto ::s:: s = goto s = s + 1", 6),
        ("local t = {goto = 2} ::s:: local s = t.goto s = s * 2", 4),
        ("local s = 0 for i=1,0x3p0 do s = s + i end for i=1,2e0 do s=s+1 end", 8),
        ("local s = 0 for i = 1, 3 do i = 'text' s = s + #i end", 12),
        ("local _guard0_n, _guard0_a, _guard1_b = 1, 2, 3 local s = 0 while s < 6 do s = s + _guard0_a end", 6),
        ("local s = 0 for été = 1, 2 do s = s + été end", 3),
        (f"local {UPVALUES} = 9 local s = (function() for _ = 1, 2 do u1 = {{{UPVALUES}}} end return u0 end)()", 9),
        (f"local a = 1 local s = #{{{'a; (a); ' * 150}}}", 300),
        ("local goto = 1 ::a:: local s = #{goto; goto; function() goto b ::b:: end; goto}", 4),
        ("local s = 0 local function add() s = s + 1 end " + "do " * 197 + "repeat add() until 1" + " end" * 197, 1),
        ("local s = 0 local function add() s = s + 1 end " + ";(add)()" * 300, 300),
        (f"local {LOCALS} = 0 while v0 < 5 do v0 = v0 + 1 end s = v0", 5),
    ],
    ids=brief,
)
def test_guards_change_no_result(game, source, expected):
    game.write("scripts/module.lua", f"{source}\nreturn s")
    assert game.lua("print(require('module'))")[-1] == str(expected)


def test_guards_keep_line_numbers(game):
    error = game.lua_error("for i = 1, 2 do\n while false\n do end\n repeat\n until true\n end\n error('here')")
    assert (error.line, error.message) == (7, "here")


@given(st.randoms(use_true_random=True))
def test_marks_change_no_result(rng):
    bare, grammar = LuaRuntime(encoding=None).execute(fuzz.BARE), fuzz.Grammar(rng)
    source = grammar.spell(grammar.finite())
    assume(bare(source, b"a")[0] != b"refused")
    assert fuzz.marks_differ(bare, source) is None
