"""Hot reload: brings edited files into a running world."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from venus._base.errors import GAME, Problem, Refusal, SceneError, ScriptError
from venus._base.files import is_blank, real_path
from venus._base.project import ASSETS, DATA_SUFFIXES, LUA, PATCHES, PREFABS, SCENES, SCRIPTS, is_among, split_name
from venus._features.feature import Context, Feature
from venus._mods.overlays import find_overlays
from venus._vm.wire import to_text
from venus._world.scene_loader import SceneLoader
from venus._yaml.patches import kind_of_patch

if TYPE_CHECKING:
    from venus._base.watcher import Watcher

_FOLDERS = (SCRIPTS, SCENES, PREFABS)
_LONGEST_BLANK = 1 << 16

_QUOTED_NAME = re.compile(rb"""(?<=["'])[^"'\n]{1,200}(?=["'])""")


class Reloader:
    def __init__(self, context: Context, loader: SceneLoader, features: Iterable[Feature]) -> None:
        self._all_features = list(features)
        self._features = [each for each in self._all_features if each.own_files]
        self._context, self._loader = context, loader
        self._project, self._runtime, self._journal = context.options.project, context.runtime, context.journal
        self._watcher: Watcher | None = None
        self._scene: Path | None = None
        self._followed = 0
        self.is_manual = False
        """Whether a tool calls `poll`, in place of each frame."""
        self._is_mend_held_up = False
        self.mended: list[str] = []
        """Scripts that only a restore can take in. The engine sees to that, since it replaces the game."""

    def reload(self, name: str) -> bool:
        """`name` is a script's as a scene, `require` or an error writes it."""
        mod, rest = split_name(name)
        if not mod:
            mod, rest = self._project.within_mod(name)
        parted = rest.removesuffix(LUA).replace(".", "/")
        forms = (rest, rest.removeprefix(SCRIPTS + "/"), parted, f"{parted}/init")
        spellings = dict.fromkeys(self._project.qualify(f"{mod}:{each}") for each in forms)
        refusals = []
        for spelling in spellings:
            try:
                path = self._project.module(spelling)
            except Refusal as refusal:
                refusals.append(refusal)
            else:
                self._note_edit()
                return self._reload_scripts(self._edited_data([path]) if _is_data(path) else [path])
        file = self._project.expected_script(f"{mod}:{rest}")
        self._journal.error(ScriptError(file, None, None, None, f"Load error: {refusals[0]}"))
        return False

    def watch(self) -> None:
        if self._watcher:
            return
        from venus._base.watcher import Watcher

        self._watcher = Watcher((LUA, *DATA_SUFFIXES), self._is_replacement)
        present = {entry.name.lower(): entry for entry in self._project.root.iterdir()}
        declared = (each for feature in self._features for each in feature.own_files)
        self._watcher.add_folder(self._project.root)
        for folder in (*_FOLDERS, *(each.removesuffix("/") for each in declared if each.endswith("/"))):
            self._watcher.add_tree(real_path(present.get(folder, self._project.root / folder)))
        # All of `mods/` is one tree, and so is each mod from elsewhere, since the system allows few of them.
        installed = self._project.mods_folder and real_path(self._project.mods_folder)
        tops = (top for mod, top in self._project.folders.items() if mod != GAME and top.is_dir())
        for tree in dict.fromkeys(top.parent if top.parent == installed else top for top in tops):
            self._watcher.add_tree(tree)
        self._follow_scene(self._watcher)

    def poll(self) -> None:
        if not self._watcher:
            return
        self._follow_scene(self._watcher)
        self._follow_scripts(self._watcher)
        for name in dict.fromkeys(name for feature in self._all_features for name in feature.reload_assets()):
            mod, rest = split_name(name)
            asset = self._project.folders.get(mod or GAME, self._project.root) / ASSETS / rest
            self._runtime.announce("venus:reloaded", self._project.label(asset))
        scripts, data, documents = [], [], []
        if changed := self._watcher.take():
            self._note_edit()
            self._tell_features(changed)
        for path in [each for each in changed if os.path.isfile(each) or kind_of_patch(self._project, each)]:
            label, real = self._project.label(path), real_path(path)
            mod, file = self._project.within_mod(label)
            is_own = self._project.holds(mod, real)
            in_scripts = is_own and (file.lower().startswith(SCRIPTS + "/") or label in self._runtime.scripts)
            if kind_of_patch(self._project, path) in (SCRIPTS, ASSETS):
                data.append(path)
            elif in_scripts and _is_data(path) and not (self._scene and real == real_path(self._scene)):
                data.append(real)
            elif path.suffix.lower() != LUA:
                documents += [path] if is_own or mod == GAME else []
            elif in_scripts:
                scripts.append(real)
        if data:
            scripts += self._edited_data(data)
        if scripts:
            self._reload_scripts(scripts)
        if documents:
            self._restart(documents)

    def take_watcher(self, other: Reloader) -> None:
        self._watcher, other._watcher = other._watcher, None
        self.is_manual = other.is_manual

    def close(self) -> None:
        if self._watcher:
            self._watcher.close()

    def _follow_scene(self, watcher: Watcher) -> None:
        """It may lie outside `scenes/`."""
        if (path := self._context.stage.path) and path is not self._scene:
            self._scene = path
            watcher.add_folder(real_path(path).parent)

    def _follow_scripts(self, watcher: Watcher) -> None:
        """A link may have led to one outside `scripts/`."""
        if self._followed < len(self._runtime.scripts):
            for path in list(self._runtime.scripts.values())[self._followed :]:
                watcher.add_folder(path.parent)
            self._followed = len(self._runtime.scripts)

    def _is_replacement(self, path: Path) -> bool:
        """Runs on the watcher's thread too, so it reads no folder."""
        mod, file = self._project.within_mod(self._project.label(path))
        return mod != GAME and file.lower().split("/")[:3:2] == [PATCHES, ASSETS]

    def _edited_data(self, saved: list[Path]) -> list[Path]:
        """Of data modules, their patches and replacements of assets. Gives the modules that are to be reloaded."""
        self._journal.start_afresh()
        before, overlays = self._project.overlays, find_overlays(self._project)
        self._project.overlays = overlays
        self._journal.warnings(overlays.strays[path] for path in saved if path in overlays.strays)
        # One that has been deleted is only among the old.
        targets = {patch: module for each in (before, overlays) for module, own in each.data.items() for patch in own}
        modules, refused = [], set()
        for path in saved:
            real = real_path(path)
            module = real if kind_of_patch(self._project, path) is None else targets.get(real)
            try:
                if module:
                    self._context.options.data.check_edit(module, real)
                    modules.append(module)
            except SceneError as error:
                self._journal.refused(error)
                refused.add(module)
        return [each for each in modules if each not in refused]

    def _note_edit(self) -> None:
        for feature in self._all_features:
            feature.files_edited()

    def _tell_features(self, changed: list[Path]) -> None:
        labels = {path: self._project.label(path) for path in changed}
        for feature in self._features:
            own = [each for each in changed if is_among(self._project.within_mod(labels[each])[1], feature.own_files)]
            if not own:
                continue
            self._journal.start_afresh()
            try:
                feature.reload_files(list(map(real_path, own)))
            except SceneError as error:
                self._journal.refused(error)
                continue
            for path in own:
                self._runtime.announce("venus:reloaded", labels[path])

    def _reload_scripts(self, paths: list[Path]) -> bool:
        self._journal.start_afresh()
        reloaded = self._runtime.reload(paths) if paths else []
        for file in reloaded:
            self._runtime.announce("venus:reloaded", file)
        ready, obstacle = self._runtime.comebacks()
        if ready and (self._is_mend_held_up or self._may_mend(ready, paths)):
            self._is_mend_held_up, self.mended = bool(obstacle), [] if obstacle else ready
            if obstacle:
                self._journal.warning(ready[0], f"it comes back with its saved data once {obstacle} loads too")
        return bool(reloaded)

    def _may_mend(self, files: list[str], saved: list[Path]) -> bool:
        """What a script that failed to load would require is not known, so it goes by the names in the texts."""
        project, pending = self._context.options.project, [self._runtime.scripts[file] for file in files]
        seen = set(pending)
        while pending and seen.isdisjoint(saved):
            mod, text = project.mod_of(project.label(path := pending.pop())), b""
            with suppress(Refusal):
                text = project.files.read(path, self._context.options.limits.script_size)
            if any(os.fsencode(each.parent.name if each.stem == "init" else each.stem) in text for each in saved):
                return True
            names = set(_QUOTED_NAME.findall(text))
            for name in [file for each in names for file in self._runtime.ask("files_of", to_text(each), mod)]:
                with suppress(Refusal):
                    if (module := project.module(name)) not in seen:
                        seen.add(module)
                        pending.append(module)
        return not seen.isdisjoint(saved)

    def _restart(self, saved: list[Path]) -> None:
        library, scene = self._context.library, self._scene
        saved = [path for path in saved if library.bears_on(path, scene)]
        if not saved:
            return
        self._journal.start_afresh()
        if (taken := list(filter(self._take_document, saved))) and (not scene or self._load_again(scene)):
            for path in taken:
                self._runtime.announce("venus:reloaded", self._project.label(path))

    def _take_document(self, path: Path) -> bool:
        try:
            self._context.library.refresh(path)
        except SceneError as error:
            self._journal.refused(error)
            return False
        return True

    def _load_again(self, scene: Path) -> bool:
        if self._context.stage.is_led:
            return True
        # That is a valid scene, but more likely the first half of a save.
        if not self._loader.is_blank and _is_empty(scene):
            problem = Problem(self._project.label(scene), 1, 1, "the file is empty, so the scene goes on")
            self._journal.refused(SceneError([problem]))
            return False
        return self._loader.try_to_load(scene)


def _is_data(path: Path) -> bool:
    return path.suffix.lower() in DATA_SUFFIXES


def _is_empty(path: Path) -> bool:
    with suppress(OSError):
        return path.stat().st_size <= _LONGEST_BLANK and is_blank(path.read_bytes())
    return False
