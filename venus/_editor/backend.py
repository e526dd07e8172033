"""Dear ImGui in raylib's window. Its bundle has a second GLFW, so input comes through callbacks on raylib's."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from string import digits
from typing import Any

import raylib as rl
from imgui_bundle import ImVec2, imgui

from venus._editor import look
from venus._play import display
from venus._play.keys import KEYS

_RELEASE = 0
_PAUSE, _LINGER = 3, 4
"""Frames. A key or a click moves ImGui's focus that much later, and its layout may take that long to settle."""
_IDLE_SECONDS = 0.2
_NAMES = {
    **{each: f"{each}_arrow" for each in ("left", "right", "up", "down")},
    **{each: f"_{each}" for each in digits},
}
_MODIFIERS = ("ctrl", "shift", "alt", "super")


class Backend:
    def __init__(self) -> None:
        self._window, self._io = rl.glfwGetCurrentContext(), imgui.get_io()
        self.held: set[str] = set()
        """The keys that are down, by their place on the keyboard."""
        self._events: deque[tuple[Callable[[], None], int]] = deque()
        """Each with the frames to leave after it, so that a burst of input does what it would if it were slow."""
        self._pause, self._due = 0, _LINGER
        self._mouse: look.Point | None = None
        self._is_closing = False
        self._interruption: BaseException | None = None
        io = self._io
        self._callbacks = [
            self._hook(rl.glfwSetKeyCallback, "int, int, int, int", self._key, _PAUSE),
            self._hook(rl.glfwSetCharCallback, "unsigned", io.add_input_character),
            self._hook(rl.glfwSetMouseButtonCallback, "int, int, int", self._button, _PAUSE),
            self._hook(rl.glfwSetCursorPosCallback, "double, double", self._move),
            self._hook(rl.glfwSetScrollCallback, "double, double", io.add_mouse_wheel_event),
            self._hook(rl.glfwSetWindowFocusCallback, "int", lambda focused: io.add_focus_event(bool(focused))),
        ]
        platform = imgui.get_platform_io()
        platform.platform_get_clipboard_text_fn, platform.platform_set_clipboard_text_fn = self._paste, self._copy
        self._cursor = rl.MOUSE_CURSOR_DEFAULT

    @property
    def is_behind(self) -> bool:
        """Whether there is input that no frame has had yet."""
        return bool(self._events or self._pause)

    def listen(self, wait: bool) -> bool:
        """With `wait`, it sleeps a little if nothing is going on. True if the user asks to close the window."""
        if wait and not (self._due or self.held or self.is_behind):
            rl.glfwWaitEventsTimeout(_IDLE_SECONDS)
        else:
            rl.glfwPollEvents()
        self._due = max(self._due - 1, 0)
        if self._interruption:
            raise self._interruption
        if rl.glfwWindowShouldClose(self._window):
            rl.glfwSetWindowShouldClose(self._window, False)
            # It takes its turn, since the input before it may hold an edit that has to be asked about.
            self._events.append((partial(setattr, self, "_is_closing", True), _PAUSE))
        closing, self._is_closing = self._is_closing, False
        return closing

    def begin(self, size: tuple[int, int], pixels: tuple[int, int], dt: float) -> None:
        self._pause = max(self._pause - 1, 0)
        while self._events and not self._pause:
            feed, self._pause = self._events.popleft()
            feed()
            self._due = _LINGER
        io = self._io
        io.display_size, io.delta_time = ImVec2(*size), max(dt, 1e-4)
        io.display_framebuffer_scale = ImVec2(pixels[0] / size[0], pixels[1] / size[1])
        imgui.backends.opengl3_new_frame()
        imgui.new_frame()

    def end(self) -> None:
        imgui.render()
        cursor = {
            imgui.MouseCursor_.text_input: rl.MOUSE_CURSOR_IBEAM,
            imgui.MouseCursor_.resize_ew: rl.MOUSE_CURSOR_RESIZE_EW,
            imgui.MouseCursor_.resize_ns: rl.MOUSE_CURSOR_RESIZE_NS,
        }.get(imgui.MouseCursor_(imgui.get_mouse_cursor()), rl.MOUSE_CURSOR_DEFAULT)
        if cursor != self._cursor:
            self._cursor = cursor
            rl.SetMouseCursor(cursor)

    def draw(self) -> None:
        imgui.backends.opengl3_render_draw_data(imgui.get_draw_data())

    def _hook(self, install: Callable[..., Any], parameters: str, handle: Callable[..., None], pause: int = 0) -> Any:
        def hear(_: object, *arguments: float) -> None:
            if pause and self._events and not self._events[-1][1]:
                self._events[-1] = self._events[-1][0], pause
            self._events.append((partial(handle, *arguments), pause))

        def keep(_: object, error: BaseException, __: object) -> None:
            self._interruption = error  # Ctrl-C cannot pass through C.

        callback = rl.ffi.callback(f"void(GLFWwindow *, {parameters})", hear, onerror=keep)
        install(self._window, callback)
        return callback

    def _key(self, code: int, scancode: int, action: int, _modifiers: int) -> None:
        name, down = KEYS.get(code, ""), action != _RELEASE
        (self.held.add if down else self.held.discard)(name)
        for each in _MODIFIERS:
            self._io.add_key_event(
                imgui.Key[f"mod_{each}"], not self.held.isdisjoint((f"left_{each}", f"right_{each}"))
            )
        # Ctrl-Z is on the key that says Z, wherever the layout has that.
        if printed := rl.glfwGetKeyName(code, scancode):
            letter = rl.ffi.string(printed).lower()
            name = letter.decode() if letter.isalpha() else name
        if key := imgui.Key.__members__.get(_NAMES.get(name, name)):
            self._io.add_key_event(key, down)

    def _move(self, x: float, y: float) -> None:
        self._mouse = x, y
        self._io.add_mouse_pos_event(x, y)

    def _button(self, code: int, action: int, _modifiers: int) -> None:
        if self._mouse:  # ImGui forgets where it is when the window loses the focus.
            self._move(*self._mouse)
        if code < imgui.MouseButton_.count:
            self._io.add_mouse_button_event(code, action != _RELEASE)

    def _paste(self, _: object) -> str:
        text = rl.glfwGetClipboardString(self._window)
        return rl.ffi.string(text).decode(errors="replace") if text else ""

    def _copy(self, _: object, text: str) -> None:
        rl.glfwSetClipboardString(self._window, text.encode(errors="replace"))


@contextmanager
def started() -> Iterator[Backend]:
    """In a window that is open."""
    context = imgui.create_context()
    imgui.get_io().set_ini_filename(None)
    imgui.get_io().config_flags |= imgui.ConfigFlags_.nav_enable_keyboard
    # Where the framebuffer is denser than the window, the system has done the scaling.
    look.apply(max(rl.GetWindowScaleDPI().x * display.size()[0] / display.pixels()[0], 1))
    if not imgui.backends.opengl3_init("#version 330"):
        raise OSError("the graphics driver cannot draw the editor")
    try:
        yield Backend()
    finally:
        imgui.backends.opengl3_shutdown()
        imgui.destroy_context(context)
