"""Puts a check of the watchdog's alarm wherever a script can repeat.

LuaJIT runs no debug hook inside compiled code, so the check has to be part of the script: at each
function entry, loop body and backward `goto`, and now and then in straight code and inside a long expression.
It adds no line, and no name that the script could use.

The alarm is read at an index that keeps changing. The JIT would hoist a plain read out of the loop.
"""

import re
from collections.abc import Callable, Iterable

from msgspec import Struct, field

from venus._vm import lexer, marks

_BLOCK_STARTS = {b"function", b"if", b"do", b"repeat", b"while", b"for"}
_STRUCTURE = _BLOCK_STARTS | {b"::", b"{", b"}", b"else", b"elseif", b"end", b"until"}
_STATEMENT_WORDS = {b"local", b"if", b"while", b"for", b"repeat", b"return"}
# Nothing can be called after these or a number, so a parenthesis there starts a statement.
_NO_CALL_FOLLOWS = frozenset(b"; :: ... do then else repeat end break nil true false".split())
# A statement can begin after these, a name or a literal. That is how `goto` is told from a variable of that name.
_STATEMENT_FOLLOWS = _NO_CALL_FOLLOWS | {b")", b"]", b"}"}
# In tokens. Code with no loop can be slow too, if it is long and its strings are.
_LONGEST_UNGUARDED = 200
# The header of a `for` whose variable is sure to change each turn: no step, or a constant one that is not 0.
_COUNTING = re.compile(rb"(?P<variable>\S+) = (?:[^,]*,[^,]*|.* , (?:- )?[1-9]\d*)", re.DOTALL)
_LONGEST_HEADER = 64
# In place of a counter, where the read may be hoisted because any loop around it has a guard of its own.
_FIXED = b"0"
# Each of these, after an operand, may take a pass over a string.
_WORK = frozenset(b"< > <= >= .. + - * / % ^ (".split())
_OPERAND_ENDS = frozenset(b") ] } ...".split())
_MOST_WORK, _MOST_BRANCHES = 64, 32

Insertion = tuple[int, bytes]


class _Block(Struct):
    keyword: bytes
    header: list[bytes] | None
    """The tokens so far, until the body begins."""
    guarded_at: int
    """The number of the token at the last guard that is sure to have run."""
    local: bool = False
    """Whether the keyword follows `local`."""
    name: bytes = b""
    """A local function's, once its body has begun."""
    open_tables: int = 0
    work: int = 0
    """In its present statement."""
    branches: int = 0
    labels: set[bytes] = field(default_factory=set)


def inline(source: bytes, name: bytes | None = None) -> bytes:
    """A chunk that takes `(0, bit.band, alarm)`, and returns a function that swaps the alarm, and the script.

    `name` is the script's, if it is a mod's.
    """
    prefix = _unused_name(source)
    turn, band, alarm = prefix + b"n", prefix + b"b", prefix + b"a"
    guards = {
        None: b" %b=%b(%b+1,3)if %b[%b]then %b()end " % (turn, band, turn, alarm, turn, alarm),
        _FIXED: b" if %b[0]then %b()end " % (alarm, alarm),
    }

    def guard(counter: bytes | None) -> bytes:
        if counter is None or counter == _FIXED:
            return guards[counter]
        # Reading `band` first makes the function a constant of the trace, which then finds the table only once.
        return b" if %b and %b[%b(%b,3)]then %b()end " % (band, alarm, band, counter, alarm)

    head = b"local %b,%b,%b=... return function(a)%b=a end,function(...) " % (turn, band, alarm, alarm)
    return head + _guarded(source, guard, alarm, name, prefix + b"v") + b"\nend"


def outline(source: bytes, method: bytes, name: bytes | None = None) -> bytes:
    """The script itself, calling a string method as its guard.

    That is slower, but takes no upvalue, so it serves a function that is at LuaJIT's limit of 60.
    If `method` ends in `()`, it is kept in a local instead: a bare call fits at the last of the 200 syntax levels.
    """
    head, guard = b"", b' do("").%b()end ' % method
    if method.endswith(b"()"):
        local = _unused_name(source)
        head, guard = b'local %b=("").%b;' % (local, method.removesuffix(b"()")), b" %b();" % local
    return head + _guarded(source, lambda _: guard, b'("").%b_' % method.removesuffix(b"()"), name)


def _guarded(
    source: bytes, guard: Callable[[bytes | None], bytes], alarm: bytes, name: bytes | None, local: bytes | None = None
) -> bytes:
    sites, operands = _sites(source)
    insertions = marks.insertions(source, alarm, name, local) if name else []
    insertions += [(at, guard(counter)) for at, counter in sites]
    check = b"%b[%d]()" % (alarm, marks.CHECK)
    for start, end in operands:
        insertions += [(start, b"(%b or " % check), (end, b")")] if end > start else [(start, check)]
    return _insert(source, sorted(insertions, key=_place))


def _place(insertion: Insertion) -> tuple[int, bool, bool]:
    """A bracket closes before a statement that begins at the same place, and a guard comes before the statement."""
    at, text = insertion
    return at, not text.startswith(b")"), text.endswith(marks.NO_RETURN)


