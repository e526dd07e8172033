"""The size of an image, from its file's header."""

import io
import struct
from functools import lru_cache

from venus._base.assets import find_asset
from venus._base.errors import Refusal
from venus._base.project import Project
from venus._features.ui.geometry import numbers
from venus._scene.columns import Component
from venus._scene.fields.lengths import PIXELS

MISSING = (128, 128)
"""The size of what is drawn for a picture that cannot be read."""
_LARGEST_MB = 256
_SIGNATURES = (b"\x89PNG", b"\xff\xd8", b"RIFF", b"GIF8", b"BM")


class Pictures:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._size = lru_cache(4096)(self._read)

    def measure(self, image: Component, width: float | None) -> tuple[float, float]:
        """It keeps its shape where its object has a width, or a height in pixels. A frame needs only its borders."""
        if not image["image"]:
            return 0, 0
        wide, high = self._size(image["image"])
        if any(borders := image["slice"]):
            left, top, right, bottom = borders
            return left + right or wide, top + bottom or high
        if width is not None:
            return width, width * high / wide
        _, height, _, unit = numbers(image.node, "size", 4)
        return (height * wide / high, height) if unit == PIXELS else (wide, high)

    def _read(self, name: str) -> tuple[int, int]:
        try:
            path = find_asset(self._project, name)
            size = _size_of(self._project.files.read(path, _LARGEST_MB), path.suffix.lower())
        except (Refusal, OSError, ValueError, struct.error):  # Whoever draws it says what is wrong.
            return MISSING
        return size if min(size) > 0 else MISSING


def _size_of(data: bytes, suffix: str) -> tuple[int, int]:
    """Only of the formats that the window draws. The library lacks two of them."""
    if data.startswith(_SIGNATURES):
        import imagesize

        width, height = imagesize.get(io.BytesIO(data), exif_rotation=True)
        return width, height
    if data.startswith(b"qoif"):
        return struct.unpack_from(">II", data, 4)
    return struct.unpack_from("<HH", data, 12) if suffix == ".tga" else MISSING
