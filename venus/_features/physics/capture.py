"""Reads a simulation's state out, and leaves the simulation as it is."""

from typing import Any

import rapier3d as rapier
from pyglm import glm

from venus._features.physics import cuts, state
from venus._features.physics.bodies import is_attached
from venus._features.physics.character import Character
from venus._features.physics.components import TERRAIN
from venus._features.physics.contacts import Contacts
from venus._features.physics.parts import SHAPED, fields_of, shaping
from venus._features.physics.records import IDENTITY, Body, Entity, Pose, xyz
from venus._features.physics.simulation import Simulation
from venus._features.physics.voxels import Voxels
from venus._features.physics.walker import Walker


def whole(simulation: Simulation) -> state.SimulationState:
    snapshot, left_out = cuts.cut(simulation.world.snapshot(), simulation.mirror.entities.values())
    return state.SimulationState(
        rapier.__version__,
        snapshot,
        _mirror(simulation),
        contacts(simulation.contacts),
        _characters(simulation),
        left_out,
    )


def essence(simulation: Simulation) -> tuple[object, ...]:
    """What any difference between two runs soon shows in. It takes no Python work for each body."""
    return simulation.world.rigid_bodies.to_bytes(), contacts(simulation.contacts), _characters(simulation)


def contacts(source: Contacts) -> state.ContactsState:
    pairs = [
        state.PairState(
            pair.id,
            pair.receiver.slot,
            pair.other.slot,
            pair.trigger,
            pair.terrain,
            pair.begun,
            [(mine.handle.index, theirs.handle.index) for mine, theirs in pair.links],
        )
        for pair in source.pairs.values()
    ]
    return state.ContactsState(source.last_id, pairs, [pair.id for pair in source.unsettled])


def _mirror(simulation: Simulation) -> state.MirrorState:
    mirror, parts, budget = simulation.mirror, simulation.parts, simulation.budget
    ground = mirror.ground_handle
    keys: dict[object, Any] = {part: key for entity in mirror.entities.values() for key, part in entity.parts.items()}
    indices: dict[Body | None, int] = {body: index for index, body in mirror.bodies.items()}
    return state.MirrorState(
        bodies=list(map(_body, mirror.bodies.values())),
        entities=[
            _entity(entity, indices.get(entity.anchor), mirror.extents[entity.node.slot])
            for entity in mirror.entities.values()
        ],
        parts=[
            state.PartState(
                part.node.slot,
                keys[part],
                handle.index,
                handle.generation,
                indices.get(part.body),
                xyz(part.offset),
                part.layer,
                part.trigger,
                part.reports,
                part.hollow,
                part.alone,
                part.pace.value,
                part.standing.value,
            )
            for handle, part in parts.by_handle.items()
        ],
        characters=[indices[body] for body in mirror.characters],
        driven=[indices[body] for body in mirror.driven],
        nested=[indices[body] for body in mirror.nested],
        unweighed=[indices[body] for body in parts.unweighed],
        unstepped=[indices[body] for body in mirror.unstepped],
        sweeps=[(indices[body], _placement(pose)) for body, pose in mirror.sweeps.items()],
        shown_ahead=[
            (indices[body], _placement(pose))
            for body, pose in simulation.queries.shown_ahead.items()
            if body in indices
        ],
        changed=[node.slot for node in mirror.changed if not node.doomed],
        moved=mirror.moved(),
        queries_are_stale=mirror.queries_are_stale,
        displaced=None if mirror.displaced.are_many else [part.handle.index for part in mirror.displaced.parts],
        any_seams=parts.pieces.any_seams,
        any_terrain=parts.pieces.any_terrain,
        stirred=[part.handle.index if part in keys else None for part in parts.stirred],
        any_changed=parts.any_changed,
        were_awake=[indices[body] for body in simulation.were_awake if body in indices],
        ground=(ground.index, ground.generation) if ground else None,
        any_faces=parts.any_faces,
        census_is_due=budget.is_due,
    )


def _placement(pose: Pose) -> state.Placement:
    place, turn = pose
    return place.x, place.y, place.z, turn.w, turn.x, turn.y, turn.z


def _body(body: Body) -> state.BodyState:
    handle, kind = body.handle, body.kind
    return state.BodyState(
        body.node.slot,
        handle.index,
        handle.generation,
        kind,  # type: ignore[arg-type]
        is_attached(body),
        body.reports,
        _placement(body.pose),
        body.rank,
    )


def _entity(entity: Entity, anchor: int | None, extent: float) -> state.EntityState:
    node, outdated = entity.node, {}
    for name in SHAPED:
        if (built := entity.built_from.get(name, {})) != shaping(node, name):
            outdated[name] = {field: _plain(value, fields_of(node, name).get(field)) for field, value in built.items()}
    terrain = node.component(TERRAIN)
    frame = None if entity.frame is IDENTITY else _placement(entity.frame)
    edited = list(terrain["boxes"].edited) if terrain else []
    return state.EntityState(node.slot, anchor, entity.scale, frame, outdated, edited, extent)


def _plain(value: Any, current: object) -> state.FieldValue:
    if isinstance(value, Voxels):  # They are compared by identity.
        return value is current
    plain: state.FieldValue = tuple(value) if isinstance(value, glm.dvec3) else value
    return plain


def _characters(simulation: Simulation) -> list[state.CharacterState]:
    return [_character(simulation, each) for each in simulation.characters.values() if simulation.is_current(each)]


def _character(simulation: Simulation, character: Character) -> state.CharacterState:
    stand = steering = None
    if ground := character.ground:
        index = ground.part.handle.index if ground.part.handle in simulation.parts.by_handle else None
        stand = state.GroundState(index, ground.part.owner.slot, xyz(ground.normal), _float(ground.gap))
    if isinstance(character, Walker):
        steering = xyz(character.aim), xyz(character.steered), xyz(character.floor), character.sticks
    return state.CharacterState(character.body.node.slot, stand, list(map(xyz, character.surfaces)), steering)


def _float(number: float | None) -> float | None:
    """A 0 and a 0.0 would be encoded differently."""
    return None if number is None else float(number)
