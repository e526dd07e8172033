"""`world.editing`: what a scene editor needs of an edit world, beyond handles."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from venus._base.closed import Closed
from venus._base.errors import Refusal
from venus._base.files import name_text
from venus._base.project import ASSETS, LUA, PREFABS, SCENES, SCRIPTS, YAML_SUFFIXES
from venus._features.ui import UI, geometry
from venus._scene.node import Node
from venus._world.engine import Engine
from venus._world.field_tables import ComponentInfo, ScriptInfo, of_types
from venus._world.handles import GameObject, UIObject, parent_node

if TYPE_CHECKING:
    from venus._world.editing.editor import Editor
    from venus._world.editing.history import History

_Object = TypeVar("_Object", bound=GameObject | UIObject)
_SUFFIXES = {ASSETS: ("",), SCRIPTS: (LUA,), PREFABS: YAML_SUFFIXES, SCENES: YAML_SUFFIXES}


class UIBox(NamedTuple):
    """Where a UI object has been laid out, whether or not it draws anything."""

    rect: tuple[float, float, float, float]
    scale: float
    rotation: float


class Editing(Closed):
    def __init__(self, engine: Engine) -> None:
        """It comes from `World.editing`; do not make one yourself."""
        self._engine = engine

    @property
    def can_undo(self) -> bool:
        return bool(self._history.done)

    @property
    def can_redo(self) -> bool:
        return bool(self._history.undone)

    @property
    def modified(self) -> bool:
        """Whether the scene has been edited since it was loaded or saved, and not undone to that point."""
        return self._history.modified

    @property
    def path(self) -> Path | None:
        """The file that was loaded."""
        return self._engine.game.context.stage.path

    @property
    def is_prefab(self) -> bool:
        return self._history.bench.sheet.is_prefab

    def changed_on_disk(self, path: str | Path) -> bool:
        """Whether a file is no longer as this world read or wrote it, so that `save_scene` would refuse."""
        return self._history.bench.sheet.changed_on_disk(Path(path))

    def content(self) -> bytes:
        """What `save_scene` would write. It raises ValueError where that would."""
        return self._history.bench.sheet.content()

    @contextmanager
    def transaction(self, merge: Hashable = None) -> Iterator[None]:
        """Its edits are one undo, and are taken back if it raises. Those in a row with one `merge` key are one too."""
        with self._history.transaction(merge):
            yield

    def abandon(self, merge: Hashable) -> bool:
        """Takes back the latest step if it has that `merge` key, and leaves what could be redone before it."""
        return self._history.abandon(merge)

    def duplicate(self, object: _Object) -> _Object:
        """A copy with its children, next to the original, and with a name of its own."""
        return type(object)(self._engine.home, self._editor.duplicate(self._node(object)))

    def place(self, prefab: str, parent: GameObject | UIObject | None = None) -> GameObject | UIObject:
        """A new instance of a prefab. Raises ValueError if that is missing, invalid, or of the other tree."""
        return self._engine.handles.of(self._editor.place(prefab, None if parent is None else self._node(parent)))

    def free_name(self, name: str, parent: GameObject | UIObject | None = None, *, ui: bool = False) -> str:
        """That name, with a number if a child of `parent` has it."""
        from venus._world.editing.copies import free_name

        home = self._engine.home
        return free_name(home.graph, name, self._node(parent) if parent else parent_node(home, None, ui))

    def prefab_of(self, object: GameObject | UIObject) -> str | None:
        """The prefab that its own entry names."""
        return self._history.bench.sheet.prefab_of(self._node(object))

    def is_inherited(self, object: GameObject | UIObject) -> bool:
        """Whether it is a child that a prefab brings."""
        return self._history.bench.sheet.is_inherited(self._node(object))

    def overrides(self, object: GameObject | UIObject) -> dict[tuple[str, int, str], Any]:
        """The prefab's value wherever the object has another, by type, index among that type, and field."""
        return self._history.bench.sheet.overrides(self._node(object))

    def revert(self, object: GameObject | UIObject, *keys: tuple[str, int, str]) -> None:
        """Give those of its `overrides` back to the prefab, so that the file no longer mentions them."""
        self._editor.revert(self._node(object), keys)

    def follow(self, start: GameObject | UIObject, path: str) -> GameObject | UIObject | None:
        """The object that a param of `start` with that path would be given."""
        found = self._engine.game.graph.follow(self._node(start), path)
        return self._engine.handles.of(found) if found else None

    def params_around(self, object: GameObject | UIObject) -> list[tuple[GameObject | UIObject, int, str]]:
        """The text params that, if they are paths, may lead elsewhere once it is renamed or moved."""
        found = self._history.bench.sheet.params_around(self._node(object))
        return [(self._engine.handles.of(node), index, name) for node, index, name in found]

    def components(self, *, ui: bool = False) -> dict[str, ComponentInfo]:
        """The field table of "object", and of each type that fits a 3D object, or a UI object."""
        return of_types(self._engine.options.types.values(), ui)

    def script(self, name: str) -> ScriptInfo:
        """What a script declares. Its file scope runs afresh, in a world of its own, so keep the answer."""
        from venus._world.script_probe import probe

        return probe(self._engine, name)

    def files(self, folder: Literal["assets", "prefabs", "scenes", "scripts"]) -> dict[str, Path]:
        """Those of the project and then of each mod, by the names that fields take."""
        if folder not in _SUFFIXES:
            raise ValueError(f"folder must be one of {', '.join(_SUFFIXES)}, got {folder!r}")
        project, found = self._engine.options.project, {}
        for mod, top in project.folders.items():
            start = project.files.subfolder(top, folder)
            for above, folders, names in project.files.walk(start) if start else ():
                folders[:] = sorted(each for each in folders if not each.startswith((".", "__MACOSX")))
                for path in (Path(above, each) for each in sorted(names)):
                    if path.name[0] != "." and path.name.lower().endswith(_SUFFIXES[folder]):
                        name = (path if folder == ASSETS else path.with_suffix("")).relative_to(start or top)
                        found[project.qualify(f"{mod}:{name_text(name.as_posix())}")] = path
        return found

    def machines(self) -> dict[UIObject, list[str]]:
        """The objects that have a `shown_in` below them, with those states. Any starting state comes first."""
        home = self._engine.home
        return {UIObject(home, node): states for node, states in self._editor.previews.machines().items()}

    def preview(self, machine: UIObject, state: str | None) -> None:
        """Hide what one of the `machines` would in that state, or with None show it all. It is no edit."""
        self._editor.previews.show(self._node(machine), state)

    def box(self, object: UIObject) -> UIBox:
        """In the terms of a `UIItem`."""
        if not isinstance(object, UIObject):
            raise TypeError(f"box takes a UIObject, got {object!r}")
        node, layout = self._node(object), self._engine.game.feature(UI).layout
        layout.lay_out()
        scale, zoom = geometry.number(node, "total_scale"), layout.zoom
        (x, y), (width, height) = geometry.centre(node), (side * scale for side in geometry.pair(node, "room"))
        rect = (x - width / 2) * zoom, (y - height / 2) * zoom, width * zoom, height * zoom
        return UIBox(rect, scale * zoom, geometry.number(node, "total_rotation"))

    @property
    def _editor(self) -> Editor:
        if self._engine.home.closed:
            raise RuntimeError("the world is closed")
        return self._engine.game.editor

    @property
    def _history(self) -> History:
        return self._editor.history

    def _node(self, object: GameObject | UIObject) -> Node:
        if not isinstance(object, GameObject | UIObject):
            raise TypeError(f"expected a GameObject or a UIObject, got {object!r}")
        if object._home is not self._engine.home or not (node := object._node):
            raise Refusal("the object was destroyed, or belongs to another world")
        return node
