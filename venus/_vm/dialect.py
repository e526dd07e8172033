"""Keeps the language to Lua 5.1, and tells what to write for the syntax of later versions and of other languages."""

import re
from itertools import takewhile

from venus._vm import lexer

_BITWISE = {"&": "band", "|": "bor", "<<": "lshift", ">>": "rshift", "~>>": "arshift"}
_FUNCTION = "function(x) return ... end"
# What LuaJIT has taken since July 2026. None of it is a token of any Lua 5.1 program.
_NEWER = {
    **{sign: f"bit.{name}(a, b)" for sign, name in _BITWISE.items()},
    **{f"{sign}=": f"x = bit.{name}(x, y)" for sign, name in _BITWISE.items()},
    **{f"{sign}=": f"x = x {sign} y" for sign in ("+", "-", "*", "/", "%", "^", "..")},
    "~": "bit.bxor(a, b) or bit.bnot(a)",
    "!=": "~=",
    "!": "not",
    "&&": "and",
    "||": "or",
    "?": "c and a or b, or an if statement",
    "?.": "a and a.b",
    "??": "a or b, or a test for nil",
    "->": _FUNCTION,
}
_INSTEAD = _NEWER | {
    "//": "math.floor(a / b) to divide, or -- for a comment",
    "<const>": "a plain local, without <const>",
    "<close>": "a plain local, and close the value yourself",
    "++": "x = x + 1",
}
# Names in Lua 5.1, which a newer LuaJIT reads as keywords where a name makes no sense.
_SOFT_KEYWORDS = {"continue": "goto continue, and ::continue:: at the end of the loop", "const": "local"}
# A name that starts with a digit is another mistake than 1_000.
_NUMBER = re.compile(r"[\d_.e+-]+|0_*[xb][\da-f_.p+-]+", re.IGNORECASE)
_OPERAND_ENDS = frozenset(b") ] } ... end nil true false".split())


def without_newer_syntax(source: bytes) -> bytes:
    """A text with the same lines, which any LuaJIT compiles only if `source` is Lua 5.1."""
    pieces: list[bytes] = []
    done = 0
    for token in lexer.tokens(source):
        text = token[0].decode("latin-1")
        if text in _NEWER or (token.lastgroup == "number" and "_" in text):
            other = b"@"
        elif text in _SOFT_KEYWORDS:
            other = token[0] + b"\xff"
        elif text == "~=":  # As a statement it is now an assignment, which `==` never is.
            other = b" =="
        else:
            continue
        pieces += (source[done : token.start()], other)
        done = token.end()
    return b"".join([*pieces, source[done:]])


def reword(source: bytes, line: int, message: str) -> str:
    """LuaJIT's message about that line, or a better one that is the same on every version."""
    span, lacks_assignment = lexer.line_span(source, line), message.startswith("'=' expected")
    before, ends_operand = "", False
    # UTF-16 has a NUL beside every ASCII character, so LuaJIT stops on or just before one.
    for token in takewhile(lambda token: token.start() < span.stop + 2, lexer.tokens(source)):
        text = token[0].decode("latin-1")
        if text == "\0":
            return f"{message}; the file has NUL bytes, as UTF-16 does: save it as UTF-8"
        if token.start() in span:
            if text in ("|", "||") and not ends_operand:
                return _advice("short functions", _FUNCTION)
            if text in _INSTEAD:
                return _advice(text, _INSTEAD[text])
            if token.lastgroup == "number" and "_" in text and _NUMBER.fullmatch(text):
                return _advice("_ in numbers", text.replace("_", "")[:40])
            if lacks_assignment and text == "~=" and message.endswith(("'~='", "'=='")):
                return _advice("~= that assigns", "x = bit.bxor(x, y)")
            if lacks_assignment and before in _SOFT_KEYWORDS and (token.lastgroup == "name" or text == ";"):
                return _advice(before, _SOFT_KEYWORDS[before])
        ends_operand = token[0] in _OPERAND_ENDS or (token.lastgroup != "symbol" and token[0] not in lexer.KEYWORDS)
        before = text
    return message


def _advice(lacking: str, instead: str) -> str:
    return f"Lua 5.1 has no {lacking}, so write {instead}"
