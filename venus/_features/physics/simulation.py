"""One Rapier world, and the order of a step."""

import os
from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from operator import attrgetter
from typing import cast

import numpy as np
import rapier3d as rapier
from pyglm import glm

from venus._base.accounts import Accounts
from venus._base.clock import FIXED_RATE
from venus._features.physics import bodies, paths, readings
from venus._features.physics.budget import Budget
from venus._features.physics.character import Character, Surroundings
from venus._features.physics.commands import Commands, pushes
from venus._features.physics.components import CONTROLLER, FASTEST, RIGID_BODY
from venus._features.physics.contacts import Contacts
from venus._features.physics.controller import Controller
from venus._features.physics.crossings import Crossings
from venus._features.physics.events import Events
from venus._features.physics.extents import Extents
from venus._features.physics.mirror import Mirror
from venus._features.physics.modelled import Modelled
from venus._features.physics.mounts import Mounts
from venus._features.physics.parts import Parts
from venus._features.physics.queries import Queries
from venus._features.physics.rations import Rations
from venus._features.physics.records import Body, Part, xyz
from venus._features.physics.seams import Seams
from venus._features.physics.trail import Trail
from venus._features.physics.walker import Walker
from venus._scene import bulk, space
from venus._scene.graph import Graph
from venus._scene.node import Node

_DT = 1 / FIXED_RATE
# What each body has for itself in a step: enough to slide over dozens of tiles, or be swept past a few triggers.
_OWN_MENDS, _OWN_CASTS = 256, 20
_INDEX = attrgetter("index")


def configure(world: rapier.PhysicsWorld) -> None:
    # A thread of its own: a shared pool would tie worlds together, and does not survive a fork.
    world.set_num_threads(1)
    parameters = rapier.IntegrationParameters()
    parameters.dt, parameters.normalized_max_linear_velocity = _DT, FASTEST
    parameters.contact_clustering = False  # It hides the impulses and points of contacts with terrain.
    world.integration_parameters = parameters


