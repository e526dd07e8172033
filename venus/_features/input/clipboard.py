"""What a text field copies and pastes. It is the player's, so no script reads it and no save holds it."""

LONGEST = 1 << 16
"""In characters."""


class Clipboard:
    def __init__(self) -> None:
        self.text = ""
        self.is_wanted = False
        """Whether a text field has the focus. At other times nothing is taken, so that no recording has it."""
        self._copied: str | None = None

    def copy(self, text: str) -> None:
        self.text = self._copied = text

    def take_copied(self) -> str | None:
        copied, self._copied = self._copied, None
        return copied
