"""The scripts of a playing object, for `get` and `patch`. `lua/tools/patching.lua` is the other side."""

from typing import Any

from venus._base.errors import Refusal
from venus._scene.node import Node
from venus._vm.runtime import Runtime
from venus._world.editing.change import Change
from venus._world.editing.data import Data
from venus._world.plain import plain
from venus._yaml.entry import ScriptEntry


def describe(runtime: Runtime, node: Node) -> list[Data]:
    return [
        {
            "script": each["script"],
            "params": _portable(_by_name(each["params"])),
            "enabled": each["enabled"],
            "fsm": each.get("fsm"),
        }
        for each in runtime.ask("patching.scripts_on", node.slot)
    ]


def check(runtime: Runtime, node: Node, change: Change) -> None:
    if (edits := _edits(change)) and (why := runtime.ask("patching.check_scripts", node.slot, edits)):
        raise Refusal(why)


def revise(runtime: Runtime, node: Node, change: Change, toggled: list[int]) -> None:
    """`toggled` are the slots whose activity the same patch has changed."""
    edits, slot = _edits(change), node.slot
    if edits or toggled:
        runtime.ask("patching.revise_scripts", slot, edits, toggled)
    else:
        runtime.refresh([])  # For a new `shown_in`.
    # A callback may have destroyed the object.
    if not node.doomed:
        runtime.install([(node, entry) for index, entry in change.scripts if entry and index is None])


def _edits(change: Change) -> list[Data]:
    return [
        {"index": index + 1, **(_edit(entry) if entry else {"remove": True})}
        for index, entry in change.scripts
        if index is not None
    ]


def _edit(entry: ScriptEntry) -> Data:
    values = {name: param.value for name, param in entry.params.items()}
    return {"names": list(values), "values": values, "enabled": entry.enabled is not False, "fsm": entry.fsm}


def _by_name(params: Any) -> Any:
    return dict(enumerate(params, 1)) if isinstance(params, list) else params


def _portable(value: Any) -> Any:
    """The host may have given `attach` handles. An object becomes its path."""
    if isinstance(value, dict):
        return {key if isinstance(key, int | float) else str(key): _portable(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_portable, value))
    try:
        return plain(value)
    except Refusal:
        return getattr(value, "path", None)
