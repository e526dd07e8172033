"""Which lines of a script hold statements. LuaJIT reports a line for each instruction, the guards' included."""

from bisect import bisect_right
from dataclasses import dataclass, field

from tree_sitter import Node

from venus._vm import lexer, syntax

_FUNCTIONS = {"function_declaration", "function_definition"}
_LOOPS = {"for_statement", "while_statement", "repeat_statement"}
_HEADS = {"if_statement", "elseif_statement", "while_statement", "repeat_statement", "for_statement"}
_WHOLE = {"variable_declaration", "assignment_statement", "return_statement", "break_statement", "goto_statement"}
_LONGEST_NAME = 80


@dataclass
class Function:
    name: str
    entry: int = 0
    """The line of the guard that it begins with."""
    starts: dict[int, int] = field(default_factory=dict)
    """By line, the first line of its statement. That is negative where a function or a loop begins on the line."""


class Statements:
    """Declaring a function counts as none, so that a breakpoint there is one in the function."""

    def __init__(self, source: bytes) -> None:
        self._source, self._offsets = source, lexer.line_starts(source)
        self.chunk = Function("the file's scope")
        self.functions: dict[str, Function] = {}
        """By their first and last lines, as in "3:8"."""
        pending, guarded = [(syntax.parse(source), self.chunk)], []
        while pending:
            node, function = pending.pop()
            if node.type in _FUNCTIONS:
                function = self._add_function(node)
            elif node.type in _HEADS:
                head = node.child_by_field_name("condition") or node.child_by_field_name("clause") or node
                first = self._add(function, head if node.type == "repeat_statement" else node, head)
                body = syntax.parts_of(node.child_by_field_name("body")) if node.type in _LOOPS else None
                if body and self._line(body[0].start_byte) == first == self._line(node.start_byte):
                    guarded.append((function, first))
            elif self._is_whole(node):
                self._add(function, node, node)
            pending += [(child, function) for child in reversed(node.named_children)]
        for function, line in [*guarded, *((each, each.entry) for each in self.functions.values())]:
            if line in function.starts:
                function.starts[line] = -abs(function.starts[line])

    def place(self, line: int) -> int | None:
        """The line on which a breakpoint that is asked for there stops."""
        functions = [self.chunk, *self.functions.values()]
        starts = {abs(start) for each in functions for start in each.starts.values()}
        if line in starts:
            return line
        following = min((start for start in starts if start > line), default=None)
        around = max((abs(each.starts[line]) for each in functions if line in each.starts), default=None)
        in_a_body = any(each.entry <= line < max(each.starts, default=0) and each.entry >= (around or 0)
                        for each in self.functions.values())  # fmt: skip
        return following if in_a_body or around is None else around

    def _line(self, offset: int) -> int:
        return bisect_right(self._offsets, offset)

    @staticmethod
    def _is_whole(node: Node) -> bool:
        parent = node.parent.type if node.type in _WHOLE or node.type == "function_call" else None  # type: ignore[union-attr]
        return parent in ("block", "chunk")

    def _add(self, function: Function, first: Node, last: Node) -> int:
        start = self._line(first.start_byte)
        end = self._line(last.end_byte - 1)
        function.starts.update(dict.fromkeys(range(start + 1, end + 1), start))
        function.starts[start] = start
        return start

    def _add_function(self, node: Node) -> Function:
        parameters, last = node.child_by_field_name("parameters") or node, self._line(node.end_byte - 1)
        first = self._line(node.start_byte)
        made = Function(self._name_of(node) or f"the function at line {first}", self._line(parameters.end_byte - 1))
        function = self.functions.setdefault(f"{first}:{last}", made)
        self.functions.setdefault(f"{self._line(parameters.start_byte)}:{last}", function)
        return function

    def _name_of(self, node: Node) -> str | None:
        name, parent = node.child_by_field_name("name"), node.parent
        if not name and parent and parent.type == "field":
            name = parent.child_by_field_name("name")
        elif not name and parent and parent.parent and parent.parent.type == "assignment_statement":
            name = parent.parent.named_children[0]
        return name and self._source[name.start_byte : name.end_byte].decode(errors="replace")[:_LONGEST_NAME]
