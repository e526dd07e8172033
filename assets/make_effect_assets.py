"""Writes the images of scenes/effects.yaml into assets/effects/. Run it with no arguments. It needs Pillow."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

FOLDER = Path(__file__).parent / "effects"
SIDE = 128

Plane = NDArray[np.float64]


def noise(seed: int, across: float, down: float) -> Plane:
    """Blotches about so many pixels wide and high, mostly from -1 to 1. It repeats with no seam."""
    waves = np.fft.fftfreq(SIDE)
    spectrum = np.fft.fft2(np.random.default_rng(seed).normal(size=(SIDE, SIDE)))
    blurred = np.fft.ifft2(spectrum * np.exp(-((waves * across) ** 2) - (waves[:, None] * down) ** 2)).real
    return np.asarray(blurred / blurred.std() / 2)


def write(name: str, color: ArrayLike, shade: ArrayLike = 1, alpha: ArrayLike = 1) -> None:
    pixels = np.empty((SIDE, SIDE, 4))
    pixels[..., :3], pixels[..., 3] = np.asarray(shade)[..., None] * color, alpha
    Image.fromarray((pixels.clip(0, 1) * 255).round().astype(np.uint8)).save(FOLDER / f"{name}.png", optimize=True)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    row, column = np.mgrid[:SIDE, :SIDE]
    x, y = (column + 0.5) / SIDE * 2 - 1, (row + 0.5) / SIDE * 2 - 1
    radius = np.hypot(x, y)

    # Four courses of two stones, with every other course moved along by half a stone.
    course, along = row // 32, (column + row // 32 % 2 * 32) % SIDE
    joint = np.minimum(np.minimum(row % 32, 31 - row % 32), np.minimum(along % 64, 63 - along % 64))
    tone = np.random.default_rng(1).uniform(0.78, 1, (4, 2))[course, along // 64]
    write("stone", (0.72, 0.69, 0.65), tone * (0.5 + joint / 5).clip(0, 1) + 0.04 * noise(2, 14, 14))

    edge = np.maximum(abs(x), abs(y))
    frame, brace = edge > 0.76, abs(x + y) < 0.17
    grain = np.where(frame & (abs(y) > abs(x)), noise(3, 70, 4), noise(4, 4, 70))
    gaps = (abs(edge - 0.75) < 0.02) | ~frame & ((abs(abs(x + y) - 0.18) < 0.025) | ~brace & (column % 24 == 16))
    write("crate", (0.8, 0.57, 0.33), np.where(gaps, 0.4, np.where(frame | brace, 1, 0.78)) + 0.07 * grain)

    billows = noise(5, 30, 30)
    write("smoke", (1, 1, 1), 0.9 + 0.1 * billows, (1 - radius**2).clip(0, 1) ** 2 * (0.75 + 0.3 * billows))
    write("star", (1, 1, 1), 1, (1.9 * (1 - np.sqrt(abs(x)) - np.sqrt(abs(y)))).clip(0) + (1 - radius).clip(0) ** 4)


if __name__ == "__main__":
    main()
