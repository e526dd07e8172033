"""Tells what to write when a load error comes from the syntax of Lua 5.3 or of another language."""

from itertools import takewhile

from venus._vm import lexer

_INSTEAD = {
    b"//": "math.floor(a / b) to divide, or -- for a comment",
    b"&": "bit.band(a, b)",
    b"|": "bit.bor(a, b)",
    b"~": "bit.bxor(a, b) or bit.bnot(a)",
    b"<<": "bit.lshift(a, n)",
    b">>": "bit.rshift(a, n)",
    b"<const>": "a plain local, without <const>",
    b"<close>": "a plain local, and close the value yourself",
    b"!=": "~=",
    b"!": "not",
    b"&&": "and",
    b"||": "or",
    b"++": "x = x + 1",
    **{f"{sign}=".encode(): f"x = x {sign} y" for sign in ("+", "-", "*", "/", "%", "^", "..")},
}


def hint(source: bytes, line: int) -> str:
    """A clause to append to LuaJIT's message about that line, or nothing."""
    span = lexer.line_span(source, line)
    before = b""
    # UTF-16 has a NUL beside every ASCII character, so LuaJIT stops on or just before one.
    for token in takewhile(lambda token: token.start() < span.stop + 2, lexer.tokens(source)):
        if token[0] == b"\0":
            return "; the file has NUL bytes, as UTF-16 does: save it as UTF-8"
        if token.start() in span:
            if token[0] in _INSTEAD:
                return f"; LuaJIT has no {token[0].decode()}, so write {_INSTEAD[token[0]]}"
            if before == b"continue" and token[0] == b"end":
                return "; Lua has no continue, so write goto continue, and ::continue:: at the end of the loop"
        before = token[0]
    return ""
