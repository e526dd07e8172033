"""What trusted Lua may ask about data modules, and about which mods there are."""

import time

from venus._base.errors import Problem, Refusal, SceneError
from venus._base.wording import count
from venus._vm.options import Options
from venus._vm.requests.scripts import ScriptFiles
from venus._vm.watchdog import Watchdog
from venus._vm.wire import Wire, to_text


class DataRequests:
    def __init__(self, options: Options, files: ScriptFiles, watchdog: Watchdog, wire: Wire) -> None:
        self._options, self._files, self._watchdog, self._wire = options, files, watchdog, wire
        self._problems: tuple[Problem, ...] = ()

    def read_data(self, label: bytes) -> bytes:
        """Its chunk. Parsing a file is on no script's clock, but on the account that asked for it."""
        accounts, began = self._options.accounts, time.thread_time()
        with self._watchdog.pause():
            try:
                return self._options.data.encoded(self._files[to_text(label)])
            except SceneError as error:
                self._problems = error.problems
            finally:
                accounts[accounts.mods[self._watchdog.asker()]].untimed += time.thread_time() - began
        raise Refusal("see data_fault")  # Out here, so that what was parsed is freed off the clock too.

    def data_fault(self) -> bytes:
        """Why the last one was refused."""
        first, *rest = self._problems
        more = f" (and {count(len(rest), 'more mistake')}, which `venus check` lists)" * bool(rest)
        place = {"file": first.file, "line": first.line, "column": first.column}
        return self._wire.encode({"message": first.message + more, "frames": [place]})

    def mod_versions(self) -> bytes:
        return self._wire.encode({key: version or False for key, version in self._options.project.versions.items()})
