"""The name of an exported program, which is also that of its data folder."""

import re
import unicodedata

from venus._base.project import MODS

INTERNAL, PROJECT, LICENCES = "_internal", "game-files", "third-party-licences.txt"
"""`PROJECT` lies in `INTERNAL`, and the others beside the program."""
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]')
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(?=\.|$)", re.IGNORECASE)
_MOST_BYTES = 100


def program_name(title: str) -> str:
    """The title, less what Windows, macOS or Linux refuses in a file's name, or would hide or mistake."""
    spaced = re.sub(r"[\s/\\|]", " ", unicodedata.normalize("NFC", title))
    name = " ".join(_FORBIDDEN.sub("", spaced).split()).lstrip(". -")
    name = name.encode()[:_MOST_BYTES].decode(errors="ignore").rstrip(". ") or "Game"
    if device := _DEVICE.match(name):
        return f"{device[1]} game{name[device.end() :]}"
    return f"{name} game" if name.lower() in (MODS, INTERNAL, LICENCES) else name
