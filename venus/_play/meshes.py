"""Sorts the world's meshes into batches."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from venus import Query, World
from venus._models.surfaces import REPEATED
from venus._play import images, shapes
from venus._play.assets import Assets
from venus._play.batch import Batch, Covering, Model, mirrored
from venus._play.budget import Budget
from venus._play.gpu import Array
from venus._play.models import load_model
from venus._play.skinning import PosedModel, Poses

_MAGENTA = (1, 0, 1, 1)


class Meshes:
    def __init__(self, world: World, budget: Budget) -> None:
        built_in = shapes.built_in()
        self._shapes = {name: Model.plain(vertices) for name, vertices in built_in.items()}
        built_in["cube"][:, -4:] = _MAGENTA
        self._placeholder = Model.plain(built_in["cube"])
        self.models = Assets(world, budget, "model", load_model, Model.free)
        self._posed = Assets(world, budget, "animated model", PosedModel, PosedModel.free)
        self._poses = Poses(world)
        self.textures = Assets(world, budget, "texture", images.load_covering, lambda each: each.texture.free())
        self._checkers = Covering(images.checkers(REPEATED), False)
        self._batches: dict[tuple[int, Covering | None, bool, bool], Batch] = {}
        self._painted: dict[Batch, tuple[object, ...]] = {}

    def batches(self, query: Query, eye: Array) -> list[Batch]:
        matrices, colors = query.matrices.astype("f4"), query.column("color")
        stale, self._batches, painted, self._painted = self._batches, {}, self._painted, {}
        emissive, tiling = query.column("emissive"), query.column("tiling")
        for model, covering, rows, flipped, translucent in self._sorted(query, matrices, colors):
            key = id(model), covering, flipped, translucent
            batch = self._batches[key] = stale.pop(key) if key in stale else Batch(model, flipped, translucent)
            batch.covering = covering
            if batch.blended:
                distances = np.linalg.norm(matrices[rows, :3, 3] - eye, axis=1)
                rows, batch.distance = rows[np.argsort(-distances, kind="stable")], float(distances.mean())
            whole = len(rows) == len(matrices) and not batch.blended
            batch.placements.write(matrices if whole else matrices.take(rows, axis=0))
            if isinstance(model, PosedModel):
                batch.poses.write(model.texels(*self._poses.of(rows)))
            old_colors, old_emissive, old_tiling, old_rows = painted.get(batch, (None,) * 4)
            if old_colors is not colors or old_rows is not rows:
                batch.colors.write(np.ones((len(rows), 4)) if model is self._placeholder else colors.take(rows, axis=0))
            if old_emissive is not emissive or old_tiling is not tiling or old_rows is not rows:
                batch.finishes.write(np.hstack([emissive.take(rows, axis=0)[:, :3], tiling.take(rows, axis=0)]))
            self._painted[batch] = colors, emissive, tiling, rows
        for batch in stale.values():
            batch.free()
        return list(self._batches.values())

    def end_frame(self) -> None:
        for assets in (self.models, self._posed, self.textures):
            assets.end_frame()

    def spheres(self, query: Query) -> tuple[Array, Array]:
        """The centre and the radius of one that holds each object's mesh."""
        centres, linear = query.matrices[:, :3, 3].copy(), query.matrices[:, :3, :3]
        radii = np.linalg.norm(linear, axis=1).max(axis=1, initial=0)
        for model, _, rows in self._kinds(query):
            centre, radius = model.centre, np.array(model.radius)
            if isinstance(model, PosedModel):
                centre, radius = model.spheres(*self._poses.of(rows))
            centres[rows] += (linear[rows] @ centre[..., None])[..., 0]
            radii[rows] *= radius
        return centres, radii

    def _kinds(self, query: Query) -> Iterator[tuple[Model, Covering | None, Array]]:
        models: dict[int, Model] = {}
        groups: dict[tuple[int, Covering | None], list[Array]] = {}
        for model, texture, rows in self._models(query):
            models[id(model)] = model
            is_covered = texture and model is not self._placeholder
            covering = (self.textures.get(texture) or self._checkers) if is_covered else None
            groups.setdefault((id(model), covering), []).append(rows)
        for (key, covering), found in groups.items():
            yield models[key], covering, found[0] if len(found) == 1 else np.sort(np.concatenate(found))

    def _models(self, query: Query) -> Iterator[tuple[Model, str, Array]]:
        has_pose = self._poses.update(query)
        for (shape, name, texture), alike in query.groups("shape", "model", "texture").items():
            if not name:
                yield self._shapes[shape], texture, alike
                continue
            for is_posed, rows in [(False, alike)] if has_pose is None else _split(has_pose, alike):
                posed = self._posed.get(name) if is_posed else None
                is_at_rest = not is_posed or (posed is not None and not self._poses.suit(posed, rows))
                yield (self.models.get(name) if is_at_rest else posed) or self._placeholder, texture, rows

    def _sorted(
        self, query: Query, matrices: Array, colors: Array
    ) -> Iterator[tuple[Model, Covering | None, Array, bool, bool]]:
        by_mirror, by_alpha = partial(_split, mirrored(matrices)), partial(_split, colors[:, 3] < 1)
        for model, covering, alike in self._kinds(query):
            for flipped, turned in by_mirror(alike):
                for translucent, rows in by_alpha(turned):
                    yield model, covering, rows, flipped, translucent


def _split(marks: Array, rows: Array) -> list[tuple[bool, Array]]:
    if not marks.any():
        return [(False, rows)]
    marked = marks[rows]
    return [(mark, some) for mark, some in ((False, rows[~marked]), (True, rows[marked])) if len(some)]
