"""Builds each player's instance of the `player` prefab."""

import math

from venus._base.errors import GAME, Problem, Refusal, SceneError, ScriptError
from venus._features.feature import Context
from venus._features.network.settings import NetworkSettings
from venus._features.network.sharing.components import NETWORKED, is_head
from venus._scene.node import Node
from venus._yaml.builder import build_whole
from venus._yaml.entry import Entry, ScriptEntry

_ONE_SPOT = 0.01


class CharacterBuilder:
    def __init__(self, context: Context, settings: NetworkSettings) -> None:
        self.context, self.settings, self._graph = context, settings, context.graph
        self._is_crowded = False

    def prefab(self) -> Entry | None:
        """Raises SceneError."""
        name, place = self.settings.player, self.settings.player_at
        if not name:
            return None
        try:
            prefab = self.context.library.prefab(self.context.options.project.qualify(name), False)
        except Refusal as refusal:
            raise SceneError([Problem(*place, f"player: {refusal}")]) from None
        if not is_head(prefab.root):
            raise SceneError([Problem(*place, f"player: {prefab.file} needs a networked component on its root")])
        return prefab.root

    def build(self, player: int) -> tuple[Node | None, list[tuple[Node, ScriptEntry]]]:
        graph, journal, name = self._graph, self.context.journal, f"Player{player}"
        try:
            if not (entry := self.prefab()):
                return None, []
            root, scripts = build_whole(graph, entry, graph.trees[False].top, None)
        except SceneError as error:
            journal.refused(error)
            return None, []
        except Refusal as refusal:
            file, line, _ = self.settings.player_at
            journal.error(ScriptError(file, line, None, None, f"{name} cannot be built: {refusal}"))
            return None, []
        graph.rename(root, name)
        root.kept = GAME
        for node in root.subtree():
            if component := node.component(NETWORKED):
                graph.set_field(component, "owner", player)
        journal.warnings([*self.context.library.take_warnings(), *graph.resolve_links()])
        return root, scripts

    def warn_of_crowding(self, player: int, characters: dict[int, Node]) -> None:
        """Nothing pushes controllers apart, and only the game knows where there is room."""
        others, places = dict(characters), self._graph.store.position
        node = others.pop(player, None)
        if self._is_crowded or not (node and node.component(self._graph.types["kinematic_controller"])):
            return
        for other in others.values():
            if other.parent is node.parent and math.dist(places[other.slot, ::2], places[node.slot, ::2]) < _ONE_SPOT:
                self._is_crowded, (file, line, _) = True, self.settings.player_at
                advice = "give each a place of its own in a listener of venus:player_joined"
                self.context.journal.warning(f"{file}:{line}", f"{node.path} starts where {other.path} is; {advice}")
                return
