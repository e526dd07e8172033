"""Writes the demo game's sounds, models and images into assets/game/. Run it with no arguments."""

import math
import struct
import wave
import zlib
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FOLDER = Path(__file__).parent / "game"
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


def write_sound(name: str, samples: Samples) -> None:
    with wave.open(str(FOLDER / f"{name}.wav"), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples / np.abs(samples).max() * 20_000).astype("<i2").tobytes())


def write_model(name: str, sides: int, profile: Sequence[tuple[float, float]]) -> None:
    """A flat-shaded OBJ: a profile of (radius, height), from the bottom up, turned about Y."""
    angles = np.linspace(0, math.tau, sides + 1)
    rings = [[np.array([r * math.sin(a), y, r * math.cos(a)]) for a in angles] for r, y in profile]
    lines = []
    faces = 0
    for low, high in pairwise(rings):
        for i in range(sides):
            for a, b, c in (low[i], low[i + 1], high[i + 1]), (low[i], high[i + 1], high[i]):
                normal = np.cross(b - a, c - a)
                if normal.any():  # At a tip, half of the quad has no area.
                    faces += 1
                    lines += ["v {:.3f} {:.3f} {:.3f}".format(*corner) for corner in (a, b, c)]
                    lines.append("vn {:.3f} {:.3f} {:.3f}".format(*normal / np.linalg.norm(normal)))
                    lines.append("f " + " ".join(f"{3 * faces - back}//{faces}" for back in (2, 1, 0)))
    (FOLDER / f"{name}.obj").write_text("\n".join(lines) + "\n", "utf-8")


def write_icon(name: str, inside: NDArray[np.bool_]) -> None:
    """A white PNG for the UI to tint. It is a quarter as wide as `inside`, which smooths its edge."""
    size = len(inside) // 4
    pixels = np.full((size, size, 4), 255, np.uint8)
    pixels[..., 3] = inside.reshape(size, 4, size, 4).mean(axis=(1, 3)) * 255
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", size, size, 8, 6, 0, 0, 0),
        b"IDAT" + zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels)),
        b"IEND",
    ]
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    (FOLDER / f"{name}.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    write_sound("select", tone(660, 660, 0.06))
    write_sound("jump", tone(240, 520, 0.14))
    write_sound("spark", tone(1100, 420, 0.1, noise=0.15))
    write_sound("spit", tone(180, 330, 0.16, noise=0.25))
    write_sound("hit", tone(320, 150, 0.08, noise=0.5))
    write_sound("pop", tone(420, 60, 0.25, noise=0.4))
    write_sound("hurt", tone(220, 70, 0.3, noise=0.3))
    write_sound("splash", tone(300, 90, 0.45, noise=0.9))
    write_sound("pickup", tune([12, 16, 19, 24], 0.055, 0.25))
    write_sound("win", tune([0, 4, 7, 12, 7, 12, 16, 19], 0.11, 0.7))
    write_sound("lose", tune([3, 2, -2, -5], 0.22, 0.6))

    write_model("cone", 7, [(0, 0), (0.5, 0), (0, 1)])
    write_model("gem", 5, [(0, -0.5), (0.33, 0.05), (0, 0.5)])
    write_model("rock", 5, [(0.42, 0), (0.55, 0.4), (0.33, 0.9), (0, 1)])

    x, y = np.meshgrid(np.linspace(-1, 1, 256), np.linspace(1, -1, 256))
    wide, tall = x * 1.2, y * 1.2 + 0.12
    write_icon("heart", (wide**2 + tall**2 - 1) ** 3 < wide**2 * tall**3)
    write_icon("ember", np.abs(x) / 0.72 + np.abs(y) < 1)


if __name__ == "__main__":
    main()
