"""Icons, which are pictures of the models, and the images of the UI and of particles."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from game_art import items
from game_art.palette import GOLD, INK
from game_art.shapes import Shape

FINE = 4
"""Everything is drawn this many times larger and then shrunk, which smooths its edges."""


def portrait(shape: Shape, side: int, margin: float = 0.1) -> Image.Image:
    """From +Z, unlit, with a dark outline."""
    image = Image.new("RGBA", (side * FINE,) * 2)
    flat = shape.corners[..., :2] * (1, -1)
    low, high = flat.min(axis=(0, 1)), flat.max(axis=(0, 1))
    flat = ((flat - (low + high) / 2) / (high - low).max() * (1 - 2 * margin) + 0.5) * image.width
    for index in np.argsort(shape.corners[..., 2].mean(axis=1).round(6), kind="stable"):
        color = np.rint(shape.colors[index].mean(axis=0) * 255).astype(int)
        ImageDraw.Draw(image).polygon(flat[index].round(2).ravel().tolist(), tuple(color))
    outline = Image.new("RGBA", image.size, INK)
    outline.putalpha(
        image.getchannel("A").filter(ImageFilter.GaussianBlur(image.width / 40)).point(lambda a: 255 * (a > 16))
    )
    return Image.alpha_composite(outline, image).reduce(FINE)


def plate(side: int, layers: list[tuple[int, int, str]]) -> Image.Image:
    """Rounded squares, each by its inset, its radius and its color."""
    image = Image.new("RGBA", (side * FINE,) * 2)
    for inset, radius, color in layers:
        near, far = inset * FINE, (side - inset) * FINE - 1
        ImageDraw.Draw(image).rounded_rectangle((near, near, far, far), radius * FINE, color)
    return image.reduce(FINE)


def panel() -> Image.Image:
    image = plate(
        96,
        [
            (0, 22, "#150f28f0"),
            (2, 20, "#b9854f"),
            (4, 18, "#2a2048f0"),
            (9, 13, "#4a3a6ef0"),
            (10, 12, "#2a2048f0"),
        ],
    )
    for x in 13, 82:
        for y in 13, 82:
            ImageDraw.Draw(image).polygon([(x - 4, y), (x, y - 4), (x + 4, y), (x, y + 4)], GOLD)
    return image


def icon() -> Image.Image:
    image = plate(256, [(8, 56, INK), (14, 50, "#b9854f"), (19, 45, "#3a2a66")])
    image.alpha_composite(mask(256, (1 - np.hypot(*grid(256)) / 0.85).clip(0) ** 1.5, "#ff7a24"))
    image.alpha_composite(portrait(items.gem().turned(x=10, y=12), 256, 0.17))
    return image


def grid(side: int) -> list[np.ndarray]:
    return list(np.meshgrid(*[np.linspace(-1, 1, side)] * 2))


def mask(side: int, alpha: np.ndarray, color: str = "white") -> Image.Image:
    image = Image.new("RGBA", (side, side), color)
    image.putalpha(Image.fromarray(np.rint(alpha.clip(0, 1) * 255).astype(np.uint8)))
    return image


def images() -> dict[str, Image.Image]:
    x, y = grid(64)
    return {
        "heart": portrait(items.heart(), 64),
        "ember": portrait(items.gem().turned(x=10, y=12), 64),
        "panel": panel(),
        "icon": icon(),
        "star": mask(64, 5 * (1 - abs(x) ** 0.6 - abs(y) ** 0.6)),
    }
