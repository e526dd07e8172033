"""Loads each scene and prefab as the engine would, up to the moment when its behaviors would be attached."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from venus._base.callbacks import Family
from venus._base.errors import Problem, Refusal, SceneError
from venus._features.physics.callbacks import NEEDS, unheard
from venus._features.ui import UI
from venus._tools.check.assets import AssetParams
from venus._tools.check.dry_run import DryRun
from venus._tools.check.findings import Findings
from venus._tools.check.references import References
from venus._tools.check.states import unknown_states
from venus._world.inspector import Inspector
from venus._yaml.builder import build
from venus._yaml.entry import Entry, ScriptEntry
from venus._yaml.files import open_document
from venus._yaml.parser import parse
from venus._yaml.scene import Draft, read_prefab, read_scene

_EVENTS = "collision_events"


@dataclass
class Placement:
    """How scenes and prefabs use one script."""

    ui: set[bool] = field(default_factory=set)
    collision_events: set[bool] = field(default_factory=set)
    """Of the bodies that it is on."""
    unheard: set[Family] = field(default_factory=lambda: set(NEEDS))
    """The callbacks that none of its objects is fit to get."""
    beside: set[str] = field(default_factory=set)
    """The scripts that share an object with it, and itself."""
    params: set[str] = field(default_factory=set)
    states: set[str] = field(default_factory=set)
    in_scene: bool | None = None
    """Whether its chunk had a scene around it."""


class SceneFiles:
    def __init__(self, inspector: Inspector, dry_run: DryRun, references: References, findings: Findings) -> None:
        self.placements: dict[str, Placement] = defaultdict(Placement)
        self.uses: dict[str, set[str]] = defaultdict(set)
        """By scene or prefab, the files that its objects and their scripts come from."""
        self._inspector, self._dry_run, self._references, self._findings = inspector, dry_run, references, findings
        self._project, self._library, self._graph = inspector.project, inspector.library, inspector.graph
        self._assets = AssetParams(inspector)
        self._labels: dict[str, str | Refusal] = {}
        self._states_by_label: dict[str, frozenset[str] | None] = {}

    def patches(self) -> None:
        self._library.check_patches()
        self._add(self._library.take_warnings(), error=False)

    def scene(self, path: Path) -> None:
        """Its objects are there while the chunks run, as they would be."""
        try:
            scene = self._library.scene(path)
        except SceneError as error:
            self._refused(error, path, is_scene=True)
            return
        self._add(scene.warnings, error=False)
        self._note(path, scene.objects, False)
        self._note(path, scene.ui, True)
        self._add(_idle_fields(scene.objects), error=False)
        try:
            scripts = build(self._graph, scene.objects, self._graph.trees[False].top)
            scripts += build(self._graph, scene.ui, self._graph.trees[True].top)
        except Refusal as refusal:
            self._findings.add(Problem(scene.file, 1, 1, str(refusal)), True)
        else:
            self._add(self._graph.resolve_links(), error=False)
            scripted = {each for node, _ in scripts for each in (node, *(node.children or ()))}
            self._add(self._inspector.feature(UI).layout.take_mistakes(scripted), error=False)
            # The instances of a prefab share its entries, and the first stands for all.
            first = {id(entry): node for node, entry in reversed(scripts)}
            for node, entry in scripts:
                if first[id(entry)] is node:
                    self._try_attach(entry, node.slot, placed=not node.doomed)
            self._add(unknown_states(scene.ui, self._states, is_whole=True), error=False)
        self.clear()

    def prefab(self, name: str, path: Path) -> None:
        try:
            prefab = self._library.prefab(name, None)
        except SceneError as error:
            self._refused(error, path, is_scene=False)
            return
        ui: bool | None = prefab.ui
        if path not in self._references.instantiated:
            with suppress(SceneError):  # One that fits both kinds is what the scenes make of it.
                self._library.prefab(name, not ui)
                ui = None
        else:
            self._add(_idle_fields([prefab.root]), error=False)
        self._add(self._library.take_warnings(), error=False)
        self._apart(path, [prefab.root], ui)
        self._add(unknown_states([prefab.root], self._states, is_whole=False), error=False)

    def clear(self) -> None:
        """Of a scene's objects, and of those that chunks have made."""
        self._inspector.clear_scene()

    def _add(self, problems: Iterable[Problem], error: bool) -> None:
        for problem in problems:
            self._findings.add(problem, error)

    def _refused(self, error: SceneError, path: Path, is_scene: bool) -> None:
        """What can be read of the file still has its warnings and its scripts."""
        self._add(error.problems, error=True)
        self._add(self._library.take_warnings(), error=False)
        with suppress(SceneError):
            draft = self._draft(path, is_scene)
            self._add(draft.warnings, error=False)
            self._apart(path, draft.objects, False)
            self._apart(path, draft.ui, True)

    def _draft(self, path: Path, is_scene: bool) -> Draft:
        options = self._inspector.options
        document = open_document(self._project, path, options.limits)
        known = (self._project, options.types, options.limits)
        if is_scene:
            return read_scene(document, *known)
        root = parse(document, options.limits)
        drafts = (read_prefab(document.fork(), root, ui, *known) for ui in (False, True))
        return min(drafts, key=lambda draft: len(draft.problems))

    def _apart(self, path: Path, entries: Iterable[Entry], ui: bool | None) -> None:
        """For entries that have no scene around them."""
        for script in self._note(path, entries, ui):
            with suppress(Refusal):  # A value that cannot cross has been refused by the reader.
                self._try_attach(script, 0, placed=False)
        self.clear()

    def _note(self, path: Path, entries: Iterable[Entry], ui: bool | None) -> list[ScriptEntry]:
        scripts: list[ScriptEntry] = []
        uses = self.uses[self._project.label(path)]
        for entry in _distinct(entries):
            scripts += entry.scripts
            for problem in self._inspector.check_entry(entry):
                self._findings.add(problem, not problem.is_warning)
            events = {bool((kind.defaults | own)[_EVENTS]) for kind, own in entry.components if _EVENTS in kind.fields}
            labels = [self._label(script) for script in entry.scripts]
            uses.update(filter(None, [entry.place[0], *labels, *(each.file for each in entry.scripts)]))
            if entry.prefab and entry.prefab.root:
                uses.add(entry.prefab.root.place[0])
            for script, label in zip(entry.scripts, labels, strict=True):
                if label:
                    placement = self.placements[label]
                    placement.ui |= set() if ui is None else {ui}
                    placement.collision_events |= events
                    placement.unheard &= unheard(entry.components)
                    placement.beside.update(filter(None, labels))
                    placement.params.update(script.params)
                    placement.states.add(script.fsm or "")
        return scripts

    def _label(self, entry: ScriptEntry) -> str | None:
        if entry.script not in self._labels:
            try:
                self._labels[entry.script] = self._references.script(entry.script)
            except Refusal as refusal:
                self._labels[entry.script] = refusal
        label = self._labels[entry.script]
        if isinstance(label, str):
            return label
        self._findings.add(Problem(entry.file, entry.line, 1, str(label)), True)
        return None

    def _states(self, entry: ScriptEntry) -> frozenset[str] | None:
        label = self._label(entry)
        if label and label not in self._states_by_label:
            self._states_by_label[label] = self._dry_run.states(label)
        return self._states_by_label[label] if label else None

    def _try_attach(self, entry: ScriptEntry, slot: int, placed: bool) -> None:
        if label := self._label(entry):
            if self.placements[label].in_scene is None:
                self.placements[label].in_scene = placed
            self._dry_run.run(label)
            self._add(self._assets.given(label, entry), error=False)
        # The chunk may have destroyed the object, and a path needs one to start from.
        if slot not in self._graph.nodes or not placed:
            slot, placed = self._graph.create("Object", self._graph.trees[False].top).slot, False
        self._dry_run.try_attach(label, entry, slot, placed)


def _distinct(entries: Iterable[Entry]) -> Iterator[Entry]:
    pending, seen = list(entries)[::-1], set()
    while pending:
        entry = pending.pop()
        if id(entry) not in seen:
            seen.add(id(entry))
            yield entry
            pending += entry.children[::-1]


def _idle_fields(entries: Iterable[Entry]) -> Iterator[Problem]:
    """Reading a file cannot tell that a field is at its default, since another file may set it."""
    for entry in _distinct(entries):
        for kind, own in entry.components:
            for _, warning in {*kind.lint(kind.defaults | own)} - {*kind.lint(own)} if kind.lint else ():
                yield Problem(*entry.place, warning)
