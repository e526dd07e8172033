"""Notices the files that are saved in some folders."""

import hashlib
import os
import threading
import time
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

# A save may be several writes, and a checkout several files. They are taken together, once all is quiet.
_QUIET_SECONDS = 0.1
# Something that never stops writing, such as a log, must not hold the others back.
_LONGEST_WAIT = 1.0
# On Windows the observer gathers notices for this long before it tells of any, and takes as long to stop.
_BATCH_SECONDS = 0.05
_SAVES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileDeletedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
]


class Watcher(events.FileSystemEventHandler):
    def __init__(self, suffixes: Collection[str], also: Callable[[Path], bool] = lambda _: False) -> None:
        """It wants the files that have one of the suffixes, and those that `also` picks."""
        self._suffixes, self._also = suffixes, also
        self._trees: set[Path] = set()
        self._watches: dict[tuple[Path, bool], ObservedWatch] = {}
        self._saved: dict[Path, float] = {}
        # A notice also comes for a new access time, or for a save that changed nothing.
        self._digests: dict[Path, bytes | None] = {}
        self._lock = threading.Lock()
        self._observer = Observer(timeout=_BATCH_SECONDS)
        self._observer.start()

    def add_tree(self, folder: Path) -> None:
        """It need not exist yet."""
        self._trees.add(folder)
        self.add_folder(folder.parent)
        self._schedule(folder, recursive=True)
        self._learn(folder.rglob("*"))

    def add_folder(self, folder: Path) -> None:
        if (folder, False) not in self._watches and not any(map(folder.is_relative_to, self._trees)):
            self._schedule(folder, recursive=False)
            self._learn(folder.glob("*"))

    def take(self) -> list[Path]:
        """The files that have been saved with other contents, or deleted, since the last call."""
        if not self._saved:
            return []
        now = time.monotonic()
        with self._lock:
            quiet = [path for path, when in self._saved.items() if now - when >= _QUIET_SECONDS]
            if len(quiet) < len(self._saved) and now - min(self._saved.values()) < _LONGEST_WAIT:
                return []
            for path in quiet:
                del self._saved[path]
        files = {file for path in quiet for file in (self._arrived(path) if path in self._trees else [path])}
        return sorted(file for file in files if self._is_wanted(file) and self._has_changed(file))

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        """Runs on the observer's thread."""
        for path in (Path(os.fsdecode(each)) for each in (event.src_path, event.dest_path) if each):
            if path in self._trees if event.is_directory else self._is_wanted(path):
                with self._lock:
                    self._saved[path] = time.monotonic()

    def _learn(self, files: Iterable[Path]) -> None:
        self._digests |= {file: _digest(file) for file in files if self._is_wanted(file) and file not in self._digests}

    def _has_changed(self, file: Path) -> bool:
        before, self._digests[file] = self._digests.get(file), _digest(file)
        return before != self._digests[file] or (before is None and os.path.isfile(file))

    def _is_wanted(self, file: Path) -> bool:
        # Editors keep their locks and drafts in hidden files.
        return not file.name.startswith(".") and (file.suffix.lower() in self._suffixes or self._also(file))

    def _schedule(self, folder: Path, recursive: bool) -> None:
        if (folder, recursive) not in self._watches and folder.is_dir():
            watch = self._observer.schedule(self, str(folder), recursive=recursive, event_filter=_SAVES)
            self._watches[folder, recursive] = watch

    def _arrived(self, tree: Path) -> list[Path]:
        """The folder is new or has been replaced, and its files came before any watch on it."""
        if stale := self._watches.pop((tree, True), None):
            self._observer.unschedule(stale)
        self._schedule(tree, recursive=True)
        self._digests = {file: digest for file, digest in self._digests.items() if not file.is_relative_to(tree)}
        return list(tree.rglob("*"))


def _digest(file: Path) -> bytes | None:
    with suppress(OSError):
        if file.is_file():
            with file.open("rb") as opened:
                return hashlib.file_digest(opened, "sha256").digest()
    return None
