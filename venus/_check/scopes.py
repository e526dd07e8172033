"""Walks a Lua file's tree with its scopes, and notes the facts that the checks need."""

from collections.abc import Callable

from tree_sitter import Node

from venus._check.engine import Api
from venus._check.facts import Call, Facts, Function, Kind, Local, Ref, Use
from venus._check.syntax import parse

OBJECT = "object"
"""The class of `self.object`, which is a GameObject or a UIObject."""
_ON_SELF = {"object": OBJECT, "behavior": "Behavior"}
_MAKERS = frozenset({"new", "Get", "Attach", "Create", "Find"})
_READERS = frozenset({"pairs", "ipairs", "next", "print", "rawequal", "rawget", "tostring", "type"})
_GIVES_SELF = frozenset({"After", "Every", "StartTask", "Subscribe", "Request"})
_PROTECTORS = ("pcall", "xpcall")
_LONGEST_TEXT = 2000


def read_facts(label: str, source: bytes, api: Api) -> Facts:
    facts, root = Facts(label, source), parse(source)
    facts.whole = not root.has_error
    try:
        _Walker(facts, api).block(root)
    except RecursionError:
        facts.whole = False
    return facts


def _parts(node: Node | None) -> list[Node]:
    return [each for each in node.named_children if each.type != "comment"] if node else []


