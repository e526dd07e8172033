"""The files and inputs that a script names in so many words."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from venus._base.assets import find_asset, find_clip
from venus._base.errors import Problem, Refusal
from venus._base.project import YAML_SUFFIXES, split_name
from venus._features.input.requests import InputRequests
from venus._scene.components import AUDIO_SOURCE
from venus._scene.fields import Asset
from venus._tools.check.dry_run import Engine
from venus._tools.check.facts import Argument, Call, Facts, Kind
from venus._vm.wire import to_bytes, to_text
from venus._world.world import World

_INPUT_READERS = ("IsDown", "WasPressed", "WasReleased", "WasRepeated", "Axis")


class References:
    def __init__(self, world: World, engine: Engine, actions_known: bool) -> None:
        self.required: dict[str, set[str]] = {}
        """By file, the modules that it names."""
        self.attached: set[str] = set()
        """The scripts that other scripts attach."""
        self.attaches_any = False
        """Whether some script attaches one whose name is built as it runs."""
        self.instantiated: set[Path] = set()
        self._project, self._engine, self._actions_known = world._hub.options.project, engine, actions_known
        self._files, self._controls = world._hub.runtime.scripts, world._hub.systems.controls
        self._components = {kind.lua_class: kind for kind in world._hub.options.types.values()}

    def script(self, name: str) -> str:
        """The label for a qualified name. Raises a Refusal if there is no such file."""
        return self._files.enrol(self._project.find("scripts", name, (".lua",)))

    def follow(self, facts: Facts) -> Iterator[Problem]:
        mod = self._project.mod_of(facts.label)
        self.required.setdefault(facts.label, set())
        for name in facts.spawns:
            with suppress(Refusal):
                self.attached.add(self.script(self._project.qualify(name, mod)))
        for call in facts.engine_calls():
            title = call.title
            for (ref, at, _), find in self._wants(call, title, facts.label, mod):
                if ref and ref.kind is Kind.TEXT and ref.certain:
                    try:
                        find(ref.name)
                    except Refusal as refusal:
                        if not call.guarded:
                            yield facts.problem(at, f"{title}: {refusal}")
                elif title == "Behavior.Attach":
                    self.attaches_any = True

    def _wants(
        self, call: Call, title: str, label: str, mod: str
    ) -> Iterator[tuple[Argument, Callable[[str], object]]]:
        """Each argument that is a name, with what raises a Refusal if it names nothing."""
        project, callee = self._project, call.callee
        first, second = call.argument(0), call.argument(1)

        def own(name: str) -> str:
            return project.qualify(name, mod)

        match title:
            case "require":
                yield first, lambda name: self._require(name, label, mod)
            case "Behavior.Attach":
                yield second, lambda name: self.attached.add(self.script(own(name)))
            case "Behavior.Get":  # That is how to ask after a mod that may not be installed.
                yield second, lambda name: self._of_absent_mod(name) or self.script(own(name))
            case "Prefab.Instantiate":
                yield first, lambda name: self.instantiated.add(project.find("prefabs", own(name), YAML_SUFFIXES))
            case "Scene.Load":
                yield first, lambda name: project.find("scenes", own(name), YAML_SUFFIXES)
            case "Audio.PlayOneShot":
                yield first, lambda name: find_clip(project, own(name))
            case _ if callee.name == "Input" and callee.member in _INPUT_READERS and self._actions_known:
                yield first, self._input
            case _ if kind := self._components.get(callee.name):
                find = find_clip if kind is AUDIO_SOURCE else find_asset
                for field in kind.declared:
                    if not isinstance(field.type, Asset):
                        continue
                    if callee.member == "Attach" and field.name in second.fields:
                        yield second.fields[field.name], lambda name: find(project, own(name))
                    elif callee.member == "Set" + field.accessor:
                        yield first, lambda name: name and find(project, self._for_setter(name, label, mod, find))

    def _require(self, module: str, label: str, mod: str) -> None:
        if module not in self._engine.api.libraries:
            self.required[label].add(self.script(self._engine.module_file(module, mod)))

    def _of_absent_mod(self, name: str) -> bool:
        written = split_name(name)[0]
        return written is not None and written.lower() not in map(str.lower, self._project.folders)

    def _for_setter(self, name: str, label: str, mod: str, find: Callable[..., Path]) -> str:
        """A bare name is the running behavior's mod's, and any mod's behavior may run a module's function."""
        if any(label in modules for modules in self.required.values()):
            for other in self._project.folders:
                with suppress(Refusal):
                    find(self._project, self._project.qualify(name, other))
                    return self._project.qualify(name, other)
        return self._project.qualify(name, mod)

    def _input(self, name: str) -> None:
        if name not in self._controls.names:
            raise Refusal(to_text(InputRequests(self._controls).unknown_input(to_bytes(name))))
