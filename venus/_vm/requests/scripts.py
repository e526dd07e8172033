"""What trusted Lua may ask about script files."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path

from venus._base.errors import GAME, Refusal
from venus._base.files import text_digest
from venus._base.limits import Limits
from venus._base.project import DATA_SUFFIXES, LUA, SCRIPTS, Project
from venus._vm import dialect, guards, lexer
from venus._vm.watchdog import Watchdog
from venus._vm.wire import Encoded, Wire, to_bytes, to_text

_FOLDER_AND_SUFFIX = re.compile(f"^{SCRIPTS}/|{re.escape(LUA)}$", re.IGNORECASE)


class ScriptFiles(dict[str, Path]):
    """Each script that has been asked for and found, by its label."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._spellings: dict[str, str] = {}

    def enrol(self, path: Path) -> str:
        """Gives its label. A file that was renamed to another letter case keeps the one that it had."""
        label = self._project.label(path)
        earlier = self._spellings.setdefault(label.casefold(), label)
        if label not in self and earlier in self and self._has_become(self[earlier], path):
            label = earlier
        self[label] = path
        return label

    def _has_become(self, earlier: Path, path: Path) -> bool:
        files = self._project.files
        return not files.exists(earlier) or (not files.is_zipped(path) and earlier.samefile(path))


class ScriptRequests:
    """A script is known by the label of its real file."""

    def __init__(
        self, project: Project, files: ScriptFiles, limits: Limits, seed: int, watchdog: Watchdog, wire: Wire
    ) -> None:
        self._wire = wire
        self._files = files
        self._project = project
        self._limits = limits
        self._seed = seed
        self._watchdog = watchdog

    def locate(self, name: bytes) -> bytes:
        return to_bytes(self._files.enrol(self._project.module(to_text(name))))

    def has_script(self, label: bytes) -> bool:
        return self._project.files.exists(self._files[to_text(label)])

    def script_name(self, label: bytes) -> bytes:
        """With its mod's id, even if that is the project's."""
        mod, file = self._project.within_mod(to_text(label))
        name = f"{mod}:{_FOLDER_AND_SUFFIX.sub('', file)}"
        if file.lower().endswith(DATA_SUFFIXES):  # It keeps its suffix only where the stem means another file.
            stem = name.rpartition(".")[0]
            with suppress(Refusal):
                name = stem if self._project.module(stem) == self._files.get(to_text(label)) else name
        return to_bytes(name)

    def expected_script(self, name: bytes) -> bytes:
        return to_bytes(self._project.expected_script(to_text(name)))

    def read_script(self, label: bytes) -> bytes:
        return self._project.files.read(self._files[to_text(label)], self._limits.script_size)

    def digest(self, source: bytes) -> bytes:
        return text_digest(source)

    def guard(self, source: bytes, name: bytes | None, method: bytes | None = None) -> bytes:
        """`name` is the script's, if it is a mod's."""
        with self._watchdog.pause():
            return guards.outline(source, method, name) if method else guards.inline(source, name)

    def rewrite(self, source: bytes, first: int, last: int, upvalues: bytes, pin: bool, name: bytes | None) -> bytes:
        """A list of chunks, with their guards."""
        with self._watchdog.pause():
            from venus._vm.rewrite import rewrite

            chunks = rewrite(source, first, last, upvalues.split(), pin)
            return self._wire.encode([Encoded(guards.inline(each, name)) for each in chunks])

    def without_newer_syntax(self, source: bytes) -> bytes:
        with self._watchdog.pause():
            return dialect.without_newer_syntax(source)

    def reword(self, source: bytes, line: int, message: bytes) -> bytes:
        with self._watchdog.pause():
            return to_bytes(dialect.reword(source, line, to_text(message)))

    def last_line(self, label: bytes) -> int:
        return 1 if to_text(label).lower().endswith(DATA_SUFFIXES) else lexer.last_line(self.read_script(label))

    def random_seed(self, label: bytes) -> bytes:
        """The state that a script's random stream starts in, wherever its mod's folder is."""
        mod, file = self._project.within_mod(to_text(label))
        name = label if mod == GAME else to_bytes(f"{mod}:{file}")
        return hashlib.blake2b(b"%x %b" % (self._seed, name), digest_size=16).digest()