class _Walker:
    """Each visit gives what the expression stands for, if that is known."""

    def __init__(self, facts: Facts, api: Api) -> None:
        self._facts, self._api = facts, api
        self._locals: dict[str, Local] = {}
        self._hidden: list[tuple[str, Local | None]] = []
        self._depth = self._guards = self._platform_tests = 0
        self._visits: dict[str, Callable[[Node], Ref | None]] = {
            "identifier": self._identifier,
            "string": self._string,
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
            "parenthesized_expression": lambda node: self._visit(next(iter(_parts(node)), None)),
            "if_statement": self._conditional,
            "elseif_statement": self._conditional,
            "while_statement": self._conditional,
            "repeat_statement": self._repeat,
            "for_statement": self._for,
            "goto_statement": lambda _: None,
            "label_statement": lambda _: None,
        }

    def block(self, node: Node) -> None:
        mark, guards = len(self._hidden), self._guards
        for child in node.named_children:
            tests = self._platform_tests
            self._visit(child)
            # After `if not jit then return end`, the rest of a function is guarded too.
            if tests != self._platform_tests and self._depth and child.type == "if_statement":
                self._guards += 1
        self._guards = guards
        self._leave(mark)

    def _visit(self, node: Node | None) -> Ref | None:
        if node is None:
            return None
        if visit := self._visits.get(node.type):
            return visit(node)
        for child in node.named_children:
            self._let_out(self._visit(child))
        return None

    def _text(self, node: Node) -> str:
        return self._facts.source[node.start_byte : node.end_byte].decode(errors="replace")

    def _declare(self, name: str, at: int, holds: Ref | None = None) -> Local:
        self._hidden.append((name, self._locals.get(name)))
        local = self._locals[name] = Local(name, at, holds, not self._depth)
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
        self._facts.globals_read.append(Use(None, name, node.start_byte, self._guards > 0))
        return Ref(Kind.GLOBALS, "_G") if name in ("_G", "_ENV") else Ref(Kind.GLOBAL, name)

    def _string(self, node: Node) -> Ref | None:
        if ref := self._literal(node):
            self._facts.texts.add(ref.name)
        return ref

    def _name_in_brackets(self, node: Node | None) -> str | None:
        ref = self._literal(node) if node and node.type == "string" else self._visit(node)
        return ref.name if ref and ref.kind is Kind.TEXT and not ref.via else None

    def _literal(self, node: Node) -> Ref | None:
        text = self._text(node)
        if len(text) > _LONGEST_TEXT or "\n" in text:
            return None
        if text.startswith("["):
            edge = text.find("[", 1) + 1
            text = text[edge:-edge]
        elif "\\" in text.replace("\\\\", ""):
            return None
        else:
            text = text[1:-1].replace("\\\\", "\\")
        return Ref(Kind.TEXT, text)

    def _let_out(self, ref: Ref | None) -> None:
        """Whoever gets hold of a table can add to it."""
        if ref and ref.kind in (Kind.GLOBAL, Kind.GLOBALS):
            self._facts.opened.add(ref.name)

    def _test(self, ref: Ref | None, probe: bool = False) -> None:
        if ref is None:
            return
        if ref.via:
            ref.via[-1].tested = True
        if ref.kind is Kind.GLOBAL:
            self._facts.tested.add(ref.name)
            self._platform_tests += ref.name in self._api.outside or ref.name == "_VERSION"
            if probe:
                self._facts.probed.add(ref.name)
        elif ref.kind is Kind.MEMBER:
            self._facts.tested.add(f"{ref.name}.{ref.member}")
            self._platform_tests += ref.name in self._api.libraries and ref.member not in self._api.members[ref.name]

    def _is_platform(self, ref: Ref | None) -> bool:
        """Whether it is a part of Lua itself, in some version."""
        api = self._api
        return (
            ref is not None
            and ref.kind is not Kind.TEXT
            and any(ref.name in names for names in (api.outside, api.libraries, api.globals - api.members.keys()))
        )

    def _declaration(self, node: Node) -> None:
        parts = _parts(node)
        if parts and parts[0].type == "assignment_statement":
            parts = _parts(parts[0])
        values = [self._visit(each) for each in _parts(parts[1])] if len(parts) > 1 else []
        for index, name in enumerate(_parts(parts[0]) if parts else ()):
            self._declare(self._text(name), name.start_byte, values[index] if index < len(values) else None)

    def _assignment(self, node: Node) -> None:
        targets, values = [*map(_parts, _parts(node)), [], []][:2]
        for index, value in enumerate(values):
            self._value(value, self._leaf(targets[index]) if index < len(targets) else "")
        for target in targets:
            self._assign(target)

    def _value(self, node: Node, name: str) -> Ref | None:
        """One that is stored under `name`."""
        if name == "collision_events" and node.type != "false":
            self._facts.turns_collisions_on = True
        ref = self._function(node, name) if node.type == "function_definition" else self._visit(node)
        self._let_out(ref)
        return ref

    def _leaf(self, node: Node) -> str:
        return self._text(node.child_by_field_name("field") or node.child_by_field_name("method") or node)[:100]

    def _key(self, node: Node) -> tuple[str | None, int]:
        key = node.child_by_field_name("field") or node.child_by_field_name("method") or node
        if node.type != "bracket_index_expression":
            return self._text(key), key.start_byte
        return self._name_in_brackets(key), key.start_byte

    def _assign(self, target: Node) -> None:
        if table := target.child_by_field_name("table"):
            local = self._locals.get(self._text(table)) if table.type == "identifier" else None
            owner = self._visit(table)
            key, at = self._key(target)
            self._set_field(owner, key, at, bool(local and local.file_scope and not local.assigned))
        elif local := self._locals.get(self._text(target)):
            local.assigned = True
        else:
            self._facts.made.add(self._text(target))

    def _set_field(self, owner: Ref | None, key: str | None, at: int, on_file_local: bool = False) -> None:
        facts, kind = self._facts, owner and owner.kind
        if key is None:
            self._let_out(owner)
            facts.fills_tables |= self._depth > 0
            if owner and kind is Kind.PARAMETER and owner.function:
                owner.function.fills_self = True
            return
        facts.defined[key].append(at)
        if owner and kind in (Kind.GLOBAL, Kind.GLOBALS):
            facts.made.add(key if kind is Kind.GLOBALS else f"{owner.name}.{key}")
        elif owner and kind is Kind.PARAMETER and owner.name == "self":
            facts.set_on_own.add(key)
        elif self._depth and not on_file_local:
            facts.set_on_others.add(key)

    def _function_declaration(self, node: Node) -> None:
        if name := node.child_by_field_name("name"):
            if node.children[0].type == "local":
                self._declare(self._text(name), name.start_byte)
            else:
                self._assign(name)
            self._function(node, self._leaf(name), name.type == "method_index_expression")

    def _function(self, node: Node, name: str = "", method: bool = False, given: Ref | None = None) -> Ref | None:
        """`given` is the `self` that the engine passes to it, if that is an enclosing function's."""
        function, mark = Function(node.start_byte, node.end_byte, name), len(self._hidden)
        self._facts.functions.append(function)
        self._depth += 1
        written = [each for each in _parts(node.child_by_field_name("parameters")) if each.type == "identifier"]
        names = [("self", node.start_byte)] * method + [(self._text(each), each.start_byte) for each in written]
        for each, at in names:
            first = not function.parameters
            owner = (given.function if given else function) if first else None
            function.parameters.append(self._declare(each, at, Ref(Kind.PARAMETER, each, function=owner)))
        self._visit(node.child_by_field_name("body"))
        self._depth -= 1
        self._leave(mark)
        return None

    def _index(self, node: Node) -> Ref | None:
        return self._member(self._visit(node.child_by_field_name("table")), node)

    def _member(self, owner: Ref | None, node: Node) -> Ref | None:
        facts = self._facts
        key, at = self._key(node)
        if owner and owner.kind is Kind.GLOBAL:
            facts.probed.add(owner.name)
        if key is None:
            return None
        on_self = owner and owner.kind is Kind.PARAMETER and owner.function
        if node.type == "method_index_expression" and not on_self:
            facts.methods_called.add(key)
        facts.fields_read.add(key)
        if owner is None or owner.kind in (Kind.MEMBER, Kind.TEXT):
            return None
        if owner.kind is Kind.GLOBALS:
            return owner if key in ("_G", "_ENV") else Ref(Kind.GLOBAL, key, via=owner.via)
        if on_self and key in _ON_SELF:
            return owner._replace(kind=Kind.VALUE, name=_ON_SELF[key])
        if on_self or owner.kind is Kind.VALUE or (owner.kind is Kind.GLOBAL and owner.name in self._api.members):
            facts.members_read.append(Use(owner, key, at, self._guards > 0))
        if owner.kind is Kind.GLOBAL and key in self._api.constants.get(owner.name, ()):
            return owner._replace(kind=Kind.VALUE)
        name = "self" if on_self else "" if owner.kind is Kind.PARAMETER else owner.name
        return owner._replace(kind=Kind.MEMBER, name=name, member=key)

    def _call(self, node: Node) -> Ref | None:
        facts, name = self._facts, node.child_by_field_name("name")
        callee, leaf = self._visit(name), self._leaf(name) if name else ""
        plain = callee.name if callee and callee.kind is Kind.GLOBAL else ""
        nodes = _parts(node.child_by_field_name("arguments"))
        given = callee if callee and callee.name == "Behavior" and callee.member in _GIVES_SELF else None
        arguments: list[tuple[Ref | None, int]] = []
        options: dict[str, tuple[Ref | None, int]] = {}
        self._guards += plain in _PROTECTORS
        for each in nodes:
            if each.type == "table_constructor":
                ref = self._table(each, options, leaf == "Instantiate")
            elif each.type == "function_definition":
                ref = self._function(each, given=given)
            else:
                ref = self._visit(each)
            arguments.append((ref, each.start_byte))
        self._guards -= plain in _PROTECTORS

        first, second = [*(ref for ref, _ in arguments), None, None][:2]
        if plain == "rawset" and second and second.kind is Kind.TEXT and not second.via:
            self._set_field(first, second.name, arguments[1][1])
        elif plain in ("rawset", "setmetatable"):
            self._set_field(first, None, 0)
        elif plain in ("type", "rawget"):
            self._test(first, probe=True)
        elif plain not in _READERS:
            for ref, _ in arguments:
                self._let_out(ref)
        for ref, _ in arguments:
            if ref and ref.kind is Kind.PARAMETER and ref.function and plain not in _READERS:
                ref.function.lends_self = True
        if first and first.kind is Kind.PARAMETER and first.function and name and "method" not in name.type:
            first.function.passes_self_to.add(leaf)
        if leaf == "Spawn" and first and first.kind is Kind.TEXT:
            facts.spawns.add(first.name)
        facts.finds_early |= not self._depth and leaf.startswith("Find")
        facts.turns_collisions_on |= leaf == "SetCollisionEvents" and not (nodes and nodes[-1].type == "false")
        if callee is None:
            return None
        if plain:
            facts.probed.add(plain)
        if plain in _PROTECTORS and first and first.kind in (Kind.GLOBAL, Kind.MEMBER):
            self._test(first, probe=True)
            facts.calls.append(Call(first, arguments[1 + (plain == "xpcall") :], options, True))
        elif plain == "require" and first and first.kind is Kind.TEXT and first.name in self._api.libraries:
            return Ref(Kind.GLOBAL, first.name, via=callee.via)
        elif plain == "require" or (callee.kind is Kind.MEMBER and callee.name in self._api.members):
            facts.calls.append(Call(callee, arguments, options, self._guards > 0))
            if callee.member in _MAKERS and callee.name in self._api.value_members:
                return callee._replace(kind=Kind.VALUE, member="")
        return None

    def _table(
        self, node: Node, options: dict[str, tuple[Ref | None, int]] | None = None, injected: bool = False
    ) -> Ref | None:
        """The fields of an `injected` one may end up as params on a `self`."""
        for field in _parts(node):
            key, value = field.child_by_field_name("name"), field.child_by_field_name("value")
            name = self._text(key) if key and field.children[0].type != "[" else self._name_in_brackets(key) or ""
            if key and name:
                self._facts.defined[name].append(key.start_byte)
                if injected:
                    self._facts.set_on_others.add(name)
            if value and injected and value.type == "table_constructor":
                self._table(value, injected=True)
            elif value:
                ref = self._value(value, name)
                if options is not None:
                    options[name] = ref, value.start_byte
        return None

    def _binary(self, node: Node) -> Ref | None:
        # A long sum is as deep as it is long, so its left side is walked without recursion.
        chain = [node]
        while (left := chain[-1].child_by_field_name("left")) and left.type == "binary_expression":
            chain.append(left)
        tests = self._platform_tests
        ref, operator = self._visit(left), ""
        for each in reversed(chain):
            symbol, right = each.child_by_field_name("operator"), each.child_by_field_name("right")
            previous, operator = operator, symbol.type if symbol else ""
            if (previous, operator) == ("and", "or") and not self._is_platform(ref):  # `a and b or c` does not probe b.
                ref = None
            to_nil = operator in ("==", "~=") and right is not None and right.type == "nil"
            if operator in ("and", "or") or to_nil or (ref and ref.name == "_VERSION"):
                self._test(ref, probe=operator == "or" or to_nil)
            guarded = operator in ("and", "or") and tests != self._platform_tests
            self._guards += guarded
            other = self._visit(right)
            self._guards -= guarded
            if operator == "or":  # As in `table.unpack or unpack` and `_ENV or _G`.
                self._let_out(ref)
                self._let_out(other)
                if self._is_platform(ref) and self._is_platform(other):
                    self._test(other, probe=True)
            # What comes out of `a and b` may be tested in its turn, and is `b` wherever it is used.
            ref = other if operator == "and" and other and other.kind is not Kind.TEXT else None
        return ref

    def _unary(self, node: Node) -> None:
        ref = self._visit(node.child_by_field_name("operand"))
        if node.children[0].type == "not":
            self._test(ref)

    def _conditional(self, node: Node) -> None:
        tests, parts = self._platform_tests, _parts(node)
        self._test(self._visit(parts[0] if parts else None))
        guarded = tests != self._platform_tests
        self._guards += guarded
        for each in parts[1:]:
            self._visit(each)
        self._guards -= guarded

    def _repeat(self, node: Node) -> None:
        mark = len(self._hidden)
        for each in _parts(node.child_by_field_name("body")):
            self._visit(each)
        self._test(self._visit(node.child_by_field_name("condition")))
        self._leave(mark)

    def _for(self, node: Node) -> None:
        mark, parts = len(self._hidden), _parts(node.child_by_field_name("clause"))
        for each in parts[1:]:
            self._visit(each)
        for name in (_parts(parts[0]) or parts[:1]) if parts else ():
            self._declare(self._text(name), name.start_byte).assigned = True
        self._visit(node.child_by_field_name("body"))
        self._leave(mark)
