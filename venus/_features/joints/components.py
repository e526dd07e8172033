"""The joint component. Its ranges keep every value within what Rapier's floats can take."""

from collections.abc import Iterator, Mapping
from typing import Any

from pyglm import glm

from venus._features.joints.fields import Direction, Interval, Partner
from venus._scene.component_type import ComponentType, Lineage
from venus._scene.fields import Choice, Field, Number, OrNothing, Vector

STRONGEST = 1e12
RIGID_BODY = "rigid_body"
NEEDS_BODY = "a joint needs a rigid_body on its object"
REMAKING = ("kind", "to", "anchor", "axis")
"""A change to one makes the joint anew, where its bodies are then."""

_LONGEST = 100_000
_DRIVEN = ("limits", "motor_speed", "motor_force")
_OWN_FIELDS = {
    "fixed": (),
    "hinge": _DRIVEN,
    "ball": (),
    "slider": _DRIVEN,
    "spring": ("length", "stiffness", "damping"),
    "rope": ("length",),
}


def _placement(_: Mapping[str, Any], lineage: Lineage) -> str | None:
    return None if any(kind.name == RIGID_BODY for kind, _ in next(iter(lineage))) else NEEDS_BODY


def _lint(given: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    if kind := given.get("kind"):
        for name, value in given.items():
            users = [each for each, own in _OWN_FIELDS.items() if name in own]
            if users and kind not in users and value != JOINT.defaults[name]:
                yield name, f"{name} does nothing on a {kind} joint; it is for a {' or a '.join(users)}"


JOINT = ComponentType(
    "joint",
    "Joint",
    "Joins its object's `rigid_body` to another object, or to the world.",
    (
        Field("kind", Choice(tuple(_OWN_FIELDS)), "fixed", "How the two may move"),
        Field("to", Partner(), None, "The other object; none is the world", vetted=True),
        Field("anchor", Vector(Number(-_LONGEST, _LONGEST)), glm.dvec3(), "Where it holds, in its object's space"),
        Field("axis", Direction(), glm.dvec3(0, 1, 0), "A hinge's or a slider's, in its object's space", vetted=True),
        Field("limits", Interval(Number(-_LONGEST, _LONGEST)), None, "Of a hinge in degrees, or a slider in metres"),
        Field("motor_speed", Number(-10_000, 10_000), 0, "Degrees or metres a second"),
        Field(
            "motor_force",
            OrNothing(Number(0, STRONGEST)),
            None,
            "The most that the motor exerts, in N·m or N; none is no limit. With no speed, it is a brake.",
        ),
        Field(
            "length",
            OrNothing(Number(0, _LONGEST)),
            None,
            "Of a rope, or a spring at rest; none is the distance at which it was made",
        ),
        Field("stiffness", Number(0, STRONGEST), 100, "A spring's, in newtons a metre"),
        Field("damping", Number(0, STRONGEST), 0, "A spring's, in newtons for each metre a second"),
        Field("break_force", Number(0, STRONGEST), 0, "It breaks past so many newtons; 0 is never"),
    ),
    repeatable=True,
    warns=True,
    lint=_lint,
    placement=_placement,
    ballast=2048,
    restarts=True,
)
