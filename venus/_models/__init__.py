"""Model files. They are read here because raylib crashes on corrupt ones, and a headless game needs them too.

Only materials need Pillow and chardet, and so the `play` extra. They are imported when they are read.
"""

import numpy as np

from venus._models.deformable import Deformable
from venus._models.rig import Rig
from venus._models.source import Source, is_gltf
from venus._models.surfaces import Array, Surface, merged, require_area


def read_model(source: Source) -> list[Surface]:
    """One surface for each material. Raises ValueError if it is of no use; lesser faults go to `source.problems`."""
    data = source.read()
    if is_gltf(source.name):
        from venus._models.gltf import surfaces as read
    else:
        from venus._models.obj import surfaces as read
    # Numbers that overflow are refused once they are in rows.
    with np.errstate(all="ignore"):
        return merged(read(data, source))


def read_deformable(source: Source) -> Deformable:
    """As `read_model`, for a glTF file that is to be posed."""
    from venus._models.gltf import deformable

    with np.errstate(all="ignore"):
        return deformable(source.read(), source)


def triangles_of(source: Source) -> tuple[Array, Array]:
    """A model as it is drawn at rest: its distinct vertices in its own space, and three of them for each triangle.

    Triangles wind anticlockwise from the front. It reads no material and no image.
    """
    data = source.read()
    if is_gltf(source.name):
        from venus._models.gltf import triangles as read
    else:
        from venus._models.obj import triangles as read
    with np.errstate(all="ignore"):
        corners = np.concatenate([np.empty((0, 3, 3)), *read(data, source)], dtype="f4").reshape(-1, 3)
        require_area([corners])
    order = np.lexsort(corners.T)
    corners = corners[order]
    is_new = np.append(True, (corners[1:] != corners[:-1]).any(axis=1))
    indices = np.empty(len(order), np.int64)
    indices[order] = np.cumsum(is_new) - 1
    return corners[is_new], indices.reshape(-1, 3)


def read_rig(source: Source, most_bytes: float) -> Rig:
    """It reads no vertices and no images. Raises ValueError if it is of no use; a broken clip is only left out."""
    from venus._models.gltf import open_file
    from venus._models.gltf.animations import RigReader

    if not is_gltf(source.name):
        raise ValueError("an OBJ file has no clips or bones; export it as glTF")
    with np.errstate(all="ignore"):
        return RigReader(open_file(source.read(), source), most_bytes).read()
