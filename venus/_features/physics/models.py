"""The models that `convex` and `mesh` colliders are made from, and Rapier's shapes for them."""

import hashlib
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import rapier3d as rapier
from numpy.typing import NDArray
from pyglm import glm

from venus._base.assets import find_asset
from venus._base.errors import Refusal
from venus._base.project import Project
from venus._base.wording import quote
from venus._features.physics.components import SMALLEST
from venus._features.physics.faults import is_fault
from venus._features.physics.shapes import Sizer
from venus._models import triangles_of
from venus._models.source import ProjectSource

Array = NDArray[Any]

MOST_TRIANGLES = 500_000
_BYTES_PER_TRIANGLE = 150
# A contact with a hull goes through all its corners, and finding the hull of very many points is slow.
_MOST_CORNERS, _MOST_POINTS = 1024, 20_000
# Of its length. A thinner model is flat, as far as its floats can tell.
_THINNEST = 1e-5
_CHECK_SECONDS = 0.4


@dataclass(eq=False)
class Form:
    """A model's hull or mesh at one scale, about its middle. Colliders share it."""

    name: str
    is_hull: bool
    vertices: Array
    triangles: Array
    middle: glm.dvec3
    clamped: bool

    @cached_property
    def shape(self) -> rapier.SharedShape:
        if not self.is_hull:
            return rapier.SharedShape.trimesh(
                self.vertices, self.triangles, rapier.TriMeshFlags.FIX_INTERNAL_EDGES_TWO_SIDED
            )
        if not (shape := _convex(self.vertices, self.triangles)):
            raise Refusal(f"the hull of the model {quote(self.name)} is scaled too flat")
        return shape

    @cached_property
    def inner(self) -> rapier.SharedShape:
        """Of a hull: one that is a quarter smaller."""
        middle = self.vertices.mean(axis=0)
        return _convex(middle + (self.vertices - middle) * 0.75, self.triangles) or self.shape

    @cached_property
    def tree(self) -> rapier.QueryPipeline:
        """With just its shape in it, for use during a step, when the simulation's own cannot be asked."""
        world = rapier.PhysicsWorld()
        world.add_collider(rapier.Collider.new(self.shape))
        world.update_query_pipeline()
        return world.query_pipeline

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.vertices.tobytes() + self.triangles.tobytes()).hexdigest()[:24]

    @cached_property
    def grain(self) -> tuple[float, float, float]:
        """As if it were a terrain: its faces of two triangles, the side of one, and how many lie over each other."""
        a, b, c = self.vertices.astype(float)[self.triangles.T]
        areas = np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2
        x, y, z = np.ptp(self.vertices, axis=0).astype(float) + SMALLEST
        # Weighted by area, since a body is likelier to be on a level's wide floors than on its fine details.
        area = float(areas.sum())
        side = float(np.sqrt(2 * (areas @ areas) / area)) if area else 0
        return len(areas) / 2, max(side, SMALLEST), max(area / float(x * y + y * z + z * x) / 4, 1)

    @property
    def size(self) -> int:
        """About the bytes that each collider of it takes in a snapshot, and once that is restored."""
        return _BYTES_PER_TRIANGLE * len(self.triangles)


