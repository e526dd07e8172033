"""Walks a Lua file's tree with its scopes, and hands each use of a name to `notes.py`."""

from collections.abc import Callable
from itertools import chain, repeat

from tree_sitter import Node

from venus._tools.check.facts import Argument, Facts, Function, Kind, Local, Ref, Use
from venus._tools.check.notes import PROTECTORS, Notes, Site, global_name
from venus._tools.check.vocabulary import Api
from venus._vm.syntax import parse, parts_of, string_value

_GIVES_SELF = frozenset({"After", "Every", "StartTask", "Subscribe", "Request"})


def read_facts(label: str, source: bytes, api: Api) -> Facts:
    facts, root = Facts(label, source), parse(source)
    facts.whole = not root.has_error
    for last in parts_of(root)[-1:]:
        if last.type == "return_statement":
            facts.returns = "".join(source[e.start_byte : e.end_byte].decode(errors="replace") for e in parts_of(last))
    try:
        _Walker(facts, api).block(root)
    except RecursionError:
        facts.whole = False
    return facts


def _is_boolean(node: Node) -> bool:
    operator = node.child_by_field_name("operator") or (node.children[0] if node.type == "unary_expression" else node)
    return operator.type in ("true", "false", "not", "==", "~=", "<", "<=", ">", ">=")


