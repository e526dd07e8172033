"""Splits Lua source into tokens where LuaJIT does. It works on bytes, so any code page survives."""

import re
from collections.abc import Iterator

Token = re.Match[bytes]

KEYWORDS = frozenset(
    b"and break do else elseif end false for function if in local nil not or".split()
    + b"repeat return then true until while".split()
)

# A byte order mark, then a first line that starts with #.
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?(?:#[^\r\n]*)?")
_LINE_END = re.compile(rb"\r\n?|\n\r?")
# A comment or string that is never closed runs to the end, so broken source is read in linear time too.
# The symbols include those of other languages, for the hints on a load error.
_TOKEN = re.compile(
    rb"""
      (?P<name>    [A-Za-z_\x80-\xff] [\w\x80-\xff]* )
    | (?P<comment> --\[ (?P<level>=*+) \[ .*? (?: \](?P=level)\] | \Z ) | --[^\r\n]* )
    | (?P<string>  \[ (?P<depth>=*+) \[ .*? (?: \](?P=depth)\] | \Z )
                 | " (?: [^"\\]+ | \\. )*+ "? | ' (?: [^'\\]+ | \\. )*+ '? )
    | (?P<number>  0[xX] (?: [pP][-+] | [\w.\x80-\xff] )*+ | \.?\d (?: [eE][-+] | [\w.\x80-\xff] )*+ )
    | (?P<symbol>  \.\.[.=]? | :: | [-+*/%^=~<>!&|]= | // | (?:<<|~?>>)=? | && | \|\| | \+\+ | -> | \?[.?]
                 | <(?:const|close)>(?![>=]) | \S )
    """,
    re.VERBOSE | re.DOTALL,
)


def code_start(source: bytes) -> int:
    """Where the header that LuaJIT skips ends."""
    header = _HEADER.match(source)
    return header.end() if header else 0


def tokens(source: bytes) -> Iterator[Token]:
    """Every token but the comments. `lastgroup` is name, string, number or symbol."""
    return (token for token in _TOKEN.finditer(source, code_start(source)) if token.lastgroup != "comment")


def line_span(source: bytes, line: int) -> range:
    """The offsets of a line, counted from 1."""
    start = 0
    for number, end in enumerate(_LINE_END.finditer(source), 1):
        if number == line:
            return range(start, end.start())
        start = end.end()
    return range(start, len(source))


def line_starts(source: bytes) -> list[int]:
    return [0, *(end.end() for end in _LINE_END.finditer(source))]


def last_line(source: bytes) -> int:
    return 1 + sum(1 for _ in _LINE_END.finditer(source.rstrip()))
