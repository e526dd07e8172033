"""The guarded string functions give what bare LuaJIT gives, and none of them outlasts the time limit."""

from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lupa.luajit21 import LuaRuntime

import venus

# `try` runs one case, and gives its results or its error as a line of ASCII.
PRELUDE = r"""
local function show(...)
  local parts = { ... }
  for i = 1, select("#", ...) do
    local value = parts[i]
    parts[i] = type(value) == "string" and "<" .. value:gsub("[^ -~]", string.byte) .. ">" or tostring(value)
  end
  return table.concat(parts, " ")
end
local function all(iterator)
  local found = {}
  repeat found[#found + 1] = show(iterator()) until found[#found] == ""
  return table.concat(found, "|"), iterator()
end
local function try(case) return show(xpcall(case, function(why) return why end)) end
local function list(...) return show(...) end
local function fickle(first) return ({ a = false, b = 1.5, [1] = "one", [""] = "%1", ab = {} })[first] end
local map, proxy = { a = "A", b = false, [2] = 7, ab = true }, setmetatable({}, { __index = function(_, key)
  return key .. key
end })
local told = 0
local function teller(value) return setmetatable({}, { __tostring = function() told = told + 1 return value end }) end
"""


def quoted(text):
    return '("' + "".join(each if each.isalnum() and each.isascii() else f"\\{ord(each):03}" for each in text) + '")'


@pytest.fixture
def agree(project):
    """Checks that each Lua expression gives the same values, or the same error at the same line, as in LuaJIT."""
    world, bare, serial = project.world(limits=venus.Limits(time=20)), LuaRuntime(), count()

    def check(expressions):
        name = f"case{next(serial)}"
        cases = "".join(f"  try(function() return list({each}) end),\n" for each in expressions)
        code = f"{PRELUDE}local lines = table.concat({{\n{cases}}}, '\\n')\n"
        expected = bare.execute(code + "return lines", name=f"@scripts/{name}.lua").split("\n")
        project.write(f"scripts/{name}.lua", f"do end{code}print(lines) return {{}}")
        world.create(name).attach(name)
        assert not world.errors
        assert list(zip(expressions, project.printed(), strict=True)) == list(zip(expressions, expected, strict=True))

    return check


def joined(pieces, most):
    return st.lists(pieces, max_size=most).map("".join)


CLASSES = ["a", "b", " ", ".", "%a", "%s", "%S", "%d", "%z", "%(", "[ab]", "[^a]", "[a-c%d]", "[]a]", "[%]-]", "\xe9"]
singles = st.builds(str.__add__, st.sampled_from(CLASSES), st.sampled_from(["", "", "*", "+", "-", "?"]))
specials = st.sampled_from(["()", "%b()", "%baa", "%f[%a]", "%f[^%a]", "%f[%z]", "(a*)%1", "(.)%1"])
items = st.one_of(singles, singles, specials, joined(singles, 2).map("({})".format))
well_formed = st.builds("{}{}{}".format, st.sampled_from(["", "", "^"]), joined(items, 4), st.sampled_from(["", "$"]))
scraps = st.sampled_from([*"ab()[]%^$*+-?.\0", "%b", "%f", "%0", "%1", "%2", "[^", "()"])
patterns = st.one_of(well_formed, well_formed, joined(st.one_of(scraps, scraps, items), 6))
subjects = st.text("aaabb ()1]^\0\xe9", max_size=12)
inits = st.sampled_from(["nil", "1", "2", "0", "-3", "-99", "13", "2.7", "'2'", "2^31", "2^32 + 2", "-2^40", "0/0"])
templates = joined(st.sampled_from(["x", "%0", "%1", "%2", "%%", "%y", "%", "\0"]), 3).map(quoted)
replacements = st.one_of(templates, st.sampled_from(["12", "map", "proxy", "list", "fickle", "string.upper"]))


def calls_of(s, pattern, init, replacement):
    return [
        f"{s}:find({pattern}, {init})",
        f"string.match({s}, {pattern}, {init})",
        f"all({s}:gmatch({pattern}))",
        f"{s}:gsub({pattern}, {replacement})",
        f"string.gsub({s}, {pattern}, {replacement}, {init})",
    ]


