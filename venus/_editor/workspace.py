"""The panels in their places, the menu bar and the shortcuts."""

from collections.abc import Callable, Iterator, Set
from contextlib import contextmanager
from pathlib import Path

from imgui_bundle import imgui
from imgui_bundle.imguizmo import im_guizmo

from venus import UIObject
from venus._editor import actions, look, menus
from venus._editor.browser import Browser
from venus._editor.dialogs import Dialogs
from venus._editor.document import Document
from venus._editor.dragging import Dragging
from venus._editor.look import Icon, Rect, em
from venus._editor.menus import item
from venus._editor.output import Output
from venus._editor.properties import Properties
from venus._editor.scene_view import SceneView
from venus._editor.solids import Solids
from venus._editor.stage import Shot
from venus._editor.tree import Tree
from venus._editor.trial import Trial
from venus._editor.ui_view import UIView

_Flags = imgui.WindowFlags_
_FIXED = _Flags.no_decoration | _Flags.no_move | _Flags.no_bring_to_front_on_focus | _Flags.no_nav_focus
_GAP = 2
_HINTS = {
    False: "Drag to orbit, Shift-drag to pan, right-drag and WASD to fly, F to frame the selection",
    True: "Drag an object to move it, and its grips to resize it",
}


class Workspace:
    def __init__(self, document: Document, solids: Solids, output: Output, trial: Trial) -> None:
        self._document, self._output, self._trial, drags = document, output, trial, Dragging()
        self._dialogs, self._tree = Dialogs(document), Tree(document, drags)
        self._properties, self._browser = Properties(document, drags, self._open), Browser(document, drags, self._open)
        self._scene, self._ui = SceneView(document, drags, solids), UIView(document, drags)
        self._shows_ui = False
        self._sizes = {"left": 15.5, "right": 23.0, "files": 13.0, "output": 6.5}
        """In ems."""
        self._seen_file: object = ()
        self._seen_object: object = None
        self._later: list[Callable[[], None]] = []
        self.is_done = False

    def close(self) -> None:
        self._dialogs.unless_unsaved(lambda: setattr(self, "is_done", True))

    def draw(self, held: Set[str]) -> Shot | None:
        document = self._document
        im_guizmo.begin_frame()
        # Another file is opened between frames, never under a panel that is drawing this one.
        while self._later:
            self._later.pop()()
        self._follow()
        self._shortcuts()
        self._menu_bar()
        size, bar = imgui.get_io().display_size, imgui.get_frame_height()
        top, height = bar + _GAP, size.y - 2 * (bar + _GAP)
        left, right = (round(min(em(self._sizes[name]), size.x * 0.36)) for name in ("left", "right"))
        files = round(min(em(self._sizes["files"]), height * 0.7))
        lines = (
            round(min(em(self._sizes["output"]), height * 0.6)) if self._output.lines and not document.problems else 0
        )
        x, width = left + _GAP, max(size.x - left - right - 2 * _GAP, 1)
        with _panel("tree", (0, top, left, height - files - _GAP)):
            if not document.problems and self._tree.draw():
                self._scene.focus()
        with _panel("files", (0, top + height - files, left, files)):
            self._browser.draw(self._scene.spot)
        shot = self._middle((x, top, width, height - lines - _GAP * bool(lines)), held)
        if lines:
            with _panel("output", (x, top + height - lines, width, lines)):
                self._output.draw()
            self._splitter("output", (x, top + height - lines - _GAP, width, _GAP), -1)
        with _panel("properties", (size.x - right, top, right, height), scrolls=True):
            if not document.problems:
                self._properties.draw()
        self._status((0, size.y - bar, size.x, bar))
        self._splitter("left", (left, top, _GAP, height), 1)
        self._splitter("right", (size.x - right - _GAP, top, _GAP, height), -1)
        self._splitter("files", (0, top + height - files - _GAP, left, _GAP), -1)
        self._dialogs.draw()
        return shot

    def _open(self, path: Path) -> None:
        def load() -> None:
            self._output.lines.clear()
            self._document.catalog.forget()
            self._document.open(path)

        self._dialogs.unless_unsaved(lambda: self._later.append(load))

    def _follow(self) -> None:
        """The view goes to a file that has been opened, and to the tree of an object that has been selected."""
        document, world = self._document, self._document.world
        if not document.problems and self._seen_file != document.editing.path:
            self._seen_file = document.editing.path
            self._shows_ui = bool(world.roots) and isinstance(world.roots[0], UIObject)
            self._scene.focus()
        if document.primary and document.primary != self._seen_object:
            self._shows_ui = isinstance(document.primary, UIObject)
        self._seen_object = document.primary

    def _middle(self, rect: Rect, held: Set[str]) -> Shot | None:
        document, (x, y, width, height) = self._document, rect
        if document.problems:
            with _panel("mistakes", rect, scrolls=True):
                look.wrapped(f"{Icon.ALERT}  {document.label} cannot be opened. Mend it in a text editor.")
                imgui.separator()
                for problem in document.problems[:200]:
                    look.wrapped(str(problem), look.WARNING if problem.is_warning else look.ERROR)
                if imgui.button("Try again") and document.path:
                    self._open(document.path)
            return None
        row = imgui.get_frame_height() + em(0.5)
        with _panel("toolbar", (x, y, width, row), padding=0.25):
            for label, ui in (("3D", False), ("UI", True)):
                self._shows_ui = ui if look.switch(f" {label} ", self._shows_ui == ui) else self._shows_ui
                imgui.same_line(0, em(0.8) if ui else 2)
            (self._ui if self._shows_ui else self._scene).toolbar()
        y, height = y + row, height - row
        if document.conflict and document.path:
            with _panel("conflict", (x, y, width, row), padding=0.25):
                if imgui.button("Save as..."):
                    self._dialogs.save_as()
                imgui.same_line()
                if imgui.button("Reload"):
                    self._open(document.path)
                imgui.same_line()
                imgui.text_colored(look.WARNING, f"{Icon.ALERT}  The file has changed on disk.")
            y, height = y + row, height - row
        rect = round(x), round(y), round(width), max(round(height), 1)
        imgui.set_next_window_bg_alpha(0)
        with _panel("view", rect, padding=0):
            return self._ui.draw(rect) if self._shows_ui else self._scene.draw(rect, held)

    def _menu_bar(self) -> None:
        document, dialogs, is_open = self._document, self._dialogs, not self._document.problems
        if not imgui.begin_main_menu_bar():
            return
        if imgui.begin_menu("File"):
            for folder in ("scenes", "prefabs"):
                if item(f"New {folder[:-1]}..."):
                    dialogs.new(folder)
            if name := menus.file_menu("Open scene", list(document.catalog.files("scenes"))):
                self._open(document.catalog.files("scenes")[name])
            if name := menus.file_menu("Open prefab", list(document.catalog.files("prefabs"))):
                self._open(document.catalog.files("prefabs")[name])
            imgui.separator()
            if item("Save", "Ctrl+S", is_open):
                dialogs.save()
            if item("Save as...", "Ctrl+Shift+S", is_open):
                dialogs.save_as()
            if item("Reload", "", bool(document.path)) and document.path:
                self._open(document.path)
            imgui.separator()
            if item("Quit", "Ctrl+Q"):
                self.close()
            imgui.end_menu()
        if imgui.begin_menu("Edit", is_open):
            if item("Undo", "Ctrl+Z", document.editing.can_undo):
                document.undo()
            if item("Redo", "Ctrl+Y", document.editing.can_redo):
                document.redo()
            imgui.separator()
            if menus.object_items(document):
                self._tree.rename()
            imgui.end_menu()
        if imgui.begin_menu("Add", is_open):
            parent = actions.container(document) if self._shows_ui else None
            menus.add_items(document, parent, self._shows_ui, self._scene.spot)
            imgui.end_menu()
        imgui.set_cursor_pos_x(max((imgui.get_window_width() - em(4)) / 2, imgui.get_cursor_pos_x()))
        label = f"{Icon.STOP}  Stop" if self._trial.is_running else f"{Icon.PLAY}  Play"
        if look.switch(label, self._trial.is_running, "Run the scene as it is here, saved or not (F5)") and is_open:
            self._trial.toggle()
        imgui.end_main_menu_bar()

    def _shortcuts(self) -> None:
        document, key, pressed = self._document, imgui.Key, imgui.is_key_chord_pressed
        ctrl, shift = key.mod_ctrl.value, key.mod_shift.value
        if self._dialogs.is_open:
            return
        keys: dict[int, Callable[[], None]] = {ctrl | key.q: self.close}
        if not document.problems:
            keys |= {ctrl | key.s: self._dialogs.save, ctrl | shift | key.s: self._dialogs.save_as}
            keys[key.f5] = self._trial.toggle
        if not document.problems and look.keys_are_free():
            keys |= {ctrl | key.z: document.undo, ctrl | key.y: document.redo, ctrl | shift | key.z: document.redo}
            keys |= {ctrl | key.a: self._tree.select_all, key.f2: self._tree.rename, key.f: self._scene.focus}
            keys |= {ctrl | key.d: lambda: actions.duplicate(document), key.delete: lambda: actions.delete(document)}
        for chord, command in keys.items():
            if pressed(chord):
                command()

    def _status(self, rect: Rect) -> None:
        document = self._document
        text, is_error = document.notice
        with _panel("status", rect, padding=0.25):
            imgui.text_colored(look.WARNING if document.modified else look.DIM, f" {_with_star(document)}")
            imgui.same_line(0, em(2))
            color = look.ERROR if is_error else look.TEXT if text else look.DIM
            imgui.text_colored(color, text.partition("\n")[0] or _HINTS[self._shows_ui] * (not document.problems))
            look.tip(text)

    def _splitter(self, name: str, rect: Rect, sign: int) -> None:
        x, y, width, height = rect
        upright, more = width < height, 2
        imgui.set_next_window_bg_alpha(0)
        with _panel(f"{name} edge", (x - more, y - more, width + 2 * more, height + 2 * more), padding=0, front=True):
            imgui.invisible_button("edge", (width + 2 * more, height + 2 * more))
            if imgui.is_item_hovered() or imgui.is_item_active():
                imgui.set_mouse_cursor(imgui.MouseCursor_.resize_ew if upright else imgui.MouseCursor_.resize_ns)
            if imgui.is_item_active():
                moved = imgui.get_io().mouse_delta
                self._sizes[name] = max(self._sizes[name] + sign * (moved.x if upright else moved.y) / em(), 4)


def window_title(document: Document) -> str:
    return f"{_with_star(document)} - Venus editor"


def _with_star(document: Document) -> str:
    return document.label + " *" * document.modified


@contextmanager
def _panel(name: str, rect: Rect, padding: float = 0.55, scrolls: bool = False, front: bool = False) -> Iterator[None]:
    imgui.set_next_window_pos(rect[:2])
    imgui.set_next_window_size(rect[2:])
    flags = _FIXED & ~_Flags.no_scrollbar if scrolls else _FIXED | _Flags.no_scroll_with_mouse
    flags |= _Flags.no_focus_on_appearing
    imgui.push_style_var(imgui.StyleVar_.window_padding, (em(padding), em(padding)))
    imgui.push_style_var(imgui.StyleVar_.window_min_size, (1, 1))
    imgui.begin(name, None, flags & ~_Flags.no_bring_to_front_on_focus if front else flags)
    imgui.pop_style_var(2)
    yield
    imgui.end()
