"""Which sources are playing. It acts only when the graph or a script calls it, so a frame costs it nothing."""

from __future__ import annotations

from collections import deque
from contextlib import suppress
from functools import lru_cache, partial
from itertools import count

from venus._base.assets import find_clip
from venus._base.errors import Refusal
from venus._base.project import Project, tidy_name
from venus._features.audio.backlog import Backlog, Clip, Kind, Playback, Sound
from venus._features.audio.buses import Buses
from venus._features.audio.components import AUDIO_SOURCE, MASTER, RANGE
from venus._scene import space
from venus._scene.graph import Graph
from venus._scene.node import Node

_MOST_CLIPS = 4096
# So many of the latest one-shots may still be sounding, and follow their buses.
_MOST_FOLLOWING = 256
_Point = tuple[float, float, float]


class Player:
    """No clip is opened, so none has a known length: a source plays until something stops it."""

    def __init__(self, graph: Graph, project: Project) -> None:
        self._graph = graph
        # Only success is remembered, so a file that appears later is found.
        self._clip = lru_cache(_MOST_CLIPS)(partial(_find, project))
        self._backlog = Backlog()
        self._playing: dict[Node, Sound] = {}
        self._placed: dict[Node, Sound] = {}
        """Those of them that are spatial."""
        self._one_shots: deque[tuple[Sound, float, str]] = deque(maxlen=_MOST_FOLLOWING)
        """Each with its own volume and its bus."""
        self._ids = count(1)
        self.buses = Buses()

    def take_news(self) -> dict[Sound, Kind]:
        """What started, stopped or changed since the last call."""
        for node, sound in self._placed.items():
            if (position := self._position(node)) != sound.playback.position:
                self._backlog.change(sound, sound.playback._replace(position=position))
        return self._backlog.take()

    def looping(self) -> list[int]:
        """A sound that does not loop may have ended long ago."""
        return [node.slot for node, sound in self._playing.items() if sound.playback.loop]

    def put_back(self, sounding: list[Node]) -> None:
        """Only those sources are playing, whatever began as the objects were made."""
        self._playing, self._placed, self._backlog = {}, {}, Backlog()
        for node in sounding:
            with suppress(Refusal, KeyError):  # Its clip is gone, or it has no source.
                self.play(node)

    def succeed(self, before: Player) -> None:
        """In place of that one: the host is told that its sounds stop, and then of these, by numbers that are new."""
        for node in list(before._playing):
            before.stop(node)
        self._ids, news, self._backlog = before._ids, self._backlog.take(), before._backlog
        for sound in news:
            sound.id, sound.told = next(self._ids), None
            self._backlog.start(sound)
        self._one_shots = before._one_shots
        self._level_one_shots()

    def set_bus_volume(self, bus: str, volume: float, mod: str) -> None:
        if (volume := _share(volume)) != self.buses.volume(bus):
            self.buses.set(bus, volume, mod)
            for node, sound in self._playing.items():
                if bus in (MASTER, node[AUDIO_SOURCE]["bus"]):
                    self._update(node, sound)
            self._level_one_shots()

    def play_one_shot(
        self, clip: str, volume: float, bus: str = MASTER, position: _Point | None = None, reach: float = RANGE
    ) -> None:
        playback = Playback(_share(volume) * self.buses.gain(bus), position=position, range=reach)
        self._backlog.start(sound := Sound(next(self._ids), self._clip(clip), playback, None))
        self._one_shots.append((sound, _share(volume), bus))

    def play(self, node: Node) -> None:
        """Start a source from the beginning, or refuse with the reason why it cannot play."""
        name = node[AUDIO_SOURCE]["clip"]
        if node.doomed:
            raise Refusal("its object is destroyed; Audio.PlayOneShot outlasts an object")
        if not self._graph.is_live(node):
            raise Refusal("its object is not active")
        if name is None:
            raise Refusal("it has no clip")
        sound = Sound(next(self._ids), self._clip(name), self._playback(node), node)
        self.stop(node)
        self._playing[node] = sound
        if sound.playback.position:
            self._placed[node] = sound
        self._backlog.start(sound)
        self._stamp(node)

    def stop(self, node: Node) -> None:
        if sound := self._playing.pop(node, None):
            self._placed.pop(node, None)
            self._backlog.stop(sound)
            self._stamp(node)

    def sound_of(self, node: Node) -> int:
        """The number of what a source is playing, or 0."""
        return sound.id if (sound := self._playing.get(node)) else 0

    def toggled(self, node: Node) -> None:
        if not self._graph.is_live(node):
            self.stop(node)
        elif node[AUDIO_SOURCE]["autoplay"]:
            with suppress(Refusal):  # It has no clip, or one that was reported when its scene was read.
                self.play(node)

    def field_changed(self, node: Node, name: str) -> None:
        if name == "clip":
            self.stop(node)
        elif sound := self._playing.get(node):
            self._update(node, sound)

    def _level_one_shots(self) -> None:
        for sound, own, bus in self._one_shots:
            if (volume := own * self.buses.gain(bus)) != sound.playback.volume:
                self._backlog.change(sound, sound.playback._replace(volume=volume))

    def _stamp(self, node: Node) -> None:
        if source := node.component(AUDIO_SOURCE):
            source.columns.stamp(source, self._graph.store.epoch)

    def _update(self, node: Node, sound: Sound) -> None:
        self._backlog.change(sound, self._playback(node))
        if sound.playback.position:
            self._placed[node] = sound
        else:
            self._placed.pop(node, None)

    def _playback(self, node: Node) -> Playback:
        fields = node[AUDIO_SOURCE]
        volume, position = fields["volume"] * self.buses.gain(fields["bus"]), fields["spatial"] and self._position(node)
        return Playback(volume, float(fields["pitch"]), fields["loop"], position or None, float(fields["range"]))

    def _position(self, node: Node) -> _Point:
        point = space.position(self._graph.store, node.slot)
        return point.x, point.y, point.z


def _find(project: Project, written: str) -> Clip:
    name = project.qualify(tidy_name(written))
    return Clip(name, find_clip(project, name))


def _share(volume: float) -> float:
    return float(AUDIO_SOURCE.fields["volume"].type.clamp(volume))
