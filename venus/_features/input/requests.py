"""What trusted Lua may ask about keys and text. It reads them from shared memory, so only a mistake gets here."""

from venus._base.wording import did_you_mean, quote
from venus._features.input.controls import Controls
from venus._vm.wire import to_bytes, to_text


class InputRequests:
    def __init__(self, controls: Controls) -> None:
        self._controls = controls

    def unknown_input(self, name: bytes) -> bytes:
        word = to_text(name)
        advice = did_you_mean(word, self._controls.names) or '; actions are declared under "actions:" in venus.yaml'
        return to_bytes(f"there is no key, axis or action {quote(word)}{advice}")
