"""The keyboard and the mouse. They come through GLFW's callbacks, since polling loses a click within one frame."""

from collections.abc import Callable
from functools import partial
from typing import Any

import raylib as rl

from venus import World
from venus._play.console import Console
from venus._play.gamepads import Gamepads
from venus._play.keys import KEYS, MOUSE_BUTTONS

_RELEASE, _PRESS = 0, 1
_CURSOR, _RAW_MOTION, _CURSOR_NORMAL, _CURSOR_DISABLED = 0x33001, 0x33005, 0x34001, 0x34003
_FOCUSED = 0x20001
_SHIFT, _CONTROL, _ALT, _COMMAND = 1, 2, 4, 8
_LONGEST_PASTE = 64 << 10
_MOUSE, _NOWHERE = "mouse", (-1, -1)


class Controls:
    def __init__(self, world: World, on_press: Callable[[str], None], console: Console | None = None) -> None:
        self._console = console
        self._taken: set[str] = set()
        """Keys that went down for the console. They repeat for no one else."""
        self._input, self._on_press, self._gamepads = world.input, on_press, Gamepads(world)
        self._window = rl.glfwGetCurrentContext()
        self._events: list[Callable[[], None]] = []
        self._interruption: BaseException | None = None
        self._cursor: tuple[float, float] | None = None
        self._held: set[str] = set()
        self._locked, self._focused, self._inside = False, True, True
        self.scale = 1.0, 1.0
        """The game's pixels for each of the window's."""
        # Opening under the cursor is not a move, so a screenshot does not depend on where the mouse lies.
        rl.glfwPollEvents()
        self._callbacks = [
            self._hook(rl.glfwSetKeyCallback, "int, int, int, int", self._key),
            self._hook(rl.glfwSetCharCallback, "unsigned", self._letter),
            self._hook(rl.glfwSetMouseButtonCallback, "int, int, int", self._button),
            self._hook(rl.glfwSetCursorPosCallback, "double, double", self._move),
            self._hook(rl.glfwSetCursorEnterCallback, "int", self._enter),
            self._hook(rl.glfwSetScrollCallback, "double, double", self._scroll),
            self._hook(rl.glfwSetWindowFocusCallback, "int", self._focus),
        ]

    def feed(self) -> None:
        """Gives the world all that has happened since the last call."""
        if (copied := self._input.take_copied()) is not None:
            rl.glfwSetClipboardString(self._window, copied.replace("\0", "").encode(errors="replace"))
        rl.glfwPollEvents()
        if self._interruption:
            raise self._interruption
        events, self._events = self._events, []
        for event in events:
            event()
        self._gamepads.poll(self._focused)
        if self._locked != (self._input.cursor_locked and not self._open_console()):
            self._locked = not self._locked
            rl.glfwSetInputMode(self._window, _CURSOR, _CURSOR_DISABLED if self._locked else _CURSOR_NORMAL)
            if rl.glfwRawMouseMotionSupported():
                rl.glfwSetInputMode(self._window, _RAW_MOTION, self._locked)
            self._cursor = self._position() if self._locked else None

    def ignore(self) -> None:
        """Frees the cursor, and drops what happens. The next `feed` lets go of all that was held."""
        if self._locked:
            self._locked, self._cursor = False, None
            rl.glfwSetInputMode(self._window, _CURSOR, _CURSOR_NORMAL)
        rl.glfwPollEvents()
        if self._interruption:
            raise self._interruption
        is_focused = rl.glfwGetWindowAttrib(self._window, _FOCUSED)
        self._events = [partial(self._focus, False), partial(self._focus, is_focused)]

    def _hook(self, install: Callable[..., Any], parameters: str, handle: Callable[..., None]) -> Any:
        def queue(_: object, *arguments: float) -> None:
            self._events.append(partial(handle, *arguments))

        def keep(_: object, error: BaseException, __: object) -> None:
            self._interruption = error  # Ctrl-C cannot pass through C.

        callback = rl.ffi.callback(f"void(GLFWwindow *, {parameters})", queue, onerror=keep)
        install(self._window, callback)
        return callback

    def _position(self) -> tuple[float, float]:
        x, y = rl.ffi.new("double *"), rl.ffi.new("double *")
        rl.glfwGetCursorPos(self._window, x, y)
        return x[0], y[0]

    def _key(self, code: int, _scancode: int, action: int, modifiers: int) -> None:
        if name := KEYS.get(code):
            if action == _RELEASE:
                self._taken.discard(name)
                self._set(name, down=False)
            elif not self._offer(name, action == _PRESS, modifiers) and name not in self._taken:
                if _is_paste(name, modifiers):
                    self._input.paste(self._clipboard())
                self._set(name, down=True)
            if action == _PRESS:
                self._on_press(name)

    def _open_console(self) -> Console | None:
        return self._console if self._console and self._console.shown else None

    def _offer(self, name: str, is_new: bool, modifiers: int) -> bool:
        """Says whether the console has taken the key. The game is then left with none held."""
        if not (console := self._console):
            return False
        if console.shown and _is_paste(name, modifiers):
            console.type(self._clipboard())
        else:
            control, alt = bool(modifiers & (_CONTROL | _COMMAND)), bool(modifiers & _ALT)
            # Windows reports AltGr as Ctrl and Alt.
            held = "ctrl+" * (control and not alt) or "alt+" * (alt and not control) or "shift+" * (modifiers & _SHIFT)
            if not console.key(name, held, is_new):
                return False
        self._taken.add(name)
        for each in sorted(self._held):
            self._set(each, down=False)
        return True

    def _clipboard(self) -> str:
        text = rl.glfwGetClipboardString(self._window)
        # The cut may fall inside a character.
        return rl.ffi.string(text, _LONGEST_PASTE).decode(errors="ignore") if text else ""

    def _letter(self, code: int) -> None:
        if (code < 0xD800 or 0xE000 <= code <= 0x10FFFF) and not (self._console and self._console.type(chr(code))):
            self._input.text(chr(code))

    def _on_console(self) -> tuple[Console, float, float] | None:
        """Where the mouse is, if it is the console's. A game that wants it locked gets none of it."""
        if console := self._open_console():
            x, y = self._cursor or self._position()
            at = x * self.scale[0], y * self.scale[1]
            if console.covers(at[1]) or self._input.cursor_locked:
                return console, *at
        return None

    def _button(self, code: int, action: int, _modifiers: int) -> None:
        if self._cursor is None:
            self._move(*self._position())
        if action == _PRESS and (place := self._on_console()):
            place[0].click(*place[1:])
        elif name := MOUSE_BUTTONS.get(code):
            self._set(name, action == _PRESS)
            self._leave()

    def _move(self, x: float, y: float) -> None:
        last, self._cursor = self._cursor or (x, y), (x, y)
        if self._on_console() and not self._held:
            if not self._input.cursor_locked:
                self._input.pointer(_MOUSE, at=_NOWHERE, delta=(0, 0))
            return
        across, down = (1, 1) if self._locked else self.scale
        at = None if self._locked else (x * across, y * down)
        self._input.pointer(_MOUSE, at=at, delta=((x - last[0]) * across, (y - last[1]) * down))

    def _enter(self, inside: int) -> None:
        self._inside = bool(inside)
        self._leave()

    def _leave(self) -> None:
        """Outside the window the mouse points at nothing, once any drag is over."""
        if not (self._inside or self._locked or self._held.intersection(MOUSE_BUTTONS.values())):
            self._input.pointer(_MOUSE, at=_NOWHERE, delta=(0, 0))
            self._cursor = None

    def _scroll(self, x: float, y: float) -> None:
        if place := self._on_console():
            place[0].scroll(*place[1:], y)
            return
        for name, notches in (("wheel_x", -x), ("wheel", y)):
            if notches:
                self._input.axis(name, notches)

    def _focus(self, focused: int) -> None:
        self._focused = bool(focused)
        self._taken.clear()
        for name in () if focused else sorted(self._held):
            self._set(name, down=False)

    def _set(self, name: str, down: bool) -> None:
        if down or name in self._held:
            self._input.key(name, down)
        (self._held.add if down else self._held.discard)(name)


def _is_paste(key: str, modifiers: int) -> bool:
    if key == "insert":
        return bool(modifiers & _SHIFT)
    # Windows reports AltGr as Ctrl and Alt.
    return key == "v" and bool(modifiers & (_CONTROL | _COMMAND)) and not modifiers & _ALT
