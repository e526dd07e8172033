"""What a process loads on its way to a first frame."""

import os
import subprocess
import sys

import pytest

_RUN = """
from venus._cli.main import main
main(["run", "scenes/main.yaml", "--frames", "1"])
"""
_LIST = """
import atexit, sys
before = set(sys.modules)
atexit.register(lambda: print(*set(sys.modules) - before))
"""


def run(project, code="", **env):
    command = [sys.executable, "-c", code + _RUN]
    return subprocess.check_output(command, cwd=project.root, env=os.environ | env, text=True, timeout=100)


@pytest.fixture
def greeter(project):
    project.script("a", "function M.Update() print('hello') end")
    project.write("scenes/main.yaml", "objects: [{components: [{type: script, script: a}]}]")
    return project


def test_a_scene_imports_little_beyond_what_it_uses(greeter):
    """If this fails, import the new module where it is first needed."""
    modules = run(greeter, _LIST).splitlines()[-1].split()
    libraries = {name.partition(".")[0] for name in modules} - sys.stdlib_module_names
    # Cython and the build of Python leave names of their own.
    libraries = {name for name in libraries if not name.startswith(("_", "cython"))} - {"colorama", "typing_extensions"}
    assert libraries == {"click", "lupa", "msgspec", "numpy", "pyglm", "venus", "yaml"}
    assert not {"concurrent.futures", "difflib", "pkgutil", "shutil", "tempfile"} & set(modules)
    own = [name.removeprefix("venus.") for name in modules if name.startswith("venus.")]
    unused = ("_editor", "_export", "_models", "_play", "_tools", "_world.drawing", "_world.editing", "_world.saving")
    assert [name for name in own if name.startswith(unused)] == []
    assert len(own) <= 290


@pytest.mark.slow
def test_the_kept_bytecode_of_the_engines_lua_is_used_unless_it_is_damaged(greeter, tmp_path_factory):
    cache = tmp_path_factory.mktemp("bytecode")
    env = {"PYTHONPYCACHEPREFIX": str(cache), "PYTHONDONTWRITEBYTECODE": ""}
    assert run(greeter, **env) == "hello\n"
    cut, emptied, changed, *others = files = sorted(cache.rglob("*.luac"))
    kept, written = [each.read_bytes() for each in files], [each.stat().st_mtime_ns for each in others]
    cut.write_bytes(kept[0][:-5])
    emptied.write_bytes(b"")
    changed.write_bytes(kept[2][:20] + bytes(len(kept[2]) - 20))
    assert run(greeter, **env) == "hello\n"
    assert [each.stat().st_mtime_ns for each in others] == written
    assert [each.stat().st_size for each in files] == list(map(len, kept))
    assert changed.read_bytes()[20:].strip(b"\0")
