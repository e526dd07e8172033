"""The `actions` setting of `venus.yaml`."""

from venus._base.document import List, Map, Node, Scalar
from venus._base.reader import Reader
from venus._base.wording import did_you_mean, quote
from venus._features.input.names import BUILT_IN, Binding


def read_actions(reader: Reader, node: Node) -> dict[str, Binding]:
    if not isinstance(node, Map):
        reader.wrong(node, "actions", "a map, as in {jump: [space]}")
        return {}
    actions = {}
    for key, written in node.pairs:
        name, owner = key.text, f"the action {quote(key.text)}"
        if isinstance(written, Map):
            sides = reader.keys(written, Binding._fields, owner)
            binding = Binding(*(_sources(reader, sides.get(side), owner) for side in Binding._fields))
        else:
            binding = Binding(_sources(reader, written, owner))
        # `left: [a, left]` only widens the name, which needs no warning.
        if name in BUILT_IN and not set(BUILT_IN[name].positive) <= set(binding.positive):
            reader.document.warn(key, f"{owner} hides the key or axis of that name from scripts")
        actions[name] = binding
    return actions


def _sources(reader: Reader, node: Node | None, owner: str) -> tuple[str, ...]:
    """From a list of names, or from one without a list."""
    if node is None or reader.is_empty(node):
        return ()
    sources: list[str] = []
    for item in node.items if isinstance(node, List) else [node]:
        if not isinstance(item, Scalar) or item.null:
            reader.wrong(item, f"an item of {owner}", "the name of a key or an axis")
        elif known := BUILT_IN.get(item.text.lower()):
            sources += known.positive
        else:
            reader.problem(item, f"there is no key or axis {quote(item.text)}{did_you_mean(item.text, BUILT_IN)}")
    return tuple(sources)
