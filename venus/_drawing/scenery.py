from typing import Any

from venus._handles import HandleMaker
from venus._scripting.runtime import Options
from venus._systems import Systems


class Scenery:
    def __init__(self, options: Options, systems: Systems, handles: HandleMaker) -> None: ...

    def __getattr__(self, name: str) -> Any: ...
