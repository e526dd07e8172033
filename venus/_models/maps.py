"""The textures of one model, each decoded once."""

from collections.abc import Callable, Hashable

from PIL import Image

from venus._models.source import NoRoom
from venus._models.surfaces import Map, Sampling

_MOST_PIXELS = 16 * 4096 * 4096


class Maps:
    def __init__(self, problems: list[str]) -> None:
        self._problems, self._pixels = problems, 0
        self._maps: dict[tuple[Hashable, Sampling], Map | None] = {}

    def get(self, key: Hashable, name: str, sampling: Sampling, make: Callable[[], Image.Image]) -> Map | None:
        """None if it cannot be made: the model is still of use without it."""
        if (key, sampling) not in self._maps:
            try:
                if self._pixels >= _MOST_PIXELS:
                    raise ValueError(f"a model's textures may have {_MOST_PIXELS:,} pixels in all")
                image = make()
            except NoRoom:
                raise
            except Exception as error:  # A decoder may raise anything at a corrupt file.
                self._problems.append(f"{name}: {error}")
                self._maps[key, sampling] = None
            else:
                self._pixels += image.width * image.height
                self._maps[key, sampling] = Map(image, sampling)
        return self._maps[key, sampling]
