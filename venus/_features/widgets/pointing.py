"""Works widgets by mouse and by touch."""

import math

from venus._features.widgets.actions import Actions
from venus._features.widgets.components import CONTROLS, DRAGGABLE, SCROLL, SLIDER, TEXT_FIELD, TOOLTIP
from venus._features.widgets.dropdowns import Dropdowns
from venus._features.widgets.kit import Kit
from venus._features.widgets.scrolls import NOTCH, Scrolls, axis_of
from venus._features.widgets.selection import Selection, is_within
from venus._features.widgets.state import Grab, Hover, Tip
from venus._features.widgets.surroundings import Point
from venus._features.widgets.text_fields import TextFields
from venus._scene.columns import Component
from venus._scene.node import Node

MOUSE = "mouse"
# How far a pointer goes, in pixels, before a press is a drag.
_SLOP = 6


class Pointing:
    def __init__(
        self, kit: Kit, selection: Selection, actions: Actions, scrolls: Scrolls, lists: Dropdowns, fields: TextFields
    ) -> None:
        self._kit, self._selection, self._actions = kit, selection, actions
        self._scrolls, self._lists, self._fields = scrolls, lists, fields
        self._under_mouse: Node | None = None

    def point(self, source: str, at: Point, target: Node | None, down: bool | None) -> None:
        """In each frame for each pointer, and again at each press and release."""
        state = self._kit.state
        self._selection.sync()
        if source == MOUSE:
            self._under_mouse = target
        if down:
            state.grabs[source] = self._press(at, target)
            if state.tip and source == MOUSE:
                state.tip.is_dismissed = True
        elif grab := state.grabs.get(source):
            self._drag(grab, at, target, source != MOUSE)
            if down is False:
                del state.grabs[source]
                self._release(grab, target)
        self._hover(source, at, target)
        self._selection.hand_over_focus()
        self._kit.restyle()

    def turn_wheel(self, notches: Point) -> None:
        """Positive is down and to the right."""
        if opened := self._lists.opened():
            self._lists.scroll_to(opened[1].offset + notches[1])
        else:
            scrolls = self._kit.above(self._under_mouse, (SCROLL,))
            self._scrolls.move_any(scrolls, (notches[0] * NOTCH, notches[1] * NOTCH))

    def _hover(self, source: str, at: Point, target: Node | None) -> None:
        kit, state = self._kit, self._kit.state
        before, grab = state.hovers.get(source), state.grabs.get(source)
        if not (source == MOUSE or grab):  # A finger that is up is nowhere.
            if state.hovers.pop(source, None) and state.tip and state.tip.at:
                state.tip = None
            return
        has_moved = before is None or before.at != at
        if opened := self._lists.opened():
            if has_moved and (index := self._lists.option_at(at)) is not None:
                opened[1].highlight = index
            target = None
        elif grab and grab.mode != "press":
            target = None
        widget = self._bar_at(at, target) or next(kit.above(target, (*CONTROLS, DRAGGABLE)), None)
        state.hovers[source] = Hover(at, widget.node.id if widget else 0)

        tooltip, tip = next((each.node.id for each in kit.above(target, (TOOLTIP,)) if each["enabled"]), 0), state.tip
        if tip and tip.widget == tooltip:
            if tip.at and has_moved and tip.seconds < kit.nodes[tooltip][TOOLTIP]["delay"]:
                tip.at = at
        elif has_moved or (source == MOUSE and len(state.hovers) == 1 and (not tip or tip.at)):
            state.tip = Tip(tooltip, at) if tooltip else None

    def _bar_at(self, at: Point, target: Node | None) -> Component | None:
        scrolls = reversed(list(self._kit.above(target, (SCROLL,))))
        return next((each for each in scrolls if each["enabled"] and self._scrolls.is_on_bar(each, at)), None)

    def _press(self, at: Point, target: Node | None) -> Grab:
        kit = self._kit
        kit.state.selected.carried = 0
        if opened := self._lists.opened():
            if (index := self._lists.option_at(at)) is None:
                self._lists.close()
                return Grab("spent", at, at)
            opened[1].highlight = index
            return Grab("list", at, at, origin=opened[1].offset)
        for each in kit.above(target, (SCROLL,)):
            kit.state.coasting.pop(each.node.id, None)
        if scroll := self._bar_at(at, target):
            self._scrolls.grab_bar(scroll, at)
            return Grab("bar", at, at, scroll=scroll.node.id, origin=scroll["value"])

        control, draggable = (next(kit.above(target, kinds), None) for kinds in (CONTROLS, (DRAGGABLE,)))
        grab = Grab("press", at, at, draggable=draggable.node.id if draggable and draggable["enabled"] else 0)
        if not control:
            # In a dialog, a press on nothing leaves the keys something to start from.
            if grab.draggable or not kit.state.selected.modal or kit.usable(kit.state.selected.widget, (TEXT_FIELD,)):
                self._selection.select(kit.find(grab.draggable), reveal=False)
        elif control["enabled"]:
            grab.control = grab.over = control.node.id
            self._selection.select(control.node, reveal=False)
            if control.kind is SLIDER:
                grab.mode = "slide"
                self._actions.slide_to(control, at)
            elif control.kind is TEXT_FIELD:
                grab.mode = "mark"
                self._fields.point(control, at, is_press=True)
        grab.scroll = next((each.node.id for each in kit.above(target, (SCROLL,))), 0)
        return grab

    def _drag(self, grab: Grab, at: Point, target: Node | None, is_finger: bool) -> None:
        kit, before, grab.at = self._kit, grab.at, at
        held = kit.find(grab.scroll if grab.mode in ("pan", "bar") else grab.control or grab.draggable)
        if held and not is_within(held, kit.layout.modal()):  # A dialog has come over it.
            grab.mode, grab.control = "spent", 0
        if grab.mode in ("press", "list") and math.dist(at, grab.start) > _SLOP:
            self._begin_drag(grab)
        if grab.mode == "press":
            control = next(kit.above(target, CONTROLS), None)
            grab.over = grab.control if control and control.node.id == grab.control else 0
        elif grab.mode == "carry":
            dragged = kit.usable(grab.draggable, (DRAGGABLE,))
            over = self._actions.target_for(dragged, target) if dragged else None
            grab.over = over.id if over else 0
        elif grab.mode == "list_pan" and (opened := self._lists.opened()):
            self._lists.scroll_to(grab.origin + (grab.start[1] - at[1]) / self._lists.box(opened[0]).row)
        elif grab.mode in ("pan", "bar") and (scroll := kit.usable(grab.scroll, (SCROLL,))):
            self._scroll(grab, scroll, before, is_finger)
        elif at != before and (control := kit.usable(grab.control, (SLIDER, TEXT_FIELD))):
            if control.kind is SLIDER:
                self._actions.slide_to(control, at)
            else:
                self._fields.point(control, at, is_press=False)

    def _begin_drag(self, grab: Grab) -> None:
        if grab.mode == "list":
            opened = self._lists.opened()
            box = opened and self._lists.box(opened[0])
            if opened and box and len(opened[0]["options"]) * box.row > box.inner[3] + 1:
                grab.mode = "list_pan"
        elif grab.draggable:
            grab.mode, grab.over = "carry", 0
        else:
            for scroll in self._kit.above(self._kit.find(grab.scroll), (SCROLL,)):
                axis, start, now = (
                    axis_of(scroll),
                    *(self._kit.layout.to_local(scroll.node, at) for at in (grab.start, grab.at)),
                )
                is_along = abs(now[axis] - start[axis]) >= abs(now[1 - axis] - start[1 - axis])
                if is_along and scroll["enabled"] and self._scrolls.settle(scroll):
                    grab.mode, grab.scroll, grab.origin = "pan", scroll.node.id, scroll["value"]
                    return

    def _scroll(self, grab: Grab, scroll: Component, before: Point, is_finger: bool) -> None:
        kit, axis = self._kit, axis_of(scroll)
        start, last, now = (kit.layout.to_local(scroll.node, at)[axis] for at in (grab.start, before, grab.at))
        if is_finger and grab.mode == "pan" and (seconds := kit.context.clock.now[4]):
            # Smoothed, since a finger's events do not come one to a frame.
            kit.state.coasting[grab.scroll] = (
                0.6 * kit.state.coasting.get(grab.scroll, 0) + 0.4 * (last - now) / seconds
            )
        if now != last:
            ratio = self._scrolls.bar_ratio(scroll) if grab.mode == "bar" else -1
            self._scrolls.move_to(scroll, grab.origin + (now - start) * ratio)

    def _release(self, grab: Grab, target: Node | None) -> None:
        if grab.mode == "press" and (control := self._kit.usable(grab.over, CONTROLS)):
            self._actions.press(control)
        elif grab.mode == "carry" and (dragged := self._kit.usable(grab.draggable, (DRAGGABLE,))):
            self._actions.drop(dragged, target)
        elif grab.mode == "list" and (index := self._lists.option_at(grab.at)) is not None:
            self._lists.highlight(index)
            self._lists.pick()
