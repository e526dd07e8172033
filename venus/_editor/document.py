"""The open file: its world, the selection, and the one way in which panels change it."""

import logging
import os
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path
from typing import Any

from venus import GameObject, Problem, SceneError, UIObject, World
from venus._editor.catalog import Catalog

Object = GameObject | UIObject
_log = logging.getLogger("venus")
_NOTICE_SECONDS = 8


class Document:
    def __init__(self, world: World, root: Path) -> None:
        self.world, self.editing, self.root = world, world.editing, root
        self.catalog = Catalog(self.editing)
        self.path: Path | None = None
        self.problems: tuple[Problem, ...] = ()
        """Why the file does not open. While there are any, the world's objects are not the file's."""
        self.conflict = False
        """Whether the file has changed on disk, while there are edits here."""
        self.selection: dict[Object, None] = {}
        self.version = self.tree_version = 0
        """These count all changes, and those that may have changed the tree."""
        self._notice = "", False, 0.0
        self._stamp: object = None
        self._data: dict[Object, dict[str, Any]] = {}

    @property
    def modified(self) -> bool:
        return not self.problems and self.editing.modified

    @property
    def label(self) -> str:
        if not self.path:
            return "Untitled"
        return (self.path.relative_to(self.root) if self.path.is_relative_to(self.root) else self.path).as_posix()

    @property
    def primary(self) -> Object | None:
        """The one that was selected last."""
        return next(reversed(self.selection), None)

    @property
    def notice(self) -> tuple[str, bool]:
        """What came of the latest command, and whether that is a refusal."""
        text, is_error, since = self._notice
        return (text, is_error) if time.monotonic() - since < _NOTICE_SECONDS else ("", False)

    def say(self, text: str, is_error: bool = False) -> None:
        self._notice = text, is_error, time.monotonic()

    def data(self, of: Object) -> dict[str, Any]:
        """Its `get`, which is not to be changed."""
        if of not in self._data:
            self._data[of] = of.get() or {}
        return self._data[of]

    def select(self, *objects: Object) -> None:
        self.selection = dict.fromkeys(objects)

    def toggle(self, one: Object) -> None:
        if one in self.selection:
            del self.selection[one]
        else:
            self.selection[one] = None

    def outermost(self) -> list[Object]:
        """The selection, less what goes along with a selected ancestor."""
        return [each for each in self.selection if not any(map(self.selection.__contains__, ancestors(each)))]

    @contextmanager
    def edit(self, gesture: Hashable = None, tree: bool = False) -> Iterator[None]:
        """One undo, or a part of that of a gesture. If anything in it is refused, none of it is done."""
        try:
            with self.editing.transaction(gesture):
                yield
        except ValueError as refusal:
            self.say(str(refusal), is_error=True)
        else:
            self.say("")
        self._changed(tree)

    def abandon(self, gesture: Hashable) -> None:
        """Takes back what a gesture has done so far."""
        if self.editing.abandon(gesture):
            self._changed(tree=False)

    def undo(self) -> None:
        self._changed(self.world.undo())

    def redo(self) -> None:
        self._changed(self.world.redo())

    def open(self, path: Path) -> None:
        self.selection, self.conflict, self.problems = {}, False, ()
        try:
            self.world.load_scene(path)
            self.path = self.editing.path
        except SceneError as error:
            self.path, self.problems = self.root / path, error.problems
            _log.error("%s", error)
        self._stamp = self._stat()
        self._changed(tree=True)

    def save(self, path: Path | None = None) -> bool:
        """To another `path` only if no file is there."""
        target = path or self.path
        assert target and not self.problems
        try:
            if target != self.path and os.path.lexists(target):
                raise ValueError(f"{target.name} exists already; choose another name")
            target.parent.mkdir(parents=True, exist_ok=True)
            self.world.save_scene(target)
        except (ValueError, OSError) as error:
            self.say(f"Not saved: {error}", is_error=True)
            return False
        self.path, self.conflict = target, False
        self._stamp = self._stat()
        self.say(f"Saved {self.label}")
        return True

    def rescue(self) -> Path | None:
        """For an end that no one was asked about: puts unsaved edits in a new file, which no game would load."""
        stem = self.path or self.root / "untitled.yaml"
        content = self._latest_content()
        for folder, number in product((stem.parent, self.root), range(1, 100)):
            path = folder / f"{stem.name}.unsaved-{number}"
            with suppress(OSError):
                if content is not None:
                    with path.open("xb") as file:
                        file.write(content)
                    return path
        return None

    def _latest_content(self) -> bytes | None:
        """Of the last step that can be saved, unless that has been."""
        while self.modified:
            with suppress(ValueError):
                return self.editing.content()
            if not self.world.undo():
                break
        return None

    def poll(self) -> None:
        """Takes in a change to the file, unless that would lose edits."""
        if not self.path or (stamp := self._stat()) == self._stamp:
            return
        self._stamp = stamp
        with suppress(OSError):
            changed = bool(self.problems) or self.editing.changed_on_disk(self.path)
            self.conflict = changed and self.modified
            if changed and not self.modified:
                paths = [each.path for each in self.selection]
                self.open(self.path)
                self.select(*filter(None, (self.world.find(each) for each in paths if each and not self.problems)))
                self.say(f"Read {self.label} again, since it changed on disk")

    def _stat(self) -> object:
        with suppress(OSError):
            if self.path:
                status = self.path.stat()
                return status.st_mtime_ns, status.st_size
        return None

    def _changed(self, tree: bool) -> None:
        self.version += 1
        self._data.clear()
        if tree:
            self.tree_version += 1
            self.select(*(each for each in self.selection if each.exists))


def ancestors(of: Object) -> Iterator[Object]:
    while parent := of.parent:
        yield (of := parent)


def walk(objects: list[Object]) -> Iterator[Object]:
    """Each with all below it, in the tree's order."""
    pending = objects[::-1]
    while pending:
        yield (one := pending.pop())
        pending += reversed(one.children)
