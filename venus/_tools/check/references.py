"""The files and inputs that a script names in so many words."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from venus._base.errors import Problem, Refusal
from venus._base.project import split_name
from venus._scene.fields import Asset
from venus._tools.api.names import name_types
from venus._tools.check.dry_run import DryRun
from venus._tools.check.facts import Argument, Call, Facts, Kind
from venus._world.inspector import Inspector


class References:
    def __init__(self, inspector: Inspector, dry_run: DryRun, settings_known: bool) -> None:
        self.required: dict[str, set[str]] = {}
        """By file, the modules that it names."""
        self.attached: set[str] = set()
        """The scripts that other scripts attach."""
        self.attaches_any = False
        """Whether some script attaches one whose name is built as it runs."""
        self.instantiated: set[Path] = set()
        self._inspector, self._project, self._dry_run = inspector, inspector.project, dry_run
        self._name_types = name_types(inspector)
        if not settings_known:
            self._name_types = {name: kind for name, kind in self._name_types.items() if not kind.needs_settings}
        self._components = {kind.lua_class: kind for kind in inspector.options.types.values()}

    def script(self, name: str) -> str:
        """The label for a qualified name. Raises a Refusal if there is no such file."""
        return self._inspector.script_label(self._project.script(name))

    def follow(self, facts: Facts) -> Iterator[Problem]:
        mod = self._project.mod_of(facts.label)
        self.required.setdefault(facts.label, set())
        for name in facts.spawns:
            with suppress(Refusal):
                self.attached.add(self.script(self._project.qualify(name, mod)))
        for call in facts.engine_calls():
            title = call.title
            for (ref, at, *_), find in self._wants(call, title, facts.label, mod):
                if ref and ref.kind is Kind.TEXT and ref.certain:
                    try:
                        find(ref.name)
                    except Refusal as refusal:
                        if not (call.guarded or self._project.does_without(mod, split_name(ref.name)[0] or mod)):
                            yield facts.problem(at, f"{title}: {refusal}")
                elif title == "Behavior.Attach":
                    self.attaches_any = True

    def _wants(
        self, call: Call, title: str, label: str, mod: str
    ) -> Iterator[tuple[Argument, Callable[[str], object]]]:
        """Each argument that is a name, with what raises a Refusal if it names nothing."""
        callee = call.callee
        if title == "require":
            yield call.argument(0), partial(self._require, label=label, mod=mod)
        for index, type_name in self._dry_run.api.parameters.get((callee.name, callee.member), ()):
            yield from self._names(call.argument(index), type_name, title, mod)
        index, keys = self._dry_run.api.options.get((callee.name, callee.member), (0, {}))
        for key, argument in call.argument(index).fields.items() if callee.member != "Attach" else ():
            yield from self._names(argument, keys.get(key, ""), title, mod)
        if kind := self._components.get(callee.name):
            given = call.argument(1).fields if callee.member == "Attach" else {}
            for field in (each for each in kind.declared if each.type.name_type):
                if field.name in given:
                    yield from self._names(given[field.name], field.type.name_type, title, mod)
                elif callee.member == "Set" + field.accessor:
                    yield from self._names(call.argument(0), field.type.name_type, title, mod)
            for name, asset in kind.assets.items():
                if name in given:
                    yield given[name], partial(self._asset, asset, mod)
                elif callee.member == "Set" + kind.fields[name].accessor:
                    yield call.argument(0), partial(self._asset_for_setter, asset, label, mod)

    def _names(
        self, argument: Argument, annotation: str, title: str, mod: str
    ) -> Iterator[tuple[Argument, Callable[[str], object]]]:
        """The argument if it is annotated as a name, or the items of a list of names."""
        is_list = annotation.endswith("[]")
        type_name = annotation.removesuffix("[]").strip("()").removeprefix("integer|")
        if type_name in self._name_types:
            for each in argument.items if is_list else [argument]:
                yield each, partial(self._look_up, title, type_name, mod)

    def _look_up(self, title: str, type_name: str, mod: str, name: str) -> None:
        if title == "Behavior.Get" and self._of_absent_mod(name):  # That is how to ask whether a mod is installed.
            return
        found = self._name_types[type_name].check(name, mod)
        if isinstance(found, Path) and title == "Behavior.Attach":
            self.attached.add(self._inspector.script_label(found))
        elif isinstance(found, Path) and type_name == "PrefabName":
            self.instantiated.add(found)

    def _require(self, module: str, label: str, mod: str) -> None:
        if (name := self._dry_run.module_file(module, mod)) is not None:
            self.required[label].add(self._inspector.script_label(self._project.module(name)))

    def _of_absent_mod(self, name: str) -> bool:
        written = split_name(name)[0]
        return written is not None and written.lower() not in map(str.lower, self._project.folders)

    def _asset(self, kind: Asset, mod: str, name: str) -> Path:
        return kind.find(self._project, self._project.qualify(name, mod))

    def _asset_for_setter(self, kind: Asset, label: str, mod: str, name: str) -> Path | None:
        """A bare name is the running behavior's mod's, and any mod's behavior may run a module's function."""
        if any(label in modules for modules in self.required.values()):
            for other in self._project.folders:
                with suppress(Refusal):
                    return self._asset(kind, other, name)
        return self._asset(kind, mod, name) if name else None
