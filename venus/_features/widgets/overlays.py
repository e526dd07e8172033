"""What is drawn over all of the UI: an open list, a tooltip and what is being carried."""

import math

from pyglm import glm

from venus._features.widgets import dropdowns
from venus._features.widgets.components import DRAGGABLE, TOOLTIP
from venus._features.widgets.dropdowns import Dropdowns
from venus._features.widgets.kit import Kit
from venus._features.widgets.looks import Looks, inset, panel, text
from venus._features.widgets.state import Tip
from venus._features.widgets.surroundings import Rect
from venus._features.widgets.theme import HOVERED, NORMAL, Look, faded, mix
from venus._scene.columns import Component
from venus._scene.decoration import Copy, Overlay, Part

_WIDEST_TIP, _TIP_PADDING, _MARGIN = 340, (10, 6), 4
# Room for the cursor's arrow, and for showing what lies under a copy that a key carries.
_CURSOR, _LIFT = 22, 10


class Overlays:
    def __init__(self, kit: Kit, looks: Looks, lists: Dropdowns) -> None:
        self._kit, self._looks, self._lists = kit, looks, lists

    def all(self) -> list[Overlay | Copy]:
        kit, state = self._kit, self._kit.state
        found: list[Overlay | Copy] = []
        if opened := self._lists.opened():
            found.append(Overlay(opened[0].node, self._list(opened[0], opened[1].highlight, opened[1].offset)))
        for grab in state.grabs.values():
            if grab.mode == "carry" and (dragged := kit.usable(grab.draggable, (DRAGGABLE,))):
                found.append(Copy(dragged.node, (grab.at[0] - grab.start[0], grab.at[1] - grab.start[1])))
        if (dragged := kit.usable(state.selected.carried, (DRAGGABLE,))) and (over := kit.find(state.selected.widget)):
            start, end = kit.layout.centre(dragged.node), kit.layout.centre(over)
            found.append(Copy(dragged.node, (end[0] - start[0] + _LIFT, end[1] - start[1] - _LIFT)))
        tip = state.tip
        tooltip = tip and not (found or tip.is_dismissed) and kit.usable(tip.widget, (TOOLTIP,))
        if tip and tooltip and tooltip["text"] and tip.seconds >= tooltip["delay"]:
            found.append(Overlay(tooltip.node, self._tooltip(tooltip, tip)))
        return found

    def _list(self, dropdown: Component, highlight: int, offset: float) -> list[Part]:
        box, options = self._lists.box(dropdown), dropdown["options"]
        plain, lit = (_scaled(self._kit.theme.look(dropdown, state), box.scale) for state in (NORMAL, HOVERED))
        x, y, width, height = box.inner
        parts = _card(box.outer, plain)
        for index in range(max(math.floor(offset), 0), min(math.ceil(offset + height / box.row), len(options))):
            row, look = (x, y + (index - offset) * box.row, width, box.row), lit if index == highlight else plain
            if index == highlight:
                color = mix(look.color, look.accent_color, 0.25)
                parts.append(panel(row, color, max(look.corner_radius - 3 * box.scale, 0), box.inner))
            left, top, wide, high = inset(row, (dropdowns.PADDING - 4) * box.scale, 0)
            words = left, top, max(wide - dropdowns.ARROW * box.scale, 0), high
            parts += self._looks.label(words, self._lists.label(dropdown, options[index]), look, "left", box.inner)
            if options[index] == dropdown["value"]:
                tick = look._replace(font=None, text_color=look.accent_color)
                parts.append(text((left, top, wide, high), "\u2713", tick, "right", box.inner))
        if (total := len(options) * box.row) > height + 1:
            long = max(height * height / total, box.row / 2)
            along = (height - long) * offset * box.row / (total - height)
            parts.append(panel((x + width - 3, y + along, 4, long), faded(plain.text_color, 0.4), 2))
        return parts

    def _tooltip(self, tooltip: Component, tip: Tip) -> list[Part]:
        """Below the pointer or the object, or above it if there is no room, and always on the screen."""
        kit, (pad_x, pad_y) = self._kit, _TIP_PADDING
        look, (across, down) = kit.theme.look(tooltip, NORMAL), kit.layout.screen
        width, height = kit.measure(tooltip["text"], look, max(min(_WIDEST_TIP, across - 2 * (pad_x + _MARGIN)), 1))
        wide, high = math.ceil(width) + 2 * pad_x, min(math.ceil(height) + 2 * pad_y, down)
        x, y, _, tall = (*tip.at, 0, _CURSOR - _MARGIN) if tip.at else kit.layout.bounds(tooltip.node)
        top = y + tall + _MARGIN if y + tall + high + 2 * _MARGIN <= down else y - high - _MARGIN
        card = max(min(x, across - wide - _MARGIN), 0), max(min(top, down - high), 0), wide, high
        words = inset(card, pad_x, pad_y)
        return [*_card(card, look), text(words, tooltip["text"], look, clip=card, wrap=True)]


def _scaled(look: Look, scale: float) -> Look:
    return look._replace(font_size=min(max(look.font_size * scale, 1), 1000), corner_radius=look.corner_radius * scale)


def _card(rect: Rect, look: Look) -> list[Part]:
    """With a shadow and a rim, so that it stands out from widgets of its own color."""
    x, y, width, height = rect
    return [
        panel((x, y + 3, width, height), glm.dvec4(0, 0, 0, 0.35), look.corner_radius),
        panel(rect, mix(look.color, look.text_color, 0.25), look.corner_radius),
        panel(inset(rect, 1, 1), look.color, max(look.corner_radius - 1, 0)),
    ]
