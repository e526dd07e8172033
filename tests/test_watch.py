"""Files that are saved while a world watches them."""

import shutil
import signal
import subprocess
import sys
import threading
import time

import pytest
from waiting_rig import step_until

SCENE = "objects: [{name: %s, components: [{type: script, script: a}]}]"


def save_by_rename(path, text):
    draft = path.with_name(f".{path.name}.swp")
    draft.write_text(text)
    draft.replace(path)


def save_with_backup(path, text):
    path.rename(path.with_name(path.name + "~"))
    path.write_text(text)


@pytest.fixture
def world(project):
    project.script("a", "function M.Update(self) self.word = 'old' end")
    world = project.load(SCENE % "A")
    world.watch()
    return world


@pytest.mark.parametrize("save", [lambda path, text: path.write_text(text), save_by_rename, save_with_backup])
def test_a_script_is_reloaded_however_it_is_saved(project, world, save):
    state, path = world.find("A").behavior("a").state, project.root / "scripts/a.lua"
    save(path, "return { Update = function(")
    step_until(world, lambda: world.errors)
    assert state["word"] == "old"
    save(path, "return { Update = function(self) self.word = 'new' end }")
    step_until(world, lambda: state["word"] == "new")
    assert len(world.errors) == 1


def test_a_folder_that_is_replaced_is_still_watched(project, world):
    state = world.find("A").behavior("a").state
    shutil.rmtree(project.root / "scripts")
    for word in ("new", "newer"):
        project.script("a", f"function M.Update(self) self.word = '{word}' end")
        step_until(world, lambda word=word: state.get("word") == word)


def test_a_saved_scene_restarts_and_a_broken_or_empty_one_does_not(project, world):
    first = world.find("A")
    for count, text in enumerate(["objects: [", ""], 1):
        project.write("scenes/main.yaml", text)
        step_until(world, lambda count=count: len(world.errors) == count)
    assert first.exists
    assert {error.script for error in world.errors} == {"scenes/main.yaml"}
    project.write("scenes/other.yaml", "not a scene")
    project.write("scenes/main.yaml", SCENE % "B")
    step_until(world, lambda: world.find("B"))
    assert (first.exists, len(world.errors)) == (False, 2)


def test_a_saved_prefab_restarts_the_scene_and_a_broken_one_does_not(project, world):
    project.write("prefabs/crate.yaml", "name: Old")
    project.write("scenes/main.yaml", "objects: [{prefab: crate}]")
    step_until(world, lambda: world.find("Old"))
    old = world.find("Old")
    project.write("prefabs/crate.yaml", "nmae: New")
    step_until(world, lambda: world.errors)
    assert (old.exists, world.errors[0].script) == (True, "prefabs/crate.yaml")
    project.write("prefabs/crate.yaml", "name: New")
    step_until(world, lambda: world.find("New"))
    assert not old.exists


def test_closing_ends_the_watching_threads(project):
    before = set(threading.enumerate())
    with project.world() as world:
        world.watch()
        world.watch()
        assert set(threading.enumerate()) > before
    assert {thread for thread in threading.enumerate() if "watchdog" in type(thread).__module__} <= before


def test_the_command_runs_in_real_time_until_it_is_stopped(project):
    project.script("a", "function M.OnCreate() print('started') end")
    project.write("scenes/main.yaml", SCENE % "A")
    command = [sys.executable, "-m", "venus", "run", "scenes/main.yaml", "--watch", "--dt", "0.02"]
    began = time.monotonic()
    with subprocess.Popen(command, cwd=project.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        try:
            assert run.stdout.readline() == "started\n"
            project.script("a", "function M.Update() print(Time.RealTime()) end")
            assert float(run.stdout.readline()) < time.monotonic() - began
        finally:
            run.send_signal(signal.SIGINT)
        assert run.communicate()[1] == "reloaded scripts/a.lua\ninterrupted\n"
    assert run.returncode == 130


def test_a_script_and_its_module_saved_together_go_in_together(project, world):
    state = world.find("A").behavior("a").state
    for name in ("first", "second"):
        project.script("a", f"local word = require('m').{name}() function M.Update(self) self.word = word end")
        project.write("scripts/m.lua", f"return {{ {name} = function() return '{name}' end }}")
        step_until(world, lambda name=name: state.get("word") == name)
    assert world.errors == []


def test_a_linked_script_is_watched_where_it_lies(project, world):
    real = project.write("shared/b.lua", "return {}")
    (project.root / "scripts/b.lua").symlink_to(real)
    state = world.create("B").attach("b").state
    world.step()
    real.write_text("return { Update = function(self) self.word = 'new' end }")
    step_until(world, lambda: "word" in state)
    assert world.errors == []
