"""Keeps Rapier's colliders in line with the components that they come from."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import rapier3d as rapier
from pyglm import glm

from venus._base.errors import Refusal
from venus._base.limits import FARTHEST
from venus._features.physics import shapes, voxels
from venus._features.physics.components import (
    CAPSULES,
    CHARACTER,
    COLLIDER,
    MODELLED,
    NO_DYNAMIC_MESH,
    SMALLEST,
    TERRAIN,
)
from venus._features.physics.extents import extent_of
from venus._features.physics.footprints import Footprints, Numbers, placed, row_of
from venus._features.physics.modelled import Modelled
from venus._features.physics.paces import Paces
from venus._features.physics.pieces import Pieces
from venus._features.physics.records import IDENTITY, UP, WATCHED, Body, Entity, Part, Pose, Standing, xyz
from venus._features.physics.terrain_shapes import ChunkShapes
from venus._scene.columns import Component
from venus._scene.component_type import ComponentType
from venus._scene.fields import shortened
from venus._scene.node import Node
from venus._scene.store import Store

if TYPE_CHECKING:
    from venus._features.physics.models import Form

SHAPED = {COLLIDER.name: COLLIDER, **CAPSULES, TERRAIN.name: TERRAIN}
"""The components that have parts."""
FEW_STIRRED = 64

_Types, _Rule = rapier.ActiveCollisionTypes, rapier.CoefficientCombineRule
_ANY_THAT_MOVE = _Types.all() - _Types.FIXED_FIXED
_CORE, _SKIN = range(2)
_ZERO, _UNTURNED = IDENTITY
_MOST_RECIPES = 512
_FACETED = ("cylinder", "convex")


class _Recipe(NamedTuple):
    builder: rapier.ColliderBuilder
    offset: glm.dvec3
    values: dict[str, Any]
    trigger: bool
    reports: bool
    clamped: bool
    extent: float
    is_box: bool
    """A solid one."""
    watched: bool
    footprints: dict[str | None, Numbers]
    """By the kind of body."""
    form: "Form | None" = None


def _types(reports: bool, trigger: bool, body: Body | None, standing: Standing) -> rapier.ActiveCollisionTypes:
    """Rapier pairs two colliders if either asks for it, so two that ask for nothing pass through each other."""
    if standing is Standing.GHOST:
        return _Types.NONE
    if reports and trigger and body:
        return _Types.all()
    return _ANY_THAT_MOVE if reports or standing is Standing.ESCORT else _Types.default_types()


def _recipe(
    kind: ComponentType,
    shape: rapier.SharedShape,
    offset: glm.dvec3,
    values: dict[str, Any],
    body: Body | None,
    clamped: bool,
) -> _Recipe:
    trigger = values.get("trigger", False)
    reports = values["events"] if trigger else body is not None and body.reports
    builder = (
        rapier.Collider.new(shape)
        .collision_groups(shapes.groups(values))
        .sensor(trigger)
        .density(0)
        .friction(values.get("friction", 0))
        .friction_combine_rule(_Rule.GEOMETRIC_MEAN)
        .restitution(values.get("restitution", 0))
        # A dynamic character neither drags on walls nor bounces, whatever they are made of.
        .restitution_combine_rule(_Rule.GEOMETRIC_MEAN if kind is CHARACTER else _Rule.MAX)
    )
    if reports:
        builder = builder.active_events(rapier.ActiveEvents.COLLISION_EVENTS)
        builder = builder.active_collision_types(_types(reports, trigger, body, Standing.IN))
    is_box, extent = values.get("shape") == "box" and not trigger, 0 if kind is TERRAIN else extent_of(values)
    if watched := (is_box or kind is TERRAIN) and not (body and body.simulated):
        builder = builder.active_hooks(WATCHED)
    return _Recipe(builder, offset, values, trigger, reports, clamped, extent, is_box, watched, {})


class Parts:
    def __init__(
        self,
        world: rapier.PhysicsWorld,
        store: Store,
        on_remove: Callable[[Part], None],
        modelled: Modelled,
        warn: Callable[[Node, str], None],
    ) -> None:
        self.modelled, self._warn = modelled, warn
        self.any_faces = False
        """Whether there has been a terrain or a mesh, which make a contact for each face."""
        self.by_handle: dict[rapier.ColliderHandle, Part] = {}
        self.unweighed: dict[Body, None] = {}
        """Bodies whose mass has to be shared out again."""
        self.reporting = 0
        """How many parts report collisions."""
        self.triggers = 0
        """How many triggers report."""
        self.carried_triggers: dict[Part, Body] = {}
        """Those of them that are on bodies that can move."""
        self.footprints = Footprints(store)
        self.stirred: dict[Part, None] = {}
        """Those that have come or been moved since the last step, until there are more than `FEW_STIRRED`."""
        self.any_changed = False
        """Whether any has come or gone since the last step."""
        self.unusual: dict[Part, None] = {}
        """Those that are not simply in."""
        self.chunk_shapes: dict[tuple[float, float, float], ChunkShapes] = {}
        """By the sides of a voxel, for as long as one batch of changes takes."""
        self.pieces = Pieces()
        self.paces = Paces(self.pieces)
        self.any_meet_nothing = False
        """Whether any part has had an empty mask."""
        self._world, self._colliders = world, world.colliders
        self._recipes: dict[Hashable, _Recipe] = {}
        self._on_remove = on_remove

    def update(self, entity: Entity) -> bool:
        """Make, remake or drop the parts whose fields have changed. Returns whether a size had to be clamped."""
        present = {each.kind.name: each for each in entity.node.components}
        clamped, built, entity.extent = False, entity.built_from, SMALLEST
        for name in SHAPED:
            if name not in present and name not in built:
                continue
            if name == TERRAIN.name:
                values, sizer = shaping(entity.node, name), shapes.Sizer(entity.scale)
                self._update_terrain(entity, values, built.get(name, {}) == values, sizer)
                built[name], clamped = values, clamped or sizer.clamped
                entity.extent = 0 if values else entity.extent
                continue
            recipe = self._recipe(present[name], entity) if name in present else None
            values = recipe.values if recipe else {}
            if recipe:
                entity.extent = entity.extent and recipe.extent and max(entity.extent, recipe.extent)
            if built.get(name, {}) != values:
                if old := entity.parts.get(name):
                    if old.form and not (recipe and recipe.form):
                        self.modelled.release(entity.node)
                    self._remove(entity, name)
                built[name] = values
                if recipe:
                    self._add(entity, name, recipe)
                    clamped |= recipe.clamped
        return clamped

    def _recipe(self, component: Component, entity: Entity) -> _Recipe | None:
        """Most colliders are like many others, as those of a prefab are."""
        start, kind, body = component.start, component.kind, entity.anchor
        cells = component.cells[start + 1 : start + kind.offsets.get("move", component.columns.stride)]
        key = kind, cells.tobytes(), *component.held, entity.scale, body and (body.reports, body.simulated)
        if (recipe := self._recipes.get(key)) is None:
            if len(self._recipes) == _MOST_RECIPES:
                self._recipes.clear()
            values, sizer, offset = component.snapshot(), shapes.Sizer(entity.scale), _ZERO
            if kind is COLLIDER and values["shape"] in MODELLED:
                return self._from_model(entity, values)
            if kind is COLLIDER:
                shape, offset = sizer.collider(values), shortened(values["center"] * sizer.scale, FARTHEST)
            else:
                shape = shapes.capsule(*sizer.capsule(values))
            recipe = self._recipes[key] = _recipe(kind, shape, offset, values, body, sizer.clamped)
        return recipe

    def _from_model(self, entity: Entity, values: dict[str, Any]) -> _Recipe | None:
        node, body, name = entity.node, entity.anchor, self.modelled.name_of(entity.node)
        try:
            if values["shape"] == "mesh" and body and body.simulated:
                raise Refusal(NO_DYNAMIC_MESH)
            form = self.modelled.form(node, name, values["shape"], entity.scale)
        except Refusal as refusal:
            self.modelled.release(node)
            self._warn(node, f"its collider is left out: {refusal}")
            return None
        offset = shortened(values["center"] * glm.dvec3(*entity.scale) + form.middle, FARTHEST)
        values |= {"model": name, "digest": form.digest}
        return _recipe(COLLIDER, form.shape, offset, values, body, form.clamped)._replace(form=form)

    def place(self, entity: Entity) -> None:
        """On its body, after a change of its frame or, for a capsule, of its body's rotation."""
        for key, part in entity.parts.items():
            assert part.body
            part.collider.position_wrt_parent = pose = _pose(entity, key, part.offset).isometry
            part.collider.position = (
                part.body.rigid.position * pose
            )  # Queries read this, and only a step would work it out.
            part.body.span = None
            if part.piece and (len(part.body.parts) > 1 or not part.body.simulated):
                self.pieces.put(part)

    def enter(self, entity: Entity, key: Hashable, part: Part, footprint: Numbers) -> None:
        """One whose collider is in Rapier's world."""
        self.footprints.add(part, footprint)
        self.any_changed = True
        if len(self.stirred) <= FEW_STIRRED:
            self.stirred[part] = None
        if part.standing:
            self.unusual[part] = None
        if part.reports:
            self._count(part, 1)
        if part.piece:
            self.pieces.stirred[part] = None
            if part.terrain:
                self.pieces.any_terrain = self.pieces.any_seams = self.any_faces = True
        elif part.mesh:
            self.pieces.any_seams = self.any_faces = True
        entity.parts[key] = self.by_handle[part.handle] = part
        if part.body:
            part.body.parts[part] = part.body.span = None

    def stir(self, parts: Iterable[Part]) -> None:
        if len(self.stirred) <= FEW_STIRRED:
            self.stirred.update(dict.fromkeys(islice(parts, FEW_STIRRED + 1)))

    def set_standings(self, changes: Iterable[tuple[Part, Standing]], entities: Mapping[Node, Entity]) -> None:
        """Each collider is put in anew, because Rapier does not look again at a pair that it has turned down."""
        keys: dict[Part, Hashable] = {}
        for part, standing in changes:
            entity, body = entities[part.node], part.body
            if part not in keys:
                keys.update({each: key for key, each in entity.parts.items()})
            footprint = self.footprints.rows[part.handle.index].copy()
            collider = self._take_out(part)
            collider.active_collision_types = _types(part.reports, part.trigger, body, standing)
            collider.is_enabled = standing is not Standing.OUT
            if body and Standing.OUT in (standing, part.standing):
                self.unweighed[body] = None
            part.handle = self._world.add_collider(collider, body.handle if body else None)
            part.collider, part.standing = self._colliders[part.handle], standing
            part.set_hooks()
            self.enter(entity, keys[part], part, footprint)
        self.weigh()

    def clear(self, entity: Entity) -> None:
        for key, part in list(entity.parts.items()):
            self._remove(entity, key)
            if part.form:
                self.modelled.release(entity.node)
        entity.built_from.clear()

    def weigh(self) -> None:
        for body in self.unweighed:
            mass = body.values.get("mass", 1)
            solid = [
                (part, max(part.collider.volume, SMALLEST**3))
                for part in body.parts
                if not (part.trigger or part.hollow or part.mesh or part.standing is Standing.OUT)
            ]
            if body.simulated and len(body.parts) > 1:
                self.watch(body.parts)
            total = sum([volume for _, volume in solid])
            for part, volume in solid:
                part.collider.mass = mass * volume / total
            # With no solid shape it still falls, and turns as a small ball would.
            lone = rapier.MassProperties(None, mass, (mass / 10,) * 3)
            body.rigid.set_additional_mass_properties(rapier.MassProperties.zero() if solid else lone)
            if body.simulated and self.paces.enrol(body):
                self.paces.check(body)
        self.unweighed.clear()

    def watch(self, parts: Iterable[Part]) -> None:
        for part in parts:
            if part.piece:
                self.pieces.put(part)
            elif part.terrain and part.alone and not (part.body and part.body.simulated):
                part.alone = False
                part.set_hooks()

    def _count(self, part: Part, change: int) -> None:
        """One that reports."""
        if not part.trigger:
            self.reporting += change
            return
        self.triggers += change
        if change > 0 and part.body and part.body.kind != "static":
            self.carried_triggers[part] = part.body
        else:
            self.carried_triggers.pop(part, None)

    def _update_terrain(self, entity: Entity, values: dict[str, Any], same: bool, sizer: shapes.Sizer) -> None:
        if not same:
            for key in [key for key, part in entity.parts.items() if part.terrain]:
                self._remove(entity, key)
        if not values:
            return
        grid: voxels.Voxels = values["boxes"]
        voxel = sizer.voxel(values)
        made, recipes = self.chunk_shapes.setdefault(xyz(voxel), ChunkShapes(voxel)), dict[int, _Recipe]()
        for chunk in grid.edited if same else grid.chunks:
            self._remove(entity, (chunk, _CORE))
            self._remove(entity, (chunk, _SKIN))
            if chunk in grid.chunks:
                offset = shortened(glm.dvec3(*chunk) * voxels.SIDE * voxel, FARTHEST)
                for layer, shape in ((_CORE, made.core(grid.chunks[chunk])), (_SKIN, made.skin(grid.chunks, chunk))):
                    if shape:
                        if id(shape) not in recipes:
                            recipes[id(shape)] = _recipe(TERRAIN, shape, offset, values, entity.anchor, False)
                        self._add(
                            entity, (chunk, layer), recipes[id(shape)]._replace(offset=offset), hollow=layer == _SKIN
                        )
        grid.edited.clear()

    def _add(self, entity: Entity, key: Hashable, recipe: _Recipe, hollow: bool = False) -> None:
        builder, offset, values, trigger, reports, _, _, is_box, watched, footprints, form = recipe
        body, (place, turn) = entity.anchor, entity.frame
        if turn == _UNTURNED and key not in CAPSULES:  # Rapier takes this five times as fast.
            builder = builder.translation(xyz(place + offset))
        else:
            builder = builder.position(_pose(entity, key, offset).isometry)
        handle = self._world.add_collider(builder, body.handle if body else None)
        collider = self._colliders[handle]
        self.any_meet_nothing |= not values["mask"]
        part = Part(entity.node, body, handle, collider, offset, values["layer"], trigger, reports, type(key) is tuple)
        part.hollow, part.piece, part.alone = hollow, is_box or hollow, not watched
        part.faceted = part.piece or (values.get("shape") in _FACETED and not trigger)
        if form:
            part.form, part.mesh = form, not form.is_hull
        if (footprint := footprints.get(kind := body.kind if body else None)) is None:
            footprint = footprints[kind] = row_of(part, shapes.least_voxel(values, entity.scale))
        self.enter(entity, key, part, placed(footprint, part))
        if body:
            self.unweighed[body] = None
            if body.is_carried:
                part.set_hooks()

    def _remove(self, entity: Entity, key: Hashable) -> None:
        if part := entity.parts.pop(key, None):
            self._take_out(part)
            if part.body:
                del part.body.parts[part]
                self.unweighed[part.body] = part.body.span = None

    def _take_out(self, part: Part) -> rapier.Collider:
        self._on_remove(part)
        if part.reports:
            self._count(part, -1)
        if part.piece:
            self.pieces.remove(part)
        if part.standing:
            del self.unusual[part]
        if len(self.stirred) <= FEW_STIRRED:
            self.stirred.pop(part, None)
        self.footprints.remove(part)
        self.any_changed = True
        del self.by_handle[part.handle]
        collider = self._world.remove_collider(part.handle)
        assert collider
        return collider


def fields_of(node: Node, name: str) -> dict[str, Any]:
    """Empty if the object has no such component."""
    component = node.component(SHAPED[name]) if name in SHAPED else None
    return component.snapshot() if component else {}


def shaping(node: Node, name: str) -> dict[str, Any]:
    """The fields of a component that its parts are made from. A new color must not remake a terrain's shapes."""
    values = fields_of(node, name)
    return values | {"color": None} if "color" in values else values


def is_upright(rotation: glm.dquat) -> bool:
    return (rotation * UP).y > 1 - 1e-9


def _pose(entity: Entity, key: Hashable, offset: glm.dvec3) -> Pose:
    if key in CAPSULES and entity.body:  # Upright, however its object is turned.
        rotation = entity.body.pose.rotation
        return IDENTITY if is_upright(rotation) else Pose(_ZERO, glm.conjugate(rotation))
    return Pose(entity.frame.point(offset), entity.frame.rotation)
