"""Makes a simulation from a saved state, over a scene graph that is as it was at the save."""

from collections.abc import Callable, Mapping
from typing import Any

import rapier3d as rapier
from pyglm import glm

from venus._base.errors import Refusal
from venus._features.physics import bodies, cuts, shapes, state
from venus._features.physics.character import Ground
from venus._features.physics.components import CAPSULES, COLLIDER, PHYSICAL, TERRAIN
from venus._features.physics.contacts import Pair
from venus._features.physics.faults import is_fault
from venus._features.physics.footprints import placed, row_of
from venus._features.physics.modelled import Modelled
from venus._features.physics.models import Form
from venus._features.physics.parts import SHAPED, fields_of, shaping
from venus._features.physics.records import IDENTITY, Body, Entity, Pace, Part, Pose, Standing
from venus._features.physics.simulation import Simulation
from venus._features.physics.trial import Trial
from venus._features.physics.walker import Walker
from venus._scene.columns import Columns
from venus._scene.graph import Graph
from venus._scene.node import Node

_TYPES = {kind.name: kind for kind in PHYSICAL}


class _Unusable(Exception):
    """The snapshot is not of the world that the rest of the state describes."""


class Restorer:
    def __init__(
        self, graph: Graph, start: Callable[[rapier.PhysicsWorld | None], Simulation], modelled: Modelled
    ) -> None:
        self._graph, self._start, self._modelled = graph, start, modelled

    def resumed(self, saved: state.SimulationState) -> Simulation | None:
        """One that goes on bit for bit, or None if the snapshot is of no use."""
        if saved.rapier != rapier.__version__:
            return None
        try:
            snapshot, forms = cuts.mend(saved.snapshot, saved.cuts, self._form)
            trial = Trial(snapshot)
            simulation = self._start(rapier.PhysicsWorld.restore(snapshot))
            parts = self._mirror(simulation, saved.mirror, forms)
            if not simulation.budget.is_exceeded(simulation.were_awake):  # Nothing would hold the copy to it.
                trial.step()
        except BaseException as error:
            if isinstance(error, Refusal) or not is_fault(error):
                raise
            return None
        self._contacts(simulation, saved.contacts, parts)
        self._characters(simulation, saved.characters, parts)
        return simulation

    def rebuilt(self, contacts: state.ContactsState, characters: list[state.CharacterState]) -> Simulation:
        """One made from the components. A contact that its first step finds again goes on, and the others end."""
        simulation = self._start(None)
        for kind in PHYSICAL:
            for node in self._graph.with_component(kind):
                simulation.mirror.mark(node)
        simulation.mirror.update()
        self._contacts(simulation, contacts, None)
        self._characters(simulation, characters, None)
        return simulation

    def _form(self, saved: state.CutState) -> Form:
        node = self._node(saved.slot)
        try:
            return self._modelled.form(node, saved.model, saved.shape, saved.scale)
        except Refusal:
            raise _Unusable from None

    def _node(self, slot: int) -> Node:
        node = self._graph.nodes.get(slot)
        if node is None or node.ui:
            raise Refusal(f"its physics names object {slot}, which is not in the scene")
        return node

    def _node_or_remains(self, slot: int) -> Node:
        if slot:
            return self._node(slot)
        remains = Node(0, 0, "", None, False, False)
        remains.doomed = True
        return remains

    def _mirror(self, simulation: Simulation, saved: state.MirrorState, forms: Mapping[int, Form]) -> dict[int, Part]:
        """Returns the parts, by index."""
        mirror, world = simulation.mirror, simulation.world
        known, rigids = mirror.bodies, world.rigid_bodies
        for state_of_body in saved.bodies:
            mirror.adopt(self._body(rigids, state_of_body))
        entities = {each.slot: self._entity(each, known) for each in saved.entities}
        mirror.entities.update((entity.node, entity) for entity in entities.values())
        for each_entity in saved.entities:
            mirror.extents[each_entity.slot] = each_entity.extent
        for body in known.values():
            entity = _named(entities, body.node.slot)
            if entity.body:
                raise Refusal(f"its physics gives {body.node.path} two bodies")
            entity.body = body
        parts = {each.index: _part(simulation, each, _named(entities, each.slot), forms) for each in saved.parts}
        mirror.ground_handle = ground = saved.ground and rapier.RigidBodyHandle(*saved.ground)
        if ground and (ground.index in known or not rigids[ground].is_fixed):
            raise _Unusable
        counts = len(saved.bodies), len(saved.parts)
        if not counts == (len(known), len(parts)) == (len(rigids) - bool(ground), len(world.colliders)):
            raise _Unusable

        for group, indices in (
            (mirror.characters, saved.characters),
            (mirror.driven, saved.driven),
            (mirror.nested, saved.nested),
            (mirror.unstepped, saved.unstepped),
            (simulation.parts.unweighed, saved.unweighed),
        ):
            group.update((_named(known, index), None) for index in indices)
        for starts, rows in ((mirror.sweeps, saved.sweeps), (simulation.queries.shown_ahead, saved.shown_ahead)):
            starts.update((_named(known, index), _pose(pose)) for index, pose in rows)
        if any(body.kind not in CAPSULES for body in mirror.characters) or any(
            body.kind != "kinematic" for body in (*mirror.driven, *mirror.sweeps)
        ):
            raise Refusal("its physics takes a body for one of another kind")
        mirror.changed.update((self._node(slot), None) for slot in saved.changed)
        for slot in saved.moved:
            self._graph.store.list_move(self._node(slot).slot)
        mirror.unshown.update(dict.fromkeys(mirror.sweeps))
        mirror.queries_are_stale = saved.queries_are_stale
        mirror.displaced.are_many = saved.queries_are_stale and saved.displaced is None
        mirror.displaced.add([_named(parts, index) for index in saved.displaced or ()], at_any_cost=True)
        for body in known.values():
            if body.simulated:
                simulation.parts.paces.enrol(body)
        simulation.parts.any_faces |= saved.any_faces or saved.any_terrain
        simulation.parts.pieces.any_terrain |= saved.any_terrain
        simulation.parts.pieces.any_seams |= bool(saved.any_seams)
        if saved.any_seams is None:
            simulation.parts.watch(parts.values())
        simulation.were_awake = (
            simulation.awake() if saved.were_awake is None else [_named(known, index) for index in saved.were_awake]
        )
        gone = self._node_or_remains(0)
        stirred = [_removed_part(gone) if index is None else _named(parts, index) for index in saved.stirred]
        simulation.parts.stirred, simulation.parts.any_changed = dict.fromkeys(stirred), saved.any_changed
        simulation.budget.is_due = saved.census_is_due
        simulation.budget.waiting = {body: None for body in known.values() if not body.rigid.is_enabled}
        return parts

    def _body(self, rigids: rapier.RigidBodySet, saved: state.BodyState) -> Body:
        node, kind, declared = self._node(saved.slot), saved.kind, bodies.component_of(saved.kind)
        # One whose component has gone is removed before the next step or query.
        values = node.component(declared) if saved.attached else Columns(declared).add(node, declared.pack({}))
        if not values:
            raise Refusal(f"its physics has a body for {node.path}, which has no {declared.name}")
        handle = rapier.RigidBodyHandle(saved.index, saved.generation)
        rigid, simulated = rigids[handle], kind in bodies.SIMULATED
        if rigid.is_dynamic != simulated:
            raise _Unusable
        return Body(node, kind, values, handle, rigid, simulated, saved.reports, _pose(saved.pose), {}, saved.rank)

    def _entity(self, saved: state.EntityState, known: Mapping[int, Body]) -> Entity:
        node = self._node(saved.slot)
        anchor = None if saved.anchor is None else _named(known, saved.anchor)
        built = {name: shaping(node, name) for each in node.components if (name := each.kind.name) in SHAPED}
        for name, fields in saved.outdated.items():
            built[name] = {field: _field(node, name, field, value) for field, value in fields.items()}
        if terrain := node.component(TERRAIN):
            terrain["boxes"].edited = dict.fromkeys(saved.edited)
        return Entity(
            node, None, anchor, saved.scale, _pose(saved.frame) if saved.frame else IDENTITY, built_from=built
        )

    def _contacts(self, simulation: Simulation, saved: state.ContactsState, parts: Mapping[int, Part] | None) -> None:
        contacts, pairs = simulation.contacts, dict[int, Pair]()
        contacts.last_id = saved.last_id
        for each in saved.pairs:
            receiver, other = self._node_or_remains(each.receiver), self._node_or_remains(each.other)
            pair = Pair(each.id, receiver, other, each.trigger, each.terrain, begun=each.begun)
            links = [] if parts is None else [(_named(parts, a), _named(parts, b)) for a, b in each.links]
            if each.id in pairs or each.id > saved.last_id or not contacts.adopt(pair, links):
                raise Refusal(f"its physics has a contact, number {each.id}, that cannot be")
            pairs[each.id] = pair
        unsettled = [_named(pairs, each) for each in saved.unsettled]
        contacts.unsettled = dict.fromkeys(unsettled + [pair for pair in pairs.values() if not pair.links])

    def _characters(
        self,
        simulation: Simulation,
        saved: list[state.CharacterState],
        parts: Mapping[int, Part] | None,
    ) -> None:
        for each in saved:
            body = simulation.mirror.body_of(self._node(each.slot))
            if body is None or body.kind not in CAPSULES:
                continue  # A rebuilt simulation has already taken in that it is no character any more.
            character = simulation.characters[body.node] = simulation.character_for(body)
            character.surfaces = [glm.dvec3(*normal) for normal in each.surfaces]
            if ground := each.ground:
                part = (
                    _removed_part(self._node_or_remains(ground.owner))
                    if parts is None or ground.part is None
                    else _named(parts, ground.part)
                )
                character.ground = Ground(part, glm.dvec3(*ground.normal), ground.gap)
                character.commands.show_grounded(True)
            if isinstance(character, Walker) and each.steering:
                character.aim, character.steered, character.floor = (glm.dvec3(*row) for row in each.steering[:3])
                character.sticks = each.steering[3]


