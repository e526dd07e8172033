"""A room on disk: a save, and beside it what a server needs to go on. One server at a time has it."""

import hashlib
import os
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from venus._base.errors import Refusal
from venus._base.files import read_bytes, real_path, write_whole
from venus._base.formats import OPENING, Format
from venus._base.project import Project
from venus._features.network.requests.receipts import Receipts
from venus._features.network.sessions.records import ServerState, as_text

FORMAT = Format("room", b"VenusRom", version=1)
_BODY = OPENING.size + hashlib.sha256().digest_size


class RoomState(msgspec.Struct):
    server: ServerState
    receipts: dict[int, Receipts]
    scripts: list[str]
    """The names of the game's own that were loaded, by which another game's room is known."""
    save: bytes


class RoomFile:
    def __init__(self, path: Path) -> None:
        """Takes the lock, which the system drops if the process dies."""
        self.path = real_path(path)
        if self.path.exists() and not self.path.is_file():
            raise Refusal("this is not a file")
        if not self.path.parent.is_dir():
            raise Refusal("its folder does not exist")
        # Not on the room itself, which each write replaces.
        self._lock = FileLock(self.path.with_name(f".{self.path.name}.lock"), blocking=False, thread_local=False)
        try:
            self._lock.acquire()
        except Timeout:
            raise Refusal("another server has it open") from None
        except OSError as error:
            raise Refusal(f"it cannot be locked: {error.strerror}") from None

    def read(self, megabytes: float, project: Project) -> RoomState | None:
        """None if there is none yet."""
        if not self.path.exists():
            return None
        data = read_bytes(self.path, megabytes)
        FORMAT.check(data)
        if data[OPENING.size : _BODY] != _checksum(data[: OPENING.size], data[_BODY:]):
            raise Refusal("it is truncated or damaged: its checksum is wrong")
        try:
            state = msgspec.msgpack.decode(data[_BODY:], type=RoomState)
        except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError) as error:
            raise Refusal(f"it is damaged: {error}") from None
        if state.scripts and not any(_has_script(project, name) for name in state.scripts):
            raise Refusal(
                f"it is another game's: this one has none of its scripts, such as {as_text(state.scripts[0])}"
            )
        return state

    def write(self, state: RoomState) -> None:
        """When this returns, it would outlast a power cut."""
        body = msgspec.msgpack.encode(state)
        try:
            write_whole(self.path, FORMAT.opening + _checksum(FORMAT.opening, body) + body, private=True)
            if os.name == "posix":  # The new name is a change to the folder. Windows cannot open one.
                folder = os.open(self.path.parent, os.O_RDONLY)
                try:
                    os.fsync(folder)
                finally:
                    os.close(folder)
        except OSError as error:
            raise Refusal(error.strerror or str(error)) from None

    def close(self) -> None:
        self._lock.release()


def _has_script(project: Project, name: str) -> bool:
    try:
        return bool(project.module(name))
    except Refusal:
        return False


def _checksum(opening: bytes, body: bytes) -> bytes:
    sha = hashlib.sha256(opening)
    sha.update(body)
    return sha.digest()
