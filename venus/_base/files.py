"""The file system: real paths, names as text, reading within a size limit, and writing whole or not at all."""

import errno
import hashlib
import io
import os
import stat
import time
import unicodedata
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from time import sleep
from typing import BinaryIO

from venus._base.errors import Refusal
from venus._base.private_files import create_private

Bytes = bytes | bytearray

MB = 1 << 20
_LONGEST_WRITE = 600
"""In seconds."""
_PAUSES = (0.01, 0.02, 0.04, 0.08, *[0.15] * 6) if os.name == "nt" else ()
_LITTER = ("__macosx", "thumbs.db", "desktop.ini", "icon\r")


def real_path(path: Path) -> Path:
    """With links followed. Unlike `Path.resolve`, it does not raise at a loop of them."""
    return Path(os.path.realpath(path))


def name_text(name: str) -> str:
    """A file's name as UTF-8 text, whatever the locale."""
    return os.fsencode(name).decode(errors="replace")


def fold(name: str) -> str:
    """The same for all that some file system takes for one name: letter case and composition make no difference."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold())


def is_litter(name: str) -> bool:
    """Whether it is what a system, an archiver or an editor leaves in a folder."""
    return name.startswith(".") or name.lower() in _LITTER


def read_bytes(path: Path, megabytes: float) -> bytes:
    try:
        if path.stat().st_size > megabytes * MB:
            raise Refusal(f"the file is over the size limit of {megabytes:g} MB")
        if not path.is_file():
            raise Refusal("this is not a file")
        return path.read_bytes()
    except OSError as error:
        raise Refusal(f"cannot read the file: {error.strerror}") from None


def read_stream(stream: BinaryIO, megabytes: float) -> bytes:
    """To its end, which a pipe or a socket may reach in many reads."""
    data = bytearray()
    try:
        while piece := stream.read(MB):
            data += piece
            if len(data) > megabytes * MB:
                raise Refusal(f"the file is over the size limit of {megabytes:g} MB")
    except OSError as error:
        raise Refusal(f"cannot read the file: {error.strerror or error}") from None
    return bytes(data)


def write_stream(stream: BinaryIO, data: Bytes) -> None:
    """An unbuffered one may take only a part of what it is given."""
    done = 0
    while done < len(data):
        taken = stream.write(piece := bytes(data[done : done + MB]))
        if taken == 0 or (taken is None and isinstance(stream, io.RawIOBase)):
            raise BlockingIOError(errno.EAGAIN, "the stream takes no more")
        done += len(piece) if taken is None else taken


def text_digest(text: bytes) -> bytes:
    """The same however its lines end."""
    return hashlib.sha256(b"\n".join(text.removeprefix(BOM_UTF8).splitlines())).digest()


def changes(then: Mapping[str, bytes], now: Mapping[str, bytes]) -> list[str]:
    """Between two sets of files' digests."""
    return [
        f"{'added' if name not in then else 'removed' if name not in now else 'changed'} {name}"
        for name in sorted({*then, *now})
        if then.get(name) != now.get(name)
    ]


def patiently(change: Callable[[], object]) -> None:
    """Windows refuses to replace or delete a file that is open, as it is for a moment in a virus scan or a backup."""
    for pause in _PAUSES:
        try:
            change()
        except PermissionError:
            sleep(pause)
        else:
            return
    change()


def write_whole(path: Path, data: Bytes, private: bool = False) -> None:
    """Replace the file at `path` in one step, so that a failure leaves the old one. `private` is for a secret."""
    if path.exists() and not path.is_file():  # A device or a pipe is written to, never replaced.
        path.write_bytes(data)
        return
    # Replacing takes only the folder's leave, and root needs no one's.
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "the file is read-only", str(path))
    path = path.resolve()
    draft = path.with_name(f".venus-{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb", opener=create_private if private else None) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists() and not private:
            draft.chmod(stat.S_IMODE(path.stat().st_mode))
        patiently(lambda: draft.replace(path))
    finally:
        draft.unlink(missing_ok=True)
    _clear_old_drafts(path.parent)


def _clear_old_drafts(folder: Path) -> None:
    """A process that was killed as it wrote has left them. A newer one may be another's that is still at work."""
    with suppress(OSError):
        for draft in folder.iterdir():
            is_draft = draft.name.startswith(".venus-") and draft.suffix == ".tmp"
            if is_draft and draft.lstat().st_mtime < time.time() - _LONGEST_WRITE:
                draft.unlink(missing_ok=True)


def is_blank(data: bytes) -> bool:
    """Whether there is only white space, after any byte order mark."""
    wide = data.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    return not data.decode("utf-16" if wide else "utf-8-sig", "replace").strip()
