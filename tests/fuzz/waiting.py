"""Fuzzes saving: programs that wait anywhere must print the same with a save, or an edit, between any two frames.

Usage: python tests/fuzz/waiting.py --seconds N [--seed N]

Each find is left in a temporary folder, and the exit status is 1.
"""

import argparse
import io
import logging
import random
import shutil
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import mkdtemp

import venus

PROGRAMS, FRAMES = 12, 14
INTERRUPTIONS = ("restore", "restore after an edit", "reload")

# `rest` waits in some of its calls, so that the code around it gets to be compiled in between.
PRELUDE = """
local M, total = {}, 0
local function note(...)
  for i = 1, select("#", ...) do
    local value = select(i, ...)
    total = (total * 31 + (tonumber(value) or type(value) == "string" and #value or 3)) %% 1000003
  end
  return (...)
end
local calls = 0
local function rest(...)
  calls = calls + 1
  if calls %% %(period)d ~= 0 then return ... end
  if coroutine.isyieldable() then
    coroutine.yield(calls)
  elseif calls %% 5 == 0 then
    local frame = Time.FrameCount()
    note(Task.WaitUntil(function() return Time.FrameCount() > frame and frame end))
  elseif calls %% 7 == 0 then
    note(Task.WaitForEvent("tick"))
  else
    Task.Wait()
  end
  return ...
end
local slow = {}
local function number(x) return type(x) == "table" and x.n or x end
local function boxed(n) return setmetatable({ n = n }, slow) end
function slow.__index(t) return rest(t.n) end
function slow.__newindex(_, _, value) note(rest(value)) end
function slow.__add(a, b) return rest(number(a)) + number(b) end
function slow.__unm(a) return -rest(a.n) end
function slow.__concat(a, b) return rest(number(a) .. "") .. number(b) end
function slow.__lt(a, b) return rest(a.n) < b.n end
function slow.__eq(a, b) return rest(a.n) == b.n end
function slow.__call(a, b) return rest(a.n + b) end
local function upto(n) return function(_, i) if rest(i) < n then return i + 1, -i end end, nil, 0 end
local function drain(co, ...)
  local ok, value = coroutine.resume(co, ...)
  while coroutine.status(co) ~= "dead" do ok, value = coroutine.resume(co, rest(value)) end
  return note(ok and value or 0)
end
"""


class Program:
    """Every expression gives a number, and every loop ends."""

    def __init__(self, seed):
        self.random, self.count = random.Random(seed), 0

    def name(self):
        self.count += 1
        return f"v{self.count}" if self.random.random() < 0.85 else "same"

    def function(self, names, depth):
        a, b = self.name(), self.name()
        inner = [*names, a, b]
        if self.random.random() < 0.4:
            extra = 'note(select("#", ...), ...)'
            return (
                f"function({a}, {b}, ...) {self.block(inner, depth)} {extra} return {self.value(inner, depth)}, ... end"
            )
        return f"function({a}, {b}) {self.block(inner, depth)} return {self.value(inner, depth)} end"

    def value(self, names, depth):
        pick = self.random
        if depth <= 0:
            return pick.choice([*names[-5:], str(pick.randrange(9)), f"rest({pick.choice(names)})"])
        forms = [
            "rest(A)",
            "((A + B) % 97)",
            "(A < B and C or 1)",
            "(rest(nil) or A)",
            "math.max(A, rest(B, C))",
            '#("<" .. A .. "," .. B .. ">")',
            "#{ A, B, rest(C, 1, 2) }",
            "({ x = A, [B] = 1, y = C }).x",
            "((F)(A, B, nil, C))",
            "(select(2, pcall(F, A, B)))",
            '#select(2, pcall(function() error("at " .. A) end))',
            "(select(2, xpcall(function() error({ A }) end, function(e) return e[1] + 1 end)))",
            "drain(coroutine.create(F), A, B)",
            "boxed(A).missing",
            "(boxed(A) + B)",
            "(-boxed(A))",
            "boxed(A)(B)",
            '#("a" .. A .. boxed(B) .. "b" .. boxed(C) .. "c")',
            "(boxed(A) < boxed(B) and 1 or 2)",
            "(boxed(A) <= boxed(B) and 3 or 4)",
            "(boxed(A) ~= boxed(B) and 5 or 6)",
            "(not (boxed(A) > boxed(B)) and 7 or 8)",
            "(Vector3.new(A, 2, 0) * B).y",
        ]
        return self.fill(pick.choice(forms), names, depth)

    def fill(self, form, names, depth):
        parts = []
        for index, letter in enumerate(form):
            is_hole = not (form[index - 1 : index] + form[index + 1 : index + 2]).strip("()[]{} ,.;-")
            if letter in "ABC" and is_hole:
                parts.append(self.value(names, depth - self.random.randint(1, 2)))
            else:
                parts.append(self.function(names, depth - 2) if letter == "F" and is_hole else letter)
        return "".join(parts)

    def block(self, names, depth):
        names, lines = list(names), []
        for _ in range(self.random.randint(1, 3) if depth > 0 else 0):
            lines.append(self.statement(names, depth))
        return "\n".join(lines)

    def statement(self, names, depth):
        pick, x, y = self.random, self.name(), f"w{self.count}"
        old = pick.choice(names)
        forms = [
            f"local {x} = A;",
            f"local {x}, {y} = A, B;",
            f"local {x}, {y} = rest(A, B);",
            f"{old} = A;",
            "note(A, B);",
            "boxed(1).field = A;",
            "if A % 2 == 0 then @ else @ end",
            f"for {x} = 1, 3 do ! end",
            f"for {x} = 3, A % 2, -1.5 do ! end",
            f"for {y} = 1, 70 do total = (total + {y}) % 1000003 end",
            f"for _, {x} in ipairs({{ A, B }}) do ! end",
            f"for {x}, {y} in upto(2) do ! note({y}) end",
            f'for {y} in ("1 22 333"):gmatch("%d+") do local {x} = #{y}; ! end',
            f"for {x} in coroutine.wrap(function() for i = 1, 3 do coroutine.yield(i) end end) do ! end",
            f"do local {y} = 0 for _, n in pairs({{ a = 1, b = 20, 300 }}) do {y} = {y} + rest(n) end note({y}) end",
            f"do local {y} = 0 while {y} < 3 do {y} = {y} + 1 if A % 4 == 0 then break end @ end end",
            f"do local {y} = 0 repeat local {x} = A; {y} = {y} + 1 until {y} > rest(1) or {x} == 0 end",
            f"do local {y} = 0 ::{y}:: {y} = {y} + 1 do @ end if {y} < 2 then goto {y} end end",
            f"do local function {y}() {old} = ({old} + 1) % 97 return {old} end @ note({y}(), rest({y}()), {old}) end",
            f"do local {y} = {{}} for {x} = 1, 2 do {y}[#{y} + 1] = function() return {x} end ! end note({y}[1]()) end",
            "table.foreachi({ 4, 5 }, function(i, n) note(rest(i), n) end);",
        ]
        form = pick.choice(forms)
        text = self.fill(form, names, depth)
        for hole in filter("@!".__contains__, form):
            text = text.replace(hole, self.block([*names, x] if hole == "!" else names, depth - 1), 1)
        names += [x] * form.startswith("local")
        return text

    def source(self):
        body = self.block(["turn", "shared"], 4)
        return f"""{PRELUDE % {"period": self.random.choice([1, 1, 3, 41, 400])}}
local shared = 1
function M.OnCreate(self)
  self.behavior:StartTask(function()
    while true do
      for each = 1, 200 do local turn = each; {body} end
      Task.Wait()
    end
  end)
end
function M.LateUpdate(self) Events.Send(self.object, "tick", 1, nil, 3) print(total, calls, shared) end
return M
"""


