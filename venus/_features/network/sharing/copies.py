"""A client's copies of the shared objects: it builds them from its own files, and changes them as the server says."""

from collections.abc import Iterable

import numpy as np
from msgspec.structs import replace
from pyglm import glm

from venus._base.errors import GAME, Refusal
from venus._features.network.sharing import field_values, messages, poses
from venus._features.network.sharing.components import NETWORKED
from venus._features.network.sharing.dressing import Copy, Dresser
from venus._features.network.sharing.interpolation import Interpolation, Mode
from venus._features.network.sharing.layouts import Layouts
from venus._features.network.sharing.messages import Chunk, Doing, Fields, Origin, Own, Progress, Synced, Update
from venus._features.network.sharing.shares import Share, Source, label_of, shares_of, stray_head, survey
from venus._features.network.sharing.system import Scripts, Sharing
from venus._scene import space
from venus._scene.node import Node
from venus._yaml.builder import build_whole
from venus._yaml.entry import Entry


class Copies:
    def __init__(self, sharing: Sharing, layouts: Layouts, interpolation: Interpolation) -> None:
        self._sharing, self._layouts, self._interpolation = sharing, layouts, interpolation
        self._graph, self._runtime = sharing.context.graph, sharing.context.runtime
        self._dresser = Dresser(sharing.context, layouts, self._node_of)
        self._copies: dict[int, Copy] = {}
        self._lacking: dict[Copy, None] = {}
        self._scene: dict[int, Node] = {}
        """All the scene's 3D objects, by the ids that the server's have."""
        self.toggled: list[int] = []
        """The slots whose callbacks are due."""
        self.has_doomed = False
        self._unclaimed: list[int] = []

    def take_over(self) -> None:
        """From now on, every shared object is a copy."""
        self._sharing.become("client")
        self._sharing.on_change, self._sharing.on_orphan = self._note, self._govern
        self._graph.spares, self._graph.motion_of = self.spares, self.motion_of

    def adopt_scene(self, roots: list[Node], scene: messages.Scene) -> None:
        """Takes its shared objects for copies. If the file is not as the server's was, they go by their paths."""
        source, (keys, outline) = Source(True, scene.source, scene.outline), survey(roots)
        nodes = [node for root in roots for node in root.subtree()]
        served = keys if outline == scene.outline else scene.keys
        ids = {key: number for number, key in enumerate(served, scene.first_id)}
        self._scene = {ids[key]: node for key, node in zip(keys, nodes, strict=True) if key in ids}
        for share in list(shares_of(nodes, keys, 0, source)):
            if share.node.doomed or share.key not in ids:
                self._doom(share.node)
            else:
                share.id = ids[share.key]
                self._discard(share.id)
                self._sharing.add(share)

    def apply(self, update: Update) -> Scripts:
        """It runs no script, and gives those that are to attach. It may raise a Refusal."""
        scripts: Scripts = []
        born = [record for record in update.records if record.origin]
        for record in sorted(born, key=lambda record: record.id):
            assert record.origin
            scripts += self._provide(record.id, record.origin)
        changed = [(copy, record) for record in update.records if (copy := self._copies.get(record.id))]
        owns, edits, rest = {}, [], []
        for copy, record in changed:
            if record.origin:
                self._dresser.reset_chunks(copy, copy.components.values())
            for detail in messages.details_of(record):
                if isinstance(detail, Own):
                    owns[copy] = detail
                    self._dresser.set_own(copy, detail)
                elif isinstance(detail, Fields):
                    self._set_fields(copy, detail)
                elif isinstance(detail, Chunk):
                    edits.append((copy, detail))
                else:
                    rest.append((copy, detail))
        for copy, chunk in edits:
            self._dresser.set_chunk(copy, chunk)
        for copy in list(self._lacking) if born else ():
            for fields in list(copy.lacking.values()):
                self._set_fields(copy, fields)
        self._graph.resolve_links()
        for copy, _ in changed:
            self._govern(copy.share)
        jumped = {record.id for record in born} | self._hang(owns)
        for parent in dict.fromkeys(copy.share.node.parent for copy in owns):
            if parent and parent in self._sharing.shares:
                self._sort(parent)
        self._switch(owns, True)
        self._pose(update, jumped)
        for copy, detail in rest:
            self._animate(copy, detail, update.time)
        # Last, since only an active object gives off a burst.
        self._switch(owns, False)
        self._end(update, {record.id for record in born})
        if born:
            self._runtime.call(b"network.find_lacking", phase=False)
        return scripts

    def spares(self, root: Node) -> bool:
        """Only the server ends a shared object, even one that lies below a local one."""
        if root in self._sharing.shares:
            return True
        for node in [node for node in root.subtree() if node in self._sharing.shares]:
            if node.parent not in self._sharing.shares:
                self.toggled += self._graph.set_parent(node, self._graph.trees[False].top, keep_world=True)
        return False

    def motion_of(self, node: Node) -> tuple[glm.dvec3, glm.dvec3]:
        share, scale = self._sharing.shares.get(node), self._sharing.context.clock.pace.scale
        if not (share and node.parent and scale):
            return glm.dvec3(), glm.dvec3()
        velocity, spin = self._interpolation.motion(share.id)
        turn = space.rotation(self._graph.store, node.parent.slot)
        return turn * velocity / max(scale, 1e-6), turn * spin / max(scale, 1e-6)

    def end(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            self._discard(number)

    def _note(self, share: Share, exists: bool) -> None:
        if exists:
            self._copies[share.id] = Copy(share, dict(field_values.numbered(share.node)), share.node.tags)
            self._interpolation.add(share.id, share.node.slot)
            self._graph.set_remote(share.node, True)
        elif copy := self._copies.pop(share.id, None):
            self._lacking.pop(copy, None)
            self._interpolation.remove(share.id)

    def _node_of(self, number: int) -> Node | None:
        node = share.node if (share := self._sharing.by_id.get(number)) else self._scene.get(number)
        return None if node is None or node.doomed else node

    def _doom(self, node: Node) -> None:
        self.has_doomed = True
        self._graph.doom(node)

    def _discard(self, number: int) -> None:
        if copy := self._copies.get(number):
            self._doom(copy.share.node)

    def _provide(self, number: int, origin: Origin) -> Scripts:
        source, graph = Source(origin.is_scene, origin.source, origin.outline), self._graph
        if (copy := self._copies.get(number)) and (copy.share.source, copy.share.key) == (source, origin.key):
            return []
        if copy:  # An older room has been put back, and its id is now another's.
            for child in [each for each in copy.share.node.children or () if each in self._sharing.shares]:
                self.toggled += graph.set_parent(child, graph.trees[False].top, keep_world=False)
            self._discard(number)
        elif (local := self._scene.pop(number, None)) and local not in self._sharing.shares:
            self._doom(local)  # Its file has ceased to share it.
        layout, keys = self._layouts.of(source), [origin.key]
        index, entry = layout.shared.get(origin.key, (0, None))
        if not entry:
            message = "the server has an object that this file no longer has, so its copy has no scripts"
            self._sharing.context.journal.warning(label_of(source.name), message, topic="of copies")
            entry = Entry(("", 0, 0), components=((NETWORKED, {}),) if origin.head == number else ())
        elif layout.outline == source.outline:
            keys = layout.keys[index : index + entry.count]
        else:  # The file no longer tells its children's ids. Each has a record of its own.
            entry = replace(entry, children=())
        root, scripts = build_whole(graph, entry, graph.trees[False].top, None)
        above = self._sharing.by_id.get(origin.head)
        head = above.head if above else stray_head(graph)
        for share in list(shares_of(list(root.subtree()), keys, number, source, head)):
            if share.id in self._copies:
                self._doom(share.node)
            elif not share.node.doomed:
                self._sharing.add(share)
                self._unclaimed.append(share.id)
        return scripts

    def _set_fields(self, copy: Copy, fields: Fields) -> None:
        self._dresser.set_fields(copy, fields)
        self._lacking.pop(copy, None)
        if copy.lacking:
            self._lacking[copy] = None

    def _govern(self, changed: Share) -> None:
        """Settles who simulates it, and all that it is the head of."""
        sharing, graph, owner = self._sharing, self._graph, changed.head["owner"]
        is_simulated = owner == sharing.player and sharing.is_predicted(changed)
        for share in sharing.members(changed) if changed.is_head else (changed,):
            node = share.node
            if is_simulated != sharing.is_simulated(node):
                graph.set_remote(node, not is_simulated)
                self.toggled.append(node.slot)
            if (owner not in (0, sharing.player)) != (node in graph.foreign):
                graph.foreign ^= {node}
                graph.store.revise()
            is_free = field_values.rides(node) or (is_simulated and share.is_head)
            self._interpolation.set_mode(share.id, Mode.FREE if is_free else Mode(is_simulated))

    def _hang(self, owns: dict[Copy, Own]) -> set[int]:
        """Gives the ids of those that have another parent now. All leave the old one first, as two may swap places."""
        graph, top = self._graph, self._graph.trees[False].top
        moving = {copy: self._node_of(own.parent) or top for copy, own in owns.items()}
        moving = {copy: parent for copy, parent in moving.items() if parent is not copy.share.node.parent}
        for copy in moving:
            self.toggled += graph.set_parent(copy.share.node, top, keep_world=False)
        for copy, parent in moving.items():
            if copy.share.node not in parent.lineage():  # The client may have put the one below the other.
                self.toggled += graph.set_parent(copy.share.node, parent, keep_world=False)
        for copy, own in owns.items():
            copy.share.node.kept = GAME if own.kept else None
        return {copy.share.id for copy in moving}

    def _sort(self, parent: Node) -> None:
        """The client's own children keep their places."""
        shares, children = self._sharing.shares, [each for each in parent.children or () if not each.doomed]
        ranked = iter(sorted(filter(shares.get, children), key=lambda node: self._copies[shares[node].id].rank))
        if (wanted := [next(ranked) if node in shares else node for node in children]) != children:
            for index, node in enumerate(wanted):
                self._graph.set_sibling_index(node, index)

    def _switch(self, owns: dict[Copy, Own], active: bool) -> None:
        for copy, own in owns.items():
            if own.active == active != copy.share.node.active:
                self.toggled += self._graph.set_active(copy.share.node, active)

    def _end(self, update: Update, born: set[int]) -> None:
        hidden = set(update.hidden)
        unclaimed, self._unclaimed = list(self._copies) if update.scene else self._unclaimed, []
        self.end([*update.gone, *(each for each in unclaimed if each not in born and each not in hidden)])
        for number in update.hidden:
            if copy := self._copies.get(number):
                copy.doings.clear()
                self.toggled += self._graph.set_active(copy.share.node, False)

    def _pose(self, update: Update, jumped: set[int]) -> None:
        ids, rests, given = poses.from_exact(update.poses)
        if (jumps := np.isin(ids, list(jumped))).any():
            self._interpolation.place(ids[jumps], update.time, given[jumps], rests[jumps])
        if not jumps.all():
            self._interpolation.insert(ids[~jumps], update.time, given[~jumps], rests[~jumps])

    def _animate(self, copy: Copy, detail: Doing | Progress | Synced, time: float) -> None:
        node = copy.share.node
        if node.doomed:
            return
        is_simulated = self._sharing.is_simulated(node)
        if isinstance(detail, Doing):
            self._dresser.imitate(copy, detail, time, is_simulated)
            return
        if isinstance(detail, Progress):
            if not is_simulated:
                self._dresser.seek(copy, detail)
            return
        if not detail.name:
            self.toggled.append(node.slot)
        arguments = node.slot, detail.name.encode(), detail.value, detail.is_last or not is_simulated
        if not self._runtime.call(b"network.receive_field", *arguments, phase=False):
            raise Refusal("a synced field is damaged")
