import sys

import pytest
from debug_rig import Editor


@pytest.fixture(autouse=True)
def bytecode(monkeypatch, tmp_path_factory):
    """Each test starts a process, which would spend half its time compiling Python if no bytecode were kept."""
    if sys.dont_write_bytecode:
        monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.getbasetemp() / "bytecode"))


@pytest.fixture
def editor(project):
    """The scene has /A, which runs scripts/a.lua."""
    project.write("scenes/main.yaml", "objects: [{name: A, components: [{type: script, script: a}]}]")
    with Editor(project.root) as client:
        yield client
