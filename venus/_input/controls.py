"""Keys, axes, actions and typed text."""

from typing import Any

from venus._layout.settings import Settings


class Controls:
    def __init__(self, settings: Settings) -> None:
        self.cursor_locked = False

    def key(self, name: str, down: bool) -> None: ...

    def text(self, text: str) -> None: ...

    def axis(self, name: str, value: float) -> None: ...

    def begin_frame(self) -> None: ...

    def begin_step(self) -> None: ...

    def end_steps(self) -> None: ...

    def lua_config(self) -> dict[str, Any]:
        return {}
