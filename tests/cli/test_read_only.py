"""A file that is marked read-only is never replaced."""

import pytest

import venus


@pytest.mark.slow
def test_patch_refuses_it(project):
    path = project.write("scenes/main.yaml", "objects: [{name: Lamp}]")
    path.chmod(0o444)
    done = project.venus("patch", "scenes/main.yaml", "/Lamp", '{"light": {}}')
    assert (done.returncode, path.read_text("utf-8")) == (2, "objects: [{name: Lamp}]")
    assert "the file is read-only" in done.stderr


def test_a_save_refuses_it(project):
    path = project.write("a.save", "kept")
    path.chmod(0o444)
    with pytest.raises(venus.SaveError, match="read-only"):
        project.world().save(path)
    assert path.read_text("utf-8") == "kept"
