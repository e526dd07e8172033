"""Which widget is selected, as modals come and go."""

from collections.abc import Iterator

from venus._features.widgets.components import CONTROLS, DRAGGABLE, DROP_TARGET, SCROLL, TEXT_FIELD, TOOLTIP
from venus._features.widgets.kit import Kit
from venus._features.widgets.scrolls import Scrolls
from venus._features.widgets.state import Tip
from venus._scene.node import Node

SELECTABLE = (*CONTROLS, SCROLL, DRAGGABLE, DROP_TARGET)
_MOST_REMEMBERED = 64


def is_within(node: Node, top: Node | None) -> bool:
    return top is None or top in node.lineage()


class Selection:
    def __init__(self, kit: Kit, scrolls: Scrolls) -> None:
        self._kit, self._scrolls = kit, scrolls

    @property
    def node(self) -> Node | None:
        return self._kit.find(self._kit.state.selected.widget)

    def select(self, node: Node | None, reveal: bool = True) -> None:
        """It ignores one outside the modal."""
        kit, state = self._kit, self._kit.state
        if node and not is_within(node, kit.layout.modal()):
            return
        if (id := node.id if node else 0) != state.selected.widget:
            state.selected.widget, state.editor, state.open, state.pressed = id, None, None, 0
            if state.tip and not state.tip.at:  # It came with the selection.
                state.tip = None
            kit.restyle()
        if node and reveal and kit.graph.is_live(node):
            self._scrolls.reveal(node)
        self.hand_over_focus()

    def move_to(self, node: Node | None) -> None:
        """For a key."""
        if node:
            self.select(node)
            tooltip = next(self._kit.above(node, (TOOLTIP,)), None)
            self._kit.state.tip = Tip(tooltip.node.id, None) if tooltip else None

    def sync(self) -> None:
        kit, selected = self._kit, self._kit.state.selected
        modal = kit.layout.modal()
        if (modal.id if modal else 0) != selected.modal:
            self._change_modal(modal)
        elif (selected.widget and not self.node) or (self.node and not self._can_hold(self.node)):
            self.select(next(self.candidates(), None) if modal else None)
        if selected.carried and not kit.usable(selected.carried, (DRAGGABLE,)):
            selected.carried = 0

    def hand_over_focus(self) -> None:
        """A text field has the input focus while it is selected, as has an open list, or what a key is carrying."""
        kit, state = self._kit, self._kit.state
        is_typing = kit.usable(state.selected.widget, (TEXT_FIELD,)) is not None
        wanted = self.node if is_typing or state.open or state.selected.carried else None
        kit.around.devices.clipboard.is_wanted = is_typing
        if (wanted.id if wanted else 0) != state.focus:
            holder = kit.around.devices.focus()
            if wanted or not holder or holder.id == state.focus:
                kit.around.devices.set_focus(wanted)
            state.focus = wanted.id if wanted else 0

    def candidates(self) -> Iterator[Node]:
        """Those that a key can move to, in the order of the tree."""
        kit = self._kit
        carried = kit.usable(kit.state.selected.carried, (DRAGGABLE,))
        pending = [kit.layout.modal() or kit.graph.trees[True].top]
        while pending:
            node = pending.pop()
            if carried:
                target = kit.usable(node.id, (DROP_TARGET,))
                is_one = node is carried.node or (target is not None and target["group"] == carried["group"])
            else:
                is_one = node.id in kit.nodes and self._is_stop(node)
            if is_one:
                yield node
            pending += [child for child in reversed(node.children or {}) if kit.graph.is_live(child)]

    def _is_stop(self, node: Node) -> bool:
        """A scroll is one only if there is no other way to see all of it."""
        kit = self._kit
        if kit.usable(node.id, CONTROLS) or kit.usable(node.id, (DRAGGABLE,)):
            return True
        scroll = kit.usable(node.id, (SCROLL,))
        inside = (each for each in node.subtree() if kit.usable(each.id, (*CONTROLS, DRAGGABLE)))
        return scroll is not None and self._scrolls.settle(scroll) > 0 and next(inside, None) is None

    def _can_hold(self, node: Node) -> bool:
        return any(each.kind in SELECTABLE for each in node.components) and is_within(node, self._kit.layout.modal())

    def _change_modal(self, modal: Node | None) -> None:
        selected, id = self._kit.state.selected, modal.id if modal else 0
        left, selected.modal, selected.carried = selected.modal, id, 0
        self._kit.state.tip = None
        # Several pages may have gone at once, so it goes back through each.
        trail, step = dict(selected.before), left
        while step in trail:
            widget, step = trail.pop(step)
            node = self._kit.find(widget)
            if step == id:
                selected.before = trail
                self.select(
                    node if node and is_within(node, modal) else next(self.candidates(), None) if modal else None
                )
                return
        selected.before = dict([*selected.before.items()][-_MOST_REMEMBERED:])
        if modal:
            selected.before[id] = selected.widget, left
        self.select(next(self.candidates(), None) if modal else None)
