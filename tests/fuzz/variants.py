"""Fuzzes the rewriting of callbacks: a script must do the same in a few instances as in enough to be rewritten.

Usage: python tests/fuzz/variants.py --seconds N [--seed N]

Each find is left in a temporary folder, and the exit status is 1.
"""

import argparse
import logging
import random
import re
import shutil
import sys
import time
from itertools import count
from pathlib import Path
from tempfile import mkdtemp

import venus
from venus._vm.rewrite import rewrite

# Few, so that they often hide one another.
NAMES = tuple("abcde")
MANY, FRAMES = 60, 4
PRELUDE = """local M, a, total = {}, 2, 0
b, c, d, e = 3, 5, 7, 11
local function note(self, n) self.sum = (self.sum * 31 + n) % 1000003 return n % 97 end
function M.OnCreate(self) self.sum, self.fuel, self.t = 0, 0, { a = 1, b = 2 } end
"""


class Program:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.clashes, self.fresh = self.random.choice([0, 0, 0.1, 1]), map("v{}".format, count())
        head = self.random.choice(["function M.Update(self)", "function M:Update()", "M.Update = function(self, ...)"])
        hidden = "".join(f" local {name} = {name}" for name in self.random.choice(["", "", "bc"]))
        own = "" if hidden else " local a, b, c, d, e = self.t.a, 2, 3, 4, 5"
        self.text = f"{PRELUDE}{head}\nself.fuel = 40{hidden}{own}\n{self.block(3, NAMES, ())}\nend\nreturn M\n"

    def new_name(self, names):
        return self.random.choice(names) if self.random.random() < self.clashes else next(self.fresh)

    def value(self, depth, names, helpers):
        pick, name = self.random.random(), self.random.choice(names)
        if depth == 0 or pick < 0.3:
            return self.random.choice(
                [name, name, name, "self.t.a", "self.sum", f"({{ {name} = {name} }}).{name}", "1"]
            )
        left, right = self.value(depth - 1, names, helpers), self.value(depth - 1, names, helpers)
        if helpers and pick < 0.7:
            return f"{self.random.choice(helpers)}({left}, {right})"
        return f"note(self, {left} + 2 * {right})"

    def block(self, depth, names, helpers):
        lines, choice = [], self.random.choice
        for _ in range(self.random.randint(1, 5)):
            name, other, helper = self.new_name(names), choice(names), f"f{next(self.fresh)}"
            value, more = self.value(2, names, helpers), (*names, name)
            kind = self.random.randrange(14 if depth else 5)
            if kind < 2:
                lines.append(f"local {name} = {value}")
                names = more
            elif kind < 4:
                lines.append(f"note(self, {value}) -- {name} end")
            elif kind == 4:
                rare = f"if Time.FrameCount() == 3 and {value} % 5 == 0 then error('at ' .. self.sum) end"
                lines.append(choice([f"local {name} = 1 {name} = {name} + {value}", "total = total + 1", rare]))
            elif kind < 9:
                is_recursive = kind < 8
                inside = (*helpers, helper) if is_recursive else helpers
                head = f"local function {helper}" if is_recursive else f"local {helper} = function"
                body = f"{self.block(depth - 1, more, inside)}\nreturn {self.value(1, more, inside)}"
                fuel = "self.fuel = self.fuel - 1 if self.fuel < 0 then return 1 end"
                lines.append(f"{head}({name}, {choice([other + '_', '...'])}) {fuel}\n{body}\nend")
                helpers = (*helpers, helper)
            else:
                body = self.block(depth - 1, more if kind in (10, 11) else names, helpers)
                forms = [
                    f"if {value} % 2 == 0 then\n{body}\nelse\n{self.block(0, names, helpers)}\nend",
                    f"for {name} = 1, {value} % 3 do\n{body}\nend",
                    f"for _, {name} in ipairs({{ {value}, {other} }}) do\n{body}\nend",
                    f"repeat\n{body}\nuntil {self.value(1, names, helpers)}",
                    f"do\n{body}\nend",
                ]
                lines.append(forms[kind - 9])
        return choice(["\n", "\r\n", "; "]).join(line + "\n" * ("--" in line.splitlines()[-1]) for line in lines)

    def rewritten(self):
        """With its locals pinned too, which takes a heavy script to come about. None if it is left as it is."""
        first = PRELUDE.count("\n") + 1
        return rewrite(self.text.encode(), first, self.text.count("\n") - 1, [b"a", b"note", b"total"], True) or None


def outcome(root, instances, interrupt=False):
    """What the first instance ends with, and its errors."""
    with venus.World(root, limits=venus.Limits(faults=100)) as world:
        for index in range(instances):
            world.create(f"O{index}").attach("it")
        world.step(frames=FRAMES - 2)
        if interrupt:
            world.save(root / "a.save")
            world.restore(root / "a.save")
            assert world.reload("it")
        world.step(frames=2)
        errors = [(each.line, each.message, each.traceback[:1]) for each in world.errors if each.object == "/O0"]
        return world.find("O0").behavior("it").state["sum"], errors


def with_pins(program):
    """The script with what `rewrite` gives in place of its callback, or None."""
    chunks = program.rewritten()
    if chunks is None:
        return None
    parts = [re.fullmatch(rb'local (\S+) return \n*(function.*end)((?:,"\w+")+)', each, re.DOTALL) for each in chunks]
    pins, *names = re.findall(r"\w+", parts[0][3].decode())
    lifted = [f"{name} = {part[2].decode()}" for name, part in zip(["M.Update", *names], parts, strict=True)]
    return f"{PRELUDE}local {', '.join([pins, *names])} = {{}}\n" + "\n".join(lifted) + "\nreturn M"


def check(root, seed):
    """Gives whether the callback could be rewritten. Raises AssertionError for a find."""
    program = Program(seed)
    (root / "scripts").mkdir(exist_ok=True, parents=True)
    (root / "scripts/it.lua").write_bytes(program.text.encode())
    plain = outcome(root, 1)
    assert outcome(root, MANY) == plain
    assert outcome(root, MANY, interrupt=True) == plain
    if pinned := with_pins(program):
        (root / "scripts/it.lua").write_bytes(pinned.encode())
        assert outcome(root, 1)[0] == plain[0]
    return pinned is not None


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--seconds", type=float, required=True)
    parser.add_argument("--seed", type=int, default=random.randrange(1 << 30))
    given, root, done, rewritten = parser.parse_args(), Path(mkdtemp()), 0, 0
    logging.disable()
    deadline = time.monotonic() + given.seconds
    while time.monotonic() < deadline:
        try:
            rewritten += check(root, given.seed + done)
        except AssertionError:
            print(f"seed {given.seed + done} differs; see {root}")
            return 1
        done += 1
    shutil.rmtree(root)
    print(f"{done} programs, of which {rewritten} were rewritten")
    return 0


if __name__ == "__main__":
    sys.exit(main())
