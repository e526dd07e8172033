"""What trusted Lua may ask about keys and text."""

from venus._input.controls import Controls


class InputRequests:
    def __init__(self, controls: Controls) -> None:
        self._controls = controls
