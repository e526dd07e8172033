"""`venus check`, step by step."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from venus._base.collector import uncollected
from venus._base.errors import GAME, Problem, Refusal, SceneError
from venus._base.project import DATA_SUFFIXES, PATCHES, PREFABS, SCENES, YAML_SUFFIXES, split_name
from venus._features import engine_events
from venus._features.events import Events
from venus._features.physics.callbacks import FITTINGS
from venus._mods.overlays import ignored_overlays
from venus._tools.api.names import name_types
from venus._tools.check.assets import AssetParams
from venus._tools.check.behaviors import Behavior
from venus._tools.check.dropped import boolean_axes, extra_arguments
from venus._tools.check.dry_run import Chunk, DryRun, Field
from venus._tools.check.event_names import misspelt_events
from venus._tools.check.facts import Facts, Function
from venus._tools.check.field_names import FieldNames
from venus._tools.check.findings import Findings
from venus._tools.check.inventory import File, files_in
from venus._tools.check.lookups import unknown_globals, unknown_members, unknown_options
from venus._tools.check.references import References
from venus._tools.check.scene_files import Placement, SceneFiles
from venus._tools.check.scopes import read_facts
from venus._tools.check.synced_fields import SyncedFields
from venus._tools.testing.scratch import Scratch
from venus._world.inspector import Inspector
from venus._world.world import World
from venus._yaml.files import open_document
from venus._yaml.patches import kind_of_patch

# What a script may give an object a body or a trigger with.
_REFITS = re.compile(rf"\b({'|'.join(each.lua_class for each in FITTINGS)})\b(?!\.Get)|SetTrigger|SetEvents".encode())


class Checker:
    """It uses the world up: nothing can be attached in it afterwards."""

    def __init__(self, world: World, findings: Findings, settings_known: bool) -> None:
        inspector = self._inspector = Inspector(world)
        self._findings, self.settings_known = findings, settings_known
        self._project = inspector.project
        self._project.freeze()
        inspector.route_outside(Scratch())  # The player's settings have no say.
        inspector.journal.divert, findings.excluded = findings.add, inspector.settings.unchecked
        self._dry_run = DryRun(world)
        self._references = References(inspector, self._dry_run, settings_known)
        self._scene_files = SceneFiles(inspector, self._dry_run, self._references, findings)
        self._facts: dict[str, Facts] = {}
        self._chunks: dict[str, Chunk] = {}
        self._requires: dict[str, set[str]] = {}
        self._users: dict[str, list[Facts]] = defaultdict(list)

    def run(self, more_scenes: Iterable[Path], more_scripts: Iterable[Path], host_texts: set[str]) -> None:
        """The first two are those that lie outside `scenes/` and `scripts/`."""
        self._manifests()
        self._data_modules()
        for problem in self._inspector.check_files():
            self._findings.add(problem, not problem.is_warning)
        with uncollected():
            scripts = self._read(self._files("scripts", (".lua",)))
            tests = self._read(self._files("tests", ("_test.lua",)))
            label = self._project.label
            scripts |= self._read([File(each.name, each) for each in more_scripts if label(each) not in self._facts])
        for facts in self._facts.values():  # The first pass learns which files are modules.
            list(self._references.follow(facts))

        self._scene_files.patches()
        main = self._main_scene()
        scenes = dict.fromkeys([*(each.path for each in self._files("scenes", YAML_SUFFIXES)), *more_scenes, *main])
        for path in scenes:
            self._scene_files.scene(path)
        for name, path in (prefabs := self._files("prefabs", YAML_SUFFIXES)):
            self._scene_files.prefab(name, path)
        self._field_names([*scenes, *(each.path for each in prefabs)], host_texts)
        attached = {*self._scene_files.placements, *self._references.attached, *self._inits()}
        self._run_chunks(scripts, attached)
        self._scripts(attached)
        self._events([*scenes, *(each.path for each in prefabs)], host_texts)
        for facts in map(self._facts.__getitem__, tests):
            if not self._findings.is_excluded(facts.label) and self._dry_run.compiles(facts.label) and facts.whole:
                self._add(unknown_globals(facts, self._dry_run.api, ()), error=True)

    def loaded_with(self, label: str) -> set[str]:
        """The files that a scene or a prefab brings in."""
        uses = self._scene_files.uses.get(label, set())
        reached = uses.union(*map(self._reach, uses))
        return reached.union(*(self._requires.get(each, ()) for each in reached))

    def _add(self, problems: Iterable[Problem], error: bool) -> None:
        for problem in problems:
            self._findings.add(problem, error)

    def _files(self, folder: str, endings: tuple[str, ...]) -> list[File]:
        return files_in(self._project, folder, endings, self._findings)

    def _manifests(self) -> None:
        self._add(self._inspector.settings.warnings, error=False)
        for mod in self._inspector.mods:
            for each in mod.problems:
                if mod.loaded:
                    self._findings.add(each, False)
                elif self.settings_known or not each.message.startswith(f"it needs {GAME} "):
                    self._findings.add(replace(each, message=f"the mod {mod.id} is skipped: {each.message}"), True)

    def _main_scene(self) -> list[Path]:
        """It may lie outside `scenes/`. The icon is read too, and a game runs without that."""
        presentation = self._inspector.settings.presentation
        if presentation.icon:
            from venus._models.icons import load_icon

            try:
                load_icon(self._project, presentation)
            except SceneError as error:
                self._add(error.problems, error=False)
        try:
            return list(filter(None, [presentation.find_main_scene(self._project)]))
        except SceneError as error:
            self._add(error.problems, error=True)
            return []

    def _data_modules(self) -> None:
        data = self._inspector.options.data
        for _, path in self._files("scripts", DATA_SUFFIXES):
            try:
                self._add(data.warnings(path), error=False)
            except SceneError as error:
                self._add(error.problems, error=True)
        for problems in ignored_overlays(self._project, data).values():
            self._add(problems, error=False)

    def _field_names(self, paths: list[Path], host_texts: set[str]) -> None:
        if not self.settings_known:
            return
        checks = {name: kind.check for name, kind in name_types(self._inspector).items()}
        names = FieldNames(self._inspector, lambda kind: checks.get(kind.name_type))
        outside = host_texts.union(*(each.params for each in self._scene_files.placements.values()))
        synced = FieldNames(self._inspector, SyncedFields(self._facts.values(), outside).check_of)
        patches = (each.path for each in files_in(self._project, PATCHES, YAML_SUFFIXES, Findings()))
        for path in (*paths, *(each for each in patches if kind_of_patch(self._project, each) in (SCENES, PREFABS))):
            self._add(names.problems(path), error=True)
            self._add(synced.problems(path), error=False)

    def _events(self, paths: list[Path], host_texts: set[str]) -> None:
        others = (files_in(self._project, folder, DATA_SUFFIXES, Findings()) for folder in ("scripts", PATCHES))
        texts = []
        for path in (*paths, *(each.path for files in others for each in files)):
            with suppress(SceneError):
                texts.append(open_document(self._project, path, self._inspector.options.limits).text)
        hosts = host_texts | self._inspector.feature(Events).subscribed()
        self._add(misspelt_events(self._facts.values(), engine_events(), hosts, "\n".join(texts)), error=False)

    def _read(self, files: list[File]) -> dict[str, str]:
        """Gives each file's name by its label."""
        names = {}
        for name, path in files:
            label, source = self._inspector.script_label(path), b""
            with suppress(Refusal):  # The engine says why, when it comes to load it.
                source = self._project.files.read(path, self._inspector.options.limits.script_size)
            names[label], self._facts[label] = name, read_facts(label, source, self._dry_run.api)
        return names

    def _inits(self) -> list[str]:
        labels = []
        for mod in filter(GAME.__ne__, self._project.folders):
            with suppress(Refusal):
                labels.append(self._references.script(f"{mod}:init"))
        return labels

    def _run_chunks(self, scripts: dict[str, str], attached: set[str]) -> None:
        required = set().union(*self._references.required.values())
        # Modules come last, so that most of them are run by a real `require`.
        for label in sorted(scripts, key=required.__contains__):
            module = split_name(scripts[label])[1][: -len(".lua")].replace("/", ".").removesuffix(".init")
            if label in attached or not self._findings.is_excluded(label):
                self._dry_run.run(label, None if label in attached else module)
            self._scene_files.clear()
        for label in scripts:
            facts = self._facts[label]
            forgot_return = label not in required and any(
                name in facts.defined for name in self._inspector.options.callbacks
            )
            chunk = self._dry_run.examine(label, label in attached)
            if forgot_return and chunk.returned == "nil":
                chunk = self._dry_run.examine(label, True)
            self._chunks[label] = _as_written(chunk, facts) if chunk.compiles and chunk.returned == "unknown" else chunk
            self._add(AssetParams(self._inspector).defaults(label), error=False)
            self._requires[label] = self._references.required[label] | chunk.requires
            if facts.finds_early and not self._scene_files.placements.get(label, Placement()).in_scene:
                self._findings.excuse_chunk(label)
        for label, facts in self._facts.items():
            for module in self._requires.get(label, self._references.required[label]):
                self._users[module].append(facts)

    def _scripts(self, attached: set[str]) -> None:
        everyone = self._facts.values()
        provided = set().union(*(facts.set_on_others for facts in everyone))
        collisions = any(facts.turns_collisions_on or "SetCollisionEvents" in facts.texts for facts in everyone)
        # What a script does to its own body is known to go no further only if scenes and prefabs alone place it.
        own = {facts.label for facts in everyone if facts.turns_own_collisions_on}
        collisions |= any(self._users[label] or not self._is_only_placed(label) for label in own)
        refits = any(_REFITS.search(facts.source) for facts in everyone)
        given_self: set[Function] = set()
        for label, chunk in self._chunks.items():
            if chunk.returned != "table" or (label not in attached and self._is_a_module(label)):
                continue
            behavior = Behavior(label, chunk, self._reach(label), self._users, self._dry_run.api.state_functions)
            if label not in attached and not behavior.is_evident():
                continue
            placement, only_placed = self._scene_files.placements.get(label, Placement()), self._is_only_placed(label)
            on_ui_only = only_placed and placement.ui == {True}
            silent = (
                only_placed and not (collisions or own & placement.beside) and placement.collision_events == {False}
            )
            unheard = placement.unheard if only_placed and not refits else ()
            self._add(behavior.misspellings(placement), error=False)
            self._add(behavior.strays(), error=False)
            self._add(behavior.signatures(), error=False)
            self._add(behavior.never_called(on_ui_only, silent, unheard), error=False)
            from_outside = provided | placement.params | chunk.params
            self._add(behavior.lost_helpers(from_outside), error=True)
            self._add(behavior.unknown_on_fields(self._dry_run.api, from_outside), error=True)
            given_self |= behavior.given_self
        for label, chunk in self._chunks.items():
            facts, api = self._facts[label], self._dry_run.api
            if chunk.compiles and facts.whole:
                self._add(self._references.follow(facts), error=True)
                self._add(unknown_globals(facts, api, chunk.added), error=True)
                self._add(unknown_members(facts, api, chunk.added, given_self), error=True)
                self._add(unknown_options(facts, api), error=True)
                self._add(extra_arguments(facts, api, given_self), error=True)
                self._add(boolean_axes(facts, api, given_self), error=True)

    def _is_only_placed(self, label: str) -> bool:
        references = self._references
        return (
            label in self._scene_files.placements and label not in references.attached and not references.attaches_any
        )

    def _is_a_module(self, label: str) -> bool:
        return bool(
            self._users[label] or "/lib/" in label.lower() or self._chunks[label].fields.keys() & {"new", "New"}
        )

    def _reach(self, label: str) -> dict[str, Facts]:
        reached, pending = {}, [label]
        while pending:
            each = pending.pop()
            if each not in reached and each in self._facts:
                reached[each] = self._facts[each]
                pending += self._requires.get(each, ())
        return reached


def _as_written(chunk: Chunk, facts: Facts) -> Chunk:
    """For a chunk that did not reach its end: the functions that it declares in the table that it would return."""
    fields = {
        each.name: Field("function", facts.label, facts.line_of(each.at), facts.line_of(each.end - 1), {})
        for each in facts.functions
        if each.table and each.table == facts.returns
    }
    return replace(chunk, returned="table", fields=fields) if fields else chunk