class Models:
    """What was read is kept, and so is why a model is of no use, until its files change."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._read: dict[tuple[str, bool], tuple[Array, Array] | str] = {}
        self._stamps: dict[str, dict[str, object]] = {}
        """By model, how each of its files was."""
        self._forms = WeakValueDictionary[tuple[object, ...], Form]()
        self._checked = 0.0

    def triangles(self, name: str, is_hull: bool) -> tuple[Array, Array]:
        """Its vertices, and three of them for each triangle. It may raise a Refusal."""
        if (name, is_hull) not in self._read:
            try:
                self._read[name, is_hull] = _frozen(self._load(name, is_hull))
            except Refusal as refusal:
                self._read[name, is_hull] = str(refusal)
        if isinstance(found := self._read[name, is_hull], str):
            raise Refusal(found)
        return found

    def form(self, name: str, is_hull: bool, scale: Sequence[float]) -> Form:
        """It may raise a Refusal."""
        if form := self._forms.get(key := (name, is_hull, *scale)):
            return form
        (vertices, triangles), sizer = self.triangles(name, is_hull), Sizer(scale)
        low, high = vertices.min(axis=0).astype(float), vertices.max(axis=0).astype(float)
        # A flat mesh stays so, and needs no warning about its thickness.
        stretch = [
            np.copysign(sizer.length(side * by) / side, by) if side > max(high - low) * _THINNEST else np.sign(by)
            for side, by in zip(high - low, scale, strict=True)
        ]
        middle = (low + high) / 2
        scaled = ((vertices - middle) * stretch).astype(np.float32)
        wound = np.ascontiguousarray(triangles[:, ::-1]) if np.prod(stretch) < 0 else triangles
        form = self._forms[key] = Form(name, is_hull, scaled, wound, glm.dvec3(*middle) * sizer.scale, sizer.clamped)
        return form

    def keep_only(self, names: Iterable[str | None]) -> None:
        self._forget(self._stamps.keys() - set(names))

    def take_edited(self) -> set[str]:
        """The models whose files have changed. They will be read again."""
        if time.monotonic() - self._checked < _CHECK_SECONDS:
            return set()
        self._checked = time.monotonic()
        edited = {name for name, files in self._stamps.items() if files != self._stamped(files)}
        self._forget(edited)
        return edited

    def _forget(self, names: set[str]) -> None:
        for name in names:
            del self._stamps[name]
            self._read.pop((name, False), None)
            self._read.pop((name, True), None)
        for key in [key for key in self._forms if key[0] in names] if names else ():
            self._forms.pop(key, None)

    def _load(self, name: str, is_hull: bool) -> tuple[Array, Array]:
        source, before = ProjectSource(self._project, name), self._stamped([name])
        try:
            with source:
                vertices, triangles = triangles_of(source)
        finally:
            self._stamps.setdefault(name, self._stamped(source.files) | before)
        if is_hull:
            return _hull(name, vertices.astype(float))
        if len(triangles) > MOST_TRIANGLES:
            raise Refusal(f"the model {quote(name)} is over a mesh collider's limit of {MOST_TRIANGLES:,} triangles")
        a, b, c = vertices.astype(float)[triangles.T]
        triangles = triangles[np.cross(b - a, c - a).any(axis=1)]
        # A face that is given once for each side would make every edge look sharp.
        distinct = np.sort(np.unique(np.sort(triangles), axis=0, return_index=True)[1])
        if not len(distinct):
            raise Refusal(f"the model {quote(name)} has no triangle with an area")
        return vertices, triangles[distinct].astype(np.uint32)

    def _stamped(self, files: Iterable[str]) -> dict[str, object]:
        stamps: dict[str, object] = dict.fromkeys(files)
        for name in stamps:
            try:
                status = find_asset(self._project, name).stat()
            except (Refusal, OSError):
                continue
            stamps[name] = status.st_ino, status.st_size, status.st_mtime_ns
        return stamps


def _convex(corners: Array, triangles: Array) -> rapier.SharedShape | None:
    """Given the triangles, Rapier keeps every corner however thin the hull is, which its own search does not."""
    with suppress(rapier.MeshConversionError):
        return rapier.SharedShape.convex_mesh(corners, triangles)
    try:  # Where a hull has faces that are nearly in one plane, the triangles that Rapier gave do not close.
        return rapier.SharedShape.convex_hull(corners)
    except BaseException as error:
        if not is_fault(error):
            raise
        return None


def _frozen(arrays: tuple[Array, Array]) -> tuple[Array, Array]:
    for each in arrays:
        each.flags.writeable = False
    return arrays


def _hull(name: str, points: Array) -> tuple[Array, Array]:
    flat = Refusal(f"the model {quote(name)} is flat, so it has no convex hull; use a mesh or a box")
    middle = points.mean(axis=0)
    _, spreads, axes = np.linalg.svd(points - middle, full_matrices=False)
    if len(points) < 4 or spreads[2] <= spreads[0] * _THINNEST:
        raise flat
    # Rapier's search is soundest in a round cloud of about unit size, and a hull stays one when it is stretched.
    cloud = (points - middle) @ axes.T / spreads * np.sign(np.linalg.det(axes))
    cloud = (cloud / np.abs(cloud).max()).astype(np.float32)
    try:
        corners, triangles = _wrapped(cloud, np.arange(len(cloud)) if len(cloud) <= _MOST_POINTS else _outermost(cloud))
        if len(corners) > _MOST_CORNERS:
            corners, triangles = _wrapped(cloud, corners[_outermost(cloud[corners])])
    except BaseException as error:
        if not is_fault(error):
            raise
        raise flat from None
    return points[corners].astype(np.float32), triangles


def _wrapped(cloud: Array, among: Array) -> tuple[Array, Array]:
    """Which of those points are their hull's corners, and its triangles."""
    hull = rapier.SharedShape.convex_hull(cloud[among]).as_convex_polyhedron()
    assert hull
    corners, triangles = hull.to_trimesh()
    places = dict(zip(map(tuple, cloud[among].tolist()), among.tolist(), strict=True))
    return np.array([places[tuple(corner)] for corner in corners.tolist()]), triangles.astype(np.uint32)


def _outermost(points: Array) -> Array:
    """Which are the farthest in each of many directions that are spread evenly."""
    steps = np.arange(_MOST_CORNERS) + 0.5
    y, around = 1 - 2 * steps / _MOST_CORNERS, steps * np.pi * (3 - np.sqrt(5))
    directions = np.stack([np.sqrt(1 - y * y) * np.cos(around), y, np.sqrt(1 - y * y) * np.sin(around)], axis=1)
    found = [(some @ points.T).argmax(axis=1) for some in np.split(directions.astype(np.float32), 64)]
    return np.unique(found)
