"""Loads scenes in place of one another, and starts the mods."""

import os
import time
from collections import Counter
from collections.abc import Callable, Collection
from pathlib import Path

from venus._base.collector import lasting
from venus._base.errors import GAME, Problem, Refusal, SceneError, ScriptError
from venus._base.files import MB, is_blank, real_path
from venus._base.project import SCENES, Missing, has_id
from venus._features.feature import Context
from venus._scene.budget import cost
from venus._scene.node import Node
from venus._yaml.builder import build
from venus._yaml.entry import ScriptEntry, Size
from venus._yaml.scene import Scene

# An `OnDestroy` may make objects whose own `OnDestroy` makes more. After this many sweeps, new ones never start.
_SWEEPS = 4
# Stands for the keeper of `/mods`, whose children are each a mod's. No id can be this.
_MODS = "*"
# What a mod's scene load takes of its allowance, in frames, and how many small ones it may make in a row.
_LOAD_FRAMES, _OBJECTS_PER_FRAME, _BURST = 60, 50, 4


class SceneLoader:
    def __init__(self, context: Context) -> None:
        options = context.options
        self._project, self._limits = options.project, options.limits
        self._context, self._runtime, self._journal = context, context.runtime, context.journal
        self._mods_due = len(self._project.folders) > 1
        self._edit = options.edit
        self._loads = options.accounts.allowance("scenes", _BURST * _LOAD_FRAMES, 1)
        self.is_blank = False
        """Whether the running scene's file had nothing in it."""
        self.started_mods: set[str] = set()
        """Those whose `init.lua` has been attached, perhaps before the game was saved."""

    def start_mods(self) -> None:
        """Once, and as late as can be, so that the host has declared its components and functions."""
        if not self._mods_due:
            return
        self._mods_due = False
        library, graph = self._context.library, self._context.graph
        library.check_patches(with_scenes=False)
        self._journal.warnings(library.take_warnings())
        if self._edit:
            return
        scripts: list[tuple[Node, ScriptEntry]] = []
        holder = next((root for root in graph.roots() if root.kept == _MODS), None)
        started = {GAME, *map(str.lower, self.started_mods)}
        for number, mod in [(at, each) for at, each in enumerate(self._project.folders) if each.lower() not in started]:
            name = f"{mod}:init"
            file = self._project.expected_script(name)
            try:
                self._project.script(name)
                holder = holder or graph.create("mods", graph.trees[False].top)
                node = next((each for each in holder.children or () if each.kept == mod), None)
                node = node or graph.create(mod, holder)
                holder.kept, node.kept = _MODS, mod
                graph.set_owner(node, number)
                self.started_mods.add(mod)
                scripts.append((node, ScriptEntry(name, {}, None, None, file, 1)))
            except Missing:
                continue
            except Refusal as refusal:
                self._journal.error(ScriptError(file, None, None, None, f"Load error: {refusal}"))
        # One by one, so that even a mod's file scope finds those that it depends on started.
        for node, script in scripts:
            if not node.doomed:
                self._runtime.install([(node, script)])

    def load(self, path: Path, built: Callable[[Scene], None] = lambda _: None) -> None:
        """If it raises SceneError, nothing has changed. `built` is called before any script or listener is."""
        with self._project.frozen(), lasting():
            self._load(path, built)
        self._runtime.announce("venus:scene_loaded", self._context.stage.name)

    def _load(self, path: Path, built: Callable[[Scene], None]) -> None:
        context, graph, stage = self._context, self._context.graph, self._context.stage
        path = self._locate(path)
        scene = context.library.editable(path) if self._edit else context.library.scene(path, self._kept_by_game)
        if limit := self._excess(scene, without=self._kept_by_mods()):
            raise SceneError([Problem(scene.file, 1, 1, f"with the kept objects, the scene is over the {limit}")])
        self._journal.warnings(scene.warnings)
        stage.request = None
        self.start_mods()
        wanted_by_a_mod = stage.request
        for observer in stage.observers:
            observer.scene_ending()
        self.clear(spare_kept=True)
        self._make_room(scene)
        for callback in stage.on_clear:
            callback()
        stage.path, stage.request = self._project.path_of(scene.file), wanted_by_a_mod
        self.is_blank = is_blank(scene.data)
        mod, file = self._project.within_mod(scene.file)
        stage.name = self._project.qualify(f"{mod}:{_name_of(file)}")
        context.clock.pace.reset()
        first_id = graph.next_id
        try:
            scripts = build(graph, scene.objects, graph.trees[False].top)
            count = graph.next_id - first_id
            scripts += build(graph, scene.ui, graph.trees[True].top)
        except Refusal as refusal:  # Kept objects have grown in the teardown.
            self.clear(spare_kept=True)
            raise SceneError([Problem(scene.file, 1, 1, str(refusal))]) from None
        self._journal.warnings(graph.resolve_links())
        built(scene)
        if not self._edit:
            for observer in stage.observers:
                observer.scene_built(first_id, count, scripts)
            self._runtime.install(scripts)
            for observer in stage.observers:
                observer.scene_started()

    def check(self, path: Path) -> None:
        """Raises SceneError if the file cannot be read."""
        with self._project.frozen(), lasting():
            self._journal.warnings(self._context.library.scene(self._locate(path), self._kept_by_game).warnings)

    def try_to_load(self, path: Path) -> bool:
        """For a running game, which an invalid scene must not stop."""
        try:
            self.load(path)
        except SceneError as error:
            self._journal.refused(error)
            return False
        return True

    def serve_request(self) -> None:
        stage = self._context.stage
        request, stage.request = stage.request, None
        if request is None:
            return
        accounts, mod, began = self._context.options.accounts, request.mod, time.thread_time()
        if mod != GAME and self._loads.left(mod) < _LOAD_FRAMES:
            stage.request = request
            self._journal.about_mod(mod, "it loads scenes too often, so the next has to wait for its turn")
            return
        try:
            path = self._project.scene(request.name)
        except Refusal as refusal:
            message = f"Scene.Load: {refusal}"
            self._journal.error(ScriptError(request.file, request.line, None, None, message, mod=mod))
        else:
            self.try_to_load(path)
            self._loads.spend(mod, _LOAD_FRAMES + len(self._context.graph.nodes) / _OBJECTS_PER_FRAME)
            accounts[mod].loads += 1
            accounts[mod].lately += time.thread_time() - began

    def clear(self, spare_kept: bool) -> None:
        graph = self._context.graph
        for sweep in range(_SWEEPS + 2):
            # One that is doomed already is there only if Ctrl-C cut its teardown short.
            roots = [root for root in graph.roots() if root.doomed or not (spare_kept and root.kept)]
            if not roots:
                break
            self._runtime.sweep([slot for root in roots for slot in graph.doom(root)], last=sweep >= _SWEEPS)
        self._context.stage.request = None

    def _locate(self, path: Path) -> Path:
        project = self._project
        if not has_id(path) or os.path.lexists(project.root / path):
            label = project.label(Path(os.path.normpath(project.root / path)))
            mod = project.mod_of(label)
            if mod != GAME and not project.holds(mod, real_path(project.root / path)):
                raise SceneError([Problem(label, 0, 0, "it leads outside its mod, through a link")])
            return path
        try:
            return self._project.scene(str(path))
        except Refusal as refusal:
            raise SceneError([Problem(str(path), 0, 0, str(refusal))]) from None

    def _kept_by_mods(self) -> list[Node]:
        roots = [root for root in self._context.graph.roots() if root.kept]
        inits = [child for root in roots if root.kept == _MODS for child in root.children or ()]
        return [each for each in (*roots, *inits) if each.kept not in (None, GAME, _MODS)]

    def _kept_by_game(self) -> Size:
        return self._kept(without=self._kept_by_mods())

    def _kept(self, without: Collection[Node]) -> Size:
        gone = {node for root in without for node in root.subtree()}
        kept = [
            node for root in self._context.graph.roots() if root.kept for node in root.subtree() if node not in gone
        ]
        return Size(len(kept), sum(cost(node.holdings()) for node in kept))

    def _excess(self, scene: Scene, without: Collection[Node]) -> str | None:
        """The limit that the scene would pass beside the kept objects."""
        kept, entries, limits = self._kept(without), scene.objects + scene.ui, self._limits
        if kept.objects + sum(entry.count for entry in entries) > limits.objects:
            return f"limit of {limits.objects:,} objects"
        if kept.held + sum(each.held for each in entries) > limits.host_memory * MB:
            return f"host_memory limit of {limits.host_memory:g} MB"
        return None

    def _make_room(self, scene: Scene) -> None:
        """A mod must not cost the player the game."""
        graph = self._context.graph
        while (suspects := self._kept_by_mods()) and (limit := self._excess(scene, ())):
            shares: Counter[str] = Counter()
            for root in suspects:
                shares[str(root.kept)] += sum(
                    cost(each.holdings()) if "memory" in limit else 1 for each in root.subtree()
                )
            ((mod, _),) = shares.most_common(1)
            message = f"what it keeps leaves {scene.file} no room under the {limit}, so that is destroyed"
            self._journal.about_mod(mod, message, is_error=True)
            self._runtime.sweep([slot for root in suspects if root.kept == mod for slot in graph.doom(root)], last=True)
            self.clear(spare_kept=True)


def _name_of(file: str) -> str:
    """What `Scene.Load` would be given. A file elsewhere goes by its bare name."""
    folder, _, below = file.partition("/")
    return Path(below).with_suffix("").as_posix() if folder.lower() == SCENES and below else Path(file).stem
