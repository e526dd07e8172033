"""The materials of .mtl files."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PIL import Image

from venus._models import images
from venus._models.maps import Maps
from venus._models.obj import names, options, text
from venus._models.obj.options import Options
from venus._models.source import Source
from venus._models.surfaces import CLAMPED, REPEATED, Map, Material

GAMMA = 2.2
"""An OBJ's colors are as on the screen."""
_NO_MATERIAL = (b"", b"(null)", b"none", b"default")
"""What exporters name without defining it."""
_UNDRAWN = ("bump", "decal", "disp", "map_Bump", "map_Ks", "map_Ns", "map_Pm", "map_Pr", "norm", "refl")
_CHANNELS = {"r": "R", "g": "G", "b": "B", "m": "A"}
_MOST_LIBRARIES = 256
_PLAIN = Options(b"")


class Look(NamedTuple):
    material: Material = Material(two_sided=True)
    color: tuple[float, ...] = (1, 1, 1, 1)
    color_options: Options = _PLAIN
    glow_options: Options = _PLAIN


class _Definition(NamedTuple):
    folder: str
    statements: dict[bytes, bytes]


class Library:
    def __init__(self, statements: list[bytes], source: Source) -> None:
        """From what follows each `mtllib`."""
        self._source, self._problems, self._maps = source, source.problems, Maps(source.problems)
        self._definitions: dict[bytes, _Definition] = {}
        self._whole = True
        statements = list(dict.fromkeys(statements))
        if sum(len(each.split()) for each in statements) > _MOST_LIBRARIES:
            raise ValueError(f"it names more than {_MOST_LIBRARIES} material files")
        for statement in statements:
            self._open(statement)

    def get(self, name: bytes) -> Look:
        found = self._definitions.get(name)
        # The model and its materials may be in different encodings.
        found = found or next(filter(None, map(self._by_reading.get, names.readings(name))), None)
        if found:
            return self._look(found)
        if self._whole and name.lower() not in _NO_MATERIAL:
            self._problems.append(f'no .mtl file defines the material "{names.readings(name)[0]}"')
        return Look()

    @cached_property
    def _by_reading(self) -> dict[str, _Definition]:
        return {reading: each for name, each in self._definitions.items() for reading in names.readings(name)}

    def _open(self, name: bytes) -> None:
        try:
            path, data = names.read_named(self._source, name)
        except ValueError as error:
            # A space may be part of one name, or stand between several.
            parts = name.split()
            if len(parts) > 1 and all(b"." in each for each in parts):
                for each in parts:
                    self._open(each)
            else:
                self._problems.append(str(error))
                self._whole = False
            return
        current: dict[bytes, bytes] = {}
        for _, keyword, rest in text.statements(data):
            if keyword.lower() == b"newmtl":
                current = {}
                self._definitions.setdefault(rest, _Definition(path[: path.rfind("/") + 1], current))
            else:
                current[keyword.lower()] = rest

    def _look(self, definition: _Definition) -> Look:
        folder, said = definition
        self._problems += [f"{name} is not drawn" for name in _UNDRAWN if name.lower().encode() in said]
        # Tr is the opposite of d, but some exporters write `Tr 1` for what is opaque.
        alpha = self._numbers(said, "d", 1)[0] if b"d" in said else (1 - self._numbers(said, "Tr", 0)[0] or 1)
        maps = {name: options.parse(said[key]) for name in ("Kd", "d", "Ke") if said.get(key := _key(f"map_{name}"))}
        self._problems += [f"the option -t of map_{name} is not supported" for name in maps if maps[name].turbulent]
        first = maps.get("Kd") or maps.get("d") or _PLAIN
        if "d" in maps and (maps["d"].offset, maps["d"].scale) != (first.offset, first.scale):
            self._problems.append("map_d is not drawn, since its -o or -s is not that of map_Kd")
            del maps["d"]
        glow_map = self._map(folder, maps.get("Ke"))
        glow = self._color(said, "Ke", 1 if glow_map else 0) if glow_map or b"map_ke" not in said else (0, 0, 0)
        color_map = self._map(folder, maps.get("Kd"), maps.get("d"))
        if not color_map and "Kd" in maps and "d" in maps:
            color_map = self._map(folder, maps["Kd"])
        # Clear parts of a texture are cut out.
        material = Material(color_map, glow, glow_map, alpha < 1, alpha / 2 if color_map else 0, two_sided=True)
        return Look(material, (*self._color(said, "Kd", 1), alpha), first, maps.get("Ke", _PLAIN))

    def _color(self, said: dict[bytes, bytes], keyword: str, default: float) -> tuple[float, ...]:
        numbers = self._numbers(said, keyword, default)
        return tuple(np.array(numbers[:3] if len(numbers) >= 3 else numbers[:1] * 3).clip(0) ** GAMMA)

    def _numbers(self, said: dict[bytes, bytes], keyword: str, default: float) -> list[float]:
        written = said.get(_key(keyword), b"")
        try:
            numbers = [float(each) for each in written.partition(b"#")[0].split()]
            if all(map(math.isfinite, numbers)):
                return numbers or [default]
        except ValueError:
            pass
        self._problems.append(f"`{keyword} {written.decode(errors='replace')}` is not supported")
        return [default]

    def _map(self, folder: str, color: Options | None, mask: Options | None = None) -> Map | None:
        if not (first := color or mask):
            return None

        def make() -> Image.Image:
            if not mask:
                return self._image(folder, first)
            cut = self._image(folder, mask)
            band = _CHANNELS.get(mask.channel) or ("A" if cut.getchannel("A").getextrema() != (255, 255) else None)
            # A picture with no alpha that is named as its own mask is opaque.
            if color and color.file == mask.file and not band:
                return self._image(folder, color)
            picture = self._image(folder, color) if color else Image.new("RGBA", cut.size, "white")
            picture.putalpha((cut.getchannel(band) if band else cut.convert("L")).resize(picture.size))
            return picture

        name = " with ".join(f'"{names.readings(each.file)[0]}"' for each in (color, mask) if each)
        return self._maps.get((folder, color, mask), f"image {name}", CLAMPED if first.clamp else REPEATED, make)

    def _image(self, folder: str, named: Options) -> Image.Image:
        picture = images.decode(self._source, names.read_named(self._source, named.file, folder)[1], upright=False)
        if named.levels == (0, 1):
            return picture
        levels = (named.levels[0] * 255 + named.levels[1] * np.arange(256)).clip(0, 255).round().astype(int).tolist()
        return picture.point(levels * 3 + list(range(256)))


def _key(keyword: str) -> bytes:
    return keyword.lower().encode()
