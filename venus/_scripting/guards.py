"""Puts a check of the watchdog's alarm wherever a script can repeat.

LuaJIT runs no debug hook inside compiled code, so the check has to be part of the script: at each
function entry, loop body and backward `goto`, and now and then in straight code.
It adds no line, and no name that the script could use.

The alarm is read at an index that keeps changing. The JIT would hoist a plain read out of the loop.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from venus._scripting import lexer

_BLOCK_STARTS = {b"function", b"if", b"do", b"repeat", b"while", b"for"}
_STATEMENT_WORDS = {b"local", b"if", b"while", b"for", b"repeat", b"return"}
# A statement can begin after these, a name or a literal. That is how `goto` is told from a variable of that name.
_STATEMENT_FOLLOWS = frozenset(b") ] } ; :: ... do then else repeat end break nil true false".split())
# In tokens. Code with no loop can be slow too, if it is long and its strings are.
_LONGEST_UNGUARDED = 200
# The header of a `for` whose variable is sure to change each turn: no step, or a constant one that is not 0.
_COUNTING = re.compile(rb"(?P<variable>\S+) = (?:[^,]*,[^,]*|.* , (?:- )?[1-9]\d*)", re.DOTALL)
_LONGEST_HEADER = 64


@dataclass
class _Block:
    keyword: bytes
    header: list[bytes] | None
    """The tokens so far, until the body begins."""
    guarded_at: int
    """The number of the token at the last guard that is sure to have run."""
    labels: set[bytes] = field(default_factory=set)


def inline(source: bytes) -> bytes:
    """A chunk that takes `(0, bit.band, alarm)`, and returns a function that swaps the alarm, and the script."""
    prefix = _unused_name(source)
    turn, band, alarm = prefix + b"n", prefix + b"b", prefix + b"a"
    counted = b" %b=%b(%b+1,3)if %b[%b]then %b()end " % (turn, band, turn, alarm, turn, alarm)

    def guard(counter: bytes | None) -> bytes:
        return b" if %b[%b(%b,3)]then %b()end " % (alarm, band, counter, alarm) if counter else counted

    head = b"local %b,%b,%b=... return function(a)%b=a end,function(...) " % (turn, band, alarm, alarm)
    return head + _insert(source, ((at, guard(counter)) for at, counter in _sites(source))) + b"\nend"


def outline(source: bytes, method: bytes) -> bytes:
    """The script itself, calling a string method as its guard.

    That is slower, but takes no upvalue, so it serves a function that is at LuaJIT's limit of 60.
    """
    guard = b' do("").%b()end ' % method
    return _insert(source, ((at, guard) for at, _ in _sites(source)))


def _unused_name(source: bytes) -> bytes:
    taken = set(re.findall(rb"_guard(\d+)_", source))
    return next(b"_guard%d_" % number for number in range(len(taken) + 1) if b"%d" % number not in taken)


def _insert(source: bytes, insertions: Iterator[tuple[int, bytes]]) -> bytes:
    pieces: list[bytes] = []
    done = lexer.code_start(source)
    for at, text in insertions:
        pieces += (source[done:at], text)
        done = at
    return b"".join([*pieces, source[done:]])


def _sites(source: bytes) -> Iterator[tuple[int, bytes | None]]:
    """Each offset that needs a guard, with the loop's own counter if it has one. `source` is valid Lua."""
    blocks = [_Block(b"", None, 0)]
    previous, may_begin, jump, in_label = b"", True, None, False
    for number, token in enumerate(lexer.tokens(source)):
        text, block = token[0], blocks[-1]
        is_name = token.lastgroup == "name" and text not in lexer.KEYWORDS
        is_target = jump is not None and is_name
        if jump is not None and is_name and any(text in outer.labels for outer in blocks):
            yield jump, None
        # No expression goes on with a name, so a name after a complete one starts a statement.
        begins = text in _STATEMENT_WORDS or (is_name and may_begin and not is_target and not in_label)
        jump = token.start() if begins and text == b"goto" else None
        if begins and number - block.guarded_at > _LONGEST_UNGUARDED:
            block.guarded_at = number
            yield token.start(), None

        if text == b"::":
            if in_label:
                block.labels.add(previous)
            in_label = not in_label
        elif block.header is not None and text == (b")" if block.keyword == b"function" else b"do"):
            yield token.end(), _counter(block)
            block.header, block.guarded_at = None, number
        elif text in _BLOCK_STARTS:
            blocks.append(_Block(text, [] if text in (b"function", b"while", b"for") else None, block.guarded_at))
            if text == b"repeat":
                yield token.end(), None
        elif text in (b"else", b"elseif"):
            block.guarded_at = blocks[-2].guarded_at
        elif text in (b"end", b"until"):
            blocks.pop()
        elif block.header is not None and len(block.header) < _LONGEST_HEADER:
            block.header.append(b"''" if token.lastgroup == "string" else text)
        previous = text
        may_begin = is_name or token.lastgroup in ("string", "number") or text in _STATEMENT_FOLLOWS


def _counter(block: _Block) -> bytes | None:
    if block.keyword != b"for" or not block.header or len(block.header) == _LONGEST_HEADER:
        return None
    counting = _COUNTING.fullmatch(b" ".join(block.header))
    return counting["variable"] if counting else None
