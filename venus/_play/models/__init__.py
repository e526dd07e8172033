"""Model files. They are read here because raylib crashes on corrupt ones."""

import posixpath
from functools import cache

import numpy as np

from venus._play import shapes
from venus._play.assets import Source
from venus._play.batch import Model, Part, sphere_of
from venus._play.gpu import Buffer, Texture
from venus._play.models import gltf, obj
from venus._play.models.surfaces import Map, Surface, merged

_READERS = {".gltf": gltf.read, ".glb": gltf.read, ".obj": obj.read}


def read_model(source: Source) -> list[Surface]:
    """One surface for each material. Raises ValueError if it is of no use; lesser faults go to `source.problems`."""
    data, reader = source.read(), _READERS.get(posixpath.splitext(source.name)[1].lower())
    if not reader:
        raise ValueError("a model is a .gltf, .glb or .obj file")
    # Numbers that overflow are refused once they are in rows.
    with np.errstate(all="ignore"):
        return merged(reader(data, source))


def load_model(source: Source) -> Model:
    @cache
    def texture(of: Map | None) -> Texture | None:
        return Texture(of.image, of.sampling) if of else None

    surfaces, parts = read_model(source), []
    maps = {each for _, look in surfaces for each in (look.color_map, look.glow_map) if each}
    size = sum(rows.nbytes * (1 + look.two_sided) for rows, look in surfaces)
    source.settle(size + sum(each.image.width * each.image.height * 16 // 3 for each in maps))
    for surface in surfaces:
        rows, look = surface
        vertices = Buffer(surface.widths, shapes.with_backs(rows) if look.two_sided else rows)
        color, glow = texture(look.color_map), texture(look.glow_map)
        parts.append(Part(vertices, color, look.glow, look.blended, look.cutoff, glow, look.unlit))
    return Model(parts, *sphere_of(np.vstack([rows[:, :3] for rows, _ in surfaces])))
