"""Reading within a size limit, telling an edit, and writing whole or not at all."""

import hashlib
import os
import secrets
import shutil
from codecs import BOM_UTF8
from pathlib import Path

from venus._errors import Refusal

MB = 1 << 20


def read_bytes(path: Path, megabytes: float) -> bytes:
    try:
        if path.stat().st_size > megabytes * MB:
            raise Refusal(f"the file is over the size limit of {megabytes:g} MB")
        if not path.is_file():
            raise Refusal("this is not a file")
        return path.read_bytes()
    except OSError as error:
        raise Refusal(f"cannot read the file: {error.strerror}") from None


def text_digest(text: bytes) -> bytes:
    """The same however its lines end."""
    return hashlib.sha256(b"\n".join(text.removeprefix(BOM_UTF8).splitlines())).digest()


def write_whole(path: Path, data: bytes) -> None:
    """Replace the file at `path` in one step, so that a failure leaves the old one."""
    if path.exists() and not path.is_file():  # A device or a pipe is written to, never replaced.
        path.write_bytes(data)
        return
    path = path.resolve()
    draft = path.with_name(f".venus-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
