"""No builtin can hang or crash the host, and the guarded versions give LuaJIT's own results."""

import pytest
from bare_luajit import printed_by
from hypothesis import example, given, settings
from hypothesis import strategies as st

import venus

# Filled from the top, so that the first keys stay out of the array part.
SPARSE = "local t = {} for i = 29, 0, -1 do t[2^i] = 1 end assert(#t == 2^29)"
LONG_TEXT = "local s = ('x'):rep(2^22)"

# Each would run for seconds or for ever inside the library. None has a loop of its own after its setup.
ENDLESS = {
    "insert_far_below": "table.insert({}, -2^31 + 1, 1)",
    "insert_at_nan": "table.insert({}, 0 / 0, 1)",
    "insert_sparse": f"{SPARSE} table.insert(t, 1, 1)",
    "remove_sparse": f"{SPARSE} table.remove(t, '1')",
    "foreachi_sparse": f"{SPARSE} table.foreachi(t, math.randomseed)",
    "sort_sparse": f"{SPARSE} table.sort(t, function() return false end)",
    "sort_sparse_by_builtin": f"{SPARSE} table.sort(t, math.type)",
    "move_up": "table.move({}, 1, 2^31 - 2, 2)",
    "move_across": "table.move({}, 1, math.huge, 1, {})",
    "move_inexact": "table.move({}, 2^60, 2^60, 1)",
    # One free node in a large hash part, so that every other new key causes a rehash.
    "move_rehashing": "local t = {} for i = 1, 2^16 - 1 do t[-i] = i end table.move({}, 1, 5e4, 1, t)",
    "sort_long_strings": f"{LONG_TEXT} local t = {{}} for i = 1, 1999 do t[i] = s end table.sort(t)",
    # Rising then falling, which makes LuaJIT's choice of pivot a bad one again and again.
    "sort_bad_order": "local t = {} for i = 1, 3e5 do t[i] = math.min(i, 3e5 - i) end table.sort(t)",
    "tostring_itself": "tostring(setmetatable({}, { __tostring = tostring }))",
    "tostring_by_call": "local t = {} print(setmetatable(t, { __tostring = t, __call = tostring }))",
    "tostring_of_error": "error(setmetatable({}, { __tostring = tostring }))",
    "foreach_tree": """local t = {}
        for _ = 1, 60 do t = { [t] = table.foreach, [{ [t] = table.foreach }] = table.foreach } end
        table.foreach(t, table.foreach)""",
    "utf8_len": f"{LONG_TEXT} utf8.len(s:rep(16))",
    "utf8_offset": f"{LONG_TEXT} utf8.offset(s:rep(16), 2^30)",
    "utf8_offset_back": "local s = ('\\128'):rep(2^12):rep(2^14) utf8.offset(s, 0, #s)",
}

TOO_DEEP = {
    "comparator": "local function f() table.sort({ 1, 2 }, f) end f()",
    "lt": """local meta = {} local a, b = setmetatable({}, meta), setmetatable({}, meta)
        function meta.__lt() table.sort({ a, b }) end meta.__lt()""",
    "coroutines": "local function f() table.sort({ 1, 2 }, coroutine.wrap(f)) end f()",
    "printing": "print(setmetatable({}, { __tostring = print }))",
}


def run_all(game, bodies, *options):
    """Runs each body as a script's OnCreate, all in one child process. Gives the first line of each one's report."""
    for name, body in bodies.items():
        game.script(name, f"function M.OnCreate() {body} end")
    game.script("witness", "function M.Update() print('alive') end")
    entries = (f"{{name: {name}, components: [{{type: script, script: {name}}}]}}" for name in [*bodies, "witness"])
    game.write("scenes/main.yaml", f"objects: [{', '.join(entries)}]")
    done = game.venus("run", "scenes/main.yaml", "--frames", 1, *options, *([] if game.jit else ["--no-jit"]))
    assert done.stdout == "alive\n", done.stderr
    lines = done.stderr.splitlines()
    return {name: next((line for line in lines if f"scripts/{name}.lua:" in line), "") for name in bodies}


@pytest.mark.slow
@pytest.mark.thorough
@pytest.mark.usefixtures("work_clock")
def test_the_time_limit_stops_a_builtin(game):
    reports = run_all(game, ENDLESS, "--time-limit", 0.05)
    assert {name: line for name, line in reports.items() if "time limit" not in line} == {}


@pytest.mark.slow
def test_recursion_through_a_builtin_meets_the_depth_limit(project):
    reports = run_all(project, TOO_DEEP)
    assert {name: line for name, line in reports.items() if "depth limit" not in line} == {}


@pytest.mark.slow
def test_other_recursion_through_builtins_ends(project):
    bodies = {
        "handlers": """local function nest(n)
              local function handler()
                pcall(error)
                if select(2, xpcall(error, handler)) ~= "done" and n > 0 then coroutine.wrap(nest)(n - 1) end
                return "done"
              end
              xpcall(error, handler)
            end
            nest(60) error("ended")""",
        "calls": "setmetatable({}, { __call = pcall })() error('ended')",
    }
    assert all("ended" in line for line in run_all(project, bodies, "--time-limit", 20).values())


@pytest.mark.slow
def test_a_result_past_the_memory_limit_is_never_made(project):
    fill = f"{LONG_TEXT} local t = {{}} for i = 1, 4000 do t[i] = %s end"
    bodies = {
        "elements": f"{fill % 's'} pcall(table.concat, t)",
        "separators": f"{fill % 'i'} table.concat(t, s, 1, 4000)",
        "few": f"{LONG_TEXT} table.concat({{ 1, 2, 3, 4, 5, 6, 7, 8 }}, s .. s)",
        "printed": f"{fill % 's'} print(unpack(t))",
    }
    project.write("venus.yaml", "limits: {memory: 16, time: 20}")
    reports = run_all(project, bodies)
    assert {name: line for name, line in reports.items() if "memory limit" not in line} == {}


