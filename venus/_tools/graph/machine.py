"""Finds a script's states by running its chunk, and their requests by reading its text."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node

from venus._base.errors import Problem, Refusal
from venus._tools.check.dry_run import DryRun, Field
from venus._tools.check.facts import Argument, Facts, Function, Kind
from venus._tools.check.scopes import read_facts
from venus._tools.testing.scratch import Scratch
from venus._vm.syntax import parse, parts_of
from venus._world.inspector import Inspector
from venus._world.world import World

_VERBS = ("Request", "Push", "Reset", "Attach")


class Arrow(NamedTuple):
    source: str | None
    """None outside the states' functions."""
    target: str
    verb: str


class Machine(NamedTuple):
    states: list[str]
    arrows: list[Arrow]
    problems: list[Problem]
    """Why the chunk failed. Its states are then those that the text shows."""


class _File:
    def __init__(self, facts: Facts) -> None:
        self.facts, self._root = facts, parse(facts.source)
        self.owners: dict[Function, list[str | None]] = {}
        """The states that each function is of; None for a callback."""

    def claim(self, field: Field, state: str | None, name: str) -> None:
        facts = self.facts
        found = [
            each
            for each in facts.functions
            if facts.line_of(each.end - 1) == field.last and facts.line_of(each.at) <= field.line
        ]
        # Several may share their lines.
        found.sort(key=lambda each: (each.name != name, self.table_of(each) != state, -facts.line_of(each.at)))
        if found and state not in (owners := self.owners.setdefault(found[0], [])):
            owners.append(state)

    def table_of(self, function: Function) -> str | None:
        """The last name of the table that the text puts it in."""
        node, names = self._root.descendant_for_byte_range(function.at, function.end), list[str]()
        while node and node.parent and len(names) < 2:
            key = node.child_by_field_name("name") if node.type in ("field", "function_declaration") else None
            if node.parent.type == "expression_list" and node.parent.parent:
                targets, index = parts_of(parts_of(node.parent.parent)[0]), parts_of(node.parent).index(node)
                key = targets[index] if node.parent.parent.type == "assignment_statement" and targets[index:] else None
            while key:
                leaf = key.child_by_field_name("field") or key.child_by_field_name("method") or key
                text = self.facts.source[leaf.start_byte : leaf.end_byte].decode(errors="replace")
                names.append(self.facts.literals.get(leaf.start_byte, text.strip("\"'")))
                key = key.child_by_field_name("table")
            node = None if node.parent.type == "block" else node.parent
        return names[1] if len(names) > 1 else None

    def arrows(self, is_main: bool) -> Iterator[Arrow]:
        """In the order of the text. Of a module, only the functions that the script has taken count."""
        for at, verb, target in sorted(self._requests()):
            around = [each for each in self.owners if each.at <= at < each.end]
            sources = self.owners[max(around, key=lambda each: each.at)] if around else [None] * is_main
            yield from (Arrow(source, target, verb) for source in sources)

    def _requests(self) -> Iterator[tuple[int, str, str]]:
        for verb in _VERBS:
            for call, colon in self.facts.calls_by_name.get(verb, ()):
                owner = call.callee.name
                if owner in ("FSM", "FixedUpdateFSM") or (verb != "Attach" and owner != "Behavior"):
                    argument = call.argument(0 if colon else 1)
                    yield from ((argument.at, verb, name) for name in self._names(argument))

    def _names(self, argument: Argument) -> Iterator[str]:
        if argument.ref and argument.ref.kind is Kind.TEXT and argument.ref.certain:
            yield argument.ref.name
            return
        node = self._root.descendant_for_byte_range(argument.at, argument.at + 1) if argument.at else None
        while node and node.parent and node.parent.type != "arguments":
            node = node.parent
        pending: list[Node | None] = [node]
        while pending:  # As in `tired and "rest" or "patrol"`.
            if (node := pending.pop()) and node.type == "string" and node.start_byte in self.facts.literals:
                yield self.facts.literals[node.start_byte]
            elif node and node.type == "parenthesized_expression":
                pending += parts_of(node)
            elif node and (operator := node.child_by_field_name("operator")) and operator.type in ("and", "or"):
                pending += parts_of(node)[operator.type == "and" :]


def read_machine(world: World, path: Path) -> Machine:
    """It uses the world up. Raises a Refusal if the file does not compile."""
    inspector, problems = Inspector(world), list[Problem]()
    inspector.route_outside(Scratch())
    inspector.journal.divert = lambda problem, is_error: problems.append(problem) if is_error else None
    project, dry_run, label = inspector.project, DryRun(world), inspector.script_label(path)
    dry_run.run(label)
    chunk = dry_run.examine(label, attached=False)
    if not chunk.compiles:
        raise Refusal("\n".join(map(str, problems)))
    files: dict[str, _File] = {}

    def file(name: str) -> _File:
        if name not in files:
            source = project.files.read(project.path_of(name), inspector.options.limits.script_size)
            files[name] = _File(read_facts(name, source, dry_run.api))
        return files[name]

    main, states = file(label), set(dry_run.states(label) or ())
    for name, field in sorted(chunk.fields.items()):
        state = name if name in states else None
        for key, each in field.fields.items() if state is not None else [(name, field)]:
            is_used = state is not None or key in inspector.options.callbacks
            if is_used and each.line > 0 and inspector.is_script(each.file):
                file(each.file).claim(each, state, key)
    for function in main.facts.functions if chunk.returned == "unknown" else ():
        if function.name in dry_run.api.state_functions and (state := main.table_of(function)):
            main.owners[function] = [state]
            states.add(state)
    arrows = [arrow for each in files.values() for arrow in each.arrows(each is main) if arrow.target in states]
    return Machine(sorted(states), arrows, problems)
