"""Draws the 3D world: shadows, what is opaque, the sky where that leaves room, then glass and particles."""

from functools import partial

import numpy as np

from venus import Query, VoxelChunk, World
from venus._play import gpu, lighting, targets, terrain, view
from venus._play.batch import Batch, Part
from venus._play.budget import Budget
from venus._play.meshes import Meshes
from venus._play.skinning import Programs
from venus._play.sprites import Side, Sprites
from venus._play.view import View

_PICTURE, _SHADOWS, _GLOW = 0, 1, 2


class Renderer:
    def __init__(self, world: World, budget: Budget, painter: gpu.Painter) -> None:
        self._world, self._painter = world, painter
        self._lit, self._shadow, self._cutout_shadow = map(Programs, ("lit", "shadow", "cutout_shadow"))
        self._sky = gpu.Program("sky")
        self._shadow_map, self._square = targets.DepthMap(*[lighting.SHADOW_SIDE] * 2), gpu.square()
        self._glass = targets.DepthMap(1, 1)
        self._target = targets.Multisampled()
        self._meshes, self._terrain = Meshes(world, budget), terrain.Terrain()
        self._sprites = Sprites(world, budget, painter)
        self._framed: tuple[gpu.Array, float] | None = None
        self._sources: lighting.Sources | None = None
        world.subscribe("venus:scene_loaded", self._frame_again)
        world.subscribe("venus:save_loaded", self._frame_again)

    def draw(self, width: int, height: int, seen: View | None = None) -> View:
        """Through the scene's camera, unless `seen` is given."""
        meshes, chunks = self._world.query("mesh", interpolate=True), self._world.voxel_chunks()
        camera = self._world.camera
        seen = seen or (
            view.through(camera.interpolated) if camera else view.framing(*self._bounds(meshes, chunks), width / height)
        )
        batches = self._terrain.batches(chunks, seen.vantage) + self._meshes.batches(meshes, seen.vantage)
        parts = [(batch, part) for batch in batches for part in batch.parts]
        opaque = [(batch, part) for batch, part in parts if not (batch.translucent or part.blended)]
        blended = [(batch, part) for batch, part in parts if batch.translucent or part.blended]
        sources = self._world.query("light", interpolate=True)
        if not (self._sources and self._sources.are_of(sources)):
            self._sources = lighting.Sources(sources)
        lights = lighting.gather(self._sources, seen, partial(_positions, meshes, chunks))

        if lights.shadow_matrix is not None and parts:
            self._draw_depths(self._shadow_map, opaque, lights.shadow_matrix)
            self._lit.matrices(shadow_matrix=lights.shadow_matrix)
        particles = self._sprites.sorted(seen)
        # Transparent meshes write no depth, so a map of the nearest tells which side of them a particle's pixel is on.
        if has_sides := bool(particles and blended):
            if self._glass.size != (width, height):
                self._glass.free()
                self._glass = targets.DepthMap(width, height)
            self._draw_depths(self._glass, blended, seen.projection @ seen.view)
        self._target.begin(width, height)

        self._shadow_map.bind(_SHADOWS)
        self._lit.matrices(view_projection=seen.projection @ seen.view)
        self._lit.use(**seen.atmosphere, **lights.uniforms)
        self._lit.use(picture=_PICTURE, shadows=_SHADOWS, glow_picture=_GLOW, blended=0)
        self._shade(opaque)

        gpu.state(depth_test=True)
        self._sky.use(**seen.atmosphere)
        self._sky.matrices(rays=seen.rays)
        self._painter.draw(self._square)

        if has_sides:
            self._sprites.draw(particles, seen, self._glass, Side.BEHIND)
        gpu.state(depth_test=True, blend=True, cull=True)
        self._lit.use(blended=1)
        self._shade(sorted(blended, key=lambda each: -each[0].distance))
        self._sprites.draw(particles, seen, self._glass, Side.BEFORE if has_sides else Side.BOTH)
        self._sprites.end_frame()
        self._meshes.end_frame()
        return seen

    def resolve(self, frame: int) -> None:
        """Puts it in that framebuffer, with whatever has been drawn over it since."""
        self._target.resolve(frame)

    def _draw_depths(self, into: targets.DepthMap, parts: list[tuple[Batch, Part]], matrix: gpu.Array) -> None:
        into.begin()
        self._cutout_shadow.matrices(view_projection=matrix)
        self._shadow.matrices(view_projection=matrix)
        for batch, part in parts:
            if part.texture and part.cutoff:
                self._cutout_shadow.use(picture=_PICTURE, cutoff=float(part.cutoff))
                part.texture.bind(_PICTURE)
                self._draw(self._cutout_shadow, batch, part)
            else:
                self._shadow.use()
                self._draw(self._shadow, batch, part)

    def _shade(self, parts: list[tuple[Batch, Part]]) -> None:
        last = None
        for batch, part in parts:
            if last != (material := (part.texture, part.glow, part.cutoff, part.glow_texture, part.unlit)):
                last = material
                self._lit.use(textured=bool(part.texture), glow=part.glow, cutoff=float(part.cutoff))
                self._lit.use(glow_textured=bool(part.glow_texture), unlit=part.unlit)
                for texture, slot in ((part.texture, _PICTURE), (part.glow_texture, _GLOW)):
                    if texture:
                        texture.bind(slot)
            self._draw(self._lit, batch, part)

    def _draw(self, program: Programs, batch: Batch, part: Part) -> None:
        program.prepare(batch, part)
        gpu.mirror(batch.mirrored)
        self._painter.draw(part.vertices, batch.placements, batch.colors, batch.finishes)

    def _bounds(self, meshes: Query, chunks: list[VoxelChunk]) -> tuple[gpu.Array, float]:
        """Of the scene as it first had something to show, so that the default camera holds still."""
        if self._framed:
            return self._framed
        colliders = self._world.query("collider").matrices[:, :3, 3]
        centres, radii = self._meshes.spheres(meshes)
        emitters = self._world.query("particles").matrices[:, :3, 3]
        points = np.vstack([centres, colliders, emitters, *map(terrain.corners, chunks)])
        bounds = view.around(points, np.pad(radii, (0, len(points) - len(radii))))
        self._framed = bounds if len(points) else None
        return bounds

    def _frame_again(self, *_: object) -> None:
        self._framed = None


def _positions(meshes: Query, chunks: list[VoxelChunk]) -> gpu.Array:
    middle = np.array([*[terrain.SIDE / 2] * 3, 1])
    return np.vstack([meshes.matrices[:, :3, 3], *(chunk.matrix[:3] @ middle for chunk in chunks)])
