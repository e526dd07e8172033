"""Makes a prefab's instance for the host: as a script would or, in edit mode, as one edit."""

from collections.abc import Iterable, Mapping, Sized
from typing import Any

from pyglm import glm

from venus._base.errors import Refusal
from venus._base.wording import quote
from venus._scene.node import Node
from venus._scene.script_component import OBJECT, SCRIPT
from venus._world.engine import Engine
from venus._world.handles import GameObject, UIObject, parent_node
from venus._world.handles.transform import finite, to_rotation, to_vector

Params = Mapping[str, Mapping[str, Any]]


def instantiate(
    engine: Engine,
    prefab: str,
    position: Any,
    rotation: Any,
    parent: GameObject | UIObject | None,
    params: Params | None,
) -> GameObject | UIObject:
    if not isinstance(prefab, str):
        raise TypeError(f"instantiate takes a prefab's name, got {prefab!r}")
    if not isinstance(params, Mapping | None) or not all(isinstance(each, Mapping) for each in (params or {}).values()):
        raise TypeError(f'params go by script, as in {{"bat": {{"health": 30}}}}, got {params!r}')
    above = None if parent is None else parent_node(engine.home, parent, isinstance(parent, UIObject))
    pose = {} if position is None else {"position": _point(position)}
    pose |= {} if rotation is None else {"rotation": to_rotation(rotation)}
    if engine.options.edit:
        return engine.handles.of(_place(engine, prefab, pose, above, params or {}))
    made = engine.game.runtime.ask("spawning.instantiate", prefab, {**pose, "parent": parent, "params": params or None})
    if isinstance(made, str):
        raise Refusal(made)
    root: GameObject | UIObject = made
    return root


def _point(given: Iterable[float]) -> Any:
    return glm.dvec2(*finite(given, 2)) if isinstance(given, Sized) and len(given) == 2 else to_vector(given)


def _place(engine: Engine, prefab: str, pose: dict[str, Any], parent: Node | None, params: Params) -> Node:
    editor = engine.game.editor

    def file_of(script: str) -> object:
        return engine.game.context.library.script_file(engine.options.project.qualify(script))

    with editor.history.transaction():
        root = editor.place(prefab, parent)
        if root.ui and "rotation" in pose:
            raise Refusal(f"{quote(prefab)} is a UI prefab, so it has no rotation")
        editor.patch(root, {OBJECT: pose})
        for script, values in params.items():
            found = False
            for node in root.subtree():
                names = [each["script"] for each in editor.get(node).get(SCRIPT.name, ())]
                if edits := [{"script": each, "params": values} for each in names if file_of(each) == file_of(script)]:
                    editor.patch(node, {SCRIPT.name: edits})
                    found = True
            if not found:
                raise Refusal(f"params go by script, and the prefab {quote(prefab)} has no script {quote(script)}")
    return root
