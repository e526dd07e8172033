"""Fonts, colors, icons, and the small widgets that every panel uses."""

from enum import StrEnum
from importlib.resources import files

from imgui_bundle import ImVec4, imgui

_FONT_SIZE = 15
Point = tuple[float, float]
Rect = tuple[float, float, float, float]


def _color(code: str) -> ImVec4:
    return ImVec4(*(part / 255 for part in bytes.fromhex(code.ljust(8, "f"))))


TEXT, DIM, ACCENT, SELECTION = map(_color, ("dfe3ea", "8b93a3", "6db3ff", "ffb340"))
ERROR, WARNING, BACKDROP, CLEAR = map(_color, ("ff7b72", "e8c062", "14161b", "00000000"))
AXES = tuple(map(_color, ("e5695f", "86c46b", "62a0ea", "8b93a3")))
_THEME = {
    "dfe3ea": "text",
    "8b93a3": "text_disabled",
    "23262e": "window_bg",
    "2a2e37": "popup_bg title_bg title_bg_active",
    "1b1d23": "menu_bar_bg",
    "181a20": "frame_bg",
    "2f3440": "frame_bg_hovered frame_bg_active",
    "353a46": "button border separator",
    "454c5c": "button_hovered scrollbar_grab",
    "31548a": "header header_active button_active text_selected_bg checkbox_selected_bg",
    "3a4f75": "header_hovered",
    "8cc4ff": "check_mark nav_cursor drag_drop_target",
    "00000000": "scrollbar_bg",
    "00000090": "modal_window_dim_bg",
}


class Icon(StrEnum):
    """Font Awesome's."""

    CUBE, LIGHT, CAMERA, SOUND, SPARKS, EMPTY = "\uf1b2", "\uf0eb", "\uf03d", "\uf028", "\uf06d", "\uf192"
    PREFAB, SCRIPT, SCENE, IMAGE, WORDS, BOX = "\uf1b3", "\uf121", "\uf279", "\uf03e", "\uf031", "\uf2d0"
    MOVE, TURN, SCALE, SNAP, GRID, COLLIDER = "\uf0b2", "\uf2f1", "\uf424", "\uf076", "\uf84c", "\uf5ee"
    PLAY, STOP, ADD, REMOVE, REVERT, SEARCH = "\uf04b", "\uf04d", "+", "\uf00d", "\uf0e2", "\uf002"
    OPEN, SHUT, SCRUB, ALERT = "\uf0d7", "\uf0da", "\uf337", "\uf071"


COMPONENT_ICONS = {
    "light": Icon.LIGHT,
    "camera": Icon.CAMERA,
    "audio_source": Icon.SOUND,
    "particles": Icon.SPARKS,
    "mesh": Icon.CUBE,
    "voxel_terrain": Icon.CUBE,
    "collider": Icon.COLLIDER,
    "text": Icon.WORDS,
    "image": Icon.IMAGE,
}


def apply(scale: float) -> None:
    fonts, folder = imgui.get_io().fonts, files("imgui_bundle") / "assets" / "fonts"
    fonts.add_font_from_file_ttf(str(folder / "Roboto" / "Roboto-Regular.ttf"), _FONT_SIZE)
    merged = imgui.ImFontConfig()
    merged.merge_mode = True
    fonts.add_font_from_file_ttf(str(folder / "Font_Awesome_6_Free-Solid-900.otf"), _FONT_SIZE * 0.82, merged)
    style = imgui.get_style()
    style.window_border_size = style.child_border_size = 0
    style.frame_rounding = style.grab_rounding = 3
    style.popup_rounding = 5
    style.frame_padding, style.item_spacing = imgui.ImVec2(6, 4), imgui.ImVec2(6, 4)
    style.scrollbar_size = 11
    style.scale_all_sizes(scale)
    style.font_size_base, style.font_scale_dpi = _FONT_SIZE, scale
    for code, names in _THEME.items():
        for name in names.split():
            style.set_color_(imgui.Col_[name], _color(code))


def em(count: float = 1) -> float:
    return imgui.get_font_size() * count


def packed(color: ImVec4, alpha: float = 1) -> int:
    return imgui.get_color_u32(ImVec4(color.x, color.y, color.z, color.w * alpha))


def wrapped(text: str, color: ImVec4 = TEXT) -> None:
    imgui.push_style_color(imgui.Col_.text, color)
    imgui.text_wrapped(text)
    imgui.pop_style_color()


def tip(text: str) -> None:
    if text and imgui.begin_item_tooltip():
        imgui.push_text_wrap_pos(em(24))
        imgui.text_unformatted(text)
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()


def choice(text: str, selected: bool = False, icon: str = "", key: str | None = None) -> bool:
    """A row to click. It is no label, in which `##` would hide the rest of a user's text."""
    at = imgui.get_cursor_screen_pos()
    imgui.push_id(key or text.replace("#", "\\"))
    clicked, _ = imgui.selectable("##row", selected)
    imgui.pop_id()
    caption((at.x, at.y), icon, text)
    return clicked


def caption(at: Point, icon: str, text: str, color: ImVec4 = TEXT) -> None:
    draw = imgui.get_window_draw_list()
    if icon:
        draw.add_text((at[0] + (em(1.1) - imgui.calc_text_size(icon).x) / 2, at[1]), packed(color, 0.7), icon)
    draw.add_text((at[0] + em(1.5) * bool(icon), at[1]), packed(color), text.partition("\n")[0])


def switch(label: str, on: bool, hint: str = "") -> bool:
    """A button of a toolbar. True when it is clicked."""
    lit, hovered = (imgui.get_style_color_vec4(each) for each in (imgui.Col_.header, imgui.Col_.button_hovered))
    imgui.push_style_color(imgui.Col_.button, lit if on else CLEAR)
    imgui.push_style_color(imgui.Col_.button_hovered, lit if on else hovered)
    clicked = imgui.button(label)
    imgui.pop_style_color(2)
    tip(hint)
    return clicked


def search_box(text: str, width: float = -1) -> str:
    imgui.set_next_item_width(width)
    return imgui.input_text_with_hint("##search", f"{Icon.SEARCH}  Search", text)[1]


def keys_are_free() -> bool:
    """Whether a key is a shortcut, and not for a text box, a menu or a drag."""
    has_popup = imgui.is_popup_open("", imgui.PopupFlags_.any_popup)
    return not (has_popup or imgui.get_io().want_text_input or imgui.is_any_mouse_down())


def number_text(value: float) -> str:
    return f"{value:.12g}"
