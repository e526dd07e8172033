"""What a world is set up with."""

from collections.abc import Mapping
from pathlib import Path
from typing import TextIO

from msgspec import Struct

from venus._base.accounts import Accounts
from venus._base.callbacks import Callback
from venus._base.limits import Limits
from venus._base.project import Project
from venus._scene.component_type import ComponentType
from venus._yaml.data import DataModules


class Options(Struct, frozen=True):
    project: Project
    accounts: Accounts
    limits: Limits
    types: dict[str, ComponentType]
    """The host may add to it, so it is shared and never copied."""
    callbacks: Mapping[str, Callback]
    save_dir: Path
    seed: int
    jit: bool
    trace: bool | str
    """A text keeps the trace to the lines that hold it."""
    edit: bool
    """Whether the world only holds objects, and runs no script."""
    deterministic: bool
    data: DataModules
    output: TextIO | None
    """Where scripts print. None is whatever `sys.stdout` is at the time."""
