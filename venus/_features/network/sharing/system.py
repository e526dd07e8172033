"""Which objects are shared, and whose they are. Every end has one of these, and so has a world that is offline."""

from collections.abc import Callable, Iterable
from typing import Any, Literal

from venus._features.feature import Context
from venus._features.network.settings import NetworkSettings
from venus._features.network.sharing.character_builder import CharacterBuilder
from venus._features.network.sharing.components import NETWORKED, dynamic_body
from venus._features.network.sharing.kept import Kept, kept_roots
from venus._features.network.sharing.shares import Share, Source, shares_of, stray_head, survey
from venus._scene.columns import Component
from venus._scene.node import Node
from venus._scene.observers import TreeObserver
from venus._scene.stage import StageObserver
from venus._yaml.entry import Entry, ScriptEntry

Role = Literal["offline", "server", "client"]
Scripts = list[tuple[Node, ScriptEntry]]
_MOST_PREFABS = 1024


class Sharing(StageObserver, TreeObserver):
    def __init__(self, context: Context, settings: NetworkSettings) -> None:
        self.context, self.settings, self._graph = context, settings, context.graph
        self.role: Role = "offline"
        self.player = 1
        """This end's own. A server's is 0."""
        self.players = [1]
        self.shares: dict[Node, Share] = {}
        self.by_id: dict[int, Share] = {}
        self._members: dict[Component, dict[Share, None]] = {}
        self.revision = 0
        """It changes with the shares, and with any field of a `networked`."""
        self.scene: tuple[Source, int, int] | None = None
        """The running one, with the id of its first 3D object and how many it had."""
        self.scene_ids = range(0)
        """This end's own ids of its objects, UI too."""
        self.scene_keys: list[int] = []
        """A server's: the keys of its 3D objects."""
        self.lost_ids: set[int] | None = None
        """If its file has been edited since: those that it no longer has."""
        self.kept: dict[Node, Kept] = {}
        """The local objects that had outlived their scenes when this one began."""
        self.on_leave: Callable[[], None] = _ignore
        """Told before a scene's objects go."""
        self.leaving: dict[Node, Callable[[str, bytes], None]] = {}
        """On a server: those that have been doomed since the last send, each with what takes its last fields."""
        self.on_change: Callable[[Share, bool], None] = _ignore
        """Told of each share that comes or goes."""
        self.on_orphan: Callable[[Share], None] = _ignore
        """Told of one that has outlived its head, and so has no owner and no range any more."""
        self.on_scene: Callable[[int, int, Scripts], None] | None = None
        """A client's, in place of sharing the scene's objects."""
        self.is_building = False
        """Whether a client is making copies. At any other time, what it makes of a shared prefab is a stand-in."""
        self.send_event: Callable[[int, bytes], None] = _ignore
        self.kick: Callable[[int, str], None] = _ignore
        self._prefabs: dict[str, tuple[Entry, list[int], Source]] = {}
        self._is_fresh = False
        """Whether a `networked` has been attached in the build that is under way."""
        self._is_following = False
        self._has_begun = False
        self.character_builder = CharacterBuilder(context, settings)
        context.stage.observers.append(self)

    @property
    def is_client(self) -> bool:
        return self.role == "client"

    def become(self, role: Role) -> None:
        """What is left of an earlier game, alone or online, goes."""
        if role == self.role != "client":
            return
        is_all = "client" in (role, self.role)
        if stale := [share.node for share in self.shares.values() if is_all or share.head["owner"]]:
            self.context.runtime.refresh([slot for node in stale for slot in self._graph.doom(node)])
        self.context.runtime.call(b"network.become", role.encode(), phase=False)
        self.role, self.player, self.players = (role, 1, [1]) if role == "offline" else (role, 0, [])
        self.context.stage.is_led = self.context.clock.pace.is_led = self.is_client
        self.unhook()
        self._graph.spares = self._graph.motion_of = None
        self._note_kept()
        self._has_begun, self.scene = False, self.scene if role == "server" else None
        # What outlasts the scene may have scripts that run at only one end.
        self.context.runtime.refresh([node.slot for root in kept_roots(self._graph) for node in root.subtree()])

    def unhook(self) -> None:
        """From the session that has been told of changes."""
        self.on_change = self.on_orphan = self.on_leave = self.send_event = self.kick = _ignore

    def heads(self) -> list[Share]:
        """Those that have a `networked` of their own."""
        return list(filter(None, map(self.shares.get, self._graph.with_component(NETWORKED))))

    def owner_of(self, node: Node) -> int:
        return share.head["owner"] if (share := self.shares.get(node)) else 0

    def id_of(self, node: Node | None) -> int:
        """On a server. It is 0 for one that clients do not have."""
        _, first, count = self.scene or (None, 0, 0)
        is_of_scene = node and first <= node.id < first + count and node.id not in (self.lost_ids or ())
        return node.id if node and (is_of_scene or node in self.shares) else 0

    def is_adrift(self, node: Node) -> bool:
        """Whether its parent is one that clients do not have, so that it travels as a root."""
        return self.role == "server" and node.depth > 1 and not self.id_of(node.parent)

    def is_simulated(self, node: Node) -> bool:
        return node not in self._graph.remote

    def is_mine(self, node: Node) -> bool:
        return self.role == "offline" or node not in self.shares or self.owner_of(node) == self.player

    def is_predicted(self, share: Share) -> bool:
        """By its owner, whoever that is."""
        head = share.head
        return bool(head["predict"] and head["owner"]) and not dynamic_body(each.kind for each in head.node.components)

    def characters(self) -> dict[int, Node]:
        """Each player's oldest object."""
        youngest_first = sorted(self.heads(), key=lambda share: -share.id)
        return {share.head["owner"]: share.node for share in youngest_first if share.head["owner"]}

    def is_valid(self, values: bytes, finite: bool) -> bool:
        """Whether `values.decode_all` takes them."""
        return bool(self.context.runtime.call(b"network.is_valid", values, finite, phase=False))

    def add(self, share: Share) -> None:
        if not self._is_following:
            self._is_following = True
            self._graph.trees[False].observers.append(self)
        self.shares[share.node] = self.by_id[share.id] = share
        self._members.setdefault(share.head, {})[share] = None
        self._mark_owner(share)
        self.revision += 1
        self.on_change(share, True)

    def add_player(self, player: int) -> None:
        self.players = sorted({*self.players, player})
        if scripts := self._build_character(player):
            self.context.runtime.install(scripts)
        self._announce_joining(player)
        self.character_builder.warn_of_crowding(player, self.characters())

    def remove_player(self, player: int) -> None:
        """Its objects are still there for those who hear that it has left."""
        self.players = [each for each in self.players if each != player]
        self.context.runtime.announce("venus:player_left", player)
        owned = [share.node for share in self.heads() if share.head["owner"] == player]
        self.context.runtime.refresh([slot for node in owned for slot in self._graph.doom(node)])

    def attached(self, component: Component) -> None:
        if not self.is_client:
            self._is_fresh = True
        elif not self.is_building:
            self._graph.doom(component.node)

    def changed(self, component: Component) -> None:
        self.revision += 1
        if head := self.shares.get(component.node):
            for share in self.members(head):
                self._mark_owner(share)

    def members(self, head: Share) -> list[Share]:
        """Those that it governs, itself first."""
        return list(self._members.get(head.head, ()))

    def prefab_built(self, name: str, root: Node) -> None:
        if self._is_fresh and not root.ui:  # It may be left from a build that was refused.
            entry, known = self.context.library.prefab(name, False).root, self._prefabs.get(name)
            if not known or known[0] is not entry:
                if len(self._prefabs) > _MOST_PREFABS:  # A script can spell a name in any number of ways.
                    self._prefabs.clear()
                keys, outline = survey([root], is_prefab=True)
                known = self._prefabs[name] = entry, keys, Source(False, name, outline)
            self._share([root], *known[1:])

    def scene_ending(self) -> None:
        self._note_kept()
        self.on_leave()

    def scene_built(self, first_id: int, count: int, scripts: list[tuple[Node, Any]]) -> None:
        stage, project = self.context.stage, self.context.options.project
        self.scene_ids = range(first_id, self._graph.next_id)
        if self.on_scene:
            self.on_scene(first_id, count, scripts)
            return
        assert stage.path
        source = Source(True, ":".join(project.within_mod(project.label(stage.path))), 0)
        if self._is_fresh or self.role == "server":
            keys, outline = survey(roots := self.built_since(first_id))
            self._share(roots, keys, source := source._replace(outline=outline))
            self.scene_keys, self.lost_ids = keys if self.role == "server" else [], None
        self.scene = source, first_id, count
        if self.role == "offline" and not self._has_begun:
            scripts += self._build_character(1)

    def scene_started(self) -> None:
        has_begun, self._has_begun = self._has_begun, True
        if self.role == "offline" and not has_begun:
            self._announce_joining(1)

    def built_since(self, first_id: int) -> list[Node]:
        """The 3D roots of a scene that has only just been built, in file order."""
        return [root for root in self._graph.trees[False].top.children or () if root.id >= first_id]

    def doomed(self, nodes: list[Node]) -> None:
        ended = [self.shares.pop(node) for node in nodes if node in self.shares]
        for share in ended:
            del self.by_id[share.id], self._members[share.head][share]
            self.revision += 1
            self.on_change(share, False)
        for share in ended:
            if share.is_head or not self._members.get(share.head):
                for orphan in self._members.pop(share.head, ()):
                    orphan.head = stray_head(self._graph)
                    self._members[orphan.head] = {orphan: None}
                    self._mark_owner(orphan)
                    self._graph.store.revise(orphan.node.slot)
                    self.on_orphan(orphan)

    def released(self, node: Node) -> None:
        self._graph.remote.discard(node)
        self._graph.foreign.discard(node)

    def go_on_alone(self) -> None:
        """After a restore of what was saved online: it is as if all had left but player 1."""
        for player in [each for each in self.players if each != 1]:
            self.remove_player(player)
        if not self.players:
            self.add_player(1)

    def put_back(self, shares: Iterable[Share]) -> None:
        self._is_fresh, self._has_begun = False, self.context.stage.name is not None
        for share in shares:
            self.add(share)

    def _note_kept(self) -> None:
        if self.scene:
            (source, first_id, _), ids = self.scene, self.scene_ids
            self.kept = {
                root: self.kept.get(root) or Kept(source.name, first_id, len(ids), root.id - ids.start, root.name)
                for root in kept_roots(self._graph)
                if root in self.kept or (root.id in ids and root not in self.shares)
            }

    def _mark_owner(self, share: Share) -> None:
        self._graph.store.player[share.node.slot] = 0 if self.role == "offline" else share.head["owner"]

    def _share(self, roots: Iterable[Node], keys: list[int], source: Source) -> None:
        self._is_fresh, nodes = False, [node for root in roots for node in root.subtree()]
        for share in shares_of(nodes, keys, nodes[0].id, source) if nodes else ():
            if not share.node.doomed:
                self.add(share)

    def _build_character(self, player: int) -> Scripts:
        root, scripts = self.character_builder.build(player)
        if root:
            self.prefab_built(self.context.options.project.qualify(str(self.settings.player)), root)
        return scripts

    def _announce_joining(self, player: int) -> None:
        character = self.characters().get(player)
        if self.role == "offline" and not character:  # A game that has no use for it gets no line in its trace.
            self.context.runtime.call(b"network.join_alone")
        else:
            self.context.runtime.announce("venus:player_joined", player, character)


def _ignore(*_: object) -> None:
    pass
