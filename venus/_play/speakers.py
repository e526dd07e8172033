"""Plays the world's sounds."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from heapq import nlargest
from typing import Any, NamedTuple

import raylib as rl
from pyglm import glm

from venus import AudioEvent, World
from venus._play import clips
from venus._play.assets import Assets, Source
from venus._play.budget import GAME, Budget
from venus._play.display import hushed

_MOST_VOICES, _MOST_FOR_MODS, _MOST_PLACED_LOOPS = 64, 48, 24
_STREAM_FRAMES = 16_384
"""A loop is fed once a frame, and this much outlasts a slow one."""
# The far ear hears a little too, and a sound within so many metres passes smoothly from side to side.
_WIDEST_PAN, _HEAD = 0.85, 1.0


class _Heard(NamedTuple):
    gain: float
    pan: float


_UNPLACED = _Heard(1, 0)


def _hear(event: AudioEvent, view: glm.dmat4) -> _Heard:
    """`view` takes the world to where the listener is at the origin, with +X to the right."""
    if event.position is None:
        return _UNPLACED
    seen = view * event.position
    distance = glm.length(seen)
    if not distance < event.range:
        return _Heard(0, 0)
    return _Heard((1 - distance / event.range) ** 2, _WIDEST_PAN * seen.x / max(distance, _HEAD))


class _Clip:
    def __init__(self, source: Source) -> None:
        self._samples, self._rate = clips.decode(source)
        self.voices: set[_Voice] = set()

    @cached_property
    def wav(self) -> bytes:
        return clips.as_wav(self._samples, self._rate)

    @cached_property
    def sound(self) -> Any:
        frames, channels = self._samples.shape
        return rl.LoadSoundFromWave([frames, self._rate, 16, channels, rl.ffi.from_buffer(self._samples)])

    def free(self) -> None:
        for voice in list(self.voices):
            voice.stop()
        if "sound" in vars(self):
            rl.UnloadSound(self.sound)


class _Voice:
    """One playing of a clip. raylib loops only a stream, so it is that or else a sound."""

    def __init__(self, event: AudioEvent, owner: str) -> None:
        self.event, self.owner = event, owner
        self.clip: _Clip | None = None
        self.heard = _UNPLACED
        self._sound: Any = None
        self._stream: Any = None

    def start(self, clip: _Clip) -> None:
        self.stop()
        self.clip = clip
        clip.voices.add(self)
        if self.event.loop:
            self._stream = rl.LoadMusicStreamFromMemory(b".wav", clip.wav, len(clip.wav))
        else:
            self._sound = rl.LoadSoundAlias(clip.sound)
        self.change(self.event)
        if self._stream:
            rl.PlayMusicStream(self._stream)
        else:
            rl.PlaySound(self._sound)

    def change(self, event: AudioEvent) -> None:
        self.event = event
        if playing := self._stream or self._sound:
            rl.SetAudioStreamVolume(playing.stream, event.volume * self.heard.gain)
            rl.SetAudioStreamPan(playing.stream, self.heard.pan)
            rl.SetAudioStreamPitch(playing.stream, event.pitch)
        if self._stream:
            self._stream.looping = event.loop

    def feed(self) -> bool:
        """Gives whether it still sounds."""
        if self._stream:
            rl.UpdateMusicStream(self._stream)
            return rl.IsMusicStreamPlaying(self._stream)
        return bool(self._sound and rl.IsSoundPlaying(self._sound))

    def stop(self) -> None:
        if self._stream:
            rl.UnloadMusicStream(self._stream)
        if self._sound:
            rl.UnloadSoundAlias(self._sound)
        if self.clip:
            self.clip.voices.discard(self)
        self.clip = self._sound = self._stream = None


class Speakers:
    def __init__(self, world: World, budget: Budget, audible: bool) -> None:
        self._world, self._audible = world, audible
        self._clips = Assets(world, budget, "clip", _Clip, _Clip.free)
        self._voices: dict[int, _Voice] = {}
        self._waiting: dict[int, AudioEvent] = {}
        """Placed loops that have no voice, so that a level can have any number."""
        self._view = glm.dmat4()

    def update(self) -> None:
        events = self._world.audio_events()
        sounds = (*events, *(voice.event for voice in self._voices.values()))
        if self._waiting or any(each.position is not None for each in sounds):
            camera = self._world.camera
            self._view = glm.dmat4(camera.view) if camera else glm.dmat4()
        for event in events:
            if event.kind == "stop":
                self._stop(event.id)
            elif voice := self._voices.get(event.id):
                voice.change(event)
            elif event.kind == "start" or self._waiting.pop(event.id, None) is not None:
                self._start(event)
        self._share_voices()
        for number, voice in list(self._voices.items()):
            clip = self._clips.get(voice.event.clip)
            if not voice.feed():
                # It was told to loop as it played, or its file has changed.
                if not voice.event.loop:
                    self._stop(number)
                elif clip:
                    voice.start(clip)
        self._clips.end_frame()

    def close(self) -> None:
        for number in list(self._voices):
            self._stop(number)

    def _start(self, event: AudioEvent) -> None:
        clip = self._clips.get(event.clip)  # A bad clip is reported even where nothing can be heard.
        if not self._audible or not (event.object or _hear(event, self._view).gain):
            return
        if _can_wait(event):
            self._waiting[event.id] = event
            return
        owner = self._clips.owner(event.clip)
        if payer := self._payer(owner):
            own = (voice for voice in self._voices.values() if voice.owner == payer)
            oldest = min(own, key=lambda voice: (voice.event.loop, voice.heard.gain > 0)).event
            if payer == owner and oldest.loop and not event.loop:
                return
            self._silence(oldest)
        self._voice(event, clip)

    def _voice(self, event: AudioEvent, clip: _Clip | None) -> None:
        voice = self._voices[event.id] = _Voice(event, self._clips.owner(event.clip))
        voice.heard = _hear(event, self._view)
        if clip:
            voice.start(clip)

    def _silence(self, event: AudioEvent) -> None:
        self._stop(event.id)
        if _can_wait(event):
            self._waiting[event.id] = event

    def _share_voices(self) -> None:
        """Follows the listener. Of the placed loops, the loudest sound."""
        for voice in self._voices.values():
            if (heard := _hear(voice.event, self._view)) != voice.heard:
                voice.heard = heard
                voice.change(voice.event)
        playing = [voice for voice in self._voices.values() if _can_wait(voice.event)]
        loudness = {voice.event.id: voice.event.volume * voice.heard.gain for voice in playing}
        loudness |= {each.id: each.volume * _hear(each, self._view).gain for each in self._waiting.values()}
        chosen = set(nlargest(_MOST_PLACED_LOOPS, filter(loudness.get, loudness), key=loudness.__getitem__))
        for voice in playing:
            if voice.event.id not in chosen:
                self._silence(voice.event)
        for number in chosen & self._waiting.keys():
            if not self._payer(self._clips.owner(clip := self._waiting[number].clip)):
                self._voice(self._waiting.pop(number), self._clips.get(clip))

    def _payer(self, owner: str) -> str | None:
        """Who has to give up a voice for another of the owner's, if anyone."""
        counts = Counter(voice.owner for voice in self._voices.values())
        of_game, full = counts.pop(GAME, 0), len(self._voices) >= _MOST_VOICES
        if not (full or (owner != GAME and counts.total() >= _MOST_FOR_MODS)):
            return None
        if not counts or (owner == GAME and of_game >= _MOST_FOR_MODS):
            return GAME
        return max(counts, key=lambda mod: (counts[mod], mod == owner))

    def _stop(self, number: int) -> None:
        self._waiting.pop(number, None)
        if voice := self._voices.pop(number, None):
            voice.stop()


def _can_wait(event: AudioEvent) -> bool:
    return event.loop and event.position is not None


@contextmanager
def opened(world: World, budget: Budget) -> Iterator[Speakers]:
    with hushed():
        rl.InitAudioDevice()
    audible = rl.IsAudioDeviceReady()
    if not audible:
        logging.getLogger("venus").warning("warning: there is no audio device, so the game is silent")
    rl.SetAudioStreamBufferSizeDefault(_STREAM_FRAMES)
    speakers = Speakers(world, budget, audible)
    try:
        yield speakers
    finally:
        speakers.close()
        if audible:
            rl.CloseAudioDevice()
