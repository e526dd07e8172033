"""Works widgets by keyboard and by gamepad."""

from venus._features.widgets.actions import Actions
from venus._features.widgets.components import CONTROLS, DRAGGABLE, SCROLL, SLIDER, TEXT_FIELD
from venus._features.widgets.dropdowns import Dropdowns
from venus._features.widgets.kit import Kit
from venus._features.widgets.navigation import DIRECTIONS, nearest
from venus._features.widgets.pointing import Pointing
from venus._features.widgets.scrolls import NOTCH, Scrolls, axis_of
from venus._features.widgets.selection import Selection
from venus._features.widgets.state import OpenList, Repeat
from venus._features.widgets.text_fields import TextFields
from venus._scene.columns import Component
from venus._scene.node import Node

_PRESSES, _CANCELS = ("enter", "keypad_enter", "space", "gamepad_a"), ("escape", "gamepad_b")
_PAD = {f"gamepad_{each}": each for each in DIRECTIONS}
_PAGES = {"page_up": -1, "page_down": 1}
_ENDS = {"home": -1, "end": 1}
_STICK, _PUSHED, _LET_GO, _DEAD_ZONE = "stick", 0.5, 0.35, 0.2
# In seconds. A keyboard repeats by itself.
_FIRST_REPEAT, _NEXT_REPEAT = 0.4, 0.09
_STICK_SPEED, _PAGE_SHARE, _PAGE_ROWS = 900, 0.9, 8


