"""Has a mod's functions say when they run in a callback that is not that mod's. `lua/base/origin.lua` listens.

Whose a call is can be read from the stack, but for two things. Reading it is slow, so each function marks the
callback as worth reading. And a tail call would take the mod's frame away, so there it is made as a plain call.
In the mod's own callbacks a mark is one comparison, and a tail call stays one.
"""

from dataclasses import dataclass

from venus._vm import lexer

# The alarm's slots after those that guards read, as `lua/base/alarm.lua` has them.
CHECK, MOD, ENTER, LEAVE, KEEP, PASS = range(4, 10)

_OPENERS = {b"(": b")", b"[": b"]", b"{": b"}", b"function": b"end", b"if": b"end", b"do": b"end", b"repeat": b"until"}
_CLOSERS = frozenset(_OPENERS.values())
_ENDS_A_RETURN = frozenset(b"end else elseif until ;".split())
# In tokens. A copy has no guards inside it.
_LONGEST_COPY = 100


@dataclass(slots=True)
class _Tokens:
    all: list[lexer.Token]
    texts: list[bytes]
    """With an empty one after the last."""
    closer: dict[int, int]
    """By the index of each bracket and each word that opens a block."""

    def is_name(self, index: int) -> bool:
        return self.all[index].lastgroup == "name" and self.texts[index] not in lexer.KEYWORDS


def insertions(source: bytes, alarm: bytes, name: bytes) -> list[tuple[int, bytes]]:
    """`alarm` is an expression that gives it, and `name` is the script's, with its mod's id."""
    tokens = _read(source)
    texts, at = tokens.texts, tokens.all
    mod = b'"%b"' % name.partition(b":")[0]
    is_away = b"%b[%d]~=%b" % (alarm, MOD, mod)
    enter = b' if %b then %b[%d]("%b")end ' % (is_away, alarm, ENTER, b"".join(b"\\%03d" % byte for byte in name))
    leave = b" if %b then %b[%d](%b)end " % (is_away, alarm, LEAVE, mod)
    kept = b" %b[%d](%b[%d](%b," % (alarm, PASS, alarm, LEAVE, mod)
    own = _only_called(tokens)

    found = [(lexer.code_start(source), enter)]
    for index, text in enumerate(texts):
        if text == b"function":
            header, end = texts.index(b")", index), tokens.closer[index]
            found.append((at[header].end(), enter))
            # A `goto` may skip a local to a label only if nothing follows that.
            last = next(each for each in range(end - 1, index, -1) if texts[each] != b";")
            if texts[last] != b"::" and not _ends_in_a_return(tokens, header + 1, end):
                found.append((at[end].start(), leave))
        elif text == b"return":
            end = _end_of_return(tokens, index)
            call = texts[index + 1 : end] if _is_call(tokens, index + 1, end) else None
            if not call or (call[0] in own and tokens.closer.get(index + 2) == end - 1):
                found.append((at[index].start(), leave))
            elif len(call) > _LONGEST_COPY or b"function" in call or any(len(each.splitlines()) > 1 for each in call):
                found += [(at[index].end(), kept), (at[end - 1].end(), b"))")]
            else:
                is_kept = b"%b and %b[%d](%b)" % (is_away, alarm, KEEP, mod)
                found.append((at[index].start(), b" if %b then return%b%b))end " % (is_kept, kept, b" ".join(call))))
    return found


def _read(source: bytes) -> _Tokens:
    every = list(lexer.tokens(source))
    texts, closer, pending = [token[0] for token in every], {}, []
    for index, text in enumerate(texts):
        if text in _OPENERS:
            pending.append(index)
        elif text in _CLOSERS:
            closer[pending.pop()] = index
    return _Tokens(every, [*texts, b""], closer)


def _only_called(tokens: _Tokens) -> set[bytes]:
    """The local functions whose names are never assigned or declared again, and so always mean this file's code."""
    texts = tokens.texts
    declared = {texts[i + 2] for i, text in enumerate(texts) if text == b"local" and texts[i + 1] == b"function"}
    return declared - {text for i, text in enumerate(texts) if text in declared and texts[i + 1] != b"("}


def _end_of_return(tokens: _Tokens, index: int) -> int:
    while tokens.texts[index] and tokens.texts[index] not in _ENDS_A_RETURN:
        index = tokens.closer.get(index, index) + 1
    return index


def _ends_in_a_return(tokens: _Tokens, index: int, end: int) -> bool:
    while index < end and tokens.texts[index] != b"return":
        index = tokens.closer.get(index, index) + 1
    return index < end


def _is_call(tokens: _Tokens, index: int, end: int) -> bool:
    """Whether those tokens are one call, and nothing else."""
    texts, is_call = tokens.texts, False
    if index == end or not (tokens.is_name(index) or texts[index] == b"("):
        return False
    index = tokens.closer.get(index, index) + 1
    while index < end:
        is_call = texts[index] in (b"(", b"{") or tokens.all[index].lastgroup == "string"
        if texts[index] in (b".", b":"):
            index += 1
        elif not is_call and texts[index] != b"[":
            return False
        index = tokens.closer.get(index, index) + 1
    return is_call
