"""The Lua API as data, and what editors are told about it."""

from venus._tools.api.catalogue import catalogue
from venus._tools.api.editor import FILE, definitions, editor_settings

__all__ = ["FILE", "catalogue", "definitions", "editor_settings"]
