"""Fuzzes the lexer and the guards against bare LuaJIT.

Usage: python tests/fuzz/guards.py --seconds N [--seed N]

A program that LuaJIT accepts must print the same and fail with the same message and line in Venus. One that it
refuses must be refused at the same line. An endless one must be stopped, with the JIT on.

Each find is saved in a temporary folder, and the exit status is 1. If a program is not stopped, the process ends
with a traceback, and the program is the last one under `scripts/` in that folder.
"""

import argparse
import faulthandler
import io
import random
import re
import shutil
import sys
import time
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import mkdtemp
from unittest.mock import patch

from lupa.luajit21 import LuaRuntime

import venus
from venus._vm import guards

PROGRAMS_PER_WORLD = 100
PATIENCE = 20  # Seconds
BRIEF, AMPLE = venus.Limits(time=0.02), venus.Limits(time=5)

# Gives how the program ended, its message and what it printed. Hooks need the interpreter.
BARE = b"""
jit.off()
return function(source, name, is_marked)
  local chunk, why = loadstring(source, "@" .. name, "t")
  if not chunk then return "refused", why, "" end
  if is_marked then
    local function none() end
    local function pass(...) return ... end
    local alarm = { [4] = none, [5] = "other", [6] = none, [7] = function(_, ...) return ... end, [9] = pass }
    alarm[8] = function() return math.random() < 0.5 end
    chunk = select(2, chunk(0, bit.band, alarm))
  end
  local lines, spent = {}, false
  local env = { pcall = pcall, error = error, ipairs = ipairs, select = select, type = type }
  function env.print(...)
    local parts = {}
    for i = 1, select("#", ...) do parts[i] = tostring((select(i, ...))) end
    lines[#lines + 1] = table.concat(parts, "\\t") .. "\\n"
  end
  local function stop()
    spent = true
    if debug.getinfo(2, "S").source == "@" .. name then debug.sethook(stop, "", 1) error("spent") end
    debug.sethook(stop, "", 1)
  end
  debug.sethook(stop, "", 100000)
  local ok, message = pcall(setfenv(chunk, env))
  debug.sethook()
  return spent and "long" or ok and "ran" or "failed", tostring(message), table.concat(lines)
end
"""

NAMES = ("a", "b", "goto", "été", "_guard0_n", "_guard0_", "const", "continue", "e", "x1")
NUMBERS = "0 1 2 3 7 1. .5 3.25 1e1 1E+1 25e-1 0x10 0XfF 0xe 0x.8p1 0x1P-1 0xep+0 0b11 007"
STRINGS = (
    *("''", '"do"', r"'\''", r'"\\"', r'"\" end"', r"'\100\x6f\u{e9}'", "'a\\\nb'", "'a\\z \n do'", "'--[['"),
    *("[[while]]", "[[\nrepeat\n]]", "[=[ ]] for ]=]", "[==[]=]]==]", '"function("', "[[\\]]", "'::a:: goto a'"),
)
GAPS = (
    *("\n", "\n\n", "\t", "\f", "\v", " \n ", " -- do\n", " --\n", " --[ do\n", " --[=\n", " --'\n", " ---[[\n"),
    *(" --[[ end ]]", " --[[\nrepeat\n]]", " --[==[ ]] ]=] ]==]", ' --[["]]', " --\0\n"),
)
HEADERS = ("", "", "", "\ufeff", "#!/usr/bin/env lua\n", "\ufeff# do '\n", "#\n")
STRAYS = (
    "do end then else elseif until repeat while for in if function local return break goto nil not ( ) { } "
    "[ ] ; , : :: . .. ... = == # - -- ' \" [[ ]] [=[ \\ != += // <const> 1e 0x 1..2 \0"
)
# No gap is needed beside these.
TIGHT = frozenset("(){},;+*")


def numbered(stem, count):
    return " , ".join(f"{stem}{n}" for n in range(count))


