"""Rewrites one callback into a form that LuaJIT can compile. It does the same, and every line keeps its number.

Making a function ends a trace, so a local function that is only ever called is lifted out, and is passed the locals
that it reads. A branch can take over only as many numbers as there are registers, so the locals that are in use there
can be pinned: stored in a table, which makes a vector one value.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from venus._vm import lexer
from venus._vm.syntax import parse, parts_of

_FUNCTIONS = ("function_declaration", "function_definition")
_NOT_A_LINE_END = re.compile(rb"[^\r\n]")
_PINS, _MOST_PINS = b"_pinned_locals", 64


class _Unfit(Exception):
    """The callback has to stay as it is."""


@dataclass(eq=False)
class _Local:
    name: bytes
    owner: "_Function"
    function: "_Function | None" = None
    """Its value, if it is a local function."""
    last_use: int = 0


@dataclass(eq=False)
class _Function:
    node: Node
    statement: Node | None = None
    name: bytes = b""
    reads: dict[_Local, None] = field(default_factory=dict)
    """The locals from around it."""
    calls: list[tuple["_Function", Node, "_Scope"]] = field(default_factory=list)


_Scope = dict[bytes, _Local]


def rewrite(source: bytes, first: int, last: int, upvalues: list[bytes], pin: bool) -> list[bytes]:
    """The callback that spans those lines, then each function that is lifted out of it; or none, if it cannot be.

    Each is a chunk that gives its function, and the names of the upvalues that hold the pins and the lifted functions.
    """
    starts = [*lexer.line_starts(source), len(source) + 1]
    try:
        (node,) = _functions_between(parse(source), starts[first - 1], starts[first], starts[last - 1], starts[last])
        return _Rewriter(source, node).chunks(upvalues, pin)
    except (_Unfit, ValueError, IndexError, RecursionError):
        return []


def _functions_between(root: Node, *bounds: int) -> Iterator[Node]:
    """The outermost ones whose parameters begin between the first two offsets, and that end between the others."""
    if root.has_error:
        raise _Unfit
    pending = [root]
    while pending:
        node = pending.pop()
        opening = node.child_by_field_name("parameters") if node.type in _FUNCTIONS else None
        if opening and bounds[0] <= opening.start_byte < bounds[1] and bounds[2] < node.end_byte <= bounds[3]:
            yield node
        elif node.start_byte < bounds[1] and node.end_byte > bounds[2]:
            pending += node.named_children


def _child(node: Node, name: str) -> Node:
    if (found := node.child_by_field_name(name)) is None:
        raise _Unfit
    return found


class _Rewriter:
    def __init__(self, source: bytes, node: Node) -> None:
        self._source = source
        self._outside: set[bytes] = set()
        """The names of the upvalues and the globals that it uses."""
        self._functions = [_Function(node)]
        self._edits: list[tuple[int, int, bytes]] = []
        self._pins: dict[_Local, int] = {}
        """By each local, the first branch that it is in scope at."""
        self._enter(self._functions[0], {})

    def chunks(self, upvalues: list[bytes], pin: bool) -> list[bytes]:
        self._pass_on_reads()
        for function in self._functions:
            for callee, call, scope in function.calls:
                if any(scope.get(each.name) is not each for each in callee.reads):
                    raise _Unfit  # Another local hides it there.
                self._prepend(_child(call, "arguments"), [each.name for each in callee.reads])
        pins = [(each, at) for each, at in self._pins.items() if pin and each.last_use > at][:_MOST_PINS]
        for index, (local, at) in enumerate(pins, 1):
            self._edits.append((at, at, b" %b[%d]=%b " % (_PINS, index, local.name)))
        if not pins and len(self._functions) == 1:
            raise _Unfit
        shared = [_PINS, *(each.name for each in self._functions[1:])]
        if len(set(shared)) < len(shared) or not self._outside.isdisjoint(shared) or _PINS in self._source:
            raise _Unfit
        head = b"local %b return " % b",".join([*upvalues, *shared])
        names = b"".join(b',"%b"' % each for each in shared)
        return [head + self._text_of(each) + names for each in self._functions]

    def _text(self, node: Node) -> bytes:
        return self._source[node.start_byte : node.end_byte]

    def _enter(self, function: _Function, scope: _Scope) -> None:
        node, scope = function.node, dict(scope)
        name = node.child_by_field_name("name")
        parameters = [self._text(each) for each in parts_of(_child(node, "parameters"))]
        if name and name.type == "method_index_expression":
            parameters.insert(0, b"self")
            self._prepend(_child(node, "parameters"), [b"self"])
        scope.update({each: _Local(each, function) for each in parameters})
        for statement in parts_of(node.child_by_field_name("body")):
            self._visit(statement, function, scope)

    def _visit(self, node: Node, function: _Function, scope: _Scope) -> None:
        """A statement adds what it declares to `scope`."""
        kind, parts = node.type, parts_of(node)
        if kind == "identifier":
            self._use(node, function, scope)
        elif kind == "function_declaration" and node.children[0].type == "local":
            self._lift(node, node, self._text(_child(node, "name")), function, scope)
        elif kind in _FUNCTIONS:
            raise _Unfit  # It may outlast the call, and a save knows only the functions of the file.
        elif kind == "variable_declaration":
            self._declare(node, function, scope)
        elif kind == "function_call" and (local := self._named(_child(node, "name"), scope)) and local.function:
            if self._text(_child(node, "arguments"))[:1] != b"(":
                raise _Unfit
            function.calls.append((local.function, node, dict(scope)))
            self._visit(_child(node, "arguments"), function, scope)
        elif kind in ("for_statement", "repeat_statement"):
            self._loop(node, function, dict(scope))
        elif kind not in ("goto_statement", "label_statement", "string"):
            if kind == "assignment_statement":
                targets = [self._named(each, scope) for each in parts_of(parts[0])]
                if any(each and each.owner is not function for each in targets):
                    raise _Unfit
            elif kind == "if_statement":
                for each in scope.values():
                    if each.owner is function and not each.function and each.name != b"...":
                        self._pins.setdefault(each, node.start_byte)
            inner = dict(scope) if kind == "block" else scope
            for part in parts:
                if not self._is_key(part, node):
                    self._visit(part, function, inner)

    def _is_key(self, part: Node, node: Node) -> bool:
        if node.type == "field":
            return part == node.child_by_field_name("name") and node.children[0].type != "["
        return node.type in ("dot_index_expression", "method_index_expression") and part != _child(node, "table")

    def _named(self, node: Node, scope: _Scope) -> _Local | None:
        return scope.get(self._text(node)) if node.type == "identifier" else None

    def _use(self, node: Node, function: _Function, scope: _Scope) -> None:
        if local := self._named(node, scope):
            if local.function:
                raise _Unfit
            local.last_use = node.start_byte
            if local.owner is not function:
                function.reads[local] = None
        else:
            self._outside.add(self._text(node))

    def _declare(self, node: Node, function: _Function, scope: _Scope) -> None:
        (inner,) = parts_of(node)
        names, values = (
            map(parts_of, parts_of(inner)) if inner.type == "assignment_statement" else (parts_of(inner), [])
        )
        if len(names) == len(values) == 1 and values[0].type == "function_definition":
            self._lift(values[0], node, self._text(names[0]), function, scope)
            return
        for value in values:
            self._visit(value, function, scope)
        scope.update({name: _Local(name, function) for name in map(self._text, names)})

    def _loop(self, node: Node, function: _Function, scope: _Scope) -> None:
        if clause := node.child_by_field_name("clause"):
            first, *values = parts_of(clause)
            for value in values:
                self._visit(value, function, scope)
            scope.update({name: _Local(name, function) for name in map(self._text, parts_of(first) or [first])})
        # What follows `until` sees the locals of the body.
        for part in [*parts_of(node.child_by_field_name("body")), *node.children_by_field_name("condition")]:
            self._visit(part, function, scope)

    def _lift(self, node: Node, statement: Node, name: bytes, outer: _Function, scope: _Scope) -> None:
        lifted = _Function(node, statement, name)
        self._functions.append(lifted)
        local = _Local(name, outer, lifted)
        self._enter(lifted, scope | {name: local} if node is statement else scope)
        scope[name] = local

    def _pass_on_reads(self) -> None:
        """A function needs what those that it calls need."""
        count = -1
        while count != (count := sum(len(each.reads) for each in self._functions)):
            for function in self._functions:
                for callee, _, _ in function.calls:
                    function.reads.update({each: None for each in callee.reads if each.owner is not function})
        taken = self._outside | {each.name for each in self._functions}
        for function in self._functions[1:]:
            names = [each.name for each in function.reads]
            # Each becomes a parameter, and must neither be hidden by another nor hide anything.
            own = map(self._text, parts_of(_child(function.node, "parameters")))
            if len(set(names)) < len(names) or not set(names).isdisjoint([*own, *taken]):
                raise _Unfit
            self._prepend(_child(function.node, "parameters"), names)

    def _prepend(self, parentheses: Node, names: list[bytes]) -> None:
        if names:
            at = parentheses.start_byte + 1
            self._edits.append((at, at, b",".join(names) + b"," * bool(parts_of(parentheses))))

    def _text_of(self, function: _Function) -> bytes:
        """Only the lines of those inside it are left."""
        start, end = _child(function.node, "parameters").start_byte, function.node.end_byte
        holes = [
            (node.start_byte, node.end_byte, b" do end " + _NOT_A_LINE_END.sub(b" ", self._text(node)))
            for each in self._functions
            if (node := each.statement) and start < node.start_byte < end
        ]
        pieces = [b"\n" * (len(lexer.line_starts(self._source[:start])) - 1), b"function"]
        for at, until, text in sorted([*holes, *self._edits], key=lambda edit: edit[:2]):
            if start <= at < end:
                pieces += (self._source[start:at], text)
                start = until
        return b"".join([*pieces, self._source[start:end]])
