"""Primitives that are compressed with Draco."""

import DracoPy  # type: ignore[import-not-found]
import numpy as np

from venus._models.surfaces import Array


def decode(data: bytes) -> tuple[Array, dict[int, Array]]:
    """The triangles, and each attribute by its id."""
    try:
        mesh = DracoPy.decode(data)
        return np.asarray(mesh.faces), {each["unique_id"]: each["data"] for each in mesh.attributes}
    except Exception:
        raise ValueError("its Draco data (KHR_draco_mesh_compression) is corrupt") from None