def variants(pattern):
    """The pattern as LuaJIT's C is given it, then too long for that, then too long to compile as well.

    Matching stops at a NUL, and no subject holds the optional byte.
    """
    anchor = "^" if pattern.startswith("^") else ""
    padding = ' .. "\\0" .. ("."):rep(1000)'
    optional = f'{quoted(anchor)} .. ("~?"):rep(41) .. {quoted(pattern.removeprefix(anchor))}'
    return [quoted(pattern), quoted(pattern) + padding, optional + padding]


@pytest.mark.slow
@settings(max_examples=120)
@given(patterns, st.lists(subjects, min_size=2, max_size=2), inits, replacements)
def test_patterns_match_as_in_luajit(agree, pattern, texts, init, replacement):
    agree([call for s in texts for each in variants(pattern) for call in calls_of(quoted(s), each, init, replacement)])


@settings(max_examples=40)
@given(joined(items, 3), subjects, inits, replacements)
def test_long_subjects_match_as_in_luajit(agree, pattern, text, init, replacement):
    # The loops could take hours on some subject of this length, so C is not given it. On this one they take nothing.
    subject = f"({quoted(text)} .. ('='):rep(300) .. {quoted(text)})"
    agree(calls_of(subject, quoted(f"~*~*~*~*%f[^=]{pattern}"), init, replacement))


options = st.builds(
    "%{}{}".format, st.sampled_from(["", "", "5", "-4.2", "+", "100", "."]), st.sampled_from("ssqdfc%y")
)
values = st.sampled_from(
    ["1", "-2.5", "'7'", "'a\\0\\n'", "nil", "true", "teller('x')", "teller(3)", "teller()", "('long'):rep(17000)"]
)


@given(joined(st.one_of(options, st.sampled_from(["a", "%", "\0"])), 4), st.lists(values, max_size=5))
def test_format_writes_as_in_luajit(agree, form, arguments):
    agree([f"{quoted(form)}:format({', '.join(arguments)})", f"string.format({', '.join([quoted(form), *arguments])})"])


def test_format_calls_each_tostring_once_and_none_after_an_error(agree):
    agree(["('%s %d %s'):format(teller('a'), {}, teller('b'))", "told", "('%s%q'):format(teller(1), teller(2)), told"])
    agree([f"('%s'):rep({size}):format({'1, ' * (size - 1)}teller('z')), told" for size in (3, 4, 8, 9, 39, 60)])


def test_a_long_text_is_quoted_as_in_luajit(agree):
    agree([f"('%q'):format(('x'):rep({shift}) .. ('\\0001\\0'):rep(50000))" for shift in range(3)])


def test_rep_repeats_as_in_luajit(agree):
    counts = ["-1", "0", "1", "2.9", "'3'", "40001", "70001.5", "2^31", "2^32 + 2", "-2^40", "0/0", "1/0"]
    agree([f"string.rep({s}, {n}{gap})" for s in ("''", "'ab'", "7") for n in counts for gap in ("", ", ','", ", 1")])
    agree(["('ab'):rep(40000):rep(3, '-')", "(''):rep(2^31 - 1, '')"])


def test_arguments_are_read_and_refused_as_in_luajit(agree):
    lists = ["", "nil", "{}", "'1'", "1", "1, 1", "'1', {}", "'1', 1, {}", "'1', 1, false", "'1', '1', 'x'"]
    lists += ["121, 2, 3", "'1', '1', list, {}", "'1', '1', '', 'x'", "'1', '1', proxy, false", "'a.', '.', 1, 0"]
    names = ("find", "match", "gsub", "rep", "format")
    agree([f"{owner}{name}({each})" for name in names for owner in ("string.", "('%d1'):") for each in lists])
    agree([f"all({owner}gmatch({each}))" for owner in ("string.", "('11'):") for each in lists])
    agree(["({ find = string.find }):find('a')", "('a'):gsub('a', function() return {} end)"])