class _Walker:
    """Each visit gives what the expression stands for, if that is known."""

    def __init__(self, facts: Facts, api: Api) -> None:
        self._facts, self._notes = facts, Notes(facts, api)
        self._locals: dict[str, Local] = {}
        self._hidden: list[tuple[str, Local | None]] = []
        self._filled: Node | None = None
        self._visits: dict[str, Callable[[Node], Ref | None]] = {
            "identifier": self._identifier,
            "string": self._string,
            "nil": lambda _: Ref(Kind.NIL, ""),
            "block": self.block,
            "variable_declaration": self._declaration,
            "assignment_statement": self._assignment,
            "function_declaration": self._function_declaration,
            "function_definition": self._function,
            "function_call": self._call,
            "dot_index_expression": self._index,
            "bracket_index_expression": self._index,
            "method_index_expression": self._index,
            "table_constructor": self._table,
            "binary_expression": self._binary,
            "unary_expression": self._unary,
            "parenthesized_expression": lambda node: self._visit(next(iter(parts_of(node)), None)),
            "if_statement": self._conditional,
            "elseif_statement": self._conditional,
            "while_statement": self._conditional,
            "repeat_statement": self._repeat,
            "for_statement": self._for,
            "goto_statement": lambda _: None,
            "label_statement": lambda _: None,
        }

    def block(self, node: Node) -> None:
        mark, guards = len(self._hidden), self._notes.guards
        for child in node.named_children:
            tests = self._notes.platform_tests
            self._visit(child)
            # After `if not jit then return end`, the rest of a function is guarded too.
            if tests != self._notes.platform_tests and self._notes.depth and child.type == "if_statement":
                self._notes.guards += 1
        self._notes.guards = guards
        self._leave(mark)

    def _visit(self, node: Node | None) -> Ref | None:
        if node is None:
            return None
        if visit := self._visits.get(node.type):
            return visit(node)
        for child in node.named_children:
            self._notes.let_out(self._visit(child))
        return None

    def _text(self, node: Node) -> str:
        return self._facts.source[node.start_byte : node.end_byte].decode(errors="replace")

    def _declare(self, name: str, at: int, holds: Ref | None = None) -> Local:
        self._hidden.append((name, self._locals.get(name)))
        local = self._locals[name] = Local(name, at, holds, not self._notes.depth)
        return local

    def _leave(self, mark: int) -> None:
        while len(self._hidden) > mark:
            name, outer = self._hidden.pop()
            if outer:
                self._locals[name] = outer
            else:
                del self._locals[name]

    def _identifier(self, node: Node) -> Ref | None:
        name = self._text(node)
        if local := self._locals.get(name):
            local.read = True
            return local.holds._replace(via=(*local.holds.via, local)) if local.holds else None
        return self._notes.read_global(name, node.start_byte)

    def _string(self, node: Node) -> Ref | None:
        if ref := self._literal(node):
            self._facts.texts.add(ref.name)
            self._facts.literals[node.start_byte] = ref.name
        return ref

    def _name_in_brackets(self, node: Node | None) -> str | None:
        ref = self._literal(node) if node and node.type == "string" else self._visit(node)
        return ref.name if ref and ref.kind is Kind.TEXT and not ref.via else None

    def _literal(self, node: Node) -> Ref | None:
        text = string_value(self._text(node))
        return None if text is None else Ref(Kind.TEXT, text)

    def _declaration(self, node: Node) -> None:
        parts = parts_of(node)
        if parts and parts[0].type == "assignment_statement":
            parts = parts_of(parts[0])
        values = [self._visit(each) for each in parts_of(parts[1])] if len(parts) > 1 else []
        for index, name in enumerate(parts_of(parts[0]) if parts else ()):
            self._declare(self._text(name), name.start_byte, values[index] if index < len(values) else None)

    def _assignment(self, node: Node) -> None:
        targets, values = [*map(parts_of, parts_of(node)), [], []][:2]
        names = chain(map(self._leaf, targets), repeat(""))
        refs = list(map(self._value, values, names))
        booleans = chain(map(_is_boolean, values), repeat(False))
        for target, ref, is_boolean in zip(targets, chain(refs, repeat(None)), booleans, strict=False):
            self._assign(target, ref, is_boolean)

    def _value(self, node: Node, name: str) -> Ref | None:
        """One that is stored under `name`."""
        if name == "collision_events" and node.type != "false":
            self._facts.turns_collisions_on = True
        ref = self._function(node, name) if node.type == "function_definition" else self._visit(node)
        self._notes.let_out(ref)
        return ref

    def _leaf(self, node: Node) -> str:
        return self._text(node.child_by_field_name("field") or node.child_by_field_name("method") or node)[:100]

    def _key(self, node: Node) -> tuple[str | None, int]:
        key = node.child_by_field_name("field") or node.child_by_field_name("method") or node
        if node.type != "bracket_index_expression":
            return self._text(key), key.start_byte
        return self._name_in_brackets(key), key.start_byte

    def _assign(self, target: Node, value: Ref | None = None, is_boolean: bool = False) -> None:
        if table := target.child_by_field_name("table"):
            local = self._locals.get(self._text(table)) if table.type == "identifier" else None
            self._filled = table
            owner = self._visit(table)
            key, at = self._key(target)
            if is_boolean and key:
                self._facts.booleans_set.append(Use(owner, key, at, False))
            self._notes.set_field(owner, key, at, value, bool(local and local.file_scope and not local.assigned))
        elif local := self._locals.get(self._text(target)):
            local.assigned = True
        else:
            self._facts.made.add(self._text(target))

    def _function_declaration(self, node: Node) -> None:
        if name := node.child_by_field_name("name"):
            facts, leaf, table = self._facts, self._leaf(name), name.child_by_field_name("table")
            if node.children[0].type == "local":
                self._declare(self._text(name), name.start_byte)
            else:
                self._assign(name)
            if not (table or self._notes.depth):
                facts.loose.append((leaf, name.start_byte, self._locals.get(leaf)))
            index = len(facts.functions)
            self._function(node, leaf, name.type == "method_index_expression")
            facts.functions[index].table = self._text(table) if table and not self._notes.depth else ""

    def _function(self, node: Node, name: str = "", method: bool = False, given: Ref | None = None) -> Ref | None:
        """`given` is the `self` that the engine passes to it, if that is an enclosing function's."""
        function, mark = Function(node.start_byte, node.end_byte, name), len(self._hidden)
        self._facts.functions.append(function)
        self._notes.depth += 1
        written = [each for each in parts_of(node.child_by_field_name("parameters")) if each.type == "identifier"]
        names = [("self", node.start_byte)] * method + [(self._text(each), each.start_byte) for each in written]
        for each, at in names:
            first = not function.parameters
            owner = (given.function if given else function) if first else None
            holds = Ref(Kind.PARAMETER, each, function=owner)
            if len(function.parameters) == 1 and (given_class := self._notes.second_class(name, each)):
                holds = Ref(Kind.VALUE, given_class, function=function)
            function.parameters.append(self._declare(each, at, holds))
        self._visit(node.child_by_field_name("body"))
        self._notes.depth -= 1
        self._leave(mark)
        return None

    def _index(self, node: Node) -> Ref | None:
        owner = self._visit(node.child_by_field_name("table"))
        key, at = self._key(node)
        return self._notes.read_member(owner, key, at, node.type == "method_index_expression", node == self._filled)

    def _call(self, node: Node) -> Ref | None:
        name, nodes = node.child_by_field_name("name"), parts_of(node.child_by_field_name("arguments"))
        callee, leaf = self._visit(name), self._leaf(name) if name else ""
        given = callee if callee and callee.name == "Behavior" and callee.member in _GIVES_SELF else None
        colon, plain = name is not None and name.type == "method_index_expression", global_name(callee)
        site = Site(callee, leaf, colon, [], bool(nodes) and nodes[-1].type == "false")
        self._notes.guards += plain in PROTECTORS
        for each in nodes:
            argument = Argument(None, each.start_byte)
            if each.type == "table_constructor":
                argument = self._fields(each, leaf == "Instantiate")
            elif each.type == "function_definition":
                self._function(each, given=given)
            elif each.type != "string" or plain != "print":
                argument = Argument(self._visit(each), each.start_byte)
            site.arguments.append(argument)
        self._notes.guards -= plain in PROTECTORS
        return self._notes.call(site)

    def _table(self, node: Node) -> None:
        self._fields(node, injected=False)

    def _fields(self, node: Node, injected: bool) -> Argument:
        """Those of an `injected` table may end up as params on a `self`."""
        fields, items = {}, []
        for field in parts_of(node):
            key, value = field.child_by_field_name("name"), field.child_by_field_name("value")
            name = self._text(key) if key and field.children[0].type != "[" else self._name_in_brackets(key) or ""
            if not value:
                continue
            if value.type == "table_constructor":
                held = self._fields(value, injected)
            else:
                held = Argument(self._value(value, name), value.start_byte)
            if not key:
                items.append(held)
            elif name:
                self._facts.defined[name].append(key.start_byte)
                if injected:
                    self._facts.set_on_others.add(name)
                fields[name] = held._replace(at=key.start_byte)
        return Argument(None, node.start_byte, fields, items)

    def _binary(self, node: Node) -> Ref | None:
        # A long sum is as deep as it is long, so its left side is walked without recursion.
        nested = [node]
        while (left := nested[-1].child_by_field_name("left")) and left.type == "binary_expression":
            nested.append(left)
        tests = self._notes.platform_tests
        ref, operator = self._visit(left), ""
        for each in reversed(nested):
            symbol, right = each.child_by_field_name("operator"), each.child_by_field_name("right")
            previous, operator = operator, symbol.type if symbol else ""
            # `a and b or c` does not probe b.
            if (previous, operator) == ("and", "or") and not self._notes.is_platform(ref):
                ref = None
            to_nil = operator in ("==", "~=") and right is not None and right.type == "nil"
            if operator in ("and", "or") or to_nil or (ref and ref.name == "_VERSION"):
                self._notes.test(ref, probe=operator == "or" or to_nil)
            guarded = operator in ("and", "or") and tests != self._notes.platform_tests
            self._notes.guards += guarded
            other = self._visit(right)
            self._notes.guards -= guarded
            if operator == "or":  # As in `table.unpack or unpack` and `_ENV or _G`.
                self._notes.let_out(ref)
                self._notes.let_out(other)
                if self._notes.is_platform(ref) and self._notes.is_platform(other):
                    self._notes.test(other, probe=True)
            # What comes out of `a and b` may be tested in its turn, and is `b` wherever it is used.
            ref = other if operator == "and" and other and other.kind not in (Kind.TEXT, Kind.NIL) else None
        return ref

    def _unary(self, node: Node) -> None:
        ref = self._visit(node.child_by_field_name("operand"))
        if node.children[0].type == "not":
            self._notes.test(ref)

    def _conditional(self, node: Node) -> None:
        tests, parts = self._notes.platform_tests, parts_of(node)
        self._notes.test(self._visit(parts[0] if parts else None))
        guarded = tests != self._notes.platform_tests
        self._notes.guards += guarded
        for each in parts[1:]:
            self._visit(each)
        self._notes.guards -= guarded

    def _repeat(self, node: Node) -> None:
        mark = len(self._hidden)
        for each in parts_of(node.child_by_field_name("body")):
            self._visit(each)
        self._notes.test(self._visit(node.child_by_field_name("condition")))
        self._leave(mark)

    def _for(self, node: Node) -> None:
        mark, parts = len(self._hidden), parts_of(node.child_by_field_name("clause"))
        for each in parts[1:]:
            self._visit(each)
        for name in (parts_of(parts[0]) or parts[:1]) if parts else ():
            self._declare(self._text(name), name.start_byte).assigned = True
        self._visit(node.child_by_field_name("body"))
        self._leave(mark)
