"""The name and version that Venus is installed under, and how to add an extra to it."""

import os
import shlex
import sys
from importlib.util import find_spec
from pathlib import Path

NAME = "venus-lua"
VERSION = "0.1.0"


def missing_extra(feature: str, extra: str, error: BaseException) -> str:
    """The message for an import that failed. Its command names only libraries, so no index is asked for Venus."""
    lack = f'{feature} needs the extra "{extra}" ({error})'
    if getattr(sys, "frozen", False):
        return f"{lack}, and this program was built without it"
    python = _quoted(sys.executable)
    # An environment that uv makes has no pip.
    installer = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    libraries = " ".join(f'"{each}"' for each in requirements(extra))
    return f"{lack}; to add the libraries of {NAME}[{extra}], run: {installer} {libraries}"


def requirements(extra: str) -> list[str]:
    """What an extra adds, with that of the extras which it includes."""
    from packaging.requirements import Requirement

    found: list[str] = []
    for each in map(Requirement, _declared(extra)):
        if each.name == NAME:
            found += [line for included in sorted(each.extras) for line in requirements(included)]
        else:
            each.marker = None
            found.append(str(each))
    return list(dict.fromkeys(found))


def _declared(extra: str) -> list[str]:
    import tomllib
    from importlib import metadata

    # A checkout may not be installed, or may have changed since it was.
    if os.path.isfile(file := Path(__file__).parents[2] / "pyproject.toml"):
        project = tomllib.loads(file.read_text("utf-8")).get("project", {})
        if project.get("name") == NAME:
            return list(project["optional-dependencies"][extra])
    return [line for line in metadata.requires(NAME) or () if f'extra == "{extra}"' in line.replace("'", '"')]


def _quoted(program: str) -> str:
    if os.name != "nt":
        return shlex.quote(program)
    # PowerShell takes a line that begins with a quote for a string, so the quote comes after the drive.
    anchor = Path(program).anchor
    return f'{anchor}"{program.removeprefix(anchor)}"' if set(program) & set(" &()';,") else program
