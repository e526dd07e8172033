"""How thin and how wide a body is, which says from what speed it could pass through something."""

import math

import rapier3d as rapier
from pyglm import glm

from venus._features.physics.records import Body, Part, Pose, vec


def span(body: Body) -> tuple[float, float]:
    """Half the thickness of its thinnest part, and how far its parts reach from it."""
    if body.span is None:
        spans = [span_of_part(part) for part in body.parts if not part.hollow]
        body.span = min([each[0] for each in spans], default=math.inf), max([each[1] for each in spans], default=0)
    return body.span


def on_body(part: Part) -> Pose:
    local = part.collider.position_wrt_parent
    assert local
    x, y, z, w = local.rotation.quaternion
    return Pose(vec(local.translation), glm.dquat(w, x, y, z))


def span_of_part(part: Part) -> tuple[float, float]:
    box = part.collider.shape.compute_aabb(rapier.Isometry3())
    low, high = vec(box.mins), vec(box.maxs)
    reach = glm.length(on_body(part).position) + glm.length(glm.max(glm.abs(low), glm.abs(high)))
    return max(min(high - low) / 2, 1e-4), reach
