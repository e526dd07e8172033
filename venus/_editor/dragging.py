"""Drag and drop between panels. ImGui carries only a payload's kind, and what is dragged is kept here."""

from typing import Any

from imgui_bundle import imgui

OBJECTS, PREFAB, MODEL, ASSET, SCRIPT = "objects", "prefab", "model", "asset", "script"


class Dragging:
    def __init__(self) -> None:
        self.load: Any = None

    def offer(self, kind: str, caption: str) -> bool:
        """After an item. True while that is dragged, for the caller to set `load`."""
        if not imgui.begin_drag_drop_source():
            return False
        imgui.set_drag_drop_payload_py_id(kind, 0)
        imgui.text_unformatted(caption)
        imgui.end_drag_drop_source()
        return True

    def over(self, *kinds: str, framed: bool = True) -> tuple[str, bool]:
        """After an item: which of those kinds is held over it, if any, and whether it has just been let go."""
        found = "", False
        if imgui.begin_drag_drop_target():
            flags = imgui.DragDropFlags_.accept_before_delivery.value
            flags |= 0 if framed else imgui.DragDropFlags_.accept_no_draw_default_rect.value
            for kind in kinds:
                if imgui.accept_drag_drop_payload_py_id(kind, flags):
                    found = kind, not imgui.is_mouse_down(0)
            imgui.end_drag_drop_target()
        return found

    def dropped(self, *kinds: str) -> str:
        kind, is_let_go = self.over(*kinds)
        return kind if is_let_go else ""
