"""Keeps scripts from putting a mesh collider on a dynamic body."""

from collections.abc import Mapping
from typing import Any

from venus._base.errors import Refusal
from venus._features.physics.components import BODY, COLLIDER, NO_DYNAMIC_MESH, is_dynamic
from venus._scene.component_type import ComponentType
from venus._scene.node import Node


def vet_body(node: Node, kind: ComponentType, values: Mapping[str, Any]) -> None:
    """Raises a Refusal if a body with those fields would get a mesh collider."""
    pending = [node] if is_dynamic(kind, values) else []
    while pending:
        each = pending.pop()
        if (collider := each.component(COLLIDER)) and collider["shape"] == "mesh":
            raise Refusal(f"{each.path}: {NO_DYNAMIC_MESH}")
        pending += [
            child
            for child in each.children or ()
            if not (child.doomed or any(other.kind.group == BODY for other in child.components))
        ]