def _unused_name(source: bytes) -> bytes:
    taken = set(re.findall(rb"_guard(\d+)(?=_)", source))
    return next(b"_guard%d_" % number for number in range(len(taken) + 1) if b"%d" % number not in taken)


def _insert(source: bytes, insertions: Iterable[Insertion]) -> bytes:
    pieces: list[bytes] = []
    done = lexer.code_start(source)
    for at, text in insertions:
        pieces += (source[done:at], text.removesuffix(marks.NO_RETURN))
        done = at + len(b"return") * text.endswith(marks.NO_RETURN)
    return b"".join([*pieces, source[done:]])


def _sites(source: bytes) -> tuple[list[tuple[int, bytes | None]], list[tuple[int, int]]]:
    """Each offset that needs a guard, with the loop's own counter if it has one. `source` is valid Lua.

    Then the span of each operand that needs one. An empty span is a call's empty list of arguments.
    """
    sites: list[tuple[int, bytes | None]] = []
    operands: list[tuple[int, int]] = []
    operand_due = operand_taken = False
    block = _Block(b"", None, 0)
    blocks = [block]
    skipped_from: dict[bytes, int] = {}  # By label, the earliest `guarded_at` of the jumps on their way to it.
    helpers: dict[int, bytes] = {}  # The name of each local function, by the index of its site.
    open_helpers: set[bytes] = set()
    # Names used as values, in tail calls or in recursion: such a function may repeat with no other guard.
    loose: set[bytes] = set()
    previous, previous_kind, jump, in_label = b";", "symbol", None, False

    for number, token in enumerate(lexer.tokens(source)):
        text, kind = token[0], token.lastgroup or ""
        if previous_kind == "name" and text != b"(":
            loose.add(previous)
        if kind != "name":
            begins = text == b"(" and (previous in _NO_CALL_FOLLOWS or previous_kind == "number")
        elif text in lexer.KEYWORDS:
            kind, begins = "symbol", text in _STATEMENT_WORDS
        elif jump is not None:
            begins = False
            if any(text in outer.labels for outer in blocks):
                sites.append((jump, None))
            skipped_from[text] = min(block.guarded_at, skipped_from.get(text, number))
        else:
            # No expression goes on with a name, so a name after a complete one starts a statement.
            begins = (previous_kind != "symbol" or previous in _STATEMENT_FOLLOWS) and not in_label
            if previous == b"return" or text in open_helpers:
                loose.add(text)
        if block.open_tables:  # A semicolon there separates fields.
            begins = False
        jump = token.start() if begins and text == b"goto" else None
        if begins:
            block.work = 0
            if number - block.guarded_at > _LONGEST_UNGUARDED:
                block.guarded_at = number
                sites.append((token.start(), None))

        if operand_taken and text == b"(" and previous_kind != "name":  # In brackets, a literal would be called.
            operands.pop()
        operand_taken = operand_due and kind != "symbol"
        if operand_taken or (operand_due and text == b")"):
            operands.append((token.start(), token.end() if operand_taken else token.start()))
            block.work = 0
        operand_due = False
        if text in _WORK and (previous_kind != "symbol" or previous in _OPERAND_ENDS) and not _takes_names(block):
            block.work += 1
            operand_due = block.work >= _MOST_WORK

        if block.header is not None and text == (b")" if block.keyword == b"function" else b"do"):
            if block.local:
                helpers[len(sites)] = block.name = block.header[0]
                open_helpers.add(block.name)
            sites.append((token.end(), _counter(block)))
            block.header, block.guarded_at = None, number
        elif text not in _STRUCTURE:
            if block.header is not None and len(block.header) < _LONGEST_HEADER:
                block.header.append(b"''" if kind == "string" else text)
        elif text in (b"{", b"}"):
            block.open_tables += 1 if text == b"{" else -1
            if block.header is not None and len(block.header) < _LONGEST_HEADER:
                block.header.append(text)
        elif text in _BLOCK_STARTS:
            header: list[bytes] | None = [] if text in (b"function", b"while", b"for") else None
            blocks.append(block := _Block(text, header, block.guarded_at, previous == b"local"))
            if text == b"repeat":
                sites.append((token.end(), None))
        elif text in (b"end", b"until"):
            open_helpers.discard(blocks.pop().name)
            block = blocks[-1]
        elif text == b"::":
            if in_label:
                block.labels.add(previous)
                block.guarded_at = min(block.guarded_at, skipped_from.pop(previous, number))
            in_label = not in_label
        else:
            block.guarded_at = blocks[-2].guarded_at
            block.branches += 1
            block.work = 0 if block.branches % _MOST_BRANCHES else _MOST_WORK
        previous, previous_kind = text, kind

    loose.add(previous)
    for index, name in helpers.items():
        if name not in loose:
            sites[index] = (sites[index][0], _FIXED)
    return sites, operands


def _takes_names(block: _Block) -> bool:
    return block.keyword == b"function" and block.header is not None


def _counter(block: _Block) -> bytes | None:
    if block.keyword != b"for" or not block.header or len(block.header) == _LONGEST_HEADER:
        return None
    counting = _COUNTING.fullmatch(b" ".join(block.header))
    return counting["variable"] if counting else None
