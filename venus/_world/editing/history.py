"""The steps that an edit world can undo and redo."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count

from venus._base.errors import Refusal
from venus._scene.node import Node
from venus._world.editing.edits import Bench, Edit, Move, Presence, Revision, place_of


@dataclass
class _Step:
    edits: list[Edit]
    mark: int
    """Stands for the scene as it is after this step."""
    merge: Hashable


class History:
    def __init__(self, bench: Bench, changed: Callable[[Node], None]) -> None:
        """`changed` hears of each object that an edit, an undo or a redo has left in the world."""
        self.bench, self._changed = bench, changed
        self.done: list[_Step] = []
        self.undone: list[_Step] = []
        self._open: list[Edit] | None = None
        self._marks = count(1)
        self._saved = 0
        self._dropped: list[_Step] = []
        """What could be redone before the latest step."""

    @property
    def modified(self) -> bool:
        return self._mark != self._saved

    def mark_saved(self) -> None:
        self._saved = self._mark

    @contextmanager
    def transaction(self, merge: Hashable = None) -> Iterator[list[Edit]]:
        """All inside it is one step, and is taken back if it raises."""
        outer = self._open
        edits = self._open = [] if outer is None else outer
        start = len(edits)
        try:
            yield edits
            for edit in edits if outer is None else ():
                self._require_fit(edit)
        except BaseException:
            self._swap(edits[start:][::-1])
            del edits[start:]
            raise
        finally:
            self._open = outer
        if outer is None and edits:
            self._commit(edits, merge)

    @contextmanager
    def revising(self, node: Node) -> Iterator[None]:
        with self.transaction() as edits:
            edits.append(Revision(node, self.bench.state_of(node)))
            yield

    @contextmanager
    def moving(self, node: Node) -> Iterator[None]:
        with self.revising(node), self.transaction() as edits:
            edits.append(Move(node, place_of(node)))
            yield

    def created(self, node: Node) -> None:
        with self.transaction() as edits:
            edits.append(Presence(node))

    def destroy(self, node: Node) -> None:
        with self.transaction() as edits:
            (presence := Presence(node)).swap(self.bench)
            edits.append(presence)

    def undo(self) -> bool:
        return self._turn(self.done, self.undone, -1)

    def redo(self) -> bool:
        return self._turn(self.undone, self.done, 1)

    def abandon(self, merge: Hashable) -> bool:
        if merge is None or not self.done or self.done[-1].merge != merge:
            return False
        self.undo()
        self.undone, self._dropped = self._dropped, []
        return True

    @property
    def _mark(self) -> int:
        return self.done[-1].mark if self.done else 0

    def _turn(self, source: list[_Step], target: list[_Step], direction: int) -> bool:
        if self._open is not None:
            raise RuntimeError("undo and redo cannot be used inside a transaction")
        if not source:
            return False
        target.append(step := source.pop())
        self._swap(step.edits[::direction])
        for each in (step, *self.done[-1:]):
            each.merge = None
        return True

    def _swap(self, edits: list[Edit]) -> None:
        for edit in edits:
            edit.swap(self.bench)
        self.bench.line_up()
        self._announce(edits)

    def _announce(self, edits: list[Edit]) -> None:
        for node in dict.fromkeys(edit.node for edit in edits if edit.node.slot):
            self._changed(node)

    def _commit(self, edits: list[Edit], merge: Hashable) -> None:
        self._announce(edits)
        mark = self._mark if all(map(self._is_idle, edits)) else next(self._marks)
        if merge is None or not self.done or (last := self.done[-1]).merge != merge:
            self.done.append(_Step(edits, mark, merge))
            self._dropped, self.undone = [] if merge is None else self.undone, []
            return
        # An object's first revision has all that an undo needs, so a long drag takes no more room than a short one.
        revised = {edit.node for edit in last.edits if isinstance(edit, Revision)}
        last.edits += [edit for edit in edits if not (isinstance(edit, Revision) and edit.node in revised)]
        last.mark = mark

    def _require_fit(self, edit: Edit) -> None:
        """A step must not leave what a file could not hold, such as a joint with no body."""
        bench, root = self.bench, edit.node
        if not root.slot or (isinstance(edit, Revision) and edit.other.components == bench.parts_of(root)):
            return
        for node in root.subtree():
            for component in node.components:
                if (placement := component.kind.placement) and (why := placement(component, node.lineage_components())):
                    raise Refusal(f"{node.path}: {why}")

    def _is_idle(self, edit: Edit) -> bool:
        if isinstance(edit, Presence) or not edit.node.slot:
            return False
        return edit.other == (place_of(edit.node) if isinstance(edit, Move) else self.bench.state_of(edit.node))
