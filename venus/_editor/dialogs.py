"""The questions that stand between a command and the loss of an edit."""

from collections.abc import Callable
from pathlib import Path

from imgui_bundle import imgui

from venus._editor import look
from venus._editor.document import Document
from venus._editor.look import em

_NEW_SCENE = """\
objects:
  - name: Camera
    position: [0, 3, 8]
    rotation: [-18, 0, 0]
    components:
      - type: camera
  - name: Sun
    position: [-3, 4, 0]
    rotation: [-50, 30, 0]
    components:
      - type: light
"""
_NEW_PREFAB = "name: Root\n"


class Dialogs:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._body: Callable[[], None] | None = None
        self._title = self._name = self._why = ""
        self._is_due = False

    @property
    def is_open(self) -> bool:
        return self._body is not None

    def unless_unsaved(self, then: Callable[[], None]) -> None:
        """Does that at once, or else once the edits have been saved or given up."""

        def body() -> None:
            look.wrapped(f"{self._document.label} has edits that are not saved.")
            pressed = self._buttons("Save", "Discard")
            if pressed:
                self._body = None
                self.save(then) if pressed == "Save" else then()

        self._ask("Save your edits?", body) if self._document.modified else then()

    def save(self, then: Callable[[], None] = lambda: None) -> None:
        document = self._document
        if not document.path:
            self.save_as(then)
        elif document.save():
            then()
        else:
            self.save_as(then, document.notice[0])

    def save_as(self, then: Callable[[], None] = lambda: None, why: str = "") -> None:
        document = self._document

        def write(path: Path) -> None:
            if not document.save(path):
                raise ValueError(document.notice[0])
            document.catalog.forget()
            then()

        copy = Path(document.label).with_name(f"{Path(document.label).stem}-copy.yaml").as_posix()
        self._ask_name("Save as", copy if document.path else "scenes/main.yaml", write)
        self._why = why

    def new(self, folder: str) -> None:
        def create(path: Path) -> None:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8", newline="\n") as file:
                file.write(_NEW_SCENE if folder == "scenes" else _NEW_PREFAB)
            self._document.catalog.forget()
            self._document.open(path)

        self.unless_unsaved(lambda: self._ask_name(f"New {folder[:-1]}", f"{folder}/new.yaml", create))

    def draw(self) -> None:
        if self._is_due:
            imgui.open_popup("###dialog")
        imgui.set_next_window_pos(imgui.get_main_viewport().get_center(), imgui.Cond_.always, (0.5, 0.45))
        imgui.set_next_window_size((em(28), 0))
        imgui.push_style_var(imgui.StyleVar_.window_padding, (em(1), em(0.8)))
        flags = imgui.WindowFlags_.no_resize | imgui.WindowFlags_.no_move
        if imgui.begin_popup_modal(f"{self._title}###dialog", None, flags)[0]:
            is_new, self._is_due = self._is_due, False
            if is_new:
                imgui.set_keyboard_focus_here()
            if self._body:
                self._body()
            if not self._body:
                imgui.close_current_popup()
            imgui.end_popup()
        imgui.pop_style_var()

    def _ask(self, title: str, body: Callable[[], None]) -> None:
        self._title, self._body, self._why, self._is_due = title, body, "", True

    def _ask_name(self, title: str, name: str, use: Callable[[Path], None]) -> None:
        def body() -> None:
            imgui.set_next_item_width(-1)
            self._name = imgui.input_text("##name", self._name)[1]
            if self._why:
                look.wrapped(self._why, look.ERROR)
            if self._buttons("Save" if title == "Save as" else "Create") and (typed := self._name.strip()):
                self._body = None  # What follows may ask a question of its own.
                try:
                    use(self._document.root / (typed if typed.lower().endswith((".yaml", ".yml")) else f"{typed}.yaml"))
                except (ValueError, OSError) as error:
                    self._body = body
                    self._why = f"{typed}: {error.strerror}" if isinstance(error, OSError) else str(error)

        self._ask(title, body)
        self._name = name

    def _buttons(self, *labels: str) -> str:
        """The one that was pressed. Enter presses the first, and Escape cancels."""
        imgui.dummy((0, em(0.4)))
        entered = imgui.is_key_pressed(imgui.Key.enter, False) or imgui.is_key_pressed(imgui.Key.keypad_enter, False)
        pressed = labels[0] if entered else ""
        for label in labels:
            pressed = label if imgui.button(label, (em(6), 0)) else pressed
            imgui.same_line()
        if imgui.button("Cancel", (em(6), 0)) or imgui.is_key_pressed(imgui.Key.escape):
            self._body, pressed = None, ""
        return pressed
