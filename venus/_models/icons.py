"""A game's icon, from a picture of any size and shape."""

import io

from PIL import Image, ImageOps, UnidentifiedImageError

from venus._base.errors import Problem, Refusal, SceneError
from venus._base.project import Project
from venus._yaml.presentation import Presentation

_FORMATS = ("PNG", "ICO", "ICNS", "JPEG", "WEBP", "GIF", "BMP", "TGA", "QOI")
_SIDE, _MOST_PIXELS = 256, 8192 * 8192
_LARGEST_MB = 64


def load_icon(project: Project, presentation: Presentation) -> Image.Image | None:
    """Raises SceneError, with the setting's line."""
    if not (presentation.icon and (path := presentation.find_icon(project))):
        return None
    try:
        return read_icon(project.files.read(path, _LARGEST_MB))
    except Refusal as refusal:
        raise SceneError([Problem(*presentation.icon.place, f"icon: {refusal}")]) from None


def read_icon(data: bytes) -> Image.Image:
    """A square in RGBA, of the largest size that systems show. Raises a Refusal."""
    try:
        image = Image.open(io.BytesIO(data), formats=_FORMATS)
        if image.width * image.height > _MOST_PIXELS:
            raise ValueError(f"it has over {_MOST_PIXELS:,} pixels")
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    except UnidentifiedImageError:
        raise Refusal(f"it is not a {', '.join(_FORMATS[:-1])} or {_FORMATS[-1]} picture") from None
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise Refusal(f"cannot read the picture: {error}") from None
    # Pixel art stays sharp.
    method = Image.Resampling.NEAREST if max(upright.size) <= _SIDE // 4 else Image.Resampling.LANCZOS
    scale = _SIDE / max(upright.size)
    width, height = (max(round(side * scale), 1) for side in upright.size)
    square = Image.new("RGBA", (_SIDE, _SIDE))
    square.paste(upright.resize((width, height), method), ((_SIDE - width) // 2, (_SIDE - height) // 2))
    return square