def test_a_failed_sort_gives_its_depth_back(game):
    assert game.lua(
        """
        print(coroutine.wrap(function()
          for _ = 1, 20 do
            pcall(table.sort, { 1, 2 }, error)
            xpcall(table.sort, type, { {}, {} })
            table.sort({ 1, 2 }, rawequal)
          end
          coroutine.yield("yielded")
        end)())
        """,
        limits=venus.Limits(depth=8),
    ) == ["yielded"]


def test_a_handler_sees_the_error_of_going_too_deep(game):
    (line,) = game.lua("local function f() table.sort({ 1, 2 }, f) end print(xpcall(f, string.upper))")
    assert "DEPTH LIMIT" in line


# The metamethods show up any access that is not raw.
PRELUDE = """\
    local function list(n, make)
      local t = {} for i = 1, n do t[i] = make(i) end
      return setmetatable(t, { __index = error, __newindex = error })
    end
    local function dump(t)
      local parts = {}
      for i = -200, 3000 do
        local value = rawget(t, i)
        if value ~= nil then parts[#parts + 1] = i .. "=" .. tostring(type(value) == "table" and value.id or value) end
      end
      print(#t, table.concat(parts, " "))
    end
    local function show(...) print(select("#", ...), ...) end
"""


def agree(project, code):
    code = f"{PRELUDE} {code}"
    assert project.lua(code, limits=venus.Limits(time=60, phase_time=60)) == printed_by(code)


# A builtin joins up to 8 elements and shifts up to 32, so these fall on both sides.
lengths = st.sampled_from([0, 1, 8, 9, 31, 32, 33, 34, 70, 150])
whole = st.integers(-80, 160)
indexes = st.one_of(whole, whole.map(lambda n: f"'{n}'"), st.sampled_from([1, 2, "nil", "'x'"]))
fractions = st.sampled_from([1.5, -0.5, -40.5, 60.25])
few = settings(max_examples=10)


@few
@given(st.lists(st.tuples(lengths, indexes, fractions), min_size=6, max_size=6))
def test_insert_and_remove_agree_with_luajit(project, cases):
    steps = (
        f"do local t = list({length}, tostring) show(pcall(function() {call} end)) dump(t) end"
        for length, index, fraction in cases
        for call in (
            f"show(table.insert(t, {index}, 'new'))",
            f"show(table.insert(t, {fraction}, 'new'))",
            f"show(table.remove(t, {index}))",
        )
    )
    agree(project, "\n".join(steps))


@few
@given(st.lists(st.tuples(indexes, indexes, indexes, st.sampled_from(["nil", "t", "u"])), min_size=10, max_size=10))
def test_move_agrees_with_luajit(project, cases):
    steps = (
        "do local t, u = list(160, tostring), list(9, tostring) "
        f"show(pcall(function() return table.move(t, {first}, {last}, {to}, {target}) == t end)) dump(t) dump(u) end"
        for first, last, to, target in cases
    )
    agree(project, "\n".join(steps))


@few
@given(
    lengths,
    st.sampled_from(["nil", "', '", "1.5", "{}"]),
    st.lists(st.tuples(indexes | fractions, indexes | fractions), min_size=8, max_size=8),
    st.sampled_from(["'fine'", "true", "{}"]),
)
@example(70_000, "'|'", [(2, 2**15 + 2), (1, 2**16), (1, 2**31 - 1), (2**31, 3)], "'fine'")
def test_concat_agrees_with_luajit(project, length, separator, ranges, odd):
    steps = (
        f"show(pcall(function() return (table.concat(t, {separator}, {first}, {last})) end))"
        for first, last in [("nil", "nil"), *ranges]
    )
    setup = f"local t = list({length}, function(i) return i == 60 and {odd} or i % 2 == 0 and i / 4 or 's' .. i end)"
    agree(project, "\n".join([setup, *steps]))


def test_concat_joins_a_long_text_in_parts(project):
    assert project.lua(
        f"""{LONG_TEXT} local t = {{}} for i = 1, 9 do t[i] = s end
        local text = table.concat(t, "|")
        print(#text - 9 * #s, text:sub(8 * #s + 7, 8 * #s + 9))""",
        limits=venus.Limits(time=60, phase_time=60),
    ) == ["8\tx|x"]


ELEMENTS = {
    "numbers": "key == 0 and (i % 2 - 0.5) * 0 or key",  # The two zeros are equal, and print differently.
    "with_nan": "key == 1 and 0 / 0 or key",
    "strings": "('x'):rep(key % 3 * 70) .. key",
    "mixed": "i == 5 and 'five' or key",
    "objects": "setmetatable({ id = i, key = key }, meta)",
}


@pytest.mark.slow
@pytest.mark.parametrize("element", ELEMENTS.values(), ids=ELEMENTS)
@settings(max_examples=6)
@given(
    st.sampled_from([3, 40, 2000, 2001]),
    st.integers(2, 500),
    st.sampled_from(["nil", "nil", "function(a, b) return b < a end", "function(a, b) return a <= b end", "rawequal"]),
)
@example(2500, 7, "nil")
@example(40, 7, "nil")
def test_sort_agrees_with_luajit(project, element, length, spread, comparator):
    agree(
        project,
        f"""local meta = {{ __lt = function(a, b) return a.key < b.key end }}
        local t = list({length}, function(i) local key = i * 7919 % 1009 % {spread} return {element} end)
        show(pcall(function() table.sort(t, {comparator}) end)) dump(t)""",
    )