class Keys:
    def __init__(
        self,
        kit: Kit,
        selection: Selection,
        actions: Actions,
        scrolls: Scrolls,
        lists: Dropdowns,
        fields: TextFields,
        pointing: Pointing,
    ) -> None:
        self._kit, self._selection, self._actions, self._pointing = kit, selection, actions, pointing
        self._scrolls, self._lists, self._fields = scrolls, lists, fields

    def run(self, seconds: float) -> None:
        state, devices = self._kit.state, self._kit.around.devices
        if state.repeat:
            state.repeat.wait -= seconds
        has_pressed = False
        for change in devices.changes():
            if isinstance(change, str):
                # The Space that pressed a button is not typed into a field that the press has selected.
                if change == " " and has_pressed:
                    has_pressed = False
                elif self._may_listen() and (field := self._kit.usable(state.selected.widget, (TEXT_FIELD,))):
                    self._fields.type(field, change)
            else:
                if change[0] == "space" and change[1]:
                    has_pressed = not self._kit.usable(state.selected.widget, (TEXT_FIELD,))
                self._take(*change)
        if state.keys:  # A restore, or a scene with no widgets, may have hidden a release.
            held = devices.held()
            for key in [each for each in state.keys if each not in held]:
                self._take(key, 0)
        if state.stick != (0, 0) or state.repeat:
            self._follow_stick()
        if state.repeat and state.repeat.wait <= 0:
            state.repeat.wait = _NEXT_REPEAT
            self._key(f"gamepad_{state.repeat.direction}", is_repeat=True)
        x, y = (amount * (abs(amount) > _DEAD_ZONE) * _STICK_SPEED * seconds for amount in state.right_stick)
        if (x or y) and self._selection.node:
            self._scrolls.move_any(self._scrolls_in_reach(), (x, -y))

    def _take(self, name: str, value: float) -> None:
        state = self._kit.state
        if name in ("wheel", "wheel_x"):
            self._pointing.turn_wheel((0, -value) if name == "wheel" else (value, 0))
        elif name in ("left_stick_x", "left_stick_y"):
            state.stick = (value, state.stick[1]) if name.endswith("x") else (state.stick[0], value)
        elif name in ("right_stick_x", "right_stick_y"):
            x, y = state.right_stick
            state.right_stick = (value, y) if name.endswith("x") else (x, value)
        elif name.startswith("mouse_") or name.endswith("_trigger"):
            return
        elif value:
            if not (is_repeat := name in state.keys):
                state.keys.append(name)
                state.repeat = Repeat(name, _PAD[name], _FIRST_REPEAT) if name in _PAD else state.repeat
            self._key(name, is_repeat)
        elif name in state.keys:
            state.keys.remove(name)
            state.pressed = 0 if name in _PRESSES else state.pressed
            state.repeat = None if state.repeat and state.repeat.source == name else state.repeat

    def _follow_stick(self) -> None:
        state = self._kit.state
        (x, y), held = state.stick, state.repeat if state.repeat and state.repeat.source == _STICK else None
        pushes = {"left": -x, "right": x, "up": y, "down": -y}
        if held and pushes.get(held.direction, 0) >= _LET_GO:
            return
        direction = max(pushes, key=pushes.__getitem__)
        if pushes[direction] >= _PUSHED and (held or not state.repeat):
            state.repeat = Repeat(_STICK, direction, _FIRST_REPEAT)
            self._key(f"gamepad_{direction}", is_repeat=False)
        elif held:
            state.repeat = None

    def _may_listen(self) -> bool:
        """Not while a script has the input focus, as one does to rebind a key."""
        kit, state = self._kit, self._kit.state
        self._selection.sync()
        holder = kit.around.devices.focus()
        if holder and holder.id != state.selected.widget and kit.usable(holder.id, (TEXT_FIELD,)):
            self._selection.select(holder)
        return not holder or holder.id == state.focus

    def _key(self, key: str, is_repeat: bool) -> None:
        kit, state = self._kit, self._kit.state
        if not self._may_listen():
            return
        node, direction = self._selection.node, _PAD.get(key, key)
        control = kit.usable(state.selected.widget, CONTROLS)
        if opened := self._lists.opened():
            self._in_list(opened[1], direction, is_repeat)
        elif control and control.kind is TEXT_FIELD and self._fields.key(control, key, is_repeat):
            pass
        elif node is None:
            if state.selected.modal and (direction in DIRECTIONS or key == "tab"):
                self._selection.move_to(next(self._selection.candidates(), None))
        elif direction in DIRECTIONS:
            self._go(node, control, direction)
        elif key == "tab":
            self._tab(node)
        elif key in _PAGES or key in _ENDS:
            self._jump(control, key)
        elif key in _PRESSES and not is_repeat:
            self._press(node, control)
        elif key in _CANCELS:
            self._cancel(control)
        kit.restyle()

    def _in_list(self, listed: OpenList, key: str, is_repeat: bool) -> None:
        moves = {"up": -1, "down": 1, "page_up": -_PAGE_ROWS, "page_down": _PAGE_ROWS, "home": -(10**9), "end": 10**9}
        if key in moves:
            self._lists.highlight(listed.highlight + moves[key])
        elif key in _PRESSES and not is_repeat:
            self._lists.pick()
        elif key in (*_CANCELS, "tab"):
            self._lists.close()

    def _go(self, node: Node, control: Component | None, direction: str) -> None:
        kit, (axis, sign) = self._kit, DIRECTIONS[direction]
        if control and control.kind is SLIDER and axis == 0:
            self._actions.nudge(control, sign)
            return
        scroll = kit.usable(node.id, (SCROLL,))
        if not (scroll and axis_of(scroll) == axis and self._scrolls.move_to(scroll, scroll["value"] + sign * NOTCH)):
            self._selection.move_to(nearest(kit, node, direction, self._selection.candidates()))

    def _tab(self, node: Node) -> None:
        kit, stops = self._kit, list(self._selection.candidates())
        if not stops:
            return
        backwards = "left_shift" in kit.state.keys or "right_shift" in kit.state.keys
        if node not in stops:  # It has been disabled.
            wanted = {node, *stops}
            stops = [each for each in kit.graph.trees[True].top.subtree() if each in wanted]
        self._selection.move_to(stops[(stops.index(node) + (-1 if backwards else 1)) % len(stops)])

    def _jump(self, control: Component | None, key: str) -> None:
        if control and control.kind is SLIDER and key in _ENDS:
            self._kit.change(control, control["max" if key == "end" else "min"])
            return
        for scroll in self._scrolls_in_reach():
            page = self._kit.layout.room(scroll.node)[axis_of(scroll)] * _PAGE_SHARE
            by = _PAGES[key] * page if key in _PAGES else _ENDS[key] * 1e15
            if scroll["enabled"] and self._scrolls.move_to(scroll, scroll["value"] + by):
                return

    def _scrolls_in_reach(self) -> list[Component]:
        """Those round the selection, or else those of the dialog that it is in."""
        kit = self._kit
        found, modal = list(kit.above(self._selection.node, (SCROLL,))), kit.layout.modal()
        return found or [
            each for node in (modal.subtree() if modal else ()) if (each := kit.usable(node.id, (SCROLL,)))
        ]

    def _press(self, node: Node, control: Component | None) -> None:
        kit, selected = self._kit, self._kit.state.selected
        if carried := kit.usable(selected.carried, (DRAGGABLE,)):
            selected.carried = 0
            self._selection.select(carried.node, reveal=False)
            if node is not carried.node:
                self._actions.drop(carried, node)
        elif control:
            kit.state.pressed, kit.state.tip = node.id, None
            self._actions.press(control)
        elif kit.usable(node.id, (DRAGGABLE,)):
            selected.carried, kit.state.tip = node.id, None
        if kit.state.open or selected.carried:
            self._selection.hand_over_focus()

    def _cancel(self, control: Component | None) -> None:
        """The focus is handed back only after the frame, so that scripts do not take the key for theirs too."""
        state = self._kit.state
        if state.selected.carried:
            state.selected.widget, state.selected.carried = state.selected.carried, 0
        elif control and control.kind is TEXT_FIELD:
            state.selected.widget, state.editor = 0, None
        state.tip = None
