import pytest
from debug_rig import Editor


@pytest.fixture
def editor(project):
    """The scene has /A, which runs scripts/a.lua."""
    project.write("scenes/main.yaml", "objects: [{name: A, components: [{type: script, script: a}]}]")
    with Editor(project.root) as client:
        yield client