def test_the_matcher_has_luajits_own_limits(agree):
    sized = [f"('a?'):rep({size})" for size in (199, 200, 600)] + [f"('b*'):rep({size})" for size in (199, 200)]
    sized += [f"('{capture}'):rep({size})" for capture in ("()", "(a)") for size in (32, 33)]
    padded = [each + padding for each in sized for padding in ("", " .. '\\0' .. ('.'):rep(1000)")]
    agree([f"('a'):rep({length}):find({each})" for each in padded for length in (0, 600)])


def test_a_long_plain_search_finds_as_in_luajit(agree):
    text = "(('abcdefgh'):rep(2^19) .. 'ab.\\0)')"
    needles = ["'ab.'", "'b.\\0)'", "'\\0)'", "''", "')x'", "')'", "('abcdefgh'):rep(40) .. 'ab.'"]
    agree([f"{text}:find({needle}, {rest})" for needle in needles for rest in ("3, true", "-4e6")])


def test_a_matcher_gives_the_same_once_it_is_hot(agree):
    # With sets of booleans, the JIT miscompiles these now and then.
    hot = """(function()
      local seed, found = 1, {}
      for i = 1, 300 do
        local s = ("?"):rep(14):gsub(".", function()
          seed = seed * 16807 % 2147483647
          return seed % 4 == 0 and " " or "a"
        end)
        found[i] = s:find("~*~*~*~*~*~*~*~*%w-%S-$" .. "\\0" .. SALT)
      end
      return table.concat(found)
    end)()""".replace("\n", " ")
    agree([hot.replace("SALT", str(salt)).replace("seed, found = 1", f"seed, found = {salt}") for salt in range(1, 60)])


def test_runaway_recursion_is_worded_however_many_patterns_came_before(game):
    error = game.lua_error("""
        for i = 1, 3000 do ("x"):find("%d" .. i) end
        local function f() return 1 + f() end f()
    """)
    assert (error.message, error.line in game.overflow_lines) == ("stack overflow", True)


def test_a_call_that_could_have_been_slow_gives_its_result(game):
    printed = game.lua("""
        local text = (" "):rep(50000) .. ("a b"):rep(50000) .. (" "):rep(50000)
        print(#text:match("^%s*(.-)%s*$"), select(2, text:gsub("(%w+) (%w+)", "%2 %1")))
    """)
    assert printed == ["150000\t25000"]


RUNAWAYS = {
    "backtracking": "('a'):rep(200):find(('a-'):rep(8) .. 'b')",
    "optional": "('a'):rep(40):match(('a?'):rep(40) .. ('a'):rep(40) .. 'b')",
    "trim": "('x' .. (' '):rep(1e6) .. 'x'):match('^%s*(.-)%s*$')",
    "gmatch": "for _ in string.gmatch(('a'):rep(1e6), '%a+=') do end",
    "gsub": "('a'):rep(1e6):gsub('.*b', '')",
    "plain": "('a'):rep(8e6):find(('a'):rep(4e6) .. 'b', 1, true)",
    "literal": "('a'):rep(8e6):find(('a'):rep(4e6) .. 'b')",
    "balance": "('('):rep(1e6):find('%b()')",
    "frontier": "('a'):rep(1e6):find('.-%f[b]')",
    "reference": "('a'):rep(1e6):find('(a*)%1b')",
    "set": "('a'):rep(1e6):find('[' .. ('b'):rep(1e6) .. ']')",
    "template": "('a'):rep(1e5):gsub('(b?)', ('%1'):rep(1e5))",
    "iterator": "('a'):rep(1e5):gsub('.', ('a'):rep(500):gmatch('a*b'))",
    "index": "('a'):rep(1e5):gsub('.', setmetatable({}, { __index = ('a'):rep(500):gmatch('a*b') }))",
    "quoted": "local s = ('\\1'):rep(2e7) while s do string.format('%q', s) end",
    "chain": "local s = ('a'):rep(500) s = s" + ":gsub('.-b', '')" * 5000,
    "caught": "pcall(string.find, ('a'):rep(1e6), '.-.-b')",
    "tail": "return ('a'):rep(1e6):find('.-.-b')",
}


