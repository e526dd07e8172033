"""What the commands have in common."""

import os
import sys
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from venus._cli import terminal
from venus._errors import Refusal, SceneError
from venus._wording import printable, printable_lines

CLEAN, SCRIPT_FAILED, UNUSABLE, INTERRUPTED, PIPE_CLOSED = 0, 1, 2, 130, 141


@dataclass
class Command(ABC):
    """What every command that opens a project takes, and how it ends."""

    root: Path | None
    mod: tuple[Path, ...]
    host: str | None

    def execute(self) -> int:
        terminal.prepare()
        try:
            return self._run()
        except (SceneError, Refusal, ImportError) as error:
            print(printable_lines(str(error)), file=sys.stderr)
            return UNUSABLE
        except KeyboardInterrupt:
            print("interrupted", file=sys.stderr)
            return INTERRUPTED
        except BrokenPipeError:
            terminal.abandon_stdout()
            return PIPE_CLOSED
        except OSError as error:
            terminal.abandon_stdout()
            print(printable(f"venus: {error}"), file=sys.stderr)
            return UNUSABLE

    @abstractmethod
    def _run(self) -> int: ...

    def _mod_folders(self) -> list[Path] | None:
        folders = list(map(self._locate, self.mod))
        for given, folder in zip(self.mod, folders, strict=True):
            if not os.path.isdir(folder):  # noqa: PTH112 - Path.is_dir raises where this says no
                raise Refusal(f"--mod: there is no folder {given}")
        return folders or None

    def _locate(self, path: Path) -> Path:
        """From the current folder, or else from `--root`."""
        given = path if os.path.lexists(path) else Path(str(path).replace("\\", "/"))
        if self.root and not os.path.lexists(given):
            given = self.root / given
        return Path(os.path.realpath(given.parent)) / given.name
