"""What `venus check` says of an object's animator, and of the bones below it."""

from collections.abc import Iterator
from typing import Any

from venus._base.errors import Problem, Refusal
from venus._features.animation.components import ANIMATOR, BONE
from venus._features.animation.player import require_bone, require_clip
from venus._features.animation.rigs import Rigs
from venus._scene.component_type import ComponentType
from venus._scene.fields import Placed
from venus._yaml.entry import Entry


def problems(entry: Entry, mesh: ComponentType, rigs: Rigs) -> Iterator[Problem]:
    """With no model it has none, since a script or a scene may yet give it one."""
    if not (model := _value(entry, mesh, "model")):
        return
    loaded = rigs.get(model)
    if not loaded.label:  # Reading the scene has said that it is missing.
        return
    if not loaded.rig:
        yield Problem(*entry.place, loaded.failure)
        return
    yield from (Problem(loaded.label, 0, 0, f"warning: {each}") for each in loaded.rig.problems)
    names = [(_value(entry, ANIMATOR, "autoplay"), require_clip)]
    for name, require in [*names, *((_value(child, BONE, "bone"), require_bone) for child in entry.children)]:
        try:
            if name:
                require(loaded.rig, model, name)
        except Refusal as refusal:
            yield Problem(*(name.place if isinstance(name, Placed) else entry.place), str(refusal))


def _value(entry: Entry, kind: ComponentType, field: str) -> Any:
    return next((values.get(field) for each, values in entry.components if each is kind), None)
