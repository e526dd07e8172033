"""Checks and stores the values that a script or the host gives a component."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import lru_cache, partial
from itertools import chain
from typing import Any

from venus._base.assets import find_asset, is_plain_asset
from venus._base.errors import Place, Refusal
from venus._base.journal import Journal
from venus._base.project import Project
from venus._scene.columns import Component
from venus._scene.component_type import ComponentType
from venus._scene.fields import Asset, Field, PlacedText, placed
from venus._scene.graph import Graph
from venus._scene.node import Node

_MOST_ASSETS = 4096
# A search may go through a whole folder.
_MOST_SOUGHT = 32


class FieldWriter:
    """Each method gives a warning or None. After a Refusal nothing has changed."""

    def __init__(
        self, graph: Graph, project: Project, journal: Journal, untimed: Callable[[], AbstractContextManager[object]]
    ) -> None:
        self._graph, self._project, self._journal, self._untimed = graph, project, journal, untimed
        # Only success is remembered, so a file that appears later is found.
        self._find = lru_cache(_MOST_ASSETS)(lambda kind, name: kind.find(project, name))
        self._is_plain = lru_cache(_MOST_ASSETS)(partial(is_plain_asset, project))
        self._sought: set[str] = set()
        """The assets that have been searched for, so that a missing one is warned of once."""

    def attach(self, node: Node, kind: ComponentType, given: Any, mod: str, place: Place) -> str | None:
        if given and not isinstance(given, dict):
            raise Refusal(f"fields go by name, as in {{{next(iter(kind.fields), 'name')} = ...}}")
        accepted = {key: self._accept(kind.field(str(key)), given[key], key, place) for key in given or ()}
        values = {key: value for key, (value, _) in accepted.items()}
        for key in kind.assets.keys() & values.keys():
            values[key] = self._qualified(kind, kind.fields[key], values[key], None, mod)
        kind.admit(values, kind.defaults, mod)
        missing = self._missing_keys(kind, values)
        self._vet(node, kind, values)
        _require_others_fit(node, kind, values)
        self._graph.add_component(node, kind, values, place)
        missing += self._missing_assets(kind, values)
        missing += [warning for _, warning in kind.lint(values)] if kind.lint else ()
        return self._warning(kind, [warning for _, warning in accepted.values()], missing)

    def write(
        self, component: Component, declared: Field, value: object, subject: str, mod: str, place: Place | None = None
    ) -> str | None:
        kind = component.kind
        accepted, warning = self._accept(declared, value, subject, place)
        if declared.name in kind.assets:
            accepted = self._qualified(kind, declared, accepted, component[declared.name], mod)
        kind.admit(given := {declared.name: accepted}, component, mod)
        missing = self._missing_keys(kind, given)
        if declared.vetted:
            self._vet(component.node, kind, given)
        self._graph.set_field(component, declared.name, given[declared.name])
        missing += self._missing_assets(kind, given) if place and declared.name in kind.assets else ()
        return self._warning(kind, [warning], missing) if warning or missing or kind.links else None

    def _accept(self, field: Field, value: object, subject: str, place: Place | None) -> tuple[Any, str | None]:
        value, warning = field.accept(field.type.look_up(value, self._project.settings), subject)
        return placed(value, place) if place and isinstance(field.type, PlacedText) and value else value, warning

    def _vet(self, node: Node, kind: ComponentType, given: dict[str, Any]) -> None:
        if kind.placement and (why := kind.placement(given, node.lineage_components())):
            raise Refusal(why)
        self._graph.observers[kind].vet(node, kind, given)

    def _qualified(self, kind: ComponentType, field: Field, value: Any, held: Any, mod: str) -> Any:
        kept = set(held) if isinstance(held, tuple) else {held}
        return field.type.map(value, partial(self._asset, kind, field.name, kept, mod))

    def _asset(self, kind: ComponentType, field: str, held: set[str], mod: str, name: str) -> str:
        qualified = self._project.qualify(name, mod)
        # The project's names are bare. Handed back by a mod that has no such file, one stays the project's.
        if name in held and name != qualified:
            try:
                find_asset(self._project, qualified)
            except Refusal:
                qualified = name
        if kind.assets[field].must_exist:
            self._find(kind.assets[field], qualified)
        return qualified

    def _missing_assets(self, kind: ComponentType, given: dict[str, Any]) -> list[str]:
        warnings: list[str] = []
        for key, asset in kind.assets.items():
            if given.get(key):
                kind.fields[key].type.map(given[key], partial(self._seek, asset, warnings))
        return warnings

    def _seek(self, asset: Asset, warnings: list[str], name: str) -> None:
        if name in self._sought or len(self._sought) >= _MOST_SOUGHT or self._is_plain(name):
            return
        self._sought.add(name)
        try:
            with self._untimed():
                self._find(asset, name)
        except Refusal as refusal:
            warnings.append(str(refusal))

    def _missing_keys(self, kind: ComponentType, given: dict[str, Any]) -> list[str]:
        if not kind.message_keys:
            return []
        keys = filter(None, map(given.get, kind.message_keys))
        return list(filter(None, map(self._graph.translator.take_warning, keys)))

    def _warning(self, kind: ComponentType, clamps: list[str | None], missing: list[str]) -> str | None:
        warnings = [*filter(None, clamps if kind.warns else ()), *missing]
        for each in missing:
            self._journal.note_warned(each)
        if kind.links:
            warnings += [each.message.removeprefix("warning: ") for each in self._graph.resolve_links()]
        return "; ".join(warnings) or None


def _require_others_fit(node: Node, kind: ComponentType, values: dict[str, Any]) -> None:
    """A new component is not blamed for one that was out of place already."""
    for other in node.components:
        if placement := other.kind.placement:
            lineage = node.lineage_components()
            why = placement(other, chain([[*next(lineage), (kind, values)]], lineage))
            if why and not placement(other, node.lineage_components()):
                raise Refusal(why)
