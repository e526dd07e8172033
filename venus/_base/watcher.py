"""Notices the files that are saved in some folders."""

import os
import threading
import time
from collections.abc import Collection
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

# A save may be several writes, and a checkout several files. They are taken together, once all is quiet.
_QUIET_SECONDS = 0.1
# Something that never stops writing, such as a log, must not hold the others back.
_LONGEST_WAIT = 1.0
_SAVES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
]


class Watcher(events.FileSystemEventHandler):
    def __init__(self, suffixes: Collection[str]) -> None:
        self._suffixes = suffixes
        self._trees: set[Path] = set()
        self._watches: dict[tuple[Path, bool], ObservedWatch] = {}
        self._saved: dict[Path, float] = {}
        self._lock = threading.Lock()
        self._observer = Observer()
        self._observer.start()

    def add_tree(self, folder: Path) -> None:
        """It need not exist yet."""
        self._trees.add(folder)
        self.add_folder(folder.parent)
        self._schedule(folder, recursive=True)

    def add_folder(self, folder: Path) -> None:
        if not any(map(folder.is_relative_to, self._trees)):
            self._schedule(folder, recursive=False)

    def take(self) -> list[Path]:
        """The files that have been saved since the last call."""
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
        return sorted(file for file in files if self._is_wanted(file) and os.path.isfile(file))

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        """Runs on the observer's thread."""
        path = Path(os.fsdecode(event.dest_path or event.src_path))
        if path in self._trees if event.is_directory else self._is_wanted(path):
            with self._lock:
                self._saved[path] = time.monotonic()

    def _is_wanted(self, file: Path) -> bool:
        # Editors keep their locks and drafts in hidden files.
        return file.suffix.lower() in self._suffixes and not file.name.startswith(".")

    def _schedule(self, folder: Path, recursive: bool) -> None:
        if (folder, recursive) not in self._watches and folder.is_dir():
            watch = self._observer.schedule(self, str(folder), recursive=recursive, event_filter=_SAVES)
            self._watches[folder, recursive] = watch

    def _arrived(self, tree: Path) -> list[Path]:
        """The folder is new or has been replaced, and its files came before any watch on it."""
        if stale := self._watches.pop((tree, True), None):
            self._observer.unschedule(stale)
        self._schedule(tree, recursive=True)
        return list(tree.rglob("*"))