class Simulation:
    def __init__(
        self,
        graph: Graph,
        gravity: glm.dvec3,
        trail: Trail,
        extents: Extents,
        warn: Callable[[Node, str], None],
        pairs: int,
        accounts: Accounts,
        modelled: Modelled,
        mounts: Mounts,
        world: rapier.PhysicsWorld | None = None,
    ) -> None:
        self.world = rapier.PhysicsWorld() if world is None else world
        self.world.gravity = rapier.Vec3(*xyz(gravity))
        configure(self.world)
        self._process = os.getpid()
        self.events = Events()
        self.contacts = Contacts(self.world, graph.store, self.events)
        self.parts = Parts(self.world, graph.store, self._forget, modelled, warn)
        self.mirror = Mirror(graph, self.world, self.parts, extents, mounts, warn)
        self._mounts = mounts
        self.budget = Budget(self.world, graph, self.parts, self.mirror, pairs, accounts, warn)
        self._mending, self._sweeping = (
            Rations(graph.store, _OWN_MENDS, pairs // 2),
            Rations(graph.store, _OWN_CASTS, 2 * pairs),
        )
        self.characters: dict[Node, Character] = {}
        self._graph, self._trail, self._warn = graph, trail, warn
        self.were_awake: list[Body] = []
        self._around = Surroundings(self.world, self.parts.by_handle, self.mirror.sweeps, self.events, _DT)
        self._seams = Seams(self.parts, self.mirror.entities, self._mending)
        self.queries = Queries(graph, self.world, self.mirror, self.parts)

    def set_gravity(self, gravity: glm.dvec3) -> None:
        self.world.gravity = rapier.Vec3(*xyz(gravity))
        for body in self.mirror.bodies.values():
            bodies.fit_sleep(body, glm.length(gravity))
        self.world.wake_up_all()

    def character_for(self, body: Body) -> Character:
        kind = Controller if body.kind == CONTROLLER.name else Walker
        return kind(body, Commands(body.values), self._around)

    def is_current(self, character: Character) -> bool:
        """Whether it still has the body and the component that it had in the last step."""
        body = character.body
        return self.mirror.body_of(body.node) is body and bodies.is_attached(body)

    def step(self) -> None:
        if self._process != os.getpid():  # A fork has left its thread behind, and Rapier would wait for it for ever.
            self._process = os.getpid()
            self.world.set_num_threads(1)
        mirror, rider = self.mirror, self._mounts.rider
        if rider:
            rider.settle()
        self._drive()
        mirror.update()
        self.queries.take_back()
        self.budget.hold(self.were_awake)

        characters = self._steer_characters()
        if self._trail.follows_scripts:
            self._note_scripted(characters)
        for body, start in mirror.sweeps.items():
            place, turn = body.pose
            body.rigid.set_next_kinematic_translation((place.x, place.y, place.z))
            if turn != start.rotation:
                body.rigid.set_next_kinematic_rotation(space.xyzw(turn))
        pushed, twisted = self._apply_forces()
        before = {body: body.rigid.linvel for body in self.awake()} if self.parts.reporting else {}
        ways = paths.steered(mirror.sweeps, characters) if self.parts.triggers else {}

        if rider:
            rider.before_step(self.budget.any_switched)
        calls = self._seams.calls
        self._seams.step(self.world)
        self.budget.note_watched(self._seams.calls - calls)
        self.queries.note_refresh()
        if mirror.sweeps:
            self.parts.pieces.note_sweeps(mirror.sweeps)

        for rigid in pushed:
            rigid.reset_forces(False)
        for rigid in twisted:
            rigid.reset_torques(False)
        self._release_quarantine()
        # One that has just fallen asleep has not moved in this step.
        awake = self.awake()
        if rider:
            rider.after_step(awake)
        if self.parts.paces.boxes:
            self.parts.paces.after_step(awake)
        simulated = [body for body in awake if body.simulated]
        if simulated and self.parts.carried_triggers:
            ways |= paths.simulated(self._graph.store, simulated, self.parts.carried_triggers.values(), ways)
        crossed = Crossings(self.world, self.parts.by_handle, ways, self._sweeping).find() if ways else ()
        if short := self._mending.refill():
            self.budget.warn_of(short.node, "it may catch on seams")
        if short := self._sweeping.refill():
            self.budget.warn_of(short.node, "it may cross a trigger unseen")
        self._write_poses(simulated, characters)
        readings.fetch_ahead(self._graph.columns(RIGID_BODY), mirror.dynamic)
        self._trail.end_step()
        if (watcher := self._graph.watchers.get(RIGID_BODY)) is not None:
            # Their velocities have changed, as has that of one that has just fallen asleep.
            watcher.update([body.node.slot for body in chain(awake, self.were_awake)])
        self.were_awake = awake
        for character in characters:
            character.after_step()
        self.contacts.report(self.parts.by_handle, awake, before, crossed)
        mirror.sweeps.clear()
        mirror.unshown.clear()

    def _note_scripted(self, characters: list[Character]) -> None:
        # What carries a kinematic body sweeps with it, unless that may be a body that was teleported.
        swept = [
            node.slot for body in self.mirror.sweeps for node in ((body.node,) if body.rank else body.node.lineage())
        ]
        self._trail.note_scripted(swept, [each.body.node.slot for each in characters])

    def awake(self) -> list[Body]:
        return list(filter(None, map(self.mirror.bodies.get, map(_INDEX, self.world.active_bodies()))))

    def _drive(self) -> None:
        """A kinematic body with a velocity moves its object, and so sweeps as if a script had."""
        if self.mirror.driven or self.mirror.changed or self.mirror.unstepped:
            self.mirror.update()
            self.mirror.unstepped.clear()
        for body in self.mirror.driven:
            spin = glm.radians(body.values["angular_velocity"]) * _DT
            turn = glm.angleAxis(glm.length(spin), glm.normalize(spin)) if glm.length(spin) > 1e-12 else glm.dquat()
            place, rotation = body.pose.position + body.values["velocity"] * _DT, turn * body.pose.rotation
            self._trail.move(np.array([body.node.slot]), np.array([xyz(place)]), np.array([space.xyzw(rotation)]))
            self._graph.store.list_move(body.node.slot)

    def _steer_characters(self) -> list[Character]:
        known, self.characters = self.characters, {}
        if not self.mirror.characters:
            return []
        self.queries.refresh()
        self._around.look_at_sweeps()
        self._around.look_at_held(self.mirror.nested)
        self._around.has_joints = self._mounts.rider is not None
        for body in self.mirror.characters:
            if not body.rigid.is_enabled:
                continue
            self._prepare(body, known.get(body.node)).before_step()
        return list(self.characters.values())

    def _prepare(self, body: Body, character: Character | None) -> Character:
        if character is None or character.body is not body:
            character = self.character_for(body)
        self.characters[body.node] = character
        entity = self.mirror.entities[body.node]
        if character.capsule is not entity.parts[body.kind]:
            character.fit(entity.parts[body.kind], entity.scale)
        if (ground := character.ground) and ground.part.body and ground.part.handle not in self.parts.by_handle:
            character.ground = ground._replace(part=replace(ground.part, body=None))
        character.fit_filter()
        return character

    def controller_between_steps(self, node: Node, refreshes: bool) -> Controller | None:
        """It is where its object is, and what moves is where the last step left it."""
        self.mirror.update()
        body = self.mirror.body_of(node)
        if not (body and body.kind == CONTROLLER.name and body.rigid.is_enabled):
            return None
        if ahead := [each for each in self.queries.shown_ahead if each in self.mirror.sweeps]:
            self.queries.take_back()
            self.mirror.unshown.update(dict.fromkeys(ahead))
        if refreshes or ahead:
            self.queries.refresh()
            self.mirror.displaced.are_many |= bool(self.mirror.unshown)
        return cast(Controller, self._prepare(body, self.characters.get(node)))

    def _apply_forces(self) -> tuple[list[rapier.RigidBody], list[rapier.RigidBody]]:
        """Gives the bodies that have a force, and those that have a torque."""
        pushed: list[rapier.RigidBody] = []
        twisted: list[rapier.RigidBody] = []
        components, forces, torques = pushes(self._graph.columns(RIGID_BODY), take=True)
        if components:
            rigids = list(map(self.mirror.dynamic.get, components))
            for rigid, force in zip(rigids, bulk.tuples(forces), strict=True):
                if rigid is not None:
                    rigid.add_force(force)
                    pushed.append(rigid)
            for rigid, torque in zip(rigids, bulk.tuples(torques), strict=True) if torques.any() else ():
                if rigid is not None and any(torque):
                    rigid.add_torque(torque)
                    twisted.append(rigid)
        return pushed, twisted

    def _forget(self, part: Part) -> None:
        self.contacts.forget(part)
        if part in self.mirror.displaced.parts:
            self.mirror.displaced.discard(part)

    def _release_quarantine(self) -> None:
        """Rapier stops and disables a body whose numbers have overflowed."""
        for handle in self.world.quarantine.bodies:
            body = self.mirror.bodies[handle.index]
            body.rigid.is_enabled = True
            self._warn(body.node, "it was pushed harder than physics can hold, so it was stopped")

    def _write_poses(self, moved: list[Body], characters: list[Character]) -> None:
        moved += [each.body for each in characters if isinstance(each, Controller) and each.moved]
        if not moved:
            return
        followers = self._followers(moved) if self.mirror.nested else []
        for rank in sorted({body.rank for body in moved}) if self.mirror.nested else (None,):
            group = moved if rank is None else [body for body in moved if body.rank == rank]
            self._trail.move(*readings.poses(group))
        for body in followers:
            self.mirror.mark(body.node)

    def _followers(self, moved: list[Body]) -> list[Body]:
        """The bodies that a moved one takes along. Those that move by themselves stay put, and join `moved`."""
        nodes = {body.node for body in moved}
        followers: list[Body] = []
        for body in self.mirror.nested:
            if body.node not in nodes and not nodes.isdisjoint(body.node.lineage()):
                (moved if body.simulated or body.kind == CONTROLLER.name else followers).append(body)
        return followers