class Grammar:
    """Writes programs as lists of tokens. Variables hold numbers, so most programs run to their end."""

    def __init__(self, rng):
        self.rng, self.pick = rng, rng.choice
        self.serial = 0

    def fill(self, template, depth=0, **given):
        """N is a name, E an expression, B a block, S a string, K a number, and L and M are fresh names."""
        self.serial += 1
        fixed = {"L": [f"l{self.serial}"], "M": [f"m{self.serial}"], "N": [self.pick(NAMES)], **given}
        makers = {
            "E": lambda: self.expression(depth - 1),
            "B": lambda: self.block(depth - 1),
            "S": lambda: [self.pick(STRINGS)],
            "K": lambda: [self.pick(NUMBERS.split())],
        }
        tokens = []
        for word in template.split():
            tokens += makers[word]() if word in makers else fixed.get(word, [word])
        return tokens

    def expression(self, depth):
        if depth <= 0:
            return self.fill(self.pick(("N", "N", "K", "# S")))
        forms = (
            *("E + E", "E - E", "( E * E ) % 7", "- E", "( E )", "N", "K", "id ( E )", "t . goto", "t [ 1 ]"),
            *("( E < E and E or E )", "( a <const> b and 1 or 2 )" if self.rng.random() < 0.05 else "K"),
            *("# { E , E ; E ; }", "# { N ; N ; [ 3 ] = E ; goto = N }", "# id S", "# id { E }", "# ( S .. K )"),
            *("( function ( N , ... ) B return E end ) ( E )", "t : get ( E )", "select ( '#' , ... )"),
            "# { function ( ... ) B end ; N ; ( N ) }",
        )
        return self.fill(self.pick(forms), depth)

    def statement(self, depth):
        simple = ("N = E", "local N = E", "print ( E )", "t . goto , N = E , E", "id S", "id { N ; N }", "local L")
        compound = (
            *("do B end", "if E < E then B end", "if E > E then B elseif E ~= E then B else B end"),
            *("for N = 1 , 3 do B end", "for N = 2 , 1 , - 1 do B end", "for L = 1 , 2 , .5 do B end"),
            *("for L = 1 , 90 do N = ( N + L ) % 9 end", "for L , N in ipairs { E , E } do B end"),
            "for L = id ( 1 , 2 ) , ( function ( ) return 2 , 0 end ) ( ) do B end",
            *("local L = 0 while L < 2 do L = L + 1 B end", "while true do B break end"),
            *("local L = 0 repeat L = L + 1 local M = L B until M > 1", "repeat until E"),
            "local L = 0 :: L :: L = L + 1 do B end if L < 3 then goto L end",
            "for N = 1 , 2 do if E < E then goto L end local M = E B :: L :: :: M :: end",
            *("goto L do B end :: L ::", "do :: goto :: N = goto goto = N end"),
            *("local function L ( N , ... ) B return E end print ( L ( E ) )", "function t . L ( ... ) B end"),
            "function t : L ( ... ) B return id ( E ) end N = t : L ( )",
            "local function L ( M ) if M < 1 then return 0 end return L ( M - 1 ) end L ( 70 )",
            "local function L ( M ) if M < 2 then return M end return L ( M - 1 ) + L ( M - 2 ) end N = L ( 9 )",
            *("do ( print ) ( E ) end", "N = 1 ( print ) ( E )", "id ( ) ; ( t ) . goto = E"),
            "print ( pcall ( function ( ... ) B error ( 'stop' ) end ) )",
            "print ( pcall ( function ( ... ) B N = E + t . none . deeper end ) )",
            "print ( pcall ( function ( ... ) for L = E , { } do end end ) )",
            "print ( pcall ( function ( ... ) while none ( E ) do end end ) )",
        )
        tokens = self.fill(self.pick(compound if depth > 0 and self.rng.random() < 0.6 else simple), depth)
        return tokens + [";"] * (self.rng.random() < 0.2)

    def block(self, depth):
        return [token for _ in range(self.rng.randrange(4)) for token in self.statement(depth)]

    def straight(self):
        return [token for _ in range(self.rng.randrange(30, 120)) for token in self.statement(self.pick((0, 0, 1)))]

    def at_a_limit(self, inner):
        """`inner` just inside, or just past, one of LuaJIT's own limits."""
        near = self.rng.randrange
        kind = near(4)
        if kind == 0:
            names = numbered("u", near(55, 62))
            template = f"local {names} local function L ( ... ) id {{ {names} }} X end L ( )"
        elif kind == 1:
            template = f"local function L ( ... ) local {numbered('v', near(190, 202))} X end L ( )"
        elif kind == 2:
            levels = near(190, 200)
            template = "do " * levels + "X" + " end" * levels
        else:
            levels = near(92, 100)
            template = "id ( function ( ... ) " * levels + "X" + " end )" * levels
        return self.fill(template, X=inner)

    def finite(self):
        roll = self.rng.random()
        if roll < 0.2:
            shallow = ("for L = 1 , 2 do end", "while none do id ( ) end", "repeat id ( ) until 1", "B", "B B")
            return self.at_a_limit(self.fill(self.pick(shallow), 2))
        body = self.straight() if roll < 0.45 else self.fill("B B B", 4)
        return body + self.fill(self.pick(("print ( a , b , goto )", "print ( N ) error ( 'last' )", "N = N .. { }")))

    def endless(self):
        loops = (
            *("while true do X end", "while a do X end", "repeat X until false", "repeat X until not a"),
            *(":: L :: do X end goto L", ":: L :: do X end if a then goto L end", ":: L :: do do X end goto L end"),
            *("goto M :: L :: do X end :: M :: goto L", "while true do do X end goto L :: L :: end"),
            *("for L = 1 , 1 / 0 do X end", "for L = 1 , 2 , 0 do X end", "for L = 1 , 2 , t . zero do X end"),
            *("for L = 0 , 1e300 , 4 do X end", "for L = 0 , - 1 / 0 , - 8 do X end", "for L = - 1 / 0 , 0 do X end"),
            *("for L = 2 ^ 60 , 2 ^ 61 do X end", "for L = 1 , 2 , 1e-300 do X end", "for L in id , 1 do X end"),
            *("for L = 1 , 1e99 do L = 0 X end", "for L = 1 , 2e9 do for M = 1 , 2e9 do X end end"),
            "for L = 1 , 999 do " * 5 + "X" + " end" * 5,
            *("while id ( function ( ) end ) do X end", "for L in function ( ) X return 1 end do end"),
            *(
                "local function L ( ) X return L ( ) end L ( )",
                "function t : L ( ) X return self : L ( ) end t : L ( )",
            ),
            *(
                "local function L ( ) X return L '' end L ( )",
                "local function L ( ) X return ( L ) { 1 , 2 } end L ( )",
            ),
            "local function L ( M ) X if M then return L ( 1 + 1 , - 1 ) ; end return 1 + 1 end L ( 1 )",
            "local L local function M ( ) return L ( ) end function L ( ) X return M ( ) end L ( )",
            "local function L ( M ) X if M < 2 then return M end return L ( M - 1 ) + L ( M - 2 ) end L ( 99 )",
            "local function L ( M ) X if M > 0 then L ( M - 1 ) L ( M - 1 ) end end L ( 99 )",
            "local function L ( M ) X if M > 0 then L ( M - 1 ) return 0 + L ( M - 1 ) end return 0 end L ( 99 )",
            "local function L ( M ) X return ( M and L ) ( M ) end L ( 1 )",
            "local L = setmetatable ( { } , { __call = function ( M ) X return M ( ) end } ) L ( )",
            "local L = setmetatable ( { } , { __index = function ( L , M ) X"
            " return M < 1 and 1 or L [ M - 1 ] + L [ M - 1 ] end } ) id ( L [ 60 ] )",
        )
        turns = (
            *("", "", "N = K", "local L = K", "id ( )", "id ( ) id ( ) id ( )", "t [ 1 ] = 1", "t . goto = N"),
            *("for L = 1 , 4 do end", "for L = 1 , 1 do end", "repeat until true", "while false do end"),
            *("a = ( a + 1 ) % 3 if a == 1 then b = 2 end", "pcall ( error )", "local L = { }"),
            *("for L in ipairs ( t ) do end", "helper ( )", "N = helper ( )"),
        )
        wrappers = (
            *("X", "X", "X", "pcall ( function ( ) X end )", "while true do pcall ( function ( ) X end ) end"),
            *("coroutine . wrap ( function ( ) X end ) ( )", "xpcall ( error , function ( ) X end )"),
            f"local {numbered('u', 57)} ; ( function ( ) id {{ {numbered('u', 57)} }} X end ) ( )",
        )
        turn = [token for _ in range(self.rng.randrange(3)) for token in self.fill(self.pick(turns))]
        loop = self.fill("local function helper ( ) return 1 end " + self.pick(loops), X=turn)
        return self.fill(self.pick(wrappers), X=loop)

    def mutate(self, tokens):
        for _ in range(self.pick((1, 1, 2, 3))):
            at = self.rng.randrange(len(tokens) + 1)
            moved = tokens[self.rng.randrange(len(tokens) + 1) :][: self.rng.randrange(1, 6)]
            tokens[at : at + self.rng.randrange(2)] = self.pick(
                ([], [self.pick(STRAYS.split())], [self.pick(NAMES)], moved)
            )
        return tokens

    def spell(self, body, local=False):
        prelude = f"{' , '.join(NAMES)} = {' , '.join('1' * len(NAMES))} function id ( ... ) return ... end"
        prelude += " t = { 5 , goto = 1 , zero = 0 , get = function ( _ , v ) return v end }"
        if local:  # The JIT hoists more from a loop that touches no global.
            prelude += " local a , b , id = a , b , id"
        oddness, tightness = self.pick((0, 0.05, 0.4)), self.pick((0, 0.9))
        pieces, before = [self.pick(HEADERS)], ";"
        for token in [*prelude.split(), *body, *[";"] * (body[-1:] != [";"]), "return", "{", "}"]:
            # LuaJIT refuses a call whose parenthesis starts a line, which would end most programs early.
            if self.rng.random() < oddness * (0.02 if token == "(" else 1):
                pieces.append(self.pick(GAPS))
            elif not ((token in TIGHT or before in TIGHT) and self.rng.random() < tightness):
                pieces.append(" ")
            pieces.append(before := token)
        pieces.append(self.pick(("", "\n", " -- end", " --[[\n]]", "\n\n")))
        ends, mixed = ("\n", "\r\n", "\r", "\n\r"), self.rng.random() < 0.2
        end = self.pick(ends)
        return re.sub("\n", lambda _: self.pick(ends) if mixed else end, "".join(pieces)).encode()


