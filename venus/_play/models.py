"""Puts a model on the GPU."""

from functools import cache

import numpy as np

from venus._models import read_model
from venus._models.surfaces import Map, Surface
from venus._play import shapes
from venus._play.assets import Source
from venus._play.batch import Model, Part, sphere_of
from venus._play.gpu import Buffer, Texture


def load_model(source: Source) -> Model:
    return upload(source, read_model(source))


def upload(source: Source, surfaces: list[Surface], more: int = 0) -> Model:
    """The model is to hold `more` bytes besides."""

    @cache
    def texture(of: Map | None) -> Texture | None:
        return Texture(of.image, of.sampling) if of else None

    parts = []
    maps = {each for _, look in surfaces for each in (look.color_map, look.glow_map) if each}
    size = more + sum(rows.nbytes * (1 + look.two_sided) for rows, look in surfaces)
    source.settle(size + sum(each.image.width * each.image.height * 16 // 3 for each in maps))
    for surface in surfaces:
        rows, look = surface
        vertices = Buffer(surface.widths, shapes.with_backs(rows) if look.two_sided else rows)
        color, glow = texture(look.color_map), texture(look.glow_map)
        parts.append(Part(vertices, color, look.glow, look.blended, look.cutoff, glow, look.unlit))
    return Model(parts, *sphere_of(np.vstack([rows[:, :3] for rows, _ in surfaces])))
