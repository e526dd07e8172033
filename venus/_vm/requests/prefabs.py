"""What trusted Lua may ask about prefabs. `lua/behaviors/installer.lua` does the attaching."""

from contextlib import suppress

from venus._base.errors import Problem, Refusal, SceneError
from venus._base.journal import Journal
from venus._scene.graph import Graph
from venus._scene.stage import Stage
from venus._vm.quick import quick
from venus._vm.wire import Encoded, Wire, pack_slots, to_bytes, to_text
from venus._yaml.builder import build_whole, scripts_in
from venus._yaml.entry import ScriptEntry
from venus._yaml.library import Library
from venus._yaml.prefabs import Prefab, misfit

_PROBLEMS_SHOWN = 5

Attachment = tuple[bytes | bool | int | None, ...]


def attachment_of(entry: ScriptEntry, wire: Wire) -> Attachment:
    """The arguments of `installer.attachment`."""
    params = places = doubts = spares = None
    if entry.params:
        values, lines, doubted, replaced = {}, [], [], {}
        for key, param in entry.params.items():
            values[key], (file, line, column) = param.value, param.place
            # Flat text, since it is made for every param and read for few.
            lines.append(f"\1{key}\2{line} {column} {file}\2{param.text}")
            if param.doubts:
                doubted += [(key, each.file, each.line, each.column, each.message) for each in param.doubts]
            if param.beneath is not None:
                replaced[key] = [{"value": old.value, "file": old.place[0], "text": old.text} for old in param.beneath]
        spares = wire.encode(replaced) if replaced else None
        params, places = wire.encode(values), to_bytes("".join(lines))
        doubts = wire.encode(doubted) if doubted else None
    state = None if entry.fsm is None else to_bytes(entry.fsm)
    enabled = entry.enabled is not False
    earlier = entry.beneath and [{"state": old.fsm, "file": old.file, "line": old.line} for old in entry.beneath]
    extras = places, doubts, spares, wire.encode(earlier) if earlier else None
    return to_bytes(entry.script), enabled, params, to_bytes(entry.file), entry.line, state, *extras


def encoded_attachment(entry: ScriptEntry, wire: Wire) -> list[object]:
    """The same as a list that the wire can carry."""
    return [Encoded(part) if isinstance(part, bytes) else part for part in attachment_of(entry, wire)]


class PrefabRequests:
    """A prefab is known by its qualified name, and by whether it is UI, if that is settled."""

    def __init__(self, graph: Graph, library: Library, stage: Stage, journal: Journal, wire: Wire) -> None:
        self._observers = stage.observers
        self._graph, self._library, self._journal, self._wire = graph, library, journal, wire

    @quick
    def find_prefab(self, kind: float, text: bytes) -> tuple[int]:
        """`kind` is 0 for 3D, 1 for UI, or 2 for either."""
        return (self._prefab(text, (False, True, None)[int(kind)]).serial,)

    def describe_prefab(self, name: bytes, ui: bool | None) -> bytes:
        prefab = self._prefab(name, ui)
        self._journal.warnings(self._library.take_warnings())
        scripts = list(scripts_in(prefab.root))
        # An entry that is shared crosses once.
        distinct = {id(entry): entry for entry in scripts}
        numbers = {key: number for number, key in enumerate(distinct, 1)}
        attachments = [encoded_attachment(entry, self._wire) for entry in distinct.values()]
        sequence = [numbers[id(entry)] for entry in scripts]
        return self._wire.encode(
            {"file": prefab.file, "ui": prefab.ui, "attachments": attachments, "sequence": sequence}
        )

    def build_prefab(self, name: bytes, ui: bool, parent: int, keys: bytes | None) -> bytes:
        """The slot of the root, then that of each script in the prefab's sequence. `keys` are a UI root's own."""
        prefab, graph = self._prefab(name, ui), self._graph
        above = graph.nodes[parent] if parent else graph.trees[ui].top
        try:
            root, scripts = build_whole(graph, prefab.root, above, self._wire.decode(keys) if keys else None)
        except Refusal as refusal:
            raise Refusal(str(Problem(*prefab.root.place, str(refusal)))) from None
        if graph.unresolved and (lost := graph.resolve_links()):
            self._journal.warnings(lost)
        for observer in self._observers:
            observer.prefab_built(to_text(name), root)
        return pack_slots([root.slot, *[node.slot for node, _ in scripts]])

    def place_ui(self) -> None:
        """From now on, moving a new UI object is a change."""
        self._graph.built(True)

    def _prefab(self, name: bytes, ui: bool | None) -> Prefab:
        try:
            return self._library.prefab(to_text(name), ui)
        except SceneError as error:
            parts = list(map(str, error.problems[:_PROBLEMS_SHOWN]))
            if len(error.problems) > _PROBLEMS_SHOWN:
                parts.append(f"and {len(error.problems) - _PROBLEMS_SHOWN:,} more")
        if ui is not None:
            with suppress(SceneError):
                parts.insert(0, misfit(self._library.prefab(to_text(name), not ui), "the parent"))
        raise Refusal(" | ".join(parts))
