"""Keeps the target of each `MessageKey` field at its translation, whatever the type of component."""

from collections.abc import Callable
from typing import Any

from venus._base.errors import Refusal
from venus._features.feature import Context
from venus._features.locale.files import FOLDER
from venus._scene.columns import Component
from venus._scene.observers import KeyObserver
from venus._scene.sites import place_of


class Labels(KeyObserver):
    def __init__(self, context: Context, translate: Callable[[str], tuple[str, str | None]]) -> None:
        """`translate` gives a key's text, and any warning."""
        self._context, self._graph, self._translate = context, context.graph, translate
        self._writing: tuple[Component, str] | None = None

    def attached(self, component: Component) -> None:
        for field in component.kind.message_keys:
            if component[field]:
                self._follow(component, field)

    def changed(self, component: Component, field: str) -> None:
        keys = component.kind.message_keys
        if field in keys:
            self._follow(component, field)
        elif component in self._graph.translated and self._writing != (component, field):
            for key in [key for key, target in keys.items() if target == field and component[key]]:
                if self._context.options.edit:  # The file keeps both.
                    self._graph.translated[component][field] = component[field]
                    self._follow(component, key)
                else:  # Whoever sets a text wants to see it.
                    self._graph.set_field(component, key, "")

    def take_warning(self, key: str) -> str | None:
        return self._translate(key)[1]

    def refresh(self) -> None:
        for component in list(self._graph.translated):
            self.attached(component)

    def _follow(self, component: Component, field: str) -> None:
        translated, keys = self._graph.translated, component.kind.message_keys
        target, written = keys[field], translated.setdefault(component, {})
        if component[field]:
            if self._context.options.edit:
                written.setdefault(target, component[target])
            text, warning = self._translate(str(component[field]))
            self._warn(component, warning, component[field])
            declared: Any = component.kind.fields[target].type
            self._write(component, target, text[: declared.longest])
        elif target in written:
            self._write(component, target, written.pop(target))
        if not any(map(component.__getitem__, keys)):
            del translated[component]

    def _write(self, component: Component, field: str, text: str) -> None:
        outer, self._writing = self._writing, (component, field)
        try:
            if text != component[field]:
                self._graph.set_field(component, field, text)
        except Refusal as refusal:
            self._warn(component, f"it is not translated: {refusal}")
        finally:
            self._writing = outer

    def _warn(self, component: Component, warning: str | None, key: str = "") -> None:
        if warning:
            scene, project = self._context.stage.path, self._context.options.project
            place, topic = project.label(scene) if scene else FOLDER, f"about the key of {component.node.path}"
            if written := place_of(component, key):
                place = f"{written[0]}:{written[1]}"
            self._context.journal.warning(
                place, f"the {component.kind.name} of {component.node.path}: {warning}", topic
            )
