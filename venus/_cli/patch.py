"""`venus patch`."""

import json
import sys
from dataclasses import dataclass
from typing import Any

from venus._base.errors import Refusal
from venus._base.wording import quote
from venus._cli.command import CLEAN
from venus._cli.get import ObjectCommand
from venus._world.inspector import Inspector

_EXAMPLE = """'{"light": {"intensity": 5}}'"""
_STRIPPED = "if your shell takes the double quotes out, as Windows PowerShell does, pipe it in and give - in its place"


@dataclass
class Patch(ObjectCommand):
    json: str

    def _run(self) -> int:
        text = sys.stdin.buffer.read() if self.json == "-" and sys.stdin else self.json.removeprefix("\ufeff")
        try:
            changes = json.loads(text, object_pairs_hook=_without_repeats)
        except (ValueError, RecursionError) as error:
            hint = f"; {_STRIPPED}" * (":" in self.json and '"' not in self.json)
            raise Refusal(f"the patch is not valid JSON: {error}; write it as in {_EXAMPLE}{hint}") from None
        if not isinstance(changes, dict):
            raise Refusal(f"the patch must be a JSON object, as in {_EXAMPLE}")
        with self._object() as (world, found):
            try:
                found.patch(changes)
            except Refusal as refusal:
                lines = (f"{self.scene}: {found.path}: {line}" for line in str(refusal).split("\n"))
                raise Refusal("\n".join(lines)) from None
            file = Inspector(world).scene_path or self.scene
            try:
                world.save_scene(file)
            except OSError as error:
                raise Refusal(f"cannot write {self.scene}: {error.strerror}") from None
        return CLEAN


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"duplicate key {quote(key)}")
        found[key] = value
    return found
