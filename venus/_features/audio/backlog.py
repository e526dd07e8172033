"""The backlog of sounds that the host has yet to be told of.

It holds sounds, not events, and so stays bounded however long the host waits: at most one that is playing and one
that has stopped for each source, and the latest one-shots.
"""

from collections import deque
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct

from venus._features.audio.components import RANGE
from venus._scene.node import Node

MOST_ONE_SHOTS = 1024
Kind = Literal["start", "stop", "change"]


class Clip(NamedTuple):
    name: str
    path: Path


class Playback(NamedTuple):
    volume: float
    pitch: float = 1.0
    loop: bool = False
    position: tuple[float, float, float] | None = None
    range: float = RANGE


class Sound(Struct, eq=False):
    id: int
    clip: Clip
    playback: Playback
    source: Node | None
    told: Playback | None = None
    """What the host last learnt; None until it has learnt of the start."""


class Backlog:
    def __init__(self) -> None:
        self._news: dict[Sound, Kind] = {}
        self._one_shots: deque[Sound] = deque()

    def start(self, sound: Sound) -> None:
        self._news[sound] = "start"
        if sound.source is None:
            self._one_shots.append(sound)
            if len(self._one_shots) > MOST_ONE_SHOTS:
                del self._news[self._one_shots.popleft()]

    def change(self, sound: Sound, playback: Playback) -> None:
        sound.playback = playback
        if playback == sound.told:
            self._news.pop(sound, None)
        else:
            self._news.setdefault(sound, "change")

    def stop(self, sound: Sound) -> None:
        self._news.pop(sound, None)
        if sound.told is not None:
            self._news[sound] = "stop"

    def take(self) -> dict[Sound, Kind]:
        """In the order that things happened."""
        news, self._news = self._news, {}
        self._one_shots.clear()
        for sound in news:
            sound.told = sound.playback
        return news
