"""Advances the animators. A pose is worked out only once a bone, a script or a host needs it."""

import operator
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import numpy as np

from venus._base.errors import Refusal
from venus._base.wording import quote
from venus._features.animation import bones
from venus._features.animation.components import ANIMATOR
from venus._features.animation.player import (
    Player,
    detach_pose,
    missing_bone,
    require_bone,
    require_clip,
)
from venus._features.animation.poser import Poser
from venus._features.animation.rigs import Rigs
from venus._features.feature import Context
from venus._models.rig import Rig
from venus._models.surfaces import Array
from venus._scene.columns import Component
from venus._scene.component_type import ComponentType
from venus._scene.node import Node
from venus._scene.sites import place_of

_T = TypeVar("_T")
_SPEED = ANIMATOR.offsets["speed"]
_NO_POSE, _NO_WEIGHTS = np.empty((0, 4, 4)), np.empty(0)
_MOST_LOGGED, _LONGEST_NAME, _LONGEST_FADE = 10, 4096, 1e300


class AnimationSystem:
    def __init__(self, context: Context, mesh: ComponentType) -> None:
        self._context, self._graph, self._mesh = context, context.graph, mesh
        self._accounts, self._model_at = context.options.accounts, mesh.places["model"][0]
        self.rigs, self._poser = Rigs(context), Poser()
        self.players: dict[Node, Player] = {}
        self._live: dict[Player, None] = {}
        self._riders: dict[Component, None] = {}
        self._asked: set[Player] = set()
        self._expected: set[Player] = set()
        """Those that were asked for a bone in the last frame. They likely will be again, so are posed together."""
        self._unchecked: dict[Player, None] = {}
        self._told: dict[Component, str] = {}
        """The name that each rider has been warned of."""
        self._reported: set[str] = set()
        self._columns: tuple[list[Array], Mapping[str, Array]] = [], {}
        self.restarted = False
        """Whether a pose may have jumped since the riders were placed."""

    def attached(self, component: Component) -> None:
        if component.kind is ANIMATOR:
            self.players[component.node] = player = Player(component)
            self.autoplay(player)
            # As a scene loads, the time that this takes is no script's.
            if (mesh := component.node.component(self._mesh)) and mesh["model"]:
                self.rigs.get(mesh["model"])
        self.toggled(component)

    def autoplay(self, player: Player) -> None:
        playback, clip = player.playback, player.component["autoplay"]
        if clip and (playback.track.clip is None or playback.stopped or not self.clip_of(player)):
            playback.play(str(clip), 0.0, 0.0, loop=True)
            player.pose, self._unchecked[player] = None, None

    def toggled(self, component: Component) -> None:
        is_live = bool(component.row) and self._graph.is_live(component.node)
        if component.kind is not ANIMATOR:
            _keep(self._riders, component, is_live)
        elif player := self.players.get(component.node):
            player.live, player.pose = is_live, None
            _keep(self._live, player, is_live)
            _keep(self._unchecked, player, is_live)

    def removed(self, component: Component) -> None:
        self.toggled(component)
        self._told.pop(component, None)
        if component.kind is ANIMATOR:
            self._unbind(player := self.players.pop(component.node))
            self._unchecked.pop(player, None)
            self._asked.discard(player)
            self._expected.discard(player)
            self._columns = [], {}

    def rig_of(self, player: Player) -> Rig | None:
        """Follows its object's model."""
        mesh = player.mesh
        if not (mesh is not None and mesh.row):
            mesh = player.mesh = player.component.node.component(self._mesh)
        model = None if mesh is None else mesh.held[self._model_at]
        if model != player.model or not (player.rig or player.failure):
            self._bind(player, model)
        return player.rig

    def require_rig(self, player: Player) -> tuple[Rig, str]:
        if not (rig := self.rig_of(player)):
            raise Refusal(f"the animator of {player.component.node.path} cannot play: {player.failure}")
        return rig, str(player.model)

    def clip_of(self, player: Player) -> str | None:
        rig, playback = self.rig_of(player), player.playback
        return playback.track.clip if rig and playback.track.clip in rig.clips and not playback.stopped else None

    def play(self, player: Player, clip: str, fade: float, loop: bool) -> None:
        length, playback = require_clip(*self.require_rig(player), clip), player.playback
        if playback.track.clip != clip or not playback.track.running:
            playback.play(clip, length if player.component["speed"] < 0 and not loop else 0.0, fade, loop)
            player.pose, self.restarted = None, True
            player.plays, player.fade = player.plays + 1, min(fade, _LONGEST_FADE)
            player.component.columns.stamp(player.component, self._graph.store.epoch)

    def stop(self, player: Player) -> None:
        player.playback.stop()
        player.component.columns.stamp(player.component, self._graph.store.epoch)

    def doing(self, player: Player) -> list[Any]:
        playback = player.playback
        stopped_at = playback.track.time if playback.stopped else None
        return [playback.track.clip, playback.track.loop, player.plays, float(player.fade), stopped_at]

    def imitate(self, player: Player, doing: list[Any], is_first: bool, age: float) -> None:
        match doing:
            case [None, *_]:
                return
            case [str(clip), bool(loop), int(), float(fade), None | float() as stopped_at] if (
                len(clip) <= _LONGEST_NAME and 0 <= fade <= _LONGEST_FADE and 0 <= (stopped_at or 0) < 1e300
            ):
                rig, playback, speed = self.rig_of(player), player.playback, player.component["speed"]
            case _:
                raise Refusal("a clip is damaged")
        length = rig.clips[clip].seconds if rig and clip in rig.clips else 0.0
        is_stopped = stopped_at is not None
        playback.play(
            clip, length if speed < 0 and not loop else 0.0, 0 if is_first or is_stopped else fade - age, loop
        )
        if stopped_at is not None:
            playback.track.time = min(stopped_at, length)
            playback.stop()
        elif age and speed:
            playback.track.advance(age * speed, length)
        player.pose, self.restarted = None, True

    def seek(self, player: Player, seconds: float) -> None:
        rig, track = self.rig_of(player), player.playback.track
        if rig and track.clip in rig.clips:
            length, is_backwards = rig.clips[track.clip].seconds, player.component["speed"] < 0
            track.time = min(seconds, length)
            has_ended = not track.loop and track.time == (0 if is_backwards else length)
            track.running = not (player.playback.stopped or has_ended)
            player.pose, self.restarted = None, True

    def bone(self, player: Player, name: str) -> Array:
        index = require_bone(*self.require_rig(player), name)
        self._asked.add(player)
        if player.pose is None:
            self._pose(self._expected | {player})
            self._expected = set()
        assert player.pose is not None
        return np.asarray(player.pose[index])

    def step(self, dt: float) -> None:
        began, ended = time.thread_time(), []
        self._expected, self._asked = self._asked, set()
        for player in self._live:
            if not (rig := self.rig_of(player)):
                continue
            playback, component = player.playback, player.component
            track, speed, has_moved = playback.track, component.cells[component.start + _SPEED], False
            if dt and playback.fading and not playback.stopped:
                playback.advance_fade(dt, speed, rig.clips)
                has_moved = True
            if dt and speed and track.running and track.clip in rig.clips:
                if track.advance(dt * speed, rig.clips[track.clip].seconds):
                    ended.append((component, track.clip))
                has_moved = True
            if has_moved:
                player.pose = None
            else:
                detach_pose(player)
        self._charge(began, self._live)
        self._check()
        self.place_riders()
        for component, clip in sorted(ended, key=lambda each: each[0].node.id):
            if component.row and not component.node.doomed:
                self._context.runtime.send(component.node, "venus:animation_ended", clip)
        if self.restarted:
            self.place_riders()

    def place_riders(self) -> None:
        self.restarted, seats = False, []
        for rider in self._riders:
            node, name = rider.node, rider["bone"]
            player = self.players.get(node.parent) if node.parent else None
            rig = self.rig_of(player) if player else None
            if player and rig and name in rig.names:
                seats.append((node.slot, player, rig.names[name]))
            elif self._told.get(rider) != name and (rig or not player):  # An animator with no rig says so itself.
                self._told[rider] = name
                why = missing_bone(rig, str(player.model), name) if player and rig else "its parent has no animator"
                self._tell(rider, name, f"{node.path} cannot ride on a bone: {why}")
        self._pose({player for _, player, _ in seats})
        for slot, player, index in seats:
            assert player.pose is not None
            bones.ride(self._graph.store, slot, player.pose[index])

    def columns(self, slots: list[int]) -> Mapping[str, Array]:
        """The same for as long as the poses are."""
        players = [self.players[self._graph.nodes[slot]] for slot in slots]
        batch = self._pose(players)
        poses, (last, columns) = [_NO_POSE if each.pose is None else each.pose for each in players], self._columns
        if batch and len(batch[0]) == len(players):
            self._columns = poses, {"pose": batch[0], "weights": batch[1]}
        elif not columns or len(poses) != len(last) or not all(map(operator.is_, poses, last)):
            weights = [each.weights if each.rig else _NO_WEIGHTS for each in players]
            self._columns = poses, {"pose": _column(poses, _NO_POSE), "weights": _column(weights, _NO_WEIGHTS)}
        return self._columns[1]

    def reload(self) -> list[str]:
        """Gives the models that have been edited. One that is now unreadable plays on as it was."""
        edited = []
        for model, loaded in self.rigs.edited().items():
            players = [each for each in self.players.values() if each.key == model]
            self._context.journal.start_afresh()
            if not loaded.rig and any(each.rig for each in players):
                self._context.journal.warning(loaded.label or model, loaded.failure)
                continue
            for player in players:
                self._unbind(player)
            self.rigs.replace(model, loaded)
            self._told.clear()
            self._reported.discard(model)
            edited += [model] if loaded.rig else []
        return edited

    def _bind(self, player: Player, model: str | None) -> None:
        began, account = time.thread_time(), player.component.node.owner
        self._unbind(player)
        player.model, player.key, self._unchecked[player] = model, "", None
        try:
            if not model:
                raise Refusal("its object has no mesh with a model")
            player.key = self.rigs.key_of(model)
            player.rig = self.rigs.take(player.key)
            self.rigs.spend(account, player.rig.pose_size)
            player.charge = account, player.rig.pose_size
        except Refusal as refusal:
            self._unbind(player)
            player.failure = str(refusal)
        self._charge(began, [player])

    def _unbind(self, player: Player) -> None:
        if player.rig:
            self.rigs.spend(player.charge[0], -player.charge[1])
            self.rigs.give_back(player.key)
        player.rig, player.pose, player.failure, player.charge = None, None, "", (0, 0)

    def _pose(self, players: Iterable[Player]) -> tuple[Array, Array] | None:
        """Brings their poses up to date. Gives the last batch of poses and weights that this took."""
        stale: dict[Rig, list[Player]] = defaultdict(list)
        for player in players:
            if (rig := self.rig_of(player)) and player.pose is None:
                stale[rig].append(player)
        batch = None
        for rig, alike in stale.items():
            began = time.thread_time()
            batch = self._poser.pose(rig, [each.playback for each in alike])
            for player, pose, weights in zip(alike, *batch, strict=True):
                player.pose, player.weights = pose, weights
                if not player.live:
                    detach_pose(player)
            self._charge(began, alike)
        return batch

    def _charge(self, began: float, players: Iterable[Player]) -> None:
        if len(self._accounts.mods) > 1:
            seconds, counts = time.thread_time() - began, Counter(each.component.node.owner for each in players)
            for account, count in counts.items():
                self._accounts[self._accounts.mods[account]].lately += seconds * count / counts.total()

    def _check(self) -> None:
        """Not until the frame, so that a script may attach an animator first and set the rest after."""
        unchecked, self._unchecked = self._unchecked, {}
        for player in unchecked:
            component, clip = player.component, player.playback.track.clip
            if not player.live:
                continue
            try:
                rig, model = self.require_rig(player)
            except Refusal as refusal:
                self._tell(component, component["autoplay"], str(refusal))
                continue
            if rig.problems and player.key not in self._reported:
                self._reported.add(player.key)
                for problem in rig.problems[:_MOST_LOGGED]:
                    self._context.journal.warning(self.rigs.get(model).label or quote(model), problem)
            try:
                if clip is not None and not player.playback.stopped:
                    require_clip(rig, model, clip)
            except Refusal as refusal:
                name = component["autoplay"] if clip == component["autoplay"] else ""
                self._tell(component, name, f"the animator of {component.node.path} cannot play: {refusal}")

    def _tell(self, component: Component, name: str, message: str) -> None:
        context, mod = self._context, self._accounts.mods[component.node.owner]
        if place := place_of(component, name):
            context.journal.warning(f"{place[0]}:{place[1]}", message)
        elif component.node.owner:
            context.journal.about_mod(mod, message)
        else:
            path = context.stage.path
            context.journal.warning(context.options.project.label(path) if path else component.kind.name, message)


def _keep(members: dict[_T, None], member: _T, is_in: bool) -> None:
    if is_in:
        members[member] = None
    else:
        members.pop(member, None)


def _column(rows: list[Array], empty: Array) -> Array:
    """One array if they are of one size, and else an array of them."""
    if len({len(each) for each in rows}) > 1:
        column = np.fromiter(rows, object, len(rows))
    else:
        column = np.array(rows) if rows else np.empty((0, *empty.shape))
    column.flags.writeable = False
    return column
