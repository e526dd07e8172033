"""A client's part: it follows the server's scene, pace and shared objects."""

from collections.abc import Callable, Mapping

from venus._base.clock import Now
from venus._base.errors import Refusal, SceneError
from venus._features.feature import Step
from venus._features.network.parts import ClientPart, Handler, Peer
from venus._features.network.protocol import Kind, Malformed
from venus._features.network.sessions.client import Client
from venus._features.network.sharing import messages, poses
from venus._features.network.sharing.copies import Copies
from venus._features.network.sharing.interpolation import Interpolation
from venus._features.network.sharing.kept_locals import KeptLocals
from venus._features.network.sharing.layouts import Layouts
from venus._features.network.sharing.shares import Source
from venus._features.network.sharing.system import Scripts, Sharing
from venus._features.network.sharing.timeline import Timeline


class SharingClient(ClientPart):
    def __init__(self, sharing: Sharing, client: Client, on_unjoined: Callable[[], None]) -> None:
        """`on_unjoined` is called if the session ends with no server's scene to show."""
        self._sharing, self._context, self._client = sharing, sharing.context, client
        self._timeline = Timeline(1 / sharing.settings.send_rate)
        self._layouts = Layouts(self._context)
        self._interpolation = Interpolation(self._context.graph.store, self._timeline)
        self._copies = Copies(sharing, self._layouts, self._interpolation)
        self._kept = KeptLocals(sharing, self._layouts)
        self._on_unjoined, self._is_in_place = on_unjoined, False
        # A scene of its own, such as a menu, goes on as it is until the server's comes.
        self._has_taken_over = self._context.stage.name is None or sharing.is_client
        if self._has_taken_over:
            self._copies.take_over()

    def handlers(self) -> Mapping[Kind, Handler]:
        return {
            Kind.UPDATE: self._take_update,
            Kind.POSES: self._take_poses,
            Kind.EVENT: self._take_event,
            Kind.GONE: self._take_gone,
        }

    def steps(self) -> Mapping[Step, Callable[[Now], object]]:
        return {Step.INPUT: self._step}

    def connected(self, peer: Peer) -> None:
        self._is_in_place = False
        self._timeline.reset()

    def closed(self) -> None:
        """The game may now go to a scene of its own, such as its menu, and leave the copies behind."""
        context = self._context
        if not (self._sharing.is_client and self._sharing.scene):
            self._on_unjoined()
            return
        context.graph.spares, context.stage.is_led, context.clock.pace.is_led = None, False, False
        for node in self._sharing.shares:
            node.kept = None

    def _step(self, now: Now) -> None:
        self._settle([])
        self._timeline.advance(now[3], now[4])
        self._interpolation.step(now[3])

    def _take_poses(self, peer: Peer, body: bytes) -> None:
        datagram = poses.unpack(body)
        self._timeline.hear(datagram.time, self._context.clock.now[3])
        if self._is_in_place and len(datagram.ids):
            self._interpolation.insert(datagram.ids, datagram.time, datagram.poses)

    def _take_event(self, peer: Peer, body: bytes) -> None:
        self._context.runtime.publish(self._context.clock.now)
        if not self._context.runtime.call(b"network.hear", body):
            raise Malformed("an event is damaged")

    def _take_gone(self, peer: Peer, body: bytes) -> None:
        self._copies.end(messages.unpack_ids(body))
        self._settle([])

    def _take_update(self, peer: Peer, body: bytes) -> None:
        update, sharing = messages.unpack(body), self._sharing
        if not (update.scene or self._is_in_place):
            raise Malformed("its first update has no scene")
        if not self._has_taken_over:
            self._has_taken_over = True
            self._copies.take_over()
        sharing.player = self._client.player or 0
        self._context.runtime.publish(self._context.clock.now)
        self._timeline.hear(update.time, self._context.clock.now[3])
        if update.players is not None:
            sharing.players = self._client.players = update.players
        try:
            if update.scene and _identity(update.scene) != sharing.scene:
                if sharing.scene and sharing.scene[0].name == update.scene.source:  # It may be a restart for an edit.
                    self._context.library.forget()
                self._load_scene(update)
            else:
                self._settle(self._apply(update))
        except Refusal as refusal:
            raise Malformed(f"its state cannot be followed: {refusal}") from None
        except SceneError as error:
            raise Malformed(f"its scene cannot be loaded: {error.problems[0]}") from None
        was_in_place, self._is_in_place = self._is_in_place, True
        if not was_in_place:
            self._client.mark_joined()

    def _load_scene(self, update: messages.Update) -> None:
        """The state goes in between the building of the objects and the start of their scripts."""
        scene, sharing, stage = update.scene, self._sharing, self._context.stage
        assert scene

        earlier: Scripts = []

        def begin_building() -> None:
            sharing.scene = _identity(scene)
            earlier.extend(self._kept.build(scene))
            self._copies.has_doomed = True  # Any stand-ins among those.
            sharing.is_building = True

        def built(first_id: int, count: int, scripts: Scripts) -> None:
            self._copies.adopt_scene(sharing.built_since(first_id), scene)
            scripts[:] = [*earlier, *scripts, *self._apply(update)]
            self._kept.warn(scene)

        self._layouts.forget_scenes()
        path, sharing.on_scene = self._layouts.scene_path(scene.source), built
        self._kept.keep(scene)
        stage.on_clear.append(begin_building)
        try:
            self._context.engine.load_scene(path)
        finally:
            stage.on_clear.remove(begin_building)
            sharing.on_scene, sharing.is_building = None, False
        self._settle([])

    def _apply(self, update: messages.Update) -> Scripts:
        pace, self._sharing.is_building = self._context.clock.pace, True
        pace.scale, pace.paused = update.scale, update.paused
        try:
            return self._copies.apply(update)
        finally:
            self._sharing.is_building = False

    def _settle(self, scripts: Scripts) -> None:
        """Runs the callbacks that the changes call for. Any of them may end objects, and so free their slots."""
        copies, runtime, nodes = self._copies, self._context.runtime, self._context.graph.nodes
        toggled, copies.toggled = list(dict.fromkeys(copies.toggled)), []
        if copies.has_doomed:
            copies.has_doomed = False
            runtime.sweep(self._context.graph.doomed(), last=False)
        if scripts := [(node, script) for node, script in scripts if not node.doomed]:
            runtime.install(scripts)
        runtime.refresh([slot for slot in toggled if slot in nodes])


def _identity(scene: messages.Scene) -> tuple[Source, int, int]:
    return Source(True, scene.source, scene.outline), scene.first_id, scene.count
