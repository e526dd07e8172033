"""The file that an edit world has open, and all that the file alone holds: scripts, prefabs and comments."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from venus._base.collector import uncollected
from venus._base.document import Document
from venus._base.errors import Refusal, SceneError
from venus._base.files import MB, real_path, write_whole
from venus._base.wording import quote
from venus._features.feature import Context
from venus._scene.node import Node
from venus._world.editing import data, reverts
from venus._world.editing.change import Change
from venus._world.editing.comments import keep_comments
from venus._world.editing.data import Data
from venus._world.editing.origins import Absence, Origin, Origins
from venus._world.editing.overrides import Overrider
from venus._world.editing.removals import as_removal
from venus._world.editing.reverts import Key
from venus._world.editing.spans import Text
from venus._world.editing.splicer import splice
from venus._world.editing.values import Table, Value, Word, same, word_for
from venus._yaml.entry import Entry, Layers, ScriptEntry
from venus._yaml.prefabs import misfit
from venus._yaml.scene import REMOVE, Scene

_LISTS = ("objects", "ui")
_NOTHING = Entry(("", 0, 0))
_Child = Node | Absence
_Scripts = list[tuple[int | None, ScriptEntry]]
"""Each with its index among those that the object was loaded with."""


class Notes(NamedTuple):
    """What the sheet holds of one object, and an edit can change."""

    scripts: _Scripts
    reverted: frozenset[Key]


class Sheet:
    """Every save starts from the text that was loaded, so a change that is undone leaves no trace."""

    def __init__(self, context: Context, scene: Scene) -> None:
        """The scene has just been built."""
        options, library = context.options, context.library
        self._options, self._graph, self._library, self._scene = options, context.graph, library, scene
        project = options.project
        self._on_disk = {real_path(project.path_of(scene.file)): scene.data}
        self.is_prefab = scene.is_prefab
        self._scripts: dict[Node, _Scripts] = {}
        self._reverted: dict[Node, frozenset[Key]] = {}
        self._overrider = Overrider(project, project.mod_of(scene.file), options.types, library.script_file)
        self._origins = Origins(options, library, scene)
        with uncollected():
            self._text = Text(scene.data)
            self._root = root if isinstance(root := self._text.root.value, Table) else Table()
            for tree, entries, key in zip(context.graph.trees, (scene.objects, scene.ui), _LISTS, strict=True):
                written = (self._root,) * len(entries) if scene.is_prefab else self._root.rows(key)
                self._origins.trace(tree.top, entries, written, ())

    def scripts(self, node: Node) -> list[Data]:
        return data.of_scripts(entry for _, entry in self._scripts_of(node))

    def notes_of(self, node: Node) -> Notes:
        return Notes(self._scripts_of(node), self._reverted.get(node, frozenset()))

    def put_notes(self, node: Node, notes: Notes) -> None:
        self._scripts[node], self._reverted[node] = notes

    def params_around(self, root: Node) -> Iterator[tuple[Node, int, str]]:
        """The text params that, as paths, may start in that subtree or pass through it, by script index and name."""
        inside = set(root.subtree())
        names = {node.name for node in inside}
        for node in self._graph.nodes.values():
            for index, (_, script) in enumerate(self._scripts_of(node)):
                for name, param in script.params.items():
                    text = param.value
                    if isinstance(text, str) and (node in inside or not names.isdisjoint(text.split("/"))):
                        yield node, index, name

    def is_inherited(self, node: Node) -> bool:
        return bool((origin := self._origins.get(node)) and origin.inherited)

    def inherited_below(self, parent: Node) -> int:
        """How many of its children a prefab brings. They come first."""
        return sum(map(self.is_inherited, parent.children or ())) if self._origins.given.get(parent) else 0

    def prefab_of(self, node: Node) -> str | None:
        origin, project = self._origins.get(node), self._options.project
        name = origin.written.get("prefab") if origin and origin.written else None
        return project.qualify(name.text, self._overrider.mod) if isinstance(name, Word) else None

    def overrides(self, node: Node) -> dict[Key, Any]:
        if not ((origin := self._origins.get(node)) and origin.base):
            return {}
        now = self._data(node)
        return reverts.overrides(self._overrider, self._own_keys(node, now), now, data.of_entry(origin.base, node.ui))

    def reverted(self, node: Node, key: Key) -> None:
        self._reverted[node] = self.notes_of(node).reverted | {key}

    def instance_of(self, name: str, ui: bool | None) -> tuple[bool, Entry]:
        """Whether a prefab is of the UI, and its object."""
        try:
            prefab = self._library.prefab(self._options.project.qualify(name), ui)
        except SceneError as error:
            raise Refusal(str(error)) from None
        if ui not in (None, prefab.ui):
            raise Refusal(misfit(prefab, "its parent"))
        if _draws_on(prefab.root, self._scene.file):
            raise Refusal(f"{prefab.file} cannot go into {self._scene.file}, which would then contain itself")
        return prefab.ui, self._origins.instance(name, prefab, (self._scene.file, 1, 1))

    def placed(self, node: Node, entry: Entry, prefab: str) -> None:
        """For an `instance_of` that has just been built."""
        name = self._overrider.name(self._options.project.qualify(prefab))
        self._origins[node] = Origin(entry, Table(block=True).put("prefab", word_for(name)), entry, False, None, 0)
        self._origins.trace(node, entry.children, (), entry.children)

    def copied(self, copies: dict[Node, Node]) -> None:
        """The copies have their originals' notes already."""
        self._origins.duplicate(copies)
        for copy in copies.values():
            if copy not in self._origins:
                self.put_notes(copy, Notes([(None, each) for _, each in self._scripts_of(copy)], frozenset()))

    def require_own(self, node: Node, done: str) -> None:
        if self.is_inherited(node):
            raise Refusal(f"{node.path} comes from a prefab, so it cannot be {done} here; change the prefab instead")

    def check(self, node: Node, change: Change) -> None:
        """Refuses what an entry cannot say about its prefab."""
        entry = change.entry
        if not ((origin := self._origins.get(node)) and (base := origin.base)):
            return
        if entry.named and entry.name != node.name:
            self.require_own(node, "renamed")
        kinds = [kind for kind, _ in base.components]
        # A type that has a field of that name leaves no way to say it.
        lost = [
            f"the {kind.name}" for kind, place in change.removed if REMOVE in kind.fields and place < kinds.count(kind)
        ]
        lost += [f"the tag {quote(tag)}" for tag in base.tags if change.retags and tag not in entry.tags]
        beneath = self._overrider.beneath_scripts(origin.written or Table(), data.of_scripts(base.scripts))
        sources = [source for source, _ in self._scripts_of(node)]
        for index, over in change.scripts:
            if over and over.fsm is None and index is not None and (source := sources[index]) is not None:
                given = beneath[source]
                lost += [f"the fsm of {quote(given['script'])}"] if given and given["fsm"] is not None else []
        if lost:
            raise Refusal(
                f"{node.path} has {lost[0]} from a prefab, and an entry cannot remove that; change the prefab"
            )

    def revise(self, node: Node, change: Change) -> None:
        """Takes in what `change` says of scripts."""
        scripts = self._scripts_of(node)
        for index, over in change.scripts:
            if over and index is None:
                scripts.append((None, over))
            elif over and index is not None:
                source, old = scripts[index]
                scripts[index] = source, replace(over, script=old.script, params=old.params | over.params)
        gone = {index for index, over in change.scripts if over is None}
        self._scripts[node] = [each for index, each in enumerate(scripts) if index not in gone]

    def tag_order(self, node: Node, tags: Sequence[str]) -> Sequence[str]:
        """A prefab's come first."""
        origin = self._origins.get(node)
        return tuple(dict.fromkeys((*origin.base.tags, *tags))) if origin and origin.base else tags

    def content(self, label: str | None = None) -> bytes:
        label = label or self._scene.file
        with uncollected():
            self._order_namesakes()
            self._check_links(label)
            now = {node: self._data(node) for node in self._graph.nodes.values()}
            root = self._file(now)
            spliced = splice(self._text, root)
            self._verify(Document(label, spliced), now)
            if (content := keep_comments(self._text, root, spliced)) != spliced:
                self._verify(Document(label, content), now)
        return content

    def changed_on_disk(self, path: Path) -> bool:
        real = real_path(self._options.project.root / path)
        return real in self._on_disk and real.is_file() and real.read_bytes() != self._on_disk[real]

    def save(self, path: Path) -> None:
        project = self._options.project
        real, label = real_path(project.root / path), project.label(project.root / path)
        content = self.content(label)
        held = real.read_bytes() if real.is_file() else None
        if held == content:
            self._on_disk[real] = content
            return
        if held is not None and self._on_disk.get(real, held) != held:
            raise Refusal(f"{label} has changed on disk since it was read; load it again, or save to another file")
        write_whole(real, content)
        self._on_disk[real] = content
        if self._scene.is_prefab:  # The next scene may use it.
            self._library.forget()

    def _order_namesakes(self) -> None:
        """As a load would, so that a name leads to the same object here as in the file."""
        for tree in self._graph.trees:
            for node in list(tree.top.subtree())[1:]:
                tree.names.put_last(node.name, node)

    def _check_links(self, label: str) -> None:
        """A file names an object by its path, which a namesake may share."""
        graph, kinds = self._graph, [each for each in self._options.types.values() if each.links]
        for component in (each for kind in kinds for node in graph.with_component(kind) for each in node.all_of(kind)):
            for field in component.kind.links:
                for link in data.links_of(graph, component, field, self.is_prefab):
                    if link.node and graph.follow_link(component.node, field, link.path) is not link.node:
                        why = f"refers to {link.path}, and that path does not lead to just that object"
                        raise Refusal(f"{label} is not saved, since {component.node.path} {why}; rename it")

    def _scripts_of(self, node: Node) -> _Scripts:
        if node in self._scripts:
            return list(self._scripts[node])
        return list(enumerate(origin.entry.scripts)) if (origin := self._origins.get(node)) else []

    def _data(self, node: Node) -> Data:
        return data.of_node(self._graph, node, self.scripts(node), self.is_prefab)

    def _file(self, now: dict[Node, Data]) -> Table:
        root = self._root
        lists = [self._children(tree.top, now) for tree in self._graph.trees]
        if self._scene.is_prefab:
            roots = lists[0] + lists[1]
            if len(roots) != 1 or not isinstance(roots[0], Table):
                raise Refusal(
                    f"{self._scene.file} is a prefab, so it needs one root object, and there are {len(roots)}"
                )
            return roots[0]
        for key, items in zip(_LISTS, lists, strict=True):
            root = root.put_rows(key, items, keep_empty=True)
        return root

    def _entry(self, node: Node, now: dict[Node, Data]) -> Table:
        return self._own_keys(node, now[node]).put_rows("children", self._children(node, now))

    def _own_keys(self, node: Node, now: Data) -> Table:
        origin = self._origins.get(node)
        written = origin and origin.written
        written = written or Table(block=True).put("name", word_for(node.name))
        old = data.of_entry(origin.entry if origin else replace(_NOTHING, name=node.name), node.ui)
        reverted = self._reverted.get(node)
        if reverted or not same(old, now):
            base = data.of_entry((origin and origin.base) or _NOTHING, node.ui)
            kept = [source for source, _ in self._scripts_of(node)]
            written = self._overrider.entry(written, old, now, base, kept)
            written = reverts.without(self._overrider, written, now, base, reverted) if reverted else written
        return written

    def _children(self, parent: Node, now: dict[Node, Data]) -> list[Value]:
        entries: dict[_Child, Table] = {child: self._entry(child, now) for child in parent.children or ()}
        inherited: dict[str, deque[_Child]] = defaultdict(deque)
        in_place: dict[int, _Child] = {}
        appended: list[_Child] = []
        last = -1
        for own in parent.children or ():
            origin = self._origins.get(own)
            if origin and origin.inherited:
                continue
            if origin and origin.among is parent and origin.index > last and not appended:
                in_place[origin.index], last = own, origin.index
            else:
                appended.append(own)
        overridden: list[_Child] = []
        for name, child in self._origins.given.get(parent, ()):
            inherited[name].append(child)
            source = child if isinstance(child, Absence) else self._origins[child]
            if isinstance(child, Absence):
                entries[child] = child.written
            elif child not in entries:
                entries[child] = as_removal(source.written or Table().put("name", word_for(name)), "name")
            if source.written:
                in_place[source.index] = child
            elif len(entries[child].pairs) > 1:
                overridden.append(child)
        for idle in self._origins.idle.get(parent, ()):
            entries[idle], in_place[idle.index] = idle.written, idle
        listed: dict[_Child, None] = {}
        for child in (*(in_place[index] for index in sorted(in_place)), *overridden, *appended):
            # Namesakes pair up in order, so the prefab's that come before it need an entry too.
            waiting = inherited[word.text] if isinstance(word := entries[child].get("name"), Word) else None
            while waiting and child not in listed:
                listed[waiting.popleft()] = None
            listed[child] = None
        return [entries[child] for child in listed]

    def _verify(self, document: Document, now: dict[Node, Data]) -> None:
        """Nothing is written that would not load as just what the world holds."""
        if len(document.data) > (megabytes := self._options.limits.scene_size) * MB:
            raise Refusal(f"{document.label} is not saved: it would be over the size limit of {megabytes:g} MB")
        try:
            scene = self._library.read(document, self._scene.is_prefab)
        except SceneError as error:
            raise Refusal(f"{document.label} is not saved, since it would not load:\n{error}") from None
        for tree, entries in zip(self._graph.trees, (scene.objects, scene.ui), strict=True):
            if node := _first_difference(tree.top, entries, now):
                raise Refusal(f"{document.label} is not saved, since {node.path} would not load as it is now")


def _draws_on(entry: Entry, file: str) -> bool:
    """Whether that file wrote any of it."""
    layers = Layers.of(entry)
    parts = [*entry.children, *([layers.prefab] if layers.prefab else ())]
    return any(each.place[0] == file for each in layers.entries()) or any(_draws_on(each, file) for each in parts)


def _first_difference(parent: Node, entries: Sequence[Entry], now: dict[Node, Data]) -> Node | None:
    children: Iterable[Node] = parent.children or ()
    if len(parent.children or ()) != len(entries):
        return parent
    for node, entry in zip(children, entries, strict=True):
        if not same(data.of_entry(entry, node.ui), now[node]):
            return node
        if below := _first_difference(node, entry.children, now):
            return below
    return None
