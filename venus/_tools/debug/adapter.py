"""Answers the editor's requests."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

from msgspec.structs import replace

from venus._base.errors import Refusal
from venus._base.files import read_bytes, real_path
from venus._base.limits import Limits
from venus._base.project import LUA
from venus._tools.debug import arguments
from venus._tools.debug.breakpoints import Breakpoint, Breakpoints
from venus._tools.debug.connection import Connection, Ended, Request
from venus._tools.debug.runner import BACKWARD, STEPS, Program, Runner
from venus._tools.debug.statements import Statements
from venus._tools.debug.stop import StackFrame, Stop
from venus._tools.debug.timeline import Timeline

_THREAD, _ERRORS = 1, "errors"
_IDLE_SECONDS = 1 / 30
_SUPPORTED = (
    "ClipboardContext CompletionsRequest ConditionalBreakpoints ConfigurationDoneRequest EvaluateForHovers "
    "ExceptionInfoRequest HitConditionalBreakpoints LogPoints SetVariable StepBack TerminateRequest"
)
_CAPABILITIES = {
    **{f"supports{name}": True for name in _SUPPORTED.split()},
    "completionTriggerCharacters": [".", ":"],
    "exceptionBreakpointFilters": [
        {"filter": _ERRORS, "label": "Script errors", "description": "Those that no pcall catches", "default": True}
    ],
}


class Adapter:
    def __init__(self, connection: Connection) -> None:
        self._connection, self.say = connection, connection.say
        self.breakpoints = Breakpoints()
        self.timeline: Timeline | None = None
        self._client = arguments.Initialize()
        self._is_configured = self._is_deaf = False
        self._runner: Runner | None = None
        self._idle: Callable[[], None] = lambda: None
        self._stop: Stop | None = None
        self._spellings: dict[Path, str] = {}
        self._zipped: list[Path] = []
        self._handlers: dict[str, Callable[[Request], object]] = {
            "initialize": self._initialize,
            "configurationDone": self._configuration_done,
            "setBreakpoints": self._set_breakpoints,
            "setExceptionBreakpoints": self._set_exception_breakpoints,
            "threads": self._threads,
            "pause": self._pause,
            "stackTrace": self._stack_trace,
            "source": self._source,
            "exceptionInfo": self._exception_info,
            "completions": self._completions,
            "evaluate": self._evaluate,
            "scopes": lambda request: self._stopped().scopes(request.read(arguments.Scopes)),
            "variables": lambda request: self._stopped().variables(request.read(arguments.Variables)),
            "setVariable": lambda request: self._stopped().set_variable(request.read(arguments.SetVariable)),
        }

    def await_launch(self) -> Request:
        while (request := self._next()).command != "launch":
            self._answer(request)
        return request

    def run(self, timeline: Timeline, program: Program, launch: arguments.Launch) -> None:
        """From when the editor is ready, to the end of the game."""
        self.timeline, self._idle, self._is_deaf = timeline, program.idle, launch.no_debug
        if launch.no_debug:
            self.breakpoints.clear()
        try:
            while not self._is_configured:
                self._answer(self._next())
            self._runner = Runner(timeline, self.breakpoints, program, self)
            if launch.stop_on_entry and not launch.no_debug:
                self._runner.pause("entry")
            self._runner.run()
        finally:
            self.timeline, self._runner, self._stop, self._idle = None, None, None, lambda: None

    def serve(self) -> None:
        while request := self._connection.take(0):
            self._answer(request)

    def serve_to_the_end(self) -> None:
        while True:
            with suppress(_Terminated):
                self._answer(self._next())

    def wait(self, stop: Stop, reason: str, breakpoints: list[int]) -> str:
        self._stop = stop
        more: dict[str, object] = {"description": stop.title}
        if breakpoints:
            more["hitBreakpointIds"] = breakpoints
        if stop.error is not None:
            more["text"] = stop.error
        self._connection.announce("stopped", reason=reason, threadId=_THREAD, allThreadsStopped=True, **more)
        while (request := self._next()).command not in ("continue", *STEPS, *BACKWARD):
            self._answer(request)
        self._stop = None
        self._connection.respond(request, {"allThreadsContinued": True} if request.command == "continue" else None)
        return request.command

    def log(self, text: str) -> None:
        self._connection.announce("output", category="console", output=text + "\n")

    def _next(self) -> Request:
        while not (request := self._connection.take(_IDLE_SECONDS)):
            self._idle()
        return request

    def _answer(self, request: Request) -> None:
        command = request.command
        if command in ("disconnect", "terminate"):
            self._connection.respond(request)
            raise Ended if command == "disconnect" else _Terminated
        try:
            if command in ("continue", *STEPS, *BACKWARD):
                raise Refusal("the game is not stopped")
            if command not in self._handlers:
                known = command == "launch"
                raise Refusal("a game has been launched already" if known else f"there is no request {command!r}")
            self._connection.respond(request, self._handlers[command](request))
        except Refusal as refusal:
            self._connection.refuse(request, str(refusal))
        else:
            if command == "initialize":
                self._connection.announce("initialized")

    def _stopped(self) -> Stop:
        if not self._stop:
            raise Refusal("the game is not stopped; pause it first")
        return self._stop

    def _initialize(self, request: Request) -> object:
        self._client = request.read(arguments.Initialize)
        return _CAPABILITIES

    def _configuration_done(self, _: Request) -> None:
        self._is_configured = True

    def _set_breakpoints(self, request: Request) -> object:
        asked, shift = request.read(arguments.SetBreakpoints), not self._client.lines_start_at1
        file = self._file_of(asked.source)
        listed = asked.breakpoints or tuple(map(arguments.SourceBreakpoint, asked.lines))
        statements, problem = None, None
        try:
            if self._is_deaf:
                raise Refusal("the game runs without debugging")
            if file.suffix.lower() != LUA:
                raise Refusal("a breakpoint belongs in a .lua file")
            statements = Statements(self._read(file))
        except Refusal as refusal:
            problem = str(refusal)
        is_past = bool(self.timeline and self.timeline.tape.is_past)
        made = self.breakpoints.replace(file, [replace(each, line=each.line + shift) for each in listed], is_past)
        if self._is_deaf:
            self.breakpoints.clear()

        def describe(each: Breakpoint) -> dict[str, object]:
            line = statements and statements.place(each.asked.line)
            why = problem or each.problem or (None if line else "there is no statement on this line or after it")
            told = {"id": each.id, "verified": not why, "line": (line or each.asked.line) - shift}
            return {**told, "message": why} if why else told  # type: ignore[return-value]

        return {"breakpoints": list(map(describe, made))}

    def _set_exception_breakpoints(self, request: Request) -> None:
        filters = request.read(arguments.SetExceptionBreakpoints).filters
        self.breakpoints.stops_at_errors = _ERRORS in filters and not self._is_deaf

    def _threads(self, _: Request) -> object:
        return {"threads": [{"id": _THREAD, "name": self._stop.title if self._stop else "Scripts"}]}

    def _pause(self, _: Request) -> None:
        if not self._runner:
            raise Refusal("the game is not running")
        if not self._stop:
            self._runner.pause()

    def _stack_trace(self, request: Request) -> object:
        asked, frames = request.read(arguments.StackTrace), self._stopped().frames
        shown = list(enumerate(frames, 1))[asked.start_frame :][: asked.levels or None]
        return {"stackFrames": [self._describe(*each) for each in shown], "totalFrames": len(frames)}

    def _describe(self, number: int, frame: StackFrame) -> dict[str, object]:
        assert self.timeline
        project, client = self.timeline.inspector.project, self._client
        file = project.path_of(frame.file)
        told: dict[str, object] = {"id": number, "name": frame.name, "line": 0, "column": 0}
        if file.suffix.lower() != LUA:  # Code that was typed or generated has no file.
            return told | {"name": f"{frame.name} ({frame.file})", "presentationHint": "subtle"}
        path = self._spellings.get(file) or (file.as_uri() if client.path_format == "uri" else str(file))
        source: dict[str, object] = {"name": file.name, "path": path}
        if project.files.is_zipped(file):
            self._zipped += [file] * (file not in self._zipped)
            source["sourceReference"] = self._zipped.index(file) + 1
        line = frame.line - (not client.lines_start_at1)
        return told | {"source": source, "line": line, "column": int(client.columns_start_at1)}

    def _source(self, request: Request) -> object:
        number = request.read(arguments.Source).source_reference
        if not 0 < number <= len(self._zipped):
            raise Refusal("there is no such source")
        return {
            "content": self._read(self._zipped[number - 1]).decode("utf-8-sig", "replace"),
            "mimeType": "text/x-lua",
        }

    def _exception_info(self, _: Request) -> object:
        if (error := self._stopped().error) is None:
            raise Refusal("the game has not stopped at an error")
        return {"exceptionId": "Script error", "description": error, "breakMode": "unhandled"}

    def _evaluate(self, request: Request) -> object:
        return self._stopped().evaluate(request.read(arguments.Evaluate))

    def _completions(self, request: Request) -> object:
        asked, client = request.read(arguments.Completions), self._client
        lines = asked.text.split("\n")
        line = lines[min(max((asked.line or 0) - client.lines_start_at1, 0), len(lines) - 1)]
        # The protocol counts in units of UTF-16.
        text = line.encode("utf-16-le")[: 2 * max(asked.column - client.columns_start_at1, 0)]
        names, _ = self._stopped().completions(text.decode("utf-16-le", "ignore"), asked.frame_id)
        return {"targets": [{"label": name} for name in names]}

    def _file_of(self, source: arguments.Source) -> Path:
        if 0 < source.source_reference <= len(self._zipped):
            return self._zipped[source.source_reference - 1]
        if not source.path:
            raise Refusal("the source has no path")
        is_uri = source.path.startswith("file:")
        try:
            file = real_path(Path(os.path.abspath(url2pathname(urlparse(source.path).path) if is_uri else source.path)))
        except (OSError, ValueError) as error:
            raise Refusal(f"the source's path is wrong: {error}") from None
        if "\0" in str(file):  # Which Windows lets through to here.
            raise Refusal("the source's path is wrong: it has a NUL")
        self._spellings[file] = source.path
        return file

    def _read(self, file: Path) -> bytes:
        if not self.timeline:
            return read_bytes(file, Limits().script_size)
        project, limit = self.timeline.inspector.project, self.timeline.world.limits.script_size
        return project.files.read(file, limit) if project.files.is_zipped(file) else read_bytes(file, limit)


class _Terminated(Ended):
    """The game is to end, and the editor stays."""
