"""A message in a box of the system's own, for when the game's window may be what has failed."""

import ctypes
import os
import shutil
import subprocess
import sys
from contextlib import suppress

_ERROR_ICON = 0x10
_ALERT = ("-e", "on run words", "-e", "display alert (item 1 of words) message (item 2 of words)", "-e", "end run")


def show(title: str, text: str) -> None:
    text = text.replace("\0", "")
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, title, _ERROR_ICON)
        return
    commands = (
        ["osascript", *_ALERT, title, text],
        ["zenity", "--error", "--no-markup", f"--title={title}", f"--text={text}"],
        # It takes what looks like a tag for markup.
        ["kdialog", f"--title={title}", "--error=" + text.replace("<", "<\N{WORD JOINER}")],
        ["xmessage", "-center", "-title", title, text],
    )
    # PyInstaller has pointed it at the game's libraries, which are not the system's programs'.
    env = os.environ | {"LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH_ORIG", "")}
    if command := next((each for each in commands if shutil.which(each[0])), None):
        with suppress(OSError):
            subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
