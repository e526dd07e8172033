"""`venus new`."""

import json
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from venus._base.errors import Refusal
from venus._base.files import name_text, real_path
from venus._base.wording import printable
from venus._cli.command import CLEAN, Command
from venus._cli.terminal import shell_word
from venus._tools.api import definitions, editor_settings
from venus._tools.schema import prefab_schema, scene_schema
from venus._world.inspector import Inspector

_TEMPLATE = Path(__file__).parent.parent / "_tools" / "template"
_LAUNCH, _SETTINGS = ".vscode/launch.json", "venus.yaml"


@dataclass
class New(Command):
    root: Path | None = field(default=None, init=False)
    mod: tuple[Path, ...] = field(default=(), init=False)
    folder: Path

    def _run(self) -> int:
        folder = real_path(self.folder)
        try:
            if folder.exists() and not folder.is_dir():
                raise Refusal(f"{self.folder} is a file; give a folder that is new or empty")
            if folder.exists() and any(folder.iterdir()):
                raise Refusal(f"{self.folder} is not empty; give a folder that is new or empty")
            _write_all(folder, self._files())
        except OSError as error:
            raise Refusal(f"cannot write {self.folder}: {error.strerror}") from None
        host = f" --host {self.host}" if self.host else ""
        print(printable(f"Made a project in {self.folder}. Next:"))
        if folder != Path.cwd():
            # In cmd.exe, `cd` stays on its drive.
            go = "cd" if folder.drive.lower() == Path.cwd().drive.lower() else "pushd"
            print(printable(f"  {go} {shell_word('./' * str(self.folder).startswith('-') + str(self.folder))}"))
        for command in ("play scenes/main.yaml", "check", "test"):
            print(f"  venus {command}{host}")
        return CLEAN

    def _files(self) -> dict[Path, bytes]:
        files = {path.relative_to(_TEMPLATE): path.read_bytes() for path in _TEMPLATE.rglob("*") if path.is_file()}
        with self._world(_TEMPLATE) as world:
            types = Inspector(world).options.types
            generated = {
                ".luarc.json": _json(editor_settings()),
                "types/venus.lua": definitions(world),
                "types/scene.schema.json": _json(scene_schema(types)),
                "types/prefab.schema.json": _json(prefab_schema(types)),
            }
        # JSON is YAML, and keeps any name text.
        title = json.dumps(printable(name_text(real_path(self.folder).name)) or "My game", ensure_ascii=False)
        generated[_SETTINGS] = files[Path(_SETTINGS)].decode().replace("My game", title, 1)
        if self.host:
            launch = json.loads(files[Path(_LAUNCH)])
            launch["configurations"] = [each | {"host": self.host} for each in launch["configurations"]]
            generated[_LAUNCH] = _json(launch)
        return files | {Path(name): text.encode() for name, text in generated.items()}


def _json(value: object) -> str:
    return json.dumps(value, indent=2) + "\n"


def _write_all(folder: Path, files: dict[Path, bytes]) -> None:
    """If that fails, all that it made is taken away again."""
    with ExitStack() as undo:
        for name, data in files.items():
            path = folder / name
            for parent in reversed(path.parents):
                if not parent.is_dir():
                    parent.mkdir()
                    undo.callback(parent.rmdir)
            with path.open("xb") as file:
                undo.callback(path.unlink)
                file.write(data)
        undo.pop_all()
