"""The UI on a screen of any size, where its objects are dragged and resized."""

import itertools
import math
from dataclasses import dataclass
from typing import Any

from imgui_bundle import imgui
from pyglm import glm

from venus import UIBox, UIObject
from venus._editor import actions, dragging, look
from venus._editor.document import Document, ancestors
from venus._editor.dragging import Dragging
from venus._editor.look import Icon, Rect, em
from venus._editor.stage import Shot

_SCREENS = ((1280, 720), (1920, 1080), (2560, 1080), (3840, 2160), (1280, 800), (1024, 768), (720, 1280))
_LONGEST_SIDE = 16384
_GRIPS = [glm.dvec2(*each) for each in itertools.product((-1, 0, 1), repeat=2) if any(each)]
_CORNERS = [glm.dvec2(each) for each in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
_SNAP = 10
_MOST_FRAMES = 100


@dataclass(eq=False)
class _Drag:
    press: glm.dvec2
    grip: glm.dvec2 | None
    """Which sides move, or None for the whole."""
    starts: list[tuple[UIObject, UIBox, dict[str, Any]]]
    under: UIObject | None
    """What to select if it turns out to be a click."""
    moved: glm.dvec2 | None = None


class UIView:
    def __init__(self, document: Document, drags: Dragging) -> None:
        self._document, self._drags = document, drags
        self._machines: dict[UIObject, list[str]] = {}
        self._states: dict[UIObject, str | None] = {}
        self._listed: object = None
        self._followed: object = None
        self._drag: _Drag | None = None
        self._snaps = False
        self._origin, self._zoom = glm.dvec2(), 1.0

    def toolbar(self) -> None:
        world = self._document.world
        size = [round(each) for each in world.screen_size]
        imgui.set_next_item_width(em(7.2))
        if imgui.begin_combo("##screen", "{} x {}".format(*size), imgui.ComboFlags_.height_large):
            for each in _SCREENS:
                if imgui.selectable("{} x {}".format(*each), list(each) == size)[0]:
                    world.screen_size = each
            imgui.set_next_item_width(em(7))
            changed, size = imgui.input_int2("##size", size)
            if changed:
                world.screen_size = [min(max(each, 16), _LONGEST_SIDE) for each in size]
            imgui.end_combo()
        look.tip("The size of the screen")
        imgui.same_line()
        self._snaps ^= look.switch(Icon.SNAP, self._snaps, f"Snap by {_SNAP} pixels. Holding Ctrl does the opposite.")
        self._follow_machines()
        one = self._document.primary
        near = (each for each in ((one, *ancestors(one)) if one else ()) if each in self._machines)
        if isinstance(machine := next(near, next(iter(self._machines), None)), UIObject):
            imgui.same_line()
            imgui.set_next_item_width(em(10))
            if imgui.begin_combo("##state", f"State: {self._states[machine] or 'all'}"):
                for state in (*self._machines[machine], None):
                    if look.choice(state or "All at once", state == self._states[machine]):
                        self._show(machine, state)
                imgui.end_combo()
            look.tip(f"The state of {machine.path} to show")

    def draw(self, rect: Rect) -> Shot:
        document, hovered, screen = self._document, imgui.is_window_hovered(), self._document.world.screen_size
        imgui.dummy(rect[2:])
        if self._drags.dropped(dragging.PREFAB):
            actions.add_prefab(document, self._drags.load, actions.container(document))
        room, size = glm.dvec2(rect[2:]), glm.max(glm.dvec2(screen), 1)
        self._zoom = min(*(glm.max(room - em(2), 1) / size), 1)
        size = glm.max(_rounded(size * self._zoom), 1)
        self._origin = _rounded(glm.dvec2(rect[:2]) + (room - size) / 2)
        mouse = (glm.dvec2(*imgui.get_mouse_pos()) - self._origin) / self._zoom
        if hovered and imgui.is_mouse_clicked(0):
            self._drag = self._press(mouse)
        elif self._drag and imgui.is_mouse_dragging(0, 3):
            self._pull(self._drag, mouse - self._drag.press)
        elif self._drag and not imgui.is_mouse_down(0):
            if self._drag.moved is None and self._drag.grip is None:
                document.select(*filter(None, [self._drag.under]))
            self._drag = None
        self._outline()
        return Shot((self._origin.x, self._origin.y, size.x, size.y), None)

    def _follow_machines(self) -> None:
        """Each shows its first state, until an object of another is selected."""
        document = self._document
        one, is_typing = document.primary, imgui.is_any_item_active() or self._drag
        shown_in = document.data(one)["object"]["shown_in"] if isinstance(one, UIObject) else []
        if self._listed != (key := (document.tree_version, one, shown_in)) and not (self._listed and is_typing):
            self._listed, self._machines = key, document.editing.machines()
            for machine, states in self._machines.items():
                state = self._states.get(machine, states[0])
                self._show(machine, state if state in (None, *states) else states[0])
        self._machines = {each: states for each, states in self._machines.items() if each.exists}
        if isinstance(one, UIObject) and self._followed != (self._listed, one):
            self._followed, lineage = (self._listed, one), [one, *ancestors(one)]
            for index, each in enumerate(lineage):
                wanted = document.data(each)["object"]["shown_in"]
                for above in lineage[index:] if wanted else ():
                    if isinstance(above, UIObject) and wanted[0] in self._machines.get(above, ()):
                        if self._states[above] not in (None, *wanted):
                            self._show(above, wanted[0])
                        break

    def _show(self, machine: UIObject, state: str | None) -> None:
        self._states[machine] = state
        self._document.editing.preview(machine, state)
        self._document.version += 1

    def _press(self, mouse: glm.dvec2) -> _Drag | None:
        document, grip, io = self._document, None, imgui.get_io()
        under, one = self._drawn_at(mouse), document.primary
        if isinstance(one, UIObject):
            box = document.editing.box(one)
            grips = (each for each in _GRIPS if glm.distance(_point(box, each), mouse) * self._zoom < em(0.5))
            grip = next(grips, None)
        if grip is None and under and (io.key_shift or io.key_ctrl) and under != one:
            document.toggle(under)
            return None
        # A part that its parent places is a handle for that parent. A click goes on to select the part.
        holds = under and next(filter(self._moves, (under, *ancestors(under))), under) in document.selection
        bare = not under and isinstance(one, UIObject) and _covers(document.editing.box(one), mouse)
        if grip is None and not (holds or bare):
            document.select(*filter(None, [under]))
        chosen = [each for each in (document.outermost() if grip is None else [one]) if isinstance(each, UIObject)]
        starts = [(each, document.editing.box(each), document.data(each)["object"]) for each in chosen]
        return _Drag(mouse, grip, starts, under)

    def _moves(self, one: Any) -> bool:
        data = self._document.data
        return data(one)["object"]["anchor"] != "fill" and not (one.parent and "stack" in data(one.parent))

    def _drawn_at(self, point: glm.dvec2) -> UIObject | None:
        for item in self._document.world.ui_draw_list()[::-1]:
            boxes = (item.rect, item.rotation), (item.clip, 0), *item.turned_clips
            if all(_covers(UIBox(rect, 1, rotation), point) for rect, rotation in boxes if rect):
                return item.object
        return None

    def _pull(self, drag: _Drag, moved: glm.dvec2) -> None:
        if moved == drag.moved or not drag.starts:
            return
        drag.moved, step = moved, _SNAP if self._snaps != imgui.get_io().key_ctrl else 1
        with self._document.edit(drag):
            for one, box, keys in (each for each in drag.starts if each[0].exists):
                self._place(one, box, keys, drag.grip, moved, step)

    def _place(self, one: UIObject, box: UIBox, keys: Any, grip: glm.dvec2 | None, moved: glm.dvec2, step: int) -> None:
        editing, parent = self._document.editing, one.parent
        is_stacked = bool(parent and "stack" in self._document.data(parent))
        if keys["anchor"] == "fill" and not is_stacked:
            raise ValueError(f"{one.name} fills its parent; give it another anchor, or a margin")
        if is_stacked and grip is None:
            raise ValueError(f"its parent's stack places {one.name}; to reorder it, drag it in the tree")
        if not (scale := box.scale):
            return
        if grip is not None:
            old = glm.dvec2(box.rect[2:]) / scale
            new = glm.max(_rounded((old + _turned(moved, -box.rotation) * grip / scale) / step) * step, 1)
            size = [new[axis] if grip[axis] else keys["size"][axis] for axis in (0, 1)]
            one.patch({"object": {"size": size, "position": keys["position"]}})
            # The opposite side stays, whichever point the anchor holds still.
            moved, step = _point(box, -grip) - _point(editing.box(one), -grip), 1
        if not is_stacked:
            shift = _turned(moved, keys["rotation"] - box.rotation) * keys["scale"] / scale
            step_size = step if grip is None else 0.5
            ends = zip(keys["position"], shift, strict=True)
            place = [round((at + by) / step_size) * step_size if abs(by) > 0.01 else at for at, by in ends]
            one.patch({"object": {"position": place}})

    def _outline(self) -> None:
        document, draw, color = self._document, imgui.get_window_draw_list(), look.packed(look.SELECTION)
        for one in itertools.islice(reversed(document.selection), _MOST_FRAMES):
            if not isinstance(one, UIObject):
                continue
            box = document.editing.box(one)
            corners = [list(self._origin + _point(box, each) * self._zoom) for each in _CORNERS]
            draw.add_polyline([*corners], color, 1.5, imgui.ImDrawFlags_.closed)
            for grip in _GRIPS if one == document.primary else ():
                at = self._origin + _point(box, grip) * self._zoom
                draw.add_rect_filled(list(at - em(0.22)), list(at + em(0.22)), color)


def _rounded(vector: glm.dvec2) -> glm.dvec2:
    return glm.dvec2(round(vector.x), round(vector.y))


def _turned(vector: glm.dvec2, degrees: float) -> glm.dvec2:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return glm.dvec2(vector.x * cos - vector.y * sin, vector.x * sin + vector.y * cos)


def _point(box: UIBox, grip: glm.dvec2) -> glm.dvec2:
    half = glm.dvec2(box.rect[2:]) / 2
    return glm.dvec2(box.rect[:2]) + half + _turned(half * grip, box.rotation)


def _covers(box: UIBox, point: glm.dvec2) -> bool:
    offset = _turned(point - _point(box, glm.dvec2()), -box.rotation)
    return abs(offset.x) <= box.rect[2] / 2 and abs(offset.y) <= box.rect[3] / 2
