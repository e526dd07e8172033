"""Ordinary string work in a script, beside the same code in bare LuaJIT."""

from collections.abc import Iterator
from functools import partial

from harness import Row, best_seconds, project
from lupa.luajit21 import LuaRuntime

import venus

GOAL, ROUNDS = 1.5, 12

SETUP = r"""
local function megabyte(piece)
  local parts, size = {}, 0
  while size < 2 ^ 20 do
    parts[#parts + 1] = piece(#parts * 7919 % 1000)
    size = size + #parts[#parts]
  end
  return table.concat(parts)
end
local function word(n) return ("abcdefghijklmnop"):sub(n % 7 + 1, n % 7 + 2 + n % 9) end
local function prose() return megabyte(function(n) return word(n) .. (n % 11 == 0 and " <b>\n" or " ") end) end
local function settings() return megabyte(function(n) return word(n) .. " = " .. n .. "\n" end) end
local function json()
  return megabyte(function(n) return '{"' .. word(n) .. '": [' .. n .. '.5, true, "x y"]}, ' end)
end
local lines = {}
for n = 0, 63 do lines[n] = "  " .. word(n) .. " = " .. n .. ", <" .. word(n + 5) .. "> " end
local ESCAPES = { ["<"] = "&lt;", [">"] = "&gt;", ["&"] = "&amp;" }
local function bracket(text) return "[" .. text .. "]" end
"""

# Each adds to `sum`, for one `line` of about 25 bytes.
SHORT = {
    "plain find": "sum = sum + line:find(', ', 1, true)",
    "format": "sum = sum + #('%s: %d of %.1f'):format(line, i, i / 2)",
    "rep": "sum = sum + #line:rep(i % 4)",
    "find": "sum = sum + line:find('%d+')",
    "key = value": "local key, value = line:match('(%w+)%s*=%s*(%w+)') sum = sum + #key + #value",
    "trim": "sum = sum + #line:match('^%s*(.-)%s*$')",
    "split": "for field in line:gmatch('[^,]+') do sum = sum + #field end",
    "gsub with text": "sum = sum + #line:gsub('%s+', ' ')",
    "gsub with a table": "sum = sum + #line:gsub('[<>&]', ESCAPES)",
    "gsub with a function": "sum = sum + #line:gsub('%d+', bracket)",
}

# Each adds to `sum`, for the `text` that the named function makes.
LONG = {
    "words": ("prose", "for found in text:gmatch('%a+') do sum = sum + #found end"),
    "lines": ("prose", r"for line in text:gmatch('(.-)\n') do sum = sum + #line end"),
    "key = value": ("settings", "for key, value in text:gmatch('(%w+)%s*=%s*(%w+)') do sum = sum + #key + #value end"),
    "trim": ("prose", "sum = #text:match('^%s*(.-)%s*$')"),
    "gsub with text": ("prose", "sum = #text:gsub('%s+', ' ')"),
    "gsub with a table": ("prose", "sum = #text:gsub('[<>&]', ESCAPES)"),
    "gsub with a function": ("prose", "sum = #text:gsub('<(.-)>', bracket)"),
    "gsub with captures": ("settings", "sum = #text:gsub('(%w+) = (%w+)', '%2 = %1')"),
    "plain split": (
        "prose",
        "local at = 1 while at do sum, at = sum + 1, text:find(' ', at + 1, true) end",
    ),
    "anchored tokenizer": (
        "json",
        """
        local at = 1
        while at <= #text do
          local _, last = text:find('^"[^"]*"', at)
          if not last then _, last = text:find('^%-?%d+%.?%d*', at) end
          if not last then _, last = text:find('^%a+', at) end
          sum, at = sum + 1, text:match('^%s*()', (last or at) + 1)
        end""",
    ),
    "unanchored tokenizer": (
        "json",
        """
        local _, last, key = text:find('"(.-)"%s*:')
        while last do
          sum = sum + #key + #text:match('%b[]', last)
          _, last, key = text:find('"([^"]*)"%s*:', (text:find('[{}]', last)))
        end""",
    ),
}


def compare(work: str, setup: str, body: str, count: int, unit: str) -> Row:
    code = f"{SETUP} {setup} local function work() local sum = 0 {body} return sum end"
    bare = LuaRuntime().execute(f"{code} return work")
    sums: list[int] = []
    with project() as root, venus.World(root) as world:
        world.expose("Report")(lambda total: sums.append(total))
        (root / "scripts/work.lua").write_text(f"{code} return {{ Update = function() Report(work()) end }}")
        world.create("Worker").attach("work")
        ours, theirs = best_seconds(partial(world.step, frames=1), bare, rounds=ROUNDS)
        assert not world.errors and set(sums) == {bare()}
    scale = {"ns": 1e9, "ms": 1e3}[unit] / count
    return Row(work, ours / theirs, GOAL, "x", f"{ours * scale:.1f} {unit} against {theirs * scale:.1f} {unit}")


def measure() -> Iterator[Row]:
    for name, body in SHORT.items():
        count = 300_000 if name in ("plain find", "rep") else 30_000
        loop = f"for i = 1, {count} do local line = lines[i % 64] {body} end"
        yield compare(f"Short strings: {name}", "", loop, count, "ns")
    for name, (maker, body) in LONG.items():
        yield compare(f"1 MB of text: {name}", f"local text = {maker}()", body, 1, "ms")
