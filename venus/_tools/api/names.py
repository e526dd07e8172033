"""The kinds of name that scripts pass as text. An annotation such as `---@param name PrefabName` says which."""

from venus._features.feature import NameType
from venus._world.inspector import Inspector


def name_types(inspector: Inspector) -> dict[str, NameType]:
    project = inspector.project
    return {
        "ScriptName": NameType(
            "The name of a file under `scripts/`.", lambda name, mod: project.script(project.qualify(name, mod))
        ),
        "SceneName": NameType(
            "The name of a file under `scenes/`.", lambda name, mod: project.scene(project.qualify(name, mod))
        ),
        "PrefabName": NameType(
            "The name of a file under `prefabs/`.", lambda name, mod: project.prefab(project.qualify(name, mod))
        ),
        **inspector.name_types(),
    }
