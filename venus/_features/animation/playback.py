"""What one animator is playing. It is plain data that names its clips, so it outlasts an edit of the model."""

import math
from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, Struct

from venus._models.curves import SLACK, Clip

_MOST_FADING = 7
_Seconds = Annotated[float, Meta(ge=0, le=1e300)]
_Share = Annotated[float, Meta(gt=0, le=1)]


class Track(Struct, array_like=True):
    clip: str | None = None
    """None is the pose at rest."""
    time: _Seconds = 0.0
    loop: bool = True
    running: bool = False

    def advance(self, seconds: float, length: float) -> bool:
        """Gives whether that has ended it."""
        time = self.time + seconds
        if self.loop:
            if not 0 <= time < length - SLACK:
                time = max(time - math.floor((time + SLACK) / length) * length, 0.0) if length > SLACK else 0.0
            self.time = min(time, length)
        elif time >= length - SLACK if seconds > 0 else time <= SLACK:
            self.time, self.running = length if seconds > 0 else 0.0, False
        else:
            self.time = time
        return not self.running


class Playback(Struct, array_like=True):
    track: Track
    fading: Annotated[list[tuple[Track, _Share]], Meta(max_length=_MOST_FADING)] = []
    """What it is leaving, each with its share of the pose when the fade began."""
    fade: _Seconds = 0.0
    faded: _Seconds = 0.0
    stopped: bool = False

    def play(self, clip: str, start: float, fade: float, loop: bool) -> None:
        # A fade that is cut short keeps its shares, so the pose does not jump.
        fading = [(track, share) for track, share in self.mix() if share > SLACK] if fade > SLACK else []
        if len(fading) > _MOST_FADING:
            lost, share = fading.pop(min(range(len(fading)), key=lambda index: fading[index][1]))
            heir = min(range(len(fading)), key=lambda index: (fading[index][0].clip != lost.clip, fading[index][1]))
            fading[heir] = fading[heir][0], min(fading[heir][1] + share, 1.0)
        self.track, self.fading, self.stopped = Track(clip, start, loop, running=True), fading, False
        self.fade, self.faded = min(fade, 1e300) if fading else 0.0, 0.0

    def stop(self) -> None:
        self.stopped = True
        for track, _ in self.mix():
            track.running = False

    def mix(self) -> list[tuple[Track, float]]:
        """Each track with its share of the pose."""
        if not self.fading:
            return [(self.track, 1.0)]
        done = self.faded / self.fade if self.faded < self.fade else 1.0
        return [*((track, share * (1 - done)) for track, share in self.fading), (self.track, done)]

    def advance_fade(self, dt: float, speed: float, clips: Mapping[str, Clip]) -> None:
        self.faded += dt
        if self.faded >= self.fade - SLACK:
            self.fading, self.fade, self.faded = [], 0.0, 0.0
        for track, _ in self.fading if speed else ():
            if track.running and track.clip and track.clip in clips:
                track.advance(dt * speed, clips[track.clip].seconds)
