"""Puts a picture on the GPU."""

from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image

from venus._models.images import decode
from venus._models.surfaces import CLAMPED, REPEATED, Sampling
from venus._play.assets import Source
from venus._play.batch import Covering
from venus._play.gpu import Texture


class Picture(NamedTuple):
    texture: Texture
    width: int
    height: int
    """As the file has them, though the texture may be smaller."""

    def slices(self, sides: Sequence[float], width: float, height: float) -> tuple[list[float], list[float]]:
        """Its four borders as shares of it, and as they are drawn at that size. They shrink together if they must."""
        sides = [min(side, whole) for side, whole in zip(sides, (self.width, self.height) * 2, strict=True)]
        for axis, whole in enumerate((self.width, self.height)):
            if (both := sides[axis] + sides[axis + 2]) > whole:
                sides[axis::2] = [side * whole / both for side in sides[axis::2]]
        left, top, right, bottom = sides
        fit = min(1, width / (left + right) if left + right else 1, height / (top + bottom) if top + bottom else 1)
        shares = [left / self.width, top / self.height, right / self.width, bottom / self.height]
        return shares, [side * fit for side in sides]


def load_image(source: Source) -> Picture:
    image = decode(source, source.read())
    # With its alpha multiplied in, the color of clear pixels does not bleed into the edges.
    texture = Texture(image.convert("RGBa"))
    source.settle(texture.size)
    return Picture(texture, *image.info["whole_size"])


def load_covering(source: Source) -> Covering:
    image = decode(source, source.read())
    texture = Texture(image, REPEATED)
    source.settle(texture.size)
    return Covering(texture, any(image.getchannel("A").histogram()[:128]))


def checkers(sampling: Sampling = CLAMPED) -> Texture:
    """What stands for a picture that cannot be loaded."""
    squares = Image.new("RGBA", (4, 4))
    squares.putdata([(255, 0, 255, 255) if (x + y) % 2 else (40, 0, 40, 255) for y in range(4) for x in range(4)])
    return Texture(squares.resize((128, 128), Image.Resampling.NEAREST), sampling)
