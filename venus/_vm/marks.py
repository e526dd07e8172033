"""Has a mod's functions say when they run in a callback that is not that mod's. `lua/base/origin.lua` listens.

Whose a call is can be read from the stack, but for two things. Reading it is slow, so each function marks the
callback as worth reading. And a tail call would take the mod's frame away, so there it is made as a plain call.
In the mod's own callbacks a mark is one comparison, and a tail call stays one.
A function leaves only once its results are worked out, since whoever answers the next alarm pays for that time.
"""

from collections import defaultdict

from msgspec import Struct

from venus._vm import lexer

# The alarm's slots after those that guards read, as `lua/base/alarm.lua` has them.
CHECK, MOD, ENTER, LEAVE, KEEP, PASS = range(4, 10)

_OPENERS = {b"(": b")", b"[": b"]", b"{": b"}", b"function": b"end", b"if": b"end", b"do": b"end", b"repeat": b"until"}
_CLOSERS = frozenset(_OPENERS.values())
_ENDS_A_RETURN = frozenset(b"end else elseif until ;".split())
# In tokens. A copy has no guards inside it.
_LONGEST_COPY = 100
# Of functions with one name.
_MOST_SCOPES = 20
# What may take time or memory in an expression, apart from a call with no brackets.
_WORK = frozenset(b"< > <= >= .. + - * / % ^ ( {".split())
# Ends an insertion that takes the place of the `return` after it.
NO_RETURN = b"\0"


class _Tokens(Struct):
    all: list[lexer.Token]
    texts: list[bytes]
    """With an empty one after the last."""
    closer: dict[int, int]
    """By the index of each bracket and each word that opens a block."""

    def is_name(self, index: int) -> bool:
        return self.all[index].lastgroup == "name" and self.texts[index] not in lexer.KEYWORDS


def insertions(source: bytes, alarm: bytes, name: bytes, local: bytes | None) -> list[tuple[int, bytes]]:
    """`alarm` is an expression that gives it, and `name` is the script's, with its mod's id.

    `local` begins the names of new locals, if there is room for any.
    """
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
            start, values, words = at[index].start(), _values(tokens, index + 1, end), texts[index + 1 : end]
            ends_in_a_call = _is_call(tokens, values[-1], end)
            is_tail_call = ends_in_a_call and len(values) == 1
            if is_tail_call:
                is_plain = tokens.closer.get(index + 2) == end - 1 and any(index in it for it in own.get(words[0], ()))
            else:
                is_plain = not (ends_in_a_call or (local and _works(tokens, index + 1, end)))
            if is_plain:
                found.append((start, leave))
            elif local and not ends_in_a_call and texts[values[-1] : end] != [b"..."]:
                names = b",".join(b"%b%d" % (local, number) for number in range(len(values)))
                found += [
                    (start, b" local %b=" % names + NO_RETURN),
                    (at[end - 1].end(), b"%breturn %b " % (leave, names)),
                ]
            elif _can_be_copied(words) and (is_tail_call or b"\n" not in source[start : at[end - 1].end()]):
                is_kept = b"%b and %b[%d](%b)" % (is_away, alarm, KEEP, mod) if is_tail_call else is_away
                found.append((start, b" if %b then return%b%b))end " % (is_kept, kept, b" ".join(words))))
            else:
                found += [(at[index].end(), kept), (at[end - 1].end(), b"))")]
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


def _only_called(tokens: _Tokens) -> dict[bytes, list[range]]:
    """The scopes of local functions whose names are put to no other use, and so mean this file's code there."""
    texts, scopes = tokens.texts, defaultdict(list)
    ends = [len(texts)]
    for index in reversed(range(len(texts))):
        if texts[index] in _CLOSERS:
            ends.append(index)
        elif texts[index] in _OPENERS:
            ends.pop()
        elif texts[index] in (b"else", b"elseif"):
            ends[-1] = index
        elif texts[index : index + 2] == [b"local", b"function"]:
            scopes[texts[index + 2]].append(range(index, ends[-1]))
    loose = {text for i, text in enumerate(texts) if text in scopes and texts[i + 1] != b"("}
    return {name: spans[:_MOST_SCOPES] for name, spans in scopes.items() if name not in loose}


def _end_of_return(tokens: _Tokens, index: int) -> int:
    while tokens.texts[index] and tokens.texts[index] not in _ENDS_A_RETURN:
        index = tokens.closer.get(index, index) + 1
    return index


def _values(tokens: _Tokens, index: int, end: int) -> list[int]:
    """Where each expression of a list begins."""
    starts = [index]
    while index < end:
        if tokens.texts[index] == b",":
            starts.append(index + 1)
        index = tokens.closer.get(index, index) + 1
    return starts


def _works(tokens: _Tokens, index: int, end: int) -> bool:
    while index < end:
        text = tokens.texts[index]
        if text in _WORK or (tokens.all[index].lastgroup == "string" and tokens.is_name(index - 1)):
            return True
        index = tokens.closer[index] + 1 if text == b"function" else index + 1
    return False


def _can_be_copied(words: list[bytes]) -> bool:
    return len(words) <= _LONGEST_COPY and b"function" not in words and all(len(w.splitlines()) < 2 for w in words)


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
