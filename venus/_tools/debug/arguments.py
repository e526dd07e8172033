"""The arguments of the requests that have any."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=0, lt=2**31)]
Place = Annotated[str, Meta(pattern=r"^[^\x00]{1,4096}$")]


class _Arguments(Struct, rename="camel", frozen=True):
    pass


class Initialize(_Arguments, frozen=True):
    lines_start_at1: bool = True
    columns_start_at1: bool = True
    path_format: str = "path"


class Launch(_Arguments, frozen=True):
    scene: Place | None = None
    replay: Place | None = None
    restore: Place | None = None
    cwd: Place | None = None
    root: Place | None = None
    input: Place | None = None
    mods: tuple[Place, ...] = ()
    host: str | None = None
    frames: Count | None = None
    seed: int = 0
    window: bool = True
    stop_on_entry: bool = False
    no_debug: bool = False


class Source(_Arguments, frozen=True):
    path: Place | None = None
    source_reference: Count = 0


class SourceBreakpoint(_Arguments, frozen=True):
    line: Count
    condition: str | None = None
    hit_condition: str | None = None
    log_message: str | None = None


class SetBreakpoints(_Arguments, frozen=True):
    source: Source
    breakpoints: tuple[SourceBreakpoint, ...] = ()
    lines: tuple[Count, ...] = ()


class SetExceptionBreakpoints(_Arguments, frozen=True):
    filters: tuple[str, ...] = ()


class StackTrace(_Arguments, frozen=True):
    start_frame: Count = 0
    levels: Count = 0


class Scopes(_Arguments, frozen=True):
    frame_id: Count


class Variables(_Arguments, frozen=True):
    variables_reference: Count
    filter: Literal["indexed", "named"] | None = None
    start: Count = 0
    count: Count = 0


class SetVariable(_Arguments, frozen=True):
    variables_reference: Count
    name: str
    value: str


class Evaluate(_Arguments, frozen=True):
    expression: str
    frame_id: Count = 0
    context: str = "repl"


class Completions(_Arguments, frozen=True):
    text: str
    column: Count
    line: Count | None = None
    frame_id: Count = 0
