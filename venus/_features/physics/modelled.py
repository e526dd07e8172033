"""Gives `convex` and `mesh` colliders their forms, and has them made again when their models change."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from venus._base.errors import Refusal
from venus._base.project import Project
from venus._features.physics.components import COLLIDER, MODELLED
from venus._scene.columns import Component
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._scene.observers import ComponentObserver

if TYPE_CHECKING:
    from venus._features.physics.models import Array, Form, Models

_MESH = "mesh"
_FEW_MODELS = 32


class Modelled:
    def __init__(
        self,
        graph: Graph,
        project: Project,
        loading: Callable[[], AbstractContextManager[object]],
        remake: Callable[[Node], None],
    ) -> None:
        self._graph, self._project, self._loading, self._remake = graph, project, loading, remake
        self._names: set[str] = set()
        """Of the models that have been asked for, since those that no collider has were last forgotten."""
        self._sweep_at = _FEW_MODELS

    def name_of(self, node: Node) -> str | None:
        """The model of an object's collider, if that has such a shape."""
        collider = node.component(COLLIDER)
        if not (collider and collider["shape"] in MODELLED):
            return None
        mesh = node.component(self._graph.types[_MESH])
        name: str | None = collider["model"] or (mesh["model"] if mesh else None)
        return name

    def triangles(self, node: Node) -> tuple[Array, Array] | None:
        """Unscaled. None if the object has no collider that is made from a model, or that is of no use."""
        with suppress(Refusal):
            if name := self.name_of(node):
                return self._models_for(name).triangles(name, node[COLLIDER]["shape"] == "convex")
        return None

    def form(self, node: Node, name: str | None, shape: str, scale: Sequence[float]) -> Form:
        """Its shape is made, and is on the account of the object's collider. It may raise a Refusal."""
        models = self._models_for(name)
        if not name:
            raise Refusal(f"a {shape} collider needs a model, of its own or of its object's mesh")
        with self._loading():
            form = models.form(name, shape == "convex", scale)
            if collider := node.component(COLLIDER):
                self._graph.set_ballast(collider, form.size)
            form.shape  # noqa: B018
        return form

    def release(self, node: Node) -> None:
        if collider := node.component(COLLIDER):
            self._graph.set_ballast(collider, 0)

    def reload(self) -> list[str]:
        """Gives the models whose files have changed."""
        edited = self._models.take_edited() if self._names else set()
        for node in self._graph.with_component(COLLIDER) if edited else ():
            if self.name_of(node) in edited and not node.doomed:
                self._remake(node)
        return sorted(edited)

    def _models_for(self, name: str | None) -> Models:
        models = self._models
        if name and name not in self._names:
            if len(self._names) >= self._sweep_at:
                self._names = set(filter(None, map(self.name_of, self._graph.with_component(COLLIDER))))
                self._sweep_at = 2 * len(self._names) + _FEW_MODELS
                models.keep_only(self._names)
            self._names.add(name)
        return models

    @cached_property
    def _models(self) -> Models:
        with self._loading():
            from venus._features.physics.models import Models

        observers, mesh = self._graph.observers, self._graph.types[_MESH]
        observers[mesh] = _MeshObserver(observers[mesh], self._remake)  # Until now, meshes were no concern of physics.
        return Models(self._project)


class _MeshObserver(ComponentObserver):
    """Passes all on to the one that it replaces."""

    def __init__(self, inner: ComponentObserver, remake: Callable[[Node], None]) -> None:
        self._inner, self._remake = inner, remake

    def attached(self, component: Component) -> None:
        self._inner.attached(component)
        self._note(component.node)

    def changed(self, component: Component, field: str) -> None:
        self._inner.changed(component, field)
        if field == "model":
            self._note(component.node)

    def toggled(self, component: Component) -> None:
        self._inner.toggled(component)

    def removed(self, component: Component) -> None:
        self._inner.removed(component)
        self._note(component.node)

    def _note(self, node: Node) -> None:
        collider = node.component(COLLIDER)
        if collider and collider["shape"] in MODELLED and not collider["model"] and not node.doomed:
            self._remake(node)