def _named(among: Mapping[int, Any], number: int) -> Any:
    if number not in among:
        raise Refusal(f"its physics refers to a body, shape or contact, number {number}, that it does not hold")
    return among[number]


def _pose(placement: state.Placement) -> Pose:
    return Pose(glm.dvec3(*placement[:3]), glm.dquat(*placement[3:]))


def _field(node: Node, name: str, field: str, value: state.FieldValue) -> object:
    """It is only ever compared with the component's."""
    default = _TYPES[name].defaults.get(field) if name in _TYPES else None
    if isinstance(default, glm.dvec3) and isinstance(value, tuple) and len(value) == 3:
        return glm.dvec3(*value)
    return fields_of(node, name).get(field) if field == "boxes" and value else value


def _part(simulation: Simulation, saved: state.PartState, entity: Entity, forms: Mapping[int, Form]) -> Part:
    body = None if saved.body is None else _named(simulation.mirror.bodies, saved.body)
    if body is not entity.anchor or saved.key in entity.parts:
        raise Refusal(f"its physics has a shape that does not belong to {entity.node.path}")
    handle = rapier.ColliderHandle(saved.index, saved.generation)
    collider = simulation.world.colliders[handle]
    if collider.parent != (body.handle if body else None):
        raise _Unusable
    simulation.parts.any_meet_nothing |= collider.collision_groups.filter == rapier.Group(0)
    offset, terrain = glm.dvec3(*saved.offset), isinstance(saved.key, tuple)
    part = Part(
        entity.node, body, handle, collider, offset, saved.layer, saved.trigger, saved.reports, terrain, saved.hollow
    )
    part.piece = part.hollow or not (part.trigger or collider.shape.as_cuboid() is None)
    part.form = forms.get(saved.slot) if saved.key == COLLIDER.name else None
    part.mesh = bool(part.form and not part.form.is_hull)
    part.faceted = part.piece or bool(not (part.trigger or part.mesh) and (part.form or collider.shape.as_cylinder()))
    part.alone = saved.alone or not (part.piece or terrain)
    if saved.pace and body and body.simulated:
        part.pace, simulation.parts.paces.marked[body] = Pace(saved.pace), None
    part.standing = Standing(saved.standing)
    voxel = shapes.least_voxel(entity.built_from[TERRAIN.name], entity.scale) if terrain else 0
    simulation.parts.enter(entity, saved.key, part, placed(row_of(part, voxel), part))
    return part


def _removed_part(owner: Node) -> Part:
    """All that is asked of one is whose it was."""
    collider = rapier.Collider.ball(1).build()
    return Part(owner, None, rapier.ColliderHandle.invalid(), collider, glm.dvec3(), 0, False, False, False)
