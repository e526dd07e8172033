"""F3: a Lua prompt, the log, and the live objects."""

from venus._play.console.log import Log, captured
from venus._play.console.panel import Console

__all__ = ["Console", "Log", "captured"]
