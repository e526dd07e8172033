"""The library functions that Venus wraps, beside the builtins of bare LuaJIT.

Long shifts, moves and sorts are the ones that need guards inside them.
"""

from collections.abc import Iterator

from harness import Row, best_seconds, project
from lupa.luajit21 import LuaRuntime

import venus

ROUNDS, GOAL = 15, 1.5

SCRIPT = """
local function list(n, make) local t = {{}} for i = 1, n do t[i] = make(i) end return t end
local function scattered(i) return i * 2654435761 % 1000003 end
local function word(i) return "w" .. scattered(i) end
local function refill(t) for i = 1, #t do t[i] = scattered(i) end end
local function above(a, b) return a > b end
local function double(x) return 2 * x end
local mixed = {{ 1, "a", 2, "b" }}
local t, out = {table}, {{}}
return {{ Update = function()
  local sum = 0
  for i = 1, {calls} do {body} end
  out.sum = sum
end }}
"""

APPEND = "table.insert(t, i) if i % 100 == 0 then for _ = 1, 100 do sum = sum + table.remove(t) end end"

# The work, the number of calls in a frame, the table `t`, and the body of the loop.
CASES = [
    ("table.insert and table.remove at the end", 100_000, "{}", APPEND),
    ("The same at the front of 10", 20_000, "list(10, double)", "table.insert(t, 1, i) table.remove(t, 1)"),
    ("The same at the front of 1,000", 500, "list(1000, double)", "table.insert(t, 1, i) table.remove(t, 1)"),
    ("table.move of 1,000", 1000, "list(1000, double)", "table.move(t, 1, 1000, 1, out)"),
    ("table.concat of 5", 20_000, "list(5, word)", "t[1] = t[i % 4 + 2] sum = sum + #table.concat(t, ',')"),
    ("table.concat of 12", 10_000, "list(12, word)", "t[1] = t[i % 4 + 2] sum = sum + #table.concat(t, ',')"),
    ("table.concat of 200", 1000, "list(200, word)", "t[1] = t[i % 4 + 2] sum = sum + #table.concat(t, ',')"),
    ("table.sort of 100 numbers", 100, "list(100, double)", "refill(t) table.sort(t)"),
    ("table.sort of 20,000 numbers", 1, "list(20000, double)", "refill(t) table.sort(t)"),
    ("table.sort of 100 by a function", 50, "list(100, double)", "refill(t) table.sort(t, above)"),
    ("tostring", 20_000, "{}", "sum = sum + #tostring(i)"),
    ("type", 500_000, "{}", "if type(mixed[i % 4 + 1]) == 'number' then sum = sum + 1 end"),
    ("pcall", 500_000, "{}", "local _, x = pcall(double, i) sum = sum + x"),
    ("math.random", 200_000, "{}", "sum = sum + math.random(6)"),
]

# Calls each hot function in ways that cannot be compiled, often enough for LuaJIT to blacklist what it can.
SPOILER = """
return { Update = function()
  for i = 1, 200 do
    local t = { function() return i end }
    table.insert(t, 1, "a") table.insert(t, "b") table.remove(t, 2) table.remove(t) table.concat(t)
    tostring(t) type(t) math.random("3") pcall(table.insert) pcall(table.remove) pcall(table.concat, { t })
  end
end }
"""


def against_bare(work: str, calls: int, table: str, body: str, spoiled: bool = False) -> Row:
    source = SCRIPT.format(table=table, calls=calls, body=body)
    with project() as root, venus.World(root) as world:
        (root / "scripts/work.lua").write_text(source)
        if spoiled:
            (root / "scripts/spoiler.lua").write_text(SPOILER)
            spoiler = world.create("Spoiler")
            spoiler.attach("spoiler")
            world.step(frames=300)
            spoiler.destroy()
        world.create("Worker").attach("work")
        ours, bare = best_seconds(world.step, LuaRuntime().execute(source).Update, rounds=ROUNDS)
        assert not world.errors
    return Row(work, ours / bare, GOAL, "x", f"{ours * 1e9 / calls:,.1f} ns against {bare * 1e9 / calls:,.1f} ns")


def measure() -> Iterator[Row]:
    for case in CASES:
        yield against_bare(*case)
    body = f"{APPEND} local _, x = pcall(double, math.random(6)) sum = sum + #table.concat({{ type(x), tostring(x) }})"
    yield against_bare("A mix of those, after a script that defeats the JIT", 20_000, "{}", body, spoiled=True)
