"""Parses Lua with tree-sitter. LuaJIT alone judges what is a syntax error."""

import re

import tree_sitter_lua
from tree_sitter import Language, Node, Parser

from venus._vm import lexer

# The grammar is that of later versions, where `global` is a keyword, and it knows only UTF-8.
_DOUBTFUL = re.compile(rb"global|\r(?!\n)|\0")
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
_LONGEST_TEXT = 2000


def parse(source: bytes) -> Node:
    """A tree whose offsets are those of `source`. Names and strings are to be read from there."""
    parser = Parser(Language(tree_sitter_lua.language()))
    if not _DOUBTFUL.search(source) and not (root := parser.parse(source).root_node).has_error:
        return root
    return parser.parse(_plain(source)).root_node


def parts_of(node: Node | None) -> list[Node]:
    return [each for each in node.named_children if each.type != "comment"] if node else []


def string_value(text: str) -> str | None:
    """Of a literal that could be a name: one short line, with no escape but that of a backslash."""
    if len(text) > _LONGEST_TEXT or "\n" in text:
        return None
    if text.startswith("["):
        edge = text.find("[", 1) + 1
        return text[edge:-edge]
    return None if "\\" in text.replace("\\\\", "") else text[1:-1].replace("\\\\", "\\")


def _plain(source: bytes) -> bytes:
    """The same tokens at the same offsets, spelt so that every version of Lua reads them alike."""
    plain, tokens = bytearray(b" " * len(source)), list(lexer.tokens(source))
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        text = token[0]
        if token.lastgroup == "string":
            text = b'"' + b"x" * (len(text) - 2) + b'"'
        elif token.lastgroup == "number":
            text = b"1" * len(text)
        elif token.lastgroup == "name":
            jumps = following and following.lastgroup == "name" and following[0] not in lexer.KEYWORDS
            is_variable = text == b"global" or (text == b"goto" and not jumps)
            text = b"x" * len(text) if is_variable else _NOT_ASCII.sub(b"x", text)
        plain[token.start() : token.end()] = text[: len(token[0])]
    return bytes(plain)
