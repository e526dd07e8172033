"""The Lua API as data, and what editors are told about it."""

from venus._api.catalogue import catalogue
from venus._api.editor import FILE, definitions, editor_settings

__all__ = ["FILE", "catalogue", "definitions", "editor_settings"]
