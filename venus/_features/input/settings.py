"""The `actions` of `venus.yaml` and of each `mod.yaml`."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from venus._base.document import List, Map, Node, Scalar
from venus._base.errors import GAME, Refusal
from venus._base.reader import Reader
from venus._base.wording import quote
from venus._features.input.names import BUILT_IN, Binding, source_named

_MOST_FOR_A_MOD, _LONGEST_NAME = 200, 100


class Action(NamedTuple):
    keys: Binding
    mod: str


def read_actions(reader: Reader, node: Node) -> dict[str, Action]:
    actions = {}
    for key, binding in _declared(reader, node):
        name = key.text
        # `left: [a, left]` only widens the name, which needs no warning.
        if name in BUILT_IN and not set(BUILT_IN[name].positive) <= set(binding.expanded().positive):
            reader.document.warn(key, f"the action {quote(name)} hides the key or axis of that name from scripts")
        actions[name] = Action(binding, GAME)
    return actions


def add_actions(reader: Reader, node: Node, mod: str, earlier: Mapping[str, Action] | None) -> dict[str, Action]:
    """A name keeps the meaning that it had without the mod."""
    actions = dict(earlier or {})
    for number, (key, binding) in enumerate(_declared(reader, node)):
        name, ignored = key.text, f"the action {quote(key.text)} is ignored"
        if number == _MOST_FOR_A_MOD:
            reader.problem(key, f"a mod is limited to {_MOST_FOR_A_MOD} actions, so the rest are ignored")
            break
        if len(name) > _LONGEST_NAME:
            reader.problem(key, f"{ignored}: its name is over the limit of {_LONGEST_NAME} characters")
        elif name in actions:
            owner = "the game" if actions[name].mod == GAME else f"the mod {actions[name].mod}"
            reader.problem(key, f"{ignored}: {owner} has one of that name, which scripts get; try {mod}_{name}")
        elif name in BUILT_IN:
            reader.problem(key, f"{ignored}: it would hide the key or axis of that name; try {mod}_{name}")
        else:
            actions[name] = Action(binding, mod)
    return actions


def _declared(reader: Reader, node: Node) -> Iterator[tuple[Scalar, Binding]]:
    if not isinstance(node, Map):
        reader.wrong(node, "actions", "a map, as in {jump: [space]}")
        return
    for key, written in node.pairs:
        owner = f"the action {quote(key.text)}"
        sides = reader.keys(written, Binding._fields, owner) if isinstance(written, Map) else {"positive": written}
        yield key, Binding(*(_sources(reader, sides.get(side), owner) for side in Binding._fields))


def _sources(reader: Reader, node: Node | None, owner: str) -> tuple[str, ...]:
    """From a list of names, or from one without a list."""
    if node is None or reader.is_empty(node):
        return ()
    sources: dict[str, None] = {}
    for item in node.items if isinstance(node, List) else [node]:
        if not isinstance(item, Scalar) or item.null:
            reader.wrong(item, f"an item of {owner}", "the name of a key or an axis")
            continue
        try:
            sources[source_named(item.text)] = None
        except Refusal as refusal:
            reader.problem(item, str(refusal))
    return tuple(sources)
