"""Every sound, from sines and noise."""

import io
import math
import wave
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

RATE = 16_000

Samples = NDArray[np.float64]


def tone(start: float, end: float, seconds: float, noise: float = 0) -> Samples:
    """A plucked note that glides between two frequencies, with a share of noise."""
    count = int(seconds * RATE)
    phase = np.cumsum(np.geomspace(start, end, count)) * math.tau / RATE
    note = np.sin(phase) + np.sin(2 * phase) / 4 + np.sin(3 * phase) / 8
    hiss = np.convolve(np.random.default_rng(0).uniform(-2, 2, count), np.ones(4) / 4, "same")
    envelope = np.minimum(np.arange(count) / 60, 1) * np.linspace(1, 0, count) ** 2
    return np.asarray((note * (1 - noise) + hiss * noise) * envelope)


def tune(semitones: Sequence[int], beat: float, ring: float) -> Samples:
    """Notes counted from middle C, one on each beat, each ringing into the next."""
    step = int(beat * RATE)
    samples = np.zeros(step * (len(semitones) - 1) + int(ring * RATE))
    for index, semitone in enumerate(semitones):
        pitch = 261.63 * 2 ** (semitone / 12)
        note = tone(pitch, pitch, ring)
        samples[index * step : index * step + len(note)] += note
    return samples


def creak() -> Samples:
    """A hinge that sticks and slips, each slip ringing in the wood."""
    seconds = np.arange(int(0.9 * RATE)) / RATE
    slips = np.diff(np.floor(np.cumsum(np.interp(seconds, (0, 0.35, 0.6, 0.9), (28, 95, 70, 130))) / RATE), prepend=0)
    wood = tone(620, 600, 0.02) + tone(1370, 1300, 0.02) / 2
    return np.asarray(np.convolve(slips, wood, "same") * np.sin(seconds / 0.9 * math.pi) ** 0.5)


def ambience() -> Samples:
    """Surf and crickets. Every part repeats within its length, so it loops with no seam."""
    length = 8
    seconds = np.arange(length * RATE) / RATE
    hertz = np.fft.rfftfreq(len(seconds), 1 / RATE)
    spectrum = np.fft.rfft(np.random.default_rng(1).normal(size=len(seconds))) * (hertz > 40)
    rumble, wash = (np.fft.irfft(spectrum / (1 + (hertz / cutoff) ** 2)) for cutoff in (260, 1300))
    swell = (1 - np.cos(seconds / length * math.tau)) / 2
    surf = rumble * (0.6 + 0.6 * swell) + wash * 0.45 * np.roll(swell, RATE) ** 3
    chirps = np.sin(seconds * 15 * math.tau) ** 2 * np.sin(seconds * 1.5 * math.tau).clip(0) ** 4 * (1 - swell)
    return np.asarray(surf + 0.035 * chirps * np.sin(seconds * 4200 * math.tau))


def wav(samples: Samples, peak: float = 0.61) -> bytes:
    data = io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples / np.abs(samples).max() * peak * 32_767).astype("<i2").tobytes())
    return data.getvalue()


def sounds() -> dict[str, bytes]:
    return {
        "select": wav(tone(660, 660, 0.06)),
        "jump": wav(tone(240, 520, 0.14)),
        "spark": wav(tone(1100, 420, 0.1, noise=0.15)),
        "spit": wav(tone(180, 330, 0.16, noise=0.25)),
        "hit": wav(tone(320, 150, 0.08, noise=0.5)),
        "pop": wav(tone(420, 60, 0.25, noise=0.4)),
        "hurt": wav(tone(220, 70, 0.3, noise=0.3)),
        "splash": wav(tone(300, 90, 0.45, noise=0.9)),
        "pickup": wav(tune([12, 16, 19, 24], 0.055, 0.25)),
        "win": wav(tune([0, 4, 7, 12, 7, 12, 16, 19], 0.11, 0.7)),
        "lose": wav(tune([3, 2, -2, -5], 0.22, 0.6)),
        "gate": wav(creak(), 0.45),
        "ambience": wav(ambience(), 0.14),
    }
