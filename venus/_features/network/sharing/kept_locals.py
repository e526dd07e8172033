"""Has a client keep the local objects that the server keeps, and build those of the scenes that it has missed."""

from collections.abc import Iterable, Iterator

from venus._base.errors import GAME, Refusal, SceneError
from venus._features.network.sharing.kept import Kept, kept_roots
from venus._features.network.sharing.layouts import Layouts
from venus._features.network.sharing.messages import Scene
from venus._features.network.sharing.shares import label_of
from venus._features.network.sharing.system import Scripts, Sharing
from venus._yaml.builder import build_whole
from venus._yaml.entry import Entry


class KeptLocals:
    """Its methods are the steps of one load, in order."""

    def __init__(self, sharing: Sharing, layouts: Layouts) -> None:
        self._sharing, self._layouts, self._graph = sharing, layouts, sharing.context.graph
        self._seen: set[int] = set()
        """The first ids of the scenes whose kept objects it has had."""
        self._ending: int | None = None

    def keep(self, coming: Scene) -> None:
        sharing = self._sharing
        self._ending = sharing.scene and sharing.scene[1]
        for node, each in sharing.kept.items() if self._ending is None else ():
            if each.scene == coming.source:  # It is from before this session, and the file brings another.
                node.kept = None
        ids = {sharing.scene_ids.start + each.index for each in coming.kept if each.first_id == self._ending}
        for root in self._graph.roots():
            if root.id in ids:
                root.kept = root.kept or GAME

    def build(self, coming: Scene) -> Scripts:
        """Gives their scripts."""
        present, scripts = {(root.name, root.ui) for root in kept_roots(self._graph)}, Scripts()
        for each in coming.kept:
            entry, is_ui = (None, False) if each.first_id in self._seen else self._entry_of(each)
            if entry and (each.name, is_ui) not in present:  # Playing alone may have left one.
                root, more = build_whole(self._graph, entry, self._graph.trees[is_ui].top, None)
                root.kept = GAME
                scripts += [script for script in more if not script[0].doomed]  # What is shared of it is sent.
        self._seen = {coming.first_id, *(each.first_id for each in coming.kept)}
        return scripts

    def warn(self, coming: Scene) -> None:
        """The server cannot know of one that only a client's script has kept."""
        for node, each in self._sharing.kept.items():
            others = (root for root in self._graph.trees[node.ui].top.children or () if root is not node)
            is_known = any((told.first_id, told.index) == (each.first_id, each.index) for told in coming.kept)
            if each.first_id == self._ending and not is_known and not any(root.name == node.name for root in others):
                message = f"{node.path} is kept only on clients, so a player who joins from now on will not have it"
                advice = "call Scene.Keep in a script that the server runs too"
                self._sharing.context.journal.warning(label_of(each.scene), f"{message}; {advice}")

    def _entry_of(self, kept: Kept) -> tuple[Entry | None, bool]:
        """With whether it is of the UI. A script may have renamed it, or the file may have been edited."""
        try:
            file = self._layouts.scene(kept.scene)
            entries = [(each, False) for each in _all(file.objects)] + [(each, True) for each in _all(file.ui)]
        except (SceneError, Refusal):
            entries = []
        placed = entries[kept.index : kept.index + 1] if len(entries) == kept.count else []
        if found := [each for each in placed + entries if each[0].name == kept.name][:1] or placed:
            return found[0]
        message = f"the server has kept {kept.name}, which this file no longer has"
        self._sharing.context.journal.warning(label_of(kept.scene), message, topic="of copies")
        return None, False


def _all(entries: Iterable[Entry]) -> Iterator[Entry]:
    for entry in entries:
        yield entry
        yield from _all(entry.children)
