"""A base for what a host holds, on which a misspelt assignment would otherwise pass unnoticed."""

from typing import TYPE_CHECKING

from venus._base.wording import did_you_mean


class Closed:
    """It refuses a public name that its class lacks. A host's own subclass may add what it likes."""

    if not TYPE_CHECKING:  # A type checker would take it for leave to assign any name.

        def __setattr__(self, name, value):
            kind = type(self)
            if not (name.startswith("_") or hasattr(kind, name)) and kind.__module__.startswith("venus."):
                known = [each for each in dir(kind) if not each.startswith("_")]
                raise AttributeError(f"{kind.__name__} has no member {name!r}{did_you_mean(name, known)}")
            super().__setattr__(name, value)
