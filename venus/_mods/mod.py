"""What a host is told about a mod."""

from dataclasses import dataclass
from pathlib import Path

from venus._base.errors import Problem


@dataclass(frozen=True)
class Mod:
    """A mod that was found, whether or not it loaded."""

    id: str
    """The name of its folder or zip, if the manifest gives no usable id."""
    version: str | None
    """As it was typed. None if the manifest gives no usable one."""
    path: Path
    """Its folder or its zip, as an absolute path."""
    loaded: bool
    problems: tuple[Problem, ...]
    """Why it was skipped. For one that loaded, its manifest's warnings and why any patch is ignored."""
