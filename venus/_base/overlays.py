"""The files that mods lay over assets and data modules. `_mods/overlays.py` finds them."""

from pathlib import Path

from msgspec import Struct, field

from venus._base.errors import Problem


class Overlays(Struct):
    """Every path is a real one, and every list is in mod order."""

    assets: dict[Path, list[Path]] = field(default_factory=dict)
    """By asset, its replacements."""
    side_files: dict[str, Path] = field(default_factory=dict)
    """What replaces nothing, but is used by a model that does, by its folded `id:name`."""
    data: dict[Path, list[Path]] = field(default_factory=dict)
    """By data module, its patches."""
    strays: dict[Path, Problem] = field(default_factory=dict)
    """Why each of the others is ignored."""
