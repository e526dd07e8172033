"""The host's handles: thin shells over ids, which go stale as a script's do.

A stale handle's getters give None, and its setters and methods do nothing.
"""

from venus._world.handles.component import Component
from venus._world.handles.home import Home
from venus._world.handles.maker import HandleMaker
from venus._world.handles.objects import Behavior, GameObject, UIObject, parent_node

__all__ = ["Behavior", "Component", "GameObject", "HandleMaker", "Home", "UIObject", "parent_node"]
