"""Pictures, which Pillow decodes because raylib trusts its input."""

import io

from PIL import Image, ImageOps, UnidentifiedImageError

from venus._models.source import Source

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TGA", "QOI")
_LONGEST_SIDE = 4096
_MOST_PIXELS = 8192 * 8192


def decode(source: Source, data: bytes, upright: bool = True) -> Image.Image:
    """RGBA, and of a size that any driver takes. If `upright`, it is turned as its Exif says."""
    try:
        image: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
    except UnidentifiedImageError:
        raise ValueError(f"it is not a {', '.join(_FORMATS[:-1])} or {_FORMATS[-1]} picture") from None
    if image.width * image.height > _MOST_PIXELS:
        raise ValueError(f"a picture may have at most {_MOST_PIXELS:,} pixels")
    whole, shrunk = 4 * image.width * image.height, min(_LONGEST_SIDE / max(image.size), 1)
    source.claim(int(whole * shrunk**2 * 4 / 3), briefly=whole if shrunk < 1 else 0)
    if upright:
        image = ImageOps.exif_transpose(image)
    if image.mode == "I;16":
        image = image.point(lambda value: value / 257)
    image = image.convert("RGBA")
    image.info["whole_size"] = image.size
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return image
