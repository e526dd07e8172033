"""What trusted Lua may ask about scenes."""

from venus._base.errors import GAME, Refusal
from venus._scene.graph import Graph
from venus._scene.stage import Request, Stage
from venus._vm.wire import to_bytes, to_text


class StageRequests:
    def __init__(self, graph: Graph, stage: Stage) -> None:
        self._nodes, self._store, self._stage = graph.nodes, graph.store, stage

    def request_scene(self, name: bytes, file: bytes, line: int, mod: bytes) -> None:
        """The last request wins, but a mod's never takes the place of the game's."""
        earlier, request = self._stage.request, Request(to_text(name), to_text(file), line, to_text(mod))
        if self._stage.is_led:
            return
        if request.mod == GAME or not (earlier and earlier.mod == GAME):
            self._stage.request = request

    def game_leaves_scene(self) -> bool:
        return bool(self._stage.request and self._stage.request.mod == GAME)

    def is_kept(self, slot: int) -> bool:
        node = self._nodes[slot]
        while node.depth > 1 and node.parent:
            node = node.parent
        return bool(node.kept)

    def scene_name(self) -> bytes | None:
        return None if self._stage.name is None else to_bytes(self._stage.name)

    def keep(self, slot: int, mod: bytes) -> None:
        node = self._nodes[slot]
        if node.depth > 1:
            raise Refusal(f"{node.path} is not a root object; keep its root, or call SetParent(nil) first")
        node.kept = node.kept or to_text(mod)
        self._store.revise(slot)
