"""Play and Stop. The game has a process of its own, so nothing that it does can touch the edits."""

import subprocess
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from venus._editor import look
from venus._editor.document import Document
from venus._editor.output import Output

Launcher = Callable[[Path, Path, Path], Sequence[str]]
"""The command that plays a scene's file, with the content of a second file, and its saves in a folder."""
_MOST_READ = 1 << 16


class Trial:
    def __init__(self, document: Document, output: Output, launcher: Launcher) -> None:
        self._document, self._output, self._launcher = document, output, launcher
        self._process: subprocess.Popen[bytes] | None = None
        self._streams: list[BinaryIO] = []
        self._held = ExitStack()

    @property
    def is_running(self) -> bool:
        return self._process is not None

    def toggle(self) -> None:
        if self._process:
            self.stop()
            return
        try:
            self._start()
        except (ValueError, OSError) as error:
            self._document.say(f"Cannot play: {error}", is_error=True)
            self.stop()

    def poll(self) -> None:
        if self._process and self._process.poll() is not None:
            self.stop()
        self._read()

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
        self._read()
        self._process, self._streams = None, []
        self._held.close()

    def _start(self) -> None:
        document, keep = self._document, self._held.enter_context
        folder = Path(keep(TemporaryDirectory(ignore_cleanup_errors=True)))
        (content := folder / "scene").write_bytes(document.editing.content())
        command = self._launcher(document.path or document.root / "untitled.yaml", content, folder / "saves")
        with (folder / "out").open("wb") as out, (folder / "err").open("wb") as err:
            self._process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=out, stderr=err)
        self._streams = [keep((folder / name).open("rb")) for name in ("out", "err")]
        self._output.lines.clear()

    def _read(self) -> None:
        for stream, color in zip(self._streams, (look.TEXT, look.WARNING), strict=False):
            start, end = stream.tell(), stream.seek(0, 2)
            start = stream.seek(max(start, end - _MOST_READ))
            lines, newline, _ = stream.read(end - start).rpartition(b"\n")
            stream.seek(start + len(lines + newline))
            if lines:
                self._output.add(lines.decode(errors="replace"), color)
