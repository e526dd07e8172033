"""Moving, turning and scaling the selection. ImGuizmo works in 32-bit floats, so only what it changes is taken."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from imgui_bundle import imgui
from imgui_bundle.imguizmo import im_guizmo
from pyglm import glm

from venus import GameObject
from venus._editor import actions
from venus._editor.document import Document
from venus._editor.look import Icon, Rect, em
from venus._play.gpu import Array
from venus._play.view import View


@dataclass
class Tool:
    name: str
    icon: str
    key: imgui.Key
    operation: im_guizmo.OPERATION
    step: float
    """What it snaps by."""
    digits: int


class _Start(NamedTuple):
    object: GameObject
    position: Any
    rotation: Any
    scale: Any
    keys: dict[str, Any]


class Gizmo:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.tools = (
            Tool("Move", Icon.MOVE, imgui.Key.w, im_guizmo.OPERATION.translate, 0.5, 2),
            Tool("Turn", Icon.TURN, imgui.Key.e, im_guizmo.OPERATION.rotate, 15, 1),
            Tool("Scale", Icon.SCALE, imgui.Key.r, im_guizmo.OPERATION.scale, 0.25, 2),
        )
        self.tool, self.snaps, self.is_local = self.tools[0], False, False
        self._starts: list[_Start] = []
        self._matrix = im_guizmo.Matrix16()
        self._pivot, self._axes = glm.dvec3(), glm.dquat()
        self._gesture = object()
        im_guizmo.allow_axis_flip(False)

    def draw(self, view: View, rect: Rect) -> bool:
        """True if the mouse is the gizmo's."""
        one, tool = self._document.primary, self.tool
        if not isinstance(one, GameObject):
            return False
        if not self._starts:
            self._pivot, self._axes = glm.dvec3(one.position or 0), one.rotation or glm.dquat()
            self._matrix = _matrix16(np.array(glm.mat4_cast(self._axes)))
        # The gizmo starts at its own origin, where a 32-bit float is finest.
        around = view.view.astype("f8") @ np.array(glm.translate(self._pivot))
        im_guizmo.set_drawlist(imgui.get_window_draw_list())
        im_guizmo.set_rect(*rect)
        im_guizmo.set_gizmo_size_clip_space(em(11) / rect[2])
        snap = im_guizmo.Matrix3([tool.step] * 3) if self.snaps != imgui.get_io().key_ctrl else None
        mode = im_guizmo.MODE.local if self.is_local else im_guizmo.MODE.world
        lens, before = _matrix16(view.projection), np.array(self._matrix.values)
        im_guizmo.manipulate(_matrix16(around), lens, tool.operation, mode, self._matrix, None, snap)
        if not im_guizmo.is_using():
            self._starts = []
            return im_guizmo.is_over()
        if not self._starts:
            self._gesture = object()
            self._starts = [
                _Start(each, each.position, each.rotation, each.local_scale, self._document.data(each)["object"])
                for each in self._document.outermost()
                if isinstance(each, GameObject)
            ]
        if not np.allclose(before, self._matrix.values, rtol=0, atol=1e-5):
            self._apply(
                np.array(self._matrix.values, "f8").reshape(4, 4).T, distance=float(np.linalg.norm(around[:3, 3]))
            )
        return True

    def _apply(self, matrix: Array, distance: float) -> None:
        tool, lengths = self.tool, np.linalg.norm(matrix[:3, :3], axis=0)
        with self._document.edit(self._gesture):
            for start in (each for each in self._starts if each.object.exists):
                one, digits = start.object, tool.digits
                if tool.operation == im_guizmo.OPERATION.translate:
                    one.position = start.position + glm.dvec3(*matrix[:3, 3])
                    digits += (distance < 2) + (distance < 0.2)
                elif tool.operation == im_guizmo.OPERATION.scale:
                    one.local_scale = start.scale * glm.dvec3(*lengths)
                    digits += sum(min(map(abs, start.scale * glm.dvec3(*lengths))) < 10**-each for each in range(1, 5))
                else:
                    axes = glm.dmat3(*(matrix[:3, :3] / lengths).T.ravel())
                    turn = glm.normalize(glm.quat_cast(axes)) * glm.conjugate(self._axes)
                    one.rotation = turn * start.rotation
                    one.position = self._pivot + turn * (start.position - self._pivot)
                    digits += len(self._starts) > 1
                actions.tidy(one, start.keys, digits)


def _matrix16(matrix: Array) -> im_guizmo.Matrix16:
    return im_guizmo.Matrix16(matrix.T.ravel().tolist())