def play(root, count, interruption, **options):
    """What is printed, the errors and the last hash."""
    with redirect_stdout(printed := io.StringIO()), venus.World(root, limits=venus.Limits(time=20), **options) as world:
        for index in range(count):
            world.create(f"P{index}").attach(f"p{index}")
        for _ in range(FRAMES):
            world.step()
            if interruption and "restore" in interruption:
                world.save(root / "a.save")
            for path in root.glob("scripts/*.lua") if interruption and interruption != "restore" else ():
                path.write_text(path.read_text("utf-8") + "-- An edit.\n")
            if interruption == "reload":
                for index in range(count):
                    assert world.reload(f"p{index}"), world.errors
            elif interruption:
                world.restore(root / "a.save")
        return printed.getvalue(), list(map(str, world.errors)), options["deterministic"] and world.hash()


def check(root, seed, count=PROGRAMS):
    """Gives what differs, if anything does."""
    (root / "scripts").mkdir(parents=True, exist_ok=True)
    for index in range(count):
        (root / f"scripts/p{index}.lua").write_text(Program(seed * 1000 + index).source())
    interruption, options = INTERRUPTIONS[seed % 3], {"deterministic": seed % 2 == 0, "jit": seed % 5 != 0}
    plain, interrupted = play(root, count, None, **options), play(root, count, interruption, **options)
    if plain[1] or plain != interrupted:
        lines = zip(plain[0].splitlines(), interrupted[0].splitlines(), strict=False)
        first = next((f"p{n % count}, frame {n // count + 1}" for n, (a, b) in enumerate(lines) if a != b), "the hash")
        return f"seed {seed}, {interruption}, {options}: {first}; {plain[1][:1] or interrupted[1][:1]}"
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, required=True)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    arguments = parser.parse_args()
    logging.basicConfig()
    seed, end, finds = arguments.seed, time.monotonic() + arguments.seconds, 0
    while time.monotonic() < end:
        root = Path(mkdtemp(prefix=f"venus-waiting-{seed}-"))
        if difference := check(root, seed):
            print(root, difference, flush=True)
            finds += 1
        else:
            shutil.rmtree(root)
        seed += 1
    print(f"{(seed - arguments.seed) * PROGRAMS:,} programs from seed {arguments.seed}, {finds} finds")
    sys.exit(finds > 0)


if __name__ == "__main__":
    main()
