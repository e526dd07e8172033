"""The filter that a query takes, and the hit that it gives."""

from collections.abc import Collection
from typing import NamedTuple

from pyglm import glm

from venus._scene.node import Node


class Filter(NamedTuple):
    mask: Collection[int] | None
    ignore: Node | None
    triggers: bool


class Hit(NamedTuple):
    node: Node
    point: glm.dvec3
    normal: glm.dvec3
    distance: float
