"""What trusted Lua hands over to be shown: prints, errors and the trace."""

import re
import sys
from collections.abc import Callable, Collection

from venus._base.errors import GAME, ScriptError
from venus._base.files import MB
from venus._base.journal import Journal
from venus._base.wording import did_you_mean, printable, printable_lines, shorten
from venus._scene.graph import Graph
from venus._vm.options import Options
from venus._vm.wire import Wire, to_bytes, to_text

TYPED = "(eval)"
"""The file that typed code is said to be in, as `lua/base/names.lua` has it."""
_LONGEST_MESSAGE = 2000
# In bytes, for each mod. A terminal takes as long over a short line as over this many.
_MOST_OUTPUT, _OUTPUT_PER_FRAME, _LEAST_PER_LINE = 8 * MB, 8 << 10, 80
_PLACE = re.compile(r"(?P<file>.{1,1100}?):(?P<line>\d{1,10}): ")
# As `lua/scripts/generated.lua` names a chunk.
_GENERATED = re.compile(r"(.{1,1100}?):(\d{1,10}): generated code")


class OutputRequests:
    def __init__(
        self,
        graph: Graph,
        journal: Journal,
        wire: Wire,
        scripts: Collection[str],
        options: Options,
        asker: Callable[[], int],
    ) -> None:
        self._accounts, self._mod_of, self._asker = options.accounts, options.project.mod_of, asker
        self._allowance = options.accounts.allowance("output", _MOST_OUTPUT, _OUTPUT_PER_FRAME)
        self._trace_only = options.trace if isinstance(options.trace, str) else ""
        self._output = options.output
        self._graph = graph
        self._journal = journal
        self._wire = wire
        self._scripts = scripts

    def print(self, line: bytes) -> None:
        out, mod = sys.stdout if self._output is None else self._output, self._accounts.mods[self._asker()]
        if mod != GAME:
            if (size := max(len(line), _LEAST_PER_LINE)) > self._allowance.left(mod):
                limit = f"{_MOST_OUTPUT // MB} MB at once and {_OUTPUT_PER_FRAME >> 10} KB a frame"
                self._journal.about_mod(mod, f"it prints past its limit of {limit}, so some lines are left out")
                return
            self._allowance.spend(mod, size)
        self._accounts[mod].output += len(line) + 1
        if out is not None:
            text = printable_lines(to_text(line)) if hasattr(out, "isatty") and out.isatty() else to_text(line)
            encoding = getattr(out, "encoding", None) or "utf-8"
            out.write(text.encode(encoding, "replace").decode(encoding) + "\n")

    def trace(self, frame: int, callback: bytes, slot: int, script: bytes) -> None:
        self._trace(f"frame {frame}: {to_text(callback)} of {self._graph.nodes[slot].path} ({to_text(script)})")

    def trace_event(self, frame: int, name: bytes, heard: int, slot: int | None) -> None:
        node = self._graph.nodes.get(slot) if slot else None
        target = "" if slot is None else f" to {node.path if node else 'a destroyed object'}"
        self._trace(f'frame {frame}: event "{shorten(to_text(name), _LONGEST_MESSAGE)}"{target}, heard by {heard}')

    def suggest(self, word: bytes, known: bytes) -> bytes:
        return to_bytes(did_you_mean(to_text(word), to_text(known).split()))

    def report(
        self, fault: bytes, label: bytes | None, callback: bytes | None, slot: int | None, owner: bytes | None
    ) -> None:
        """`fault` holds a message and frames. `label` is the reason for a rejection, such as "Load error".

        `owner` is the script of the behavior that was running, which a tail call may have left out of the frames.
        """
        found = self._wire.decode(fault)
        frames, message = found["frames"], found["message"]
        for frame in frames:
            if generated := _GENERATED.match(frame["file"]):
                frame["file"], frame["line"] = generated[1], int(generated[2])
        file, line = frames[0]["file"], frames[0].get("line")
        # A message that was raised again has gained a place each time. The innermost is the cause.
        while (place := _PLACE.match(message)) and (script := self._script(place["file"], file)):
            file, line, message = script, int(place["line"]), message[place.end() :]
        if label:
            message = f"{to_text(label)}: {message}"
        traceback = tuple(f"at {each['file']}:{each['line']} in {each['name']}" for each in frames if "name" in each)
        files = [to_text(owner or b""), *(each["file"] for each in reversed(frames))]
        mod = found.get("mod") or next((mod for mod in map(self._mod_of, files) if mod != GAME), GAME)
        if mod == GAME and found.get("visitor") == self._mod_of(file):
            mod = found["visitor"]
        self._journal.record(
            ScriptError(
                script=file,
                line=line,
                callback=to_text(callback) if callback else None,
                object=self._graph.nodes[slot].path if slot in self._graph.nodes and slot else None,
                message=shorten(message, _LONGEST_MESSAGE),
                traceback=traceback,
                mod=mod,
                column=frames[0].get("column"),
            ),
            found.get("halted"),
        )

    def evicted(self, mod: bytes, reason: bytes) -> None:
        message = f"the game's behaviors on its objects {to_text(reason)}, so they are destroyed"
        self._journal.about_mod(to_text(mod), message, is_error=True)

    def warn(self, file: bytes, line: int, message: bytes) -> None:
        self._journal.warning(f"{to_text(file)}:{line}", to_text(message))

    def parked(self, script: bytes, slot: int, faults: int, frames: int) -> None:
        self._journal.parked(to_text(script), self._graph.nodes[slot].path, faults, frames)

    def _trace(self, line: str) -> None:
        if self._trace_only in line:
            print(printable(line), file=sys.stderr)

    def _script(self, shown: str, likely: str) -> str | None:
        """The script that LuaJIT means. It keeps only the end of a long path."""
        if not shown.startswith("..."):
            return shown if shown in self._scripts or shown == TYPED else None
        tail = shown[3:].lstrip("\ufffd")
        return next((label for label in (likely, *self._scripts) if label.endswith(tail)), None)
