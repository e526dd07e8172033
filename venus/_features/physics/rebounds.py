"""Keeps a box that lands on many pieces from bouncing higher than off one. Rapier makes each contact bounce in turn."""

from msgspec import Struct
from pyglm import glm

from venus._features.physics.records import Body, vec, xyz
from venus._features.physics.spans import span

# More slowly than this it may only be resting there, and be knocked away by something else.
_LANDING = 0.5
_SAME_WAY = 0.999


class _Landing(Struct):
    normal: glm.dvec3
    approach: float
    spin: float
    """The most that its turning adds to the speed of a corner."""
    restitution: float = 0
    contacts: int = 0
    is_flat: bool = True


class Rebounds:
    def __init__(self) -> None:
        self.landings: dict[Body, _Landing] = {}

    def note(self, body: Body, normal: glm.dvec3, restitution: float) -> None:
        """During a step, for each set of contacts with something that stands still."""
        if (landing := self.landings.get(body)) is None:
            approach, spin = -glm.dot(vec(body.rigid.linvel), normal), body.rigid.angvel.norm() * span(body)[1]
            landing = self.landings[body] = _Landing(normal, approach, spin)
        landing.restitution = max(landing.restitution, restitution)
        landing.contacts += 1
        landing.is_flat &= glm.dot(normal, landing.normal) > _SAME_WAY

    def limit(self) -> None:
        """After the step."""
        for body, landing in self.landings.items():
            if landing.is_flat and landing.contacts > 1 and landing.approach > _LANDING:
                velocity = vec(body.rigid.linvel)
                most = landing.restitution * (landing.approach + landing.spin) + landing.spin
                if (excess := glm.dot(velocity, landing.normal) - most) > 0:
                    body.rigid.linvel = xyz(velocity - landing.normal * excess)  # type: ignore[assignment]
        self.landings.clear()
