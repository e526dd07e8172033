"""The files that scripts' `asset` params name. Loading does not look for them, since only a script knows their use."""

from collections.abc import Iterator

from venus._base.assets import find_asset
from venus._base.errors import Place, Problem, Refusal
from venus._base.project import tidy_name
from venus._world.inspector import Inspector
from venus._yaml.entry import ScriptEntry


class AssetParams:
    """For scripts whose chunks have run."""

    def __init__(self, inspector: Inspector) -> None:
        self._project, self._inspector = inspector.project, inspector

    def given(self, label: str, entry: ScriptEntry) -> Iterator[Problem]:
        for declared in self._inspector.ask("checking.asset_params", label) if entry.params else ():
            if (param := entry.params.get(declared["name"])) and param.value is not None:
                name = param.value if isinstance(param.value, str) else param.text
                yield from self._missing(name, self._project.mod_of(param.place[0]), param.place)

    def defaults(self, label: str) -> Iterator[Problem]:
        for declared in self._inspector.ask("checking.asset_params", label):
            place = declared["file"], declared["line"], 1
            yield from self._missing(declared.get("default", ""), declared["mod"], place)

    def _missing(self, name: str, mod: str, place: Place) -> Iterator[Problem]:
        try:
            qualified = name and self._project.qualify(tidy_name(name), mod)
        except Refusal:  # It is no name at all, which the installer says.
            return
        try:
            if qualified:
                find_asset(self._project, qualified)
        except Refusal as refusal:
            yield Problem(*place, str(refusal))
