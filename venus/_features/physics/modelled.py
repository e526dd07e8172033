"""Gives `convex` and `mesh` colliders their forms, and has them made again when their models change."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from venus._base.accounts import Accounts
from venus._base.assets import find_asset
from venus._base.errors import Problem, Refusal
from venus._base.project import Project
from venus._features.physics.components import COLLIDER, MODELLED
from venus._scene.columns import Component
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._scene.observers import ComponentObserver
from venus._yaml.entry import Entry

if TYPE_CHECKING:
    from venus._features.physics.models import Array, Form, Models

_MESH = "mesh"
_FEW_MODELS = 32
# Seconds of making its own colliders that are not held against a mod's time limit, and what comes back in a frame.
_GRACE, _GRACE_PER_FRAME = 0.5, 0.005


class Modelled:
    def __init__(
        self,
        graph: Graph,
        project: Project,
        accounts: Accounts,
        loading: Callable[[], AbstractContextManager[object]],
        remake: Callable[[Node], None],
    ) -> None:
        self._graph, self._project, self._loading, self._remake = graph, project, loading, remake
        self._names: set[str] = set()
        """Of the models that have been asked for, since those that no collider has were last forgotten."""
        self._sweep_at, self._accounts = _FEW_MODELS, accounts
        self._made: set[int] = set()
        """The ids of the objects that have had a form in `_frame`."""
        self._frame = 0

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
        with self._making(node):
            form = models.form(name, shape == "convex", scale)
            if collider := node.component(COLLIDER):
                with self._graph.on_account(node.owner):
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

    def problems(self, entry: Entry) -> Iterator[Problem]:
        """For `venus check`. With no model it has none, since a script or a scene may yet give it one."""
        values = dict(entry.components)
        collider, mesh = values.get(COLLIDER, {}), values.get(self._graph.types[_MESH], {})
        if collider.get("shape") not in MODELLED or not (name := collider.get("model") or mesh.get("model")):
            return
        with suppress(Refusal):
            find_asset(self._project, name)  # Reading the scene has said if it is missing.
            try:
                self._models.triangles(name, collider["shape"] == "convex")
            except Refusal as refusal:
                yield Problem(*entry.place, str(refusal))

    @contextmanager
    def _making(self, node: Node) -> Iterator[None]:
        """A script that only happens to need a collider first is not timed. One that keeps having it made again is."""
        accounts, asker, began = self._accounts, self._graph.asker(), time.thread_time()
        if self._frame != accounts.frames:
            self._frame, self._made = accounts.frames, set()
        mod, allowance = accounts.mods[node.owner], accounts.allowance("colliders", _GRACE, _GRACE_PER_FRAME)
        is_own = asker != 0 and asker == node.owner
        is_excused = node.id not in self._made and not (is_own and allowance.left(mod) <= 0)
        self._made.add(node.id)
        try:
            with self._loading() if is_excused else nullcontext():
                yield
        finally:
            if is_excused:
                # A mod that waits for one of the game's may well have changed it.
                accounts[accounts.mods[node.owner or asker]].spend(seconds := time.thread_time() - began)
                allowance.spend(mod, seconds * is_own)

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
