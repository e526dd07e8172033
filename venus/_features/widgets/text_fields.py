"""The selected text field: its keys, its clicks and where its caret is."""

from bisect import bisect_left
from collections.abc import Collection

from venus._features.widgets import editing
from venus._features.widgets.components import TEXT_FIELD
from venus._features.widgets.editing import Editing
from venus._features.widgets.kit import Kit
from venus._features.widgets.state import Editor
from venus._features.widgets.surroundings import Point
from venus._scene.columns import Component

PADDING = 12
_BLINK, _DOUBLE_CLICK = 0.53, 0.4
_SUBMITS = ("enter", "keypad_enter", "gamepad_a")


class TextFields:
    def __init__(self, kit: Kit) -> None:
        self._kit = kit

    def editor_of(self, field: Component) -> Editor | None:
        """None unless it is the selected one. A value that a script has set starts it afresh."""
        state = self._kit.state
        if state.selected.widget != field.node.id or not field["enabled"]:
            return None
        now = state.editor and state.editor.now
        if not now or now.value != field["value"] or max(now.caret, now.anchor) > len(now.value):
            state.editor = editing.start(field["value"])
        return state.editor

    def places(self, field: Component, editor: Editor) -> tuple[float, float]:
        """The x of its caret and of its anchor, from where its text starts. It scrolls to show the caret."""
        kit, now = self._kit, editor.now
        carets = kit.typesetter.carets(now.value, kit.style(look := kit.look(field)))
        caret, anchor = (carets[bisect_left(carets, (index,))][1] for index in (now.caret, now.anchor))
        width = max(kit.measure(now.value, look)[0], carets[0][1], carets[-1][1])
        room = max(kit.layout.room(field.node)[0] - 2 * PADDING, 0)
        editor.offset = max(min(max(editor.offset, caret - room), caret, width - room), 0)
        return caret, anchor

    def is_lit(self, editor: Editor) -> bool:
        return editor.idle % (2 * _BLINK) < _BLINK

    def tick(self, seconds: float) -> None:
        field = self._kit.usable(self._kit.state.selected.widget, (TEXT_FIELD,))
        if field and (editor := self.editor_of(field)):
            self.places(field, editor)
            was_lit = self.is_lit(editor)
            editor.idle += seconds
            if was_lit != self.is_lit(editor):
                self._kit.layout.repaint(field.node)

    def point(self, field: Component, at: Point, is_press: bool) -> None:
        """A press puts the caret, a second marks a word and a third all. A drag marks."""
        kit, editor = self._kit, self.editor_of(field)
        if not editor:
            return
        self.places(field, editor)
        x, line = kit.layout.to_local(field.node, at)[0] - PADDING + editor.offset, self._editing(field, editor)
        carets = kit.typesetter.carets(editor.now.value, kit.style(kit.look(field)))
        index = min(carets, key=lambda each: abs(each[1] - x))[0]
        if is_press:
            is_again = editor.clicks and editor.idle < _DOUBLE_CLICK and line.span[0] <= index <= line.span[1]
            editor.clicks = editor.clicks % 3 + 1 if is_again else 1
        if editor.clicks <= 1:
            line.put_caret(index, extend=not is_press or _holds(kit.state.keys, "shift"))
        elif is_press and editor.clicks == 2:
            line.mark_word(index)
        elif is_press:
            line.mark(0, len(editor.now.value))
        kit.layout.repaint(field.node)

    def type(self, field: Component, text: str) -> None:
        if editor := self.editor_of(field):
            self._editing(field, editor).insert(text, "type")
            self._commit(field, editor)

    def key(self, field: Component, key: str, is_repeat: bool) -> bool:
        """Gives whether it has a use for the key."""
        kit, editor = self._kit, self.editor_of(field)
        if not editor:
            return False
        if key in _SUBMITS:
            if not is_repeat:
                kit.send(field.node, "venus:submitted", field["value"])
            return True
        line, keys = self._editing(field, editor), kit.state.keys
        shift, alt = _holds(keys, "shift"), _holds(keys, "alt")
        # AltGr, which types letters, reads as Ctrl and Alt on Windows.
        command = (_holds(keys, "ctrl") and not alt) or _holds(keys, "super")
        if shift and key in ("insert", "delete") and not command:
            command, shift, key = True, False, "v" if key == "insert" else "x"
        if key in ("left", "right"):
            line.step(key == "right", command or alt, shift)
        elif key in ("home", "end"):
            line.put_caret(len(editor.now.value) * (key == "end"), shift)
        elif key in ("backspace", "delete"):
            line.erase(key == "delete", command or alt)
        elif not (command and self._shortcut(line, editor, key, shift)):
            return key == "space"
        self._commit(field, editor)
        return True

    def _shortcut(self, line: Editing, editor: Editor, key: str, shift: bool) -> bool:
        clipboard = self._kit.around.devices.clipboard
        if key == "a":
            line.mark(0, len(editor.now.value))
        elif key in ("c", "x", "insert"):
            if line.marked:
                clipboard.copy(line.marked)
            if key == "x":
                line.insert("", "cut")
        elif key == "v":
            if clipboard.text:
                line.insert(clipboard.text, "paste")
        elif key in ("z", "y"):
            line.travel(back=key == "z" and not shift)
        else:
            return False
        return True

    def _editing(self, field: Component, editor: Editor) -> Editing:
        return Editing(editor, self._kit.typesetter, field["max_length"])

    def _commit(self, field: Component, editor: Editor) -> None:
        editor.clicks = 0
        self._kit.layout.repaint(field.node)
        self._kit.change(field, editor.now.value)


def _holds(keys: Collection[str], modifier: str) -> bool:
    return f"left_{modifier}" in keys or f"right_{modifier}" in keys
