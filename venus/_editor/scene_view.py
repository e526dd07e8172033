"""The 3D view: the camera, picking, drops, and what is drawn over the scene."""

import math
from collections.abc import Set
from functools import partial

import numpy as np
from imgui_bundle import imgui

from venus import GameObject
from venus._editor import actions, dragging, look
from venus._editor.camera import Camera, projected, ray
from venus._editor.document import Document, Object, ancestors, walk
from venus._editor.dragging import Dragging
from venus._editor.gizmo import Gizmo
from venus._editor.look import Icon, Point, Rect, em
from venus._editor.solids import EDGES, Solids
from venus._editor.stage import Shot
from venus._play import view as views
from venus._play.gpu import Array

_MARKED = ("light", "camera", "audio_source", "particles")
"""What has no shape to click on."""
_MOST_MARKERS, _MOST_BOXES = 60, 24
_BACKDROP = 100
"""What is that many times the usual size, such as a sea, is left out when the whole scene is framed."""
_SKY = (0.2, 0.23, 0.29)
_LEFT, _RIGHT, _MIDDLE = range(3)


class SceneView:
    def __init__(self, document: Document, drags: Dragging, solids: Solids) -> None:
        self._document, self._drags, self._solids = document, drags, solids
        self.camera, self._gizmo = Camera(), Gizmo(document)
        self._has_grid, self._has_outlines = True, False
        self._button: int | None = None
        self._markers: list[tuple[Object, str, Point]] = []
        self._boxes: Array = np.empty((0, 8, 3))
        self._marked: object = None
        self._boxed: tuple[int, dict[Object, None]] | None = None

    def spot(self, _: GameObject) -> list[float]:
        """Where a new object goes."""
        return [round(each * 2) / 2 for each in self.camera.target]

    def focus(self) -> None:
        """On the selection, or on all."""
        document = self._document
        chosen = [each for each in document.selection if isinstance(each, GameObject)]
        boxes = self._solids.boxes(set(walk([*chosen])) if chosen else None)
        if not chosen and len(boxes) > 2:
            sizes = np.ptp(boxes, axis=1).max(axis=1)
            boxes = boxes[sizes <= _BACKDROP * np.median(sizes)]
        points = boxes.reshape(-1, 3)
        if not len(points):
            points = np.array([np.array(each.position) for each in chosen]).reshape(-1, 3)
        centre, radius = views.around(points, np.zeros(len(points)))
        self.camera.frame(centre, radius if chosen else max(radius, 3))

    def toolbar(self) -> None:
        gizmo = self._gizmo
        for tool in gizmo.tools:
            if look.switch(tool.icon, tool is gizmo.tool, f"{tool.name} ({imgui.get_key_name(tool.key)})"):
                gizmo.tool = tool
            imgui.same_line(0, 2)
        imgui.same_line(0, em(0.8))
        gizmo.is_local ^= look.switch(Icon.CUBE, gizmo.is_local, "Use the object's own axes")
        imgui.same_line(0, 2)
        gizmo.snaps ^= look.switch(Icon.SNAP, gizmo.snaps, "Snap. Holding Ctrl does the opposite.")
        imgui.same_line(0, 2)
        imgui.set_next_item_width(em(3))
        step = imgui.input_double("##step", gizmo.tool.step, format="%g")[1]
        gizmo.tool.step = step if 1e-4 <= step <= 1e6 else gizmo.tool.step
        look.tip("The step to snap by")
        imgui.same_line(0, em(0.8))
        self._has_grid ^= look.switch(Icon.GRID, self._has_grid, "Show the grid")
        imgui.same_line(0, 2)
        self._has_outlines ^= look.switch(Icon.COLLIDER, self._has_outlines, "Show colliders")

    def draw(self, rect: Rect, held: Set[str]) -> Shot:
        document, hovered = self._document, imgui.is_window_hovered()
        imgui.dummy(rect[2:])
        dropped = self._drags.dropped(dragging.PREFAB, dragging.MODEL)
        self._steer(rect, hovered, held)
        game = document.world.camera
        view = self.camera.view(rect[2] / rect[3], np.clip(np.array(game.background)[:3] if game else _SKY, 0, 1))
        mouse = imgui.get_mouse_pos().x, imgui.get_mouse_pos().y
        if dropped:
            add = actions.add_prefab if dropped == dragging.PREFAB else actions.add_model
            add(document, self._drags.load, None, partial(self._resting, self._ground(*ray(view, rect, mouse))))
        self._outline(view, rect)
        self._mark(view, rect)
        is_taken = self._gizmo.draw(view, rect)
        if hovered and self._button is None:
            self._button = next((each for each in (_LEFT, _RIGHT, _MIDDLE) if imgui.is_mouse_clicked(each)), None)
            self._button = None if is_taken and self._button == _LEFT else self._button
        elif self._button is not None and not imgui.is_mouse_down(self._button):
            if self._button == _LEFT and not self._has_dragged():
                self._pick(view, rect, mouse)
            self._button = None
        return Shot(rect, view, self._has_grid, self._has_outlines)

    def _has_dragged(self) -> bool:
        moved = imgui.get_mouse_drag_delta(_LEFT)
        return bool(moved.x or moved.y)

    def _steer(self, rect: Rect, hovered: bool, held: Set[str]) -> None:
        io, camera = imgui.get_io(), self.camera
        x, y = io.mouse_delta.x, io.mouse_delta.y
        if hovered:
            camera.zoom(io.mouse_wheel)
        if self._button == _RIGHT:
            if x or y:
                camera.look(x, y)
            camera.fly(held, min(io.delta_time, 0.1))
        elif self._button == _MIDDLE or (self._button == _LEFT and io.key_shift and self._has_dragged()):
            camera.pan(x, y, rect[3])
        elif self._button == _LEFT and self._has_dragged():
            camera.orbit(x, y)
        elif look.keys_are_free():
            for tool in self._gizmo.tools:
                if imgui.is_key_chord_pressed(tool.key):
                    self._gizmo.tool = tool

    def _ground(self, origin: Array, direction: Array) -> Array:
        """The surface that a ray meets, or else the grid, or else a point in front of the camera."""
        hit, to_grid = self._solids.hit(origin, direction), -origin[1] / direction[1]
        distance = hit[1] if hit else to_grid if 0 < to_grid < 20 * self.camera.distance else self.camera.distance
        point = origin + direction * distance
        if self._gizmo.snaps:
            point[::2] = np.round(point[::2] / (step := self._gizmo.tools[0].step)) * step
        return np.asarray(point)

    def _resting(self, point: Array, made: GameObject) -> Array:
        """The place at which it stands on that point."""
        heights = self._solids.boxes(set(walk([made])))[..., 1]
        depth = np.array(made.position)[1] - heights.min() if heights.size else 0
        return np.asarray(point + np.array([0, depth, 0]))

    def _pick(self, view: views.View, rect: Rect, mouse: Point) -> None:
        document = self._document
        under = [one for one, _, at in self._markers[::-1] if math.dist(at, mouse) < em(0.9)]
        if hit := self._solids.hit(*ray(view, rect, mouse)):
            under.append(hit[0])
        # Where icons overlap, each click takes the next.
        after = under.index(one) + 1 if (one := document.primary) and one in under else 0
        found = under[after % len(under)] if under else None
        if found:
            # A prefab's instance is picked whole, and a second click goes into it.
            whole = next(each for each in (found, *ancestors(found)) if not document.editing.is_inherited(each))
            found = found if whole == document.primary else whole
        if not (imgui.get_io().key_ctrl or imgui.get_io().key_shift):
            document.select()
        if found:
            document.toggle(found)

    def _outline(self, view: views.View, rect: Rect) -> None:
        document = self._document
        if not self._boxed or self._boxed[0] != document.version or self._boxed[1] != document.selection:
            self._boxed = document.version, dict(document.selection)
            boxes = self._solids.boxes(set(walk(document.outermost()))) if document.selection else self._boxes[:0]
            if len(boxes) > _MOST_BOXES:
                low, high = boxes.min(axis=(0, 1)), boxes.max(axis=(0, 1))
                boxes = np.where(np.indices((2, 2, 2)).reshape(3, 8).T, high, low)[None]
            self._boxes = boxes
        ends = self._boxes[:, EDGES].reshape(-1, 2, 3)
        ahead = (ends - view.eye) @ view.forward - 1e-3 * self.camera.distance
        ends, ahead = ends[ahead.max(axis=1, initial=0) > 0], ahead[ahead.max(axis=1, initial=0) > 0]
        # An end that is behind the eye is moved along its edge, to just ahead.
        share = np.where(ahead < 0, ahead / (ahead - ahead[:, ::-1]), 0)[..., None]
        points, _ = projected(view, rect, (ends + share * (ends[:, ::-1] - ends)).reshape(-1, 3))
        draw, color = imgui.get_window_draw_list(), look.packed(look.SELECTION, 0.9)
        for start, end in points.reshape(-1, 2, 2).tolist():
            draw.add_line(start, end, color, 1.5)

    def _mark(self, view: views.View, rect: Rect) -> None:
        document, draw = self._document, imgui.get_window_draw_list()
        if self._marked != (key := (document.version, view.view.tobytes(), rect)):
            self._marked, self._markers = key, []
            for name in _MARKED:
                found = document.world.query(name)
                points, depths = projected(view, rect, found.matrices[:, :3, 3])
                seen = np.flatnonzero((depths > 0) & (abs((points - rect[:2]) / rect[2:] - 0.5) < 0.5).all(axis=1))
                for row in seen[np.argsort(depths[seen])[:_MOST_MARKERS]].tolist():
                    self._markers.append((found.objects[row], look.COMPONENT_ICONS[name], tuple(points[row])))
        for one, icon, (x, y) in self._markers:
            color = look.SELECTION if one in document.selection else look.TEXT
            draw.add_circle_filled((x, y), em(0.85), look.packed(look.BACKDROP, 0.65))
            size = imgui.calc_text_size(icon)
            draw.add_text((x - size.x / 2, y - size.y / 2), look.packed(color), icon)
