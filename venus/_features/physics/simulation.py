"""One Rapier world, and the order of a step."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain

import numpy as np
import rapier3d as rapier
from pyglm import glm

from venus._base.clock import FIXED_RATE
from venus._features.physics import bodies, queries
from venus._features.physics.character import Character, Surroundings
from venus._features.physics.commands import CommandQueue
from venus._features.physics.components import CONTROLLER, FASTEST, RIGID_BODY
from venus._features.physics.contacts import Contacts
from venus._features.physics.controller import Controller
from venus._features.physics.events import Events
from venus._features.physics.mirror import Mirror
from venus._features.physics.parts import Parts
from venus._features.physics.query_types import Filter, Hit
from venus._features.physics.records import Body, Pose, xyz
from venus._features.physics.trail import Trail
from venus._features.physics.walker import Walker
from venus._scene import space
from venus._scene.graph import Graph
from venus._scene.node import Node

_DT = 1 / FIXED_RATE


def configure(world: rapier.PhysicsWorld) -> None:
    # On this thread: a shared pool would tie worlds together, and does not survive a fork.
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
        warn: Callable[[Node, str], None],
        world: rapier.PhysicsWorld | None = None,
    ) -> None:
        self.world = rapier.PhysicsWorld() if world is None else world
        self.world.gravity = rapier.Vec3(*xyz(gravity))
        configure(self.world)
        self.events = Events()
        self.contacts = Contacts(self.world, graph.store, self.events)
        self.parts = Parts(self.world, self.contacts.forget)
        self.mirror = Mirror(graph, self.world, self.parts, warn)
        self.characters: dict[Node, Character] = {}
        self._graph, self._trail, self._warn = graph, trail, warn
        self.were_awake: list[Body] = []
        self._around = Surroundings(self.world, self.parts.by_handle, self.mirror.sweeps, self.events, _DT)
        self.shown_ahead: dict[Body, Pose] = {}
        """Kinematic bodies that queries have been shown at the end of their sweep."""

    def set_gravity(self, gravity: glm.dvec3) -> None:
        self.world.gravity = rapier.Vec3(*xyz(gravity))
        for body in self.mirror.bodies.values():
            bodies.fit_sleep(body, glm.length(gravity))
        self.world.wake_up_all()

    def raycast(self, origin: glm.dvec3, direction: glm.dvec3, reach: float, among: Filter) -> Hit | None:
        return queries.raycast(self._queries(), self.parts, origin, direction, reach, among)

    def overlap_sphere(self, centre: glm.dvec3, radius: float, among: Filter) -> list[Node]:
        return queries.overlap_sphere(self._queries(), self.parts, centre, radius, among)

    def character_for(self, body: Body, commands: CommandQueue) -> Character:
        kind = Controller if body.kind == CONTROLLER.name else Walker
        return kind(body, commands.of(body.node), self._around)

    def is_current(self, character: Character) -> bool:
        """Whether it still has the body and the component that it had in the last step."""
        body = character.body
        return self.mirror.body_of(body.node) is body and bodies.is_attached(body)

    def _queries(self) -> rapier.QueryPipeline:
        """Up to date with every change so far."""
        self.mirror.update()
        if self.mirror.queries_are_stale:
            for body, start in self.mirror.sweeps.items():
                body.rigid.position, self.shown_ahead[body] = body.pose.isometry, start
        return self._refreshed()

    def step(self, commands: CommandQueue) -> None:
        mirror = self.mirror
        self._drive()
        mirror.update()
        mirror.thin_out()
        for body, start in self.shown_ahead.items():
            if body in mirror.sweeps:
                body.rigid.position, mirror.queries_are_stale = start.isometry, True
        self.shown_ahead.clear()

        characters = self._steer_characters(commands)
        if self._trail.follows_scripts:
            self._note_scripted(characters)
        for body in mirror.sweeps:
            body.rigid.set_next_kinematic_position(body.pose.isometry)
        pushed = self._apply_forces(commands)
        before = {body: body.rigid.linvel for body in self.awake()} if self.parts.reporting else {}

        self.world.step()
        mirror.queries_are_stale = False

        for body in pushed:
            body.rigid.reset_forces(False)
            body.rigid.reset_torques(False)
        self._release_quarantine()
        # One that has just fallen asleep has not moved in this step.
        awake = self.awake()
        self._write_poses([body for body in awake if body.simulated], characters)
        self._trail.end_step()
        if (watcher := self._graph.watchers.get(RIGID_BODY)) is not None:
            # Their velocities have changed, as has that of one that has just fallen asleep.
            watcher.update([body.node.slot for body in chain(awake, self.were_awake)])
        self.were_awake = awake
        for character in characters:
            character.after_step()
        self.contacts.report(self.parts.by_handle, awake, before)
        mirror.sweeps.clear()

    def _note_scripted(self, characters: list[Character]) -> None:
        # What carries a kinematic body sweeps with it, unless that may be a body that was teleported.
        swept = [
            node.slot for body in self.mirror.sweeps for node in ((body.node,) if body.rank else body.node.lineage())
        ]
        self._trail.note_scripted(swept, [each.body.node.slot for each in characters])

    def _refreshed(self) -> rapier.QueryPipeline:
        if self.mirror.queries_are_stale:
            self.world.update_query_pipeline()
            self.mirror.queries_are_stale = False
        return self.world.query_pipeline

    def awake(self) -> list[Body]:
        by_index = self.mirror.bodies
        return [by_index[handle.index] for handle in self.world.active_bodies() if handle.index in by_index]

    def _drive(self) -> None:
        """A kinematic body with a velocity moves its object, and so sweeps as if a script had."""
        if self.mirror.driven or self.mirror.changed:
            self.mirror.update()
        for body in self.mirror.driven:
            spin = glm.radians(body.values["angular_velocity"]) * _DT
            turn = glm.angleAxis(glm.length(spin), glm.normalize(spin)) if glm.length(spin) > 1e-12 else glm.dquat()
            place, rotation = body.pose.position + body.values["velocity"] * _DT, turn * body.pose.rotation
            self._trail.move(np.array([body.node.slot]), np.array([xyz(place)]), np.array([space.xyzw(rotation)]))

    def _steer_characters(self, commands: CommandQueue) -> list[Character]:
        known, self.characters = self.characters, {}
        if not self.mirror.characters:
            return []
        self._refreshed()
        for body in self.mirror.characters:
            if not body.rigid.is_enabled:
                continue
            character = known.get(body.node)
            if character is None or character.body is not body:
                character = self.character_for(body, commands)
            self.characters[body.node] = character
            entity = self.mirror.entities[body.node]
            if character.capsule is not entity.parts[body.kind]:
                character.fit(entity.parts[body.kind], entity.scale)
            if character.ground and character.ground.part.handle not in self.parts.by_handle:
                character.ground = character.ground._replace(part=replace(character.ground.part, body=None))
            character.before_step()
        return list(self.characters.values())

    def _apply_forces(self, commands: CommandQueue) -> list[Body]:
        pushed = []
        for node, (force, torque) in commands.take_forces():
            body = self.mirror.body_of(node)
            if body and body.kind == "dynamic":
                body.rigid.add_force(xyz(force))
                body.rigid.add_torque(xyz(torque))
                pushed.append(body)
        return pushed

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
            poses = [(*body.rigid.translation.to_tuple(), *body.rigid.rotation.quaternion) for body in group]
            rows = np.fromiter(chain.from_iterable(poses), np.float64, 7 * len(poses)).reshape(-1, 7)
            self._trail.move(np.array([body.node.slot for body in group]), rows[:, :3], rows[:, 3:])
        self.mirror.ignore_moves()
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