def run_beside_a_witness(project, bodies, *options):
    for name, body in {**bodies, "witness": "print('alive')"}.items():
        project.script(name, f"function M.Update() {body} end")
    entries = (f"{{name: {name}, components: [{{type: script, script: {name}}}]}}" for name in [*bodies, "witness"])
    project.write("scenes/main.yaml", f"objects: [{', '.join(entries)}]")
    done = project.venus("run", "scenes/main.yaml", "--frames", 1, *options, timeout=30)
    assert (done.returncode, done.stdout) == (1, "alive\n"), done.stderr
    return done.stderr.splitlines()


def blamed(log, names, reason):
    return [name for name in names if any(f"scripts/{name}.lua:1" in line and reason in line for line in log)]


@pytest.mark.slow
@pytest.mark.thorough
@pytest.mark.usefixtures("work_clock")
@pytest.mark.parametrize("options", [(), ("--no-jit",)], ids=["jit", "interpreter"])
def test_a_runaway_call_is_stopped(project, options):
    log = run_beside_a_witness(project, RUNAWAYS, "--time-limit", 0.1, *options)
    assert blamed(log, RUNAWAYS, "time limit") == list(RUNAWAYS)


def test_a_result_past_the_memory_limit_halts_its_script(project):
    bodies = {
        "rep": "pcall(string.rep, 'x', 2^30)",
        "separator": "local s = (''):rep(2^30, 'abc')",
        "gsub": "local s = ('x'):rep(1e4):gsub('.', { x = ('y'):rep(1e6) })",
        "format": "local s = ('y'):rep(1e7) s = ('%s'):rep(5):format(s, s, s, s, s)",
    }
    for name, body in bodies.items():
        project.script(name, f"function M.Update() {body} end")
    world = project.start({name: name for name in bodies}, limits=venus.Limits(memory=32, time=10))
    world.step()
    assert blamed([str(error) for error in world.errors], bodies, "memory limit") == list(bodies)


@pytest.mark.slow
def test_recursion_through_c_meets_the_depth_limit(project):
    bodies = {
        "replacement": "local function f() ('x'):gsub('.', f) end f()",
        "counted": "local function f() string.gsub(1, '.', f, 1) end f()",
        "index": "local t = {} setmetatable(t, { __index = function() ('x'):gsub('.', t) end }) t = t.x",
        "tostring": "tostring(setmetatable({}, { __tostring = function(t) return ('%s'):format(t) end }))",
    }
    assert blamed(run_beside_a_witness(project, bodies), bodies, "depth limit") == list(bodies)


@pytest.mark.parametrize(
    "call",
    [
        "('x'):gsub('.', yield)",
        "('x'):gsub('.', function() yield() end)",
        "('x'):rep(1e4):gsub('.-.-x', function() yield() end)",
        "('x'):gsub('.', setmetatable({}, { __index = yield }))",
        "('%s'):format(setmetatable({}, { __tostring = yield }))",
    ],
)
def test_a_replacement_cannot_yield_and_leaves_the_depth_as_it_was(project, call):
    (line,) = project.lua(f"""
        local yield = coroutine.yield
        print(coroutine.wrap(function()
          local why
          for _ = 1, 100 do why = select(2, pcall(function() {call} end)) end
          yield(why)
        end)())
    """)
    assert line.endswith("attempt to yield across C-call boundary")


def test_the_engine_can_still_word_an_error_at_the_depth_limit(project):
    (line,) = project.lua(
        """
        local function dive(level)
          if level == 1 then print(select(2, pcall(math.abs, Vector3.zero))) end
          if level < 4 then ("x"):gsub(".", function() dive(level + 1) end) end
          if level == 4 then assert(not pcall(math.abs, Vector3.zero)) end
        end
        dive(1)
    """,
        limits=venus.Limits(depth=4),
    )
    assert "got userdata" in line