def comparable(text):
    """Without addresses, and without the spelling of characters, which Venus makes safe for a terminal."""
    return re.sub(r"\\x[0-9a-f]{2}|\\[rn]|[^\n!-~]", "", re.sub(r"(table|function): \S+", r"\1", text))


def marks_differ(bare, source):
    """What a mod's marks, and a guard at every operand, change about a valid program in another's callback."""
    with patch.object(guards, "_MOST_WORK", 1):
        marked = guards.inline(source, b"extra:init")
    plain, changed = (
        [comparable(part.decode(errors="replace")) for part in bare(text, b"a", text is marked)]
        for text in (source, marked)
    )
    if changed[0] == "refused" and not re.search("limit|levels|upvalues|variables|too ?long|too ?complex", changed[1]):
        return f"with marks: {changed[1]}"
    if {plain[0], changed[0]} <= {"ran", "failed"} and "overflow" not in plain[1] + changed[1]:
        # An operand that is guarded has no name in a message.
        told = [re.sub(r"attempt to .*", "", each[2]) for each in (plain, changed)]
        return None if (plain[0], told[0]) == (changed[0], told[1]) else f"with marks: {changed}, not {plain}"
    return None


class Trial:
    """One world for each time limit, and a bare runtime to compare them with."""

    def __init__(self, root):
        self.root = root
        self.bare = LuaRuntime(encoding=None, max_memory=1 << 26).execute(BARE)
        self.worlds = {limits: venus.World(root, limits=limits) for limits in (BRIEF, AMPLE)}

    def close(self):
        for world in self.worlds.values():
            world.close()

    def run(self, name, source, limits):
        (self.root / name).write_bytes(source)
        world, printed = self.worlds[limits], io.StringIO()
        world.errors.clear()
        faulthandler.dump_traceback_later(PATIENCE, exit=True, file=sys.__stderr__)
        with redirect_stdout(printed), redirect_stderr(io.StringIO()):
            world.create("Fuzz").attach(Path(name).name)
        faulthandler.cancel_dump_traceback_later()
        return next(iter(world.errors), None), printed.getvalue()

    def stop(self, name, source):
        error, _ = self.run(name, source, BRIEF)
        if error and error.message.startswith("Load error"):
            return self.compare(name, source)
        return "endless", None if error and "time limit" in error.message else f"not stopped: {error}"

    def compare(self, name, source):
        """How the program ended in bare LuaJIT, and what Venus did otherwise, if anything."""
        outcome, message, expected = (part.decode(errors="replace") for part in self.bare(source, name.encode()))
        if re.search("not enough memory|stack overflow|bad argument", message + expected):
            return "skipped", None  # The sandbox has its own limits and library.
        if outcome != "refused" and (find := marks_differ(self.bare, source)):
            return outcome, find
        error, printed = self.run(name, source, BRIEF if outcome == "long" else AMPLE)
        refused = error is not None and error.message.startswith("Load error")
        if refused != (outcome == "refused"):
            return outcome, f"LuaJIT: {outcome}, {message}; Venus: {error}"
        if outcome == "long":
            return outcome, None
        if comparable(printed) != comparable(expected):
            return outcome, f"printed {printed[-300:]!r}, not {expected[-300:]!r}"
        if outcome == "ran":
            return outcome, None if not error or "did not return a table" in error.message else str(error)
        placed = re.match(rf"{name}:(\d+): (.{{0,200}})", message)
        if error and (not placed or (error.line == int(placed[1]) and comparable(placed[2]) in comparable(str(error)))):
            return outcome, None
        return outcome, f"LuaJIT: {message}; Venus: {error}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, required=True)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    root, counts, finds = Path(mkdtemp(prefix="venus-fuzz-")), Counter(), 0
    print(f"seed {options.seed}, in {root}", flush=True)
    rng, deadline = random.Random(options.seed), time.monotonic() + options.seconds

    while time.monotonic() < deadline:
        (root / "scripts").mkdir()
        trial = Trial(root)
        for number in range(PROGRAMS_PER_WORLD):
            grammar, name, roll = Grammar(rng), f"scripts/p{number:03}.lua", rng.random()
            if roll < 0.15:
                source = grammar.spell(grammar.endless(), local=rng.random() < 0.5)
                outcome, find = trial.stop(name, source)
            else:
                source = grammar.spell(grammar.mutate(grammar.finite()) if roll < 0.5 else grammar.finite())
                outcome, find = trial.compare(name, source)
            counts[outcome] += 1
            if find:
                finds += 1
                (root / f"find{finds}.lua").write_bytes(source)
                print(f"find{finds}.lua: {find}", flush=True)
        trial.close()
        shutil.rmtree(root / "scripts")

    print(f"{counts.total():,} programs ({', '.join(f'{n:,} {kind}' for kind, n in counts.items())}), {finds} finds")
    if not finds:
        root.rmdir()
    return 1 if finds else 0


if __name__ == "__main__":
    sys.exit(main())
