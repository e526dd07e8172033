"""Plays the world's sounds."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import raylib as rl

from venus import AudioEvent, World
from venus._play import clips
from venus._play.assets import Assets, Source
from venus._play.budget import GAME, Budget
from venus._play.display import hushed

_MOST_VOICES, _MOST_FOR_MODS = 64, 48
_STREAM_FRAMES = 16_384
"""A loop is fed once a frame, and this much outlasts a slow one."""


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
            rl.SetAudioStreamVolume(playing.stream, event.volume)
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

    def update(self) -> None:
        for event in self._world.audio_events():
            if event.kind == "start":
                self._start(event)
            elif event.kind == "stop":
                self._stop(event.id)
            elif voice := self._voices.get(event.id):
                voice.change(event)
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
        if not self._audible:
            return
        owner = self._clips.owner(event.clip)
        if payer := self._payer(owner):
            own = (voice for voice in self._voices.values() if voice.owner == payer)
            oldest = min(own, key=lambda voice: voice.event.loop).event
            if payer == owner and oldest.loop and not event.loop:
                return
            self._stop(oldest.id)
        voice = self._voices[event.id] = _Voice(event, owner)
        if clip:
            voice.start(clip)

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
        if voice := self._voices.pop(number, None):
            voice.stop()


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
