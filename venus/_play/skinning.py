"""Poses animated models on the GPU. `shaders/pose.glsl` reads the tables that are written here."""

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from venus import Query, World
from venus._models import read_deformable
from venus._models.deformable import HEADER, MOST_TEXELS
from venus._models.surfaces import Surface
from venus._play import gpu
from venus._play.assets import Source
from venus._play.batch import Batch, Model, Part
from venus._play.gpu import Array
from venus._play.models import upload

_DEFORMERS, _POSES = 6, 7
"""Slots of textures."""


class PosedModel(Model):
    def __init__(self, source: Source) -> None:
        read = read_deformable(source)
        headers = [_headers(surface) for surface in read.surfaces]
        if (texels := len(read.table) + sum(map(len, headers))) > MOST_TEXELS:
            raise ValueError("its skins and morph targets are too large")
        plain = [Surface(rows[:, :-HEADER], material) for rows, material in read.surfaces]
        model = upload(source, plain, 16 * texels + 2 * read.inverse_binds.nbytes)
        super().__init__(model.parts, model.centre, model.radius)
        firsts = np.cumsum([len(read.table), *map(len, headers)]).tolist()
        self.firsts = {part.vertices: first for part, first in zip(self.parts, firsts, strict=False)}
        """Where the headers of each part's vertices begin."""
        self.table = gpu.Table()
        self.table.write(np.vstack([read.table, *headers]))
        self._read = replace(read, surfaces=[], table=np.empty(0))
        self.joints = len(read.joints)
        self.stride = 3 * self.joints + -(-len(read.rest_weights) // 4)
        """Texels for each instance."""

    def fits(self, pose: Array, weights: Array) -> bool:
        """After an edit, the game and the window may not have read the same file yet."""
        return len(pose) == self._read.node_count and len(weights) == len(self._read.rest_weights)

    def texels(self, poses: Array, weights: Array) -> Array:
        """For each instance, three rows of each joint's matrix, and then how far each weight is from rest."""
        rows = np.zeros((len(poses), 4 * self.stride), "f4")
        rows[:, : 12 * self.joints] = self._matrices(poses).reshape(len(poses), -1)
        rows[:, 12 * self.joints :][:, : weights.shape[1]] = weights - self._read.rest_weights
        return rows.reshape(-1, 4)

    def spheres(self, poses: Array, weights: Array) -> tuple[Array, Array]:
        """One round each instance. A vertex lies among the places where its joints would each put it."""
        read = self._read
        used = read.radii >= 0
        matrices, slack = self._matrices(poses)[:, used], np.abs(weights - read.rest_weights) @ read.reaches
        centres = np.einsum("njab,jb->nja", matrices[..., :3], read.centres[used]) + matrices[..., 3]
        radii = (read.radii[used] + slack[:, None]) * np.linalg.norm(np.nan_to_num(matrices[..., :3]), 2, axis=(2, 3))
        middles = ((centres - radii[..., None]).min(axis=1) + (centres + radii[..., None]).max(axis=1)) / 2
        return middles, (np.linalg.norm(centres - middles[:, None], axis=2) + radii).max(axis=1)

    def free(self) -> None:
        super().free()
        self.table.free()

    def _matrices(self, poses: Array) -> Array:
        return np.asarray(poses[:, self._read.joints, :3] @ self._read.inverse_binds)


def _headers(surface: Surface) -> Array:
    """A back counts its morphs below zero, since their normals move the other way."""
    fronts = surface.rows[:, -HEADER:]
    return np.vstack([fronts, fronts[::-1] * (1, 1, 1, -1)], dtype="f4") if surface.material.two_sided else fronts


class Poses:
    """The animators' poses in this frame, by the rows of the meshes."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._objects: tuple[object, object] = (), ()
        self._rows: Array = np.empty(0, np.intp)
        """Each mesh's among the animators, or -1."""
        self._poses: Array = np.empty(0)
        self._weights: Array = np.empty(0)

    def update(self, meshes: Query) -> Array | None:
        """Gives which of them have a pose, unless none has."""
        if not len(animators := self._world.query("animator")):
            return None
        try:
            self._poses, self._weights = animators.column("pose"), animators.column("weights")
        except ValueError:  # The host has a component of that name.
            return None
        if self._objects != (objects := (meshes.objects, animators.objects)):
            rows = {each: row for row, each in enumerate(animators.objects)}
            self._objects, self._rows = objects, np.array([rows.get(each, -1) for each in meshes.objects], np.intp)
        has_nodes = np.fromiter(map(len, self._poses), np.intp, len(self._poses)) > 0
        return np.asarray((self._rows >= 0) & has_nodes[self._rows])

    def suit(self, model: PosedModel, rows: Array) -> bool:
        own = self._rows[rows].tolist()
        return len(own) * model.stride <= MOST_TEXELS and all(model.fits(self._poses[n], self._weights[n]) for n in own)

    def of(self, rows: Array) -> tuple[Array, Array]:
        """The poses and the weights of meshes that have one model."""
        poses, weights = (each[self._rows[rows]] for each in (self._poses, self._weights))
        return _stacked(poses), _stacked(weights)


def _stacked(rows: Array) -> Array:
    return np.array(rows.tolist()) if rows.dtype == object else rows


class Programs:
    """A program, and its variant for posed models. That is compiled when one is first drawn, and so costs no other."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._plain = self._current = gpu.Program(name)
        self._posed: gpu.Program | None = None
        self._uniforms: dict[str, ArrayLike] = {}
        self._matrices: dict[str, ArrayLike] = {}

    def use(self, **uniforms: ArrayLike) -> None:
        self._uniforms.update(uniforms)
        self._current.use(**uniforms)

    def matrices(self, **uniforms: ArrayLike) -> None:
        self._matrices.update(uniforms)
        self._current.matrices(**uniforms)

    def prepare(self, batch: Batch, part: Part) -> None:
        """Call it after `use`, and before each draw."""
        model, wanted = batch.model, self._plain
        if isinstance(model, PosedModel):
            wanted = self._posed = self._posed or gpu.Program(self._name, "POSED")
            wanted.use(deformers=_DEFORMERS, poses=_POSES, first_header=model.firsts[part.vertices])
            wanted.use(joints=model.joints, pose_stride=model.stride)
            model.table.bind(_DEFORMERS)
            batch.poses.bind(_POSES)
        if wanted is not self._current:
            self._current = wanted
            wanted.matrices(**self._matrices)
            wanted.use(**self._uniforms)
