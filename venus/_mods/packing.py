"""Zips a mod's folder. The same files always give the same zip."""

import io
import os
import stat
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from venus._base.archive import Archive
from venus._base.errors import Refusal
from venus._base.files import MB, is_litter, real_path
from venus._base.limits import Limits

_UNIX, _MODE = 3, (stat.S_IFREG | 0o644) << 16
BACKUPS = ("~", ".bak", ".swp", ".tmp", ".orig", ".blend1", "__pycache__")


def contents(folder: Path, without: Collection[Path]) -> dict[str, Path]:
    """The real file for each name in the zip. `folder` and `without` are real paths."""
    return {name: file for name, file in _files(folder, "", (folder,)) if file not in without}


def pack(files: Mapping[str, Path], limits: Limits) -> bytes:
    """Raises a Refusal if the game would not take it."""
    if (size := sum(each.stat().st_size for each in files.values())) > limits.zip_size * MB:
        raise Refusal(f"the mod has {size / MB:,.1f} MB, over the zip_size limit of {limits.zip_size:g} MB")
    with ZipFile(data := io.BytesIO(), "w") as archive:
        for name in sorted(files):
            info = ZipInfo(name)  # Its date is the format's first.
            info.create_system, info.external_attr = _UNIX, _MODE
            archive.writestr(info, files[name].read_bytes(), ZIP_DEFLATED)
    with TemporaryDirectory() as scratch:
        (trial := Path(scratch, "mod.zip")).write_bytes(data.getbuffer())
        Archive(trial, limits)
    return data.getvalue()


def _files(folder: Path, prefix: str, above: tuple[Path, ...]) -> Iterator[tuple[str, Path]]:
    """A link is packed as what it leads to."""
    for entry in sorted(folder.iterdir()):
        if is_litter(entry.name) or entry.name.lower().endswith(BACKUPS):
            continue
        try:
            name, real = prefix + os.fsencode(entry.name).decode(), real_path(entry)
        except UnicodeDecodeError:
            raise Refusal(f"cannot pack {prefix}{entry.name!a}: its name is not UTF-8") from None
        if not real.is_relative_to(above[0]):
            raise Refusal(f"cannot pack {name}: it is a link that leads outside the mod")
        if real in above:
            raise Refusal(f"cannot pack {name}: it is a link to a folder that it is in")
        if real.is_dir():
            yield from _files(real, name + "/", (*above, real))
        elif real.is_file():
            yield name, real
        else:
            raise Refusal(f"cannot pack {name}: it is not a file")
