"""Files that are saved while a world watches them."""

import shutil
import signal
import subprocess
import sys
import threading
import time

import pytest
from system_rig import posix, symlink
from waiting_rig import step_until

SCENE = "objects: [{name: %s, components: [{type: script, script: a}]}]"


def save_by_rename(path, text):
    draft = path.with_name(f".{path.name}.swp")
    draft.write_bytes(text.encode())
    draft.replace(path)


def save_with_backup(path, text):
    path.replace(path.with_name(path.name + "~"))
    path.write_text(text)


@pytest.fixture
def world(project, watch_clock):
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


def test_a_folder_that_is_replaced_is_still_watched(project):
    """In real time, with a watcher that is as it ships."""
    project.script("a", "")
    world = project.load(SCENE % "A")
    world.watch()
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


@pytest.mark.slow
@posix("signals between processes")
def test_the_command_runs_in_real_time_until_it_is_stopped(project):
    project.script("a", "function M.OnCreate() print('started') end")
    project.write("scenes/main.yaml", SCENE % "A")
    command = [sys.executable, "-m", "venus", "run", "scenes/main.yaml", "--watch", "--dt", "0.02"]
    began = time.monotonic()
    with subprocess.Popen(command, cwd=project.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        try:
            assert run.stdout.readline() == "started\n"
            save_by_rename(project.root / "scripts/a.lua", "return { Update = function() print(Time.RealTime()) end }")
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
    symlink(project.root / "scripts/b.lua", real)
    state = world.create("B").attach("b").state
    world.step()
    real.write_text("return { Update = function(self) self.word = 'new' end }")
    step_until(world, lambda: "word" in state)
    assert world.errors == []


def test_a_save_waits_until_all_is_quiet(project, world, watch_clock):
    state, watch_clock.frame = world.find("A").behavior("a").state, 0.0625
    project.write("scripts/a.lua", "return { Update = function(")
    world.step()
    project.script("a", "function M.Update(self) self.word = 'new' end")
    world.step()
    assert state["word"] == "old"
    world.step(frames=2)
    assert (state["word"], world.errors) == ("new", [])


@pytest.mark.slow
@pytest.mark.parametrize("blank", [b"", b"\xef\xbb\xbf\r\n", " \n".encode("utf-16")])
@pytest.mark.parametrize("file", ["scenes/main.yaml", "prefabs/crate.yaml", "mods/m/patches/game/crate.yaml"])
def test_an_emptied_file_is_not_taken_in_with_the_next_save(project, watch_clock, file, blank):
    project.write("prefabs/crate.yaml", "{name: Crate, scale: 2}")
    project.write("prefabs/other.yaml", "name: Other")
    project.write("mods/m/mod.yaml", "{id: m, version: 1}")
    project.write("mods/m/patches/game/crate.yaml", "position: [1, 2, 3]")
    world = project.load("objects: [{prefab: crate}]")
    world.watch()
    before, text = world.find("Crate").get(), (project.root / file).read_bytes()
    for name, content in ((file, blank), ("prefabs/other.yaml", "name: Another")):
        project.write(name, content)
        world.step()
        assert world.find("Crate").get() == before
    assert {error.script for error in world.errors} == {file}
    crate = world.find("Crate")
    project.write(file, text)
    world.step()
    assert (crate.exists, world.find("Crate").get()) == (False, before)


def test_a_scene_that_was_always_empty_restarts_for_a_prefab(project, watch_clock):
    project.write("prefabs/crate.yaml", "name: Old")
    world = project.load("")
    made = world.create("Made")
    world.watch()
    project.write("prefabs/crate.yaml", "name: New")
    world.step()
    assert (made.exists, world.errors) == (False, [])


def test_a_notice_with_no_change_reloads_nothing(project, watch_clock):
    project.script("a", "print('loaded')")
    project.script("b", "")
    project.write("prefabs/p.yaml", "name: P")
    world, reloaded = project.load(SCENE % "A"), []
    world.watch()
    world.subscribe("venus:reloaded", reloaded.append)
    first = world.find("A")
    for name in ("scenes/main.yaml", "scripts/a.lua", "prefabs/p.yaml"):
        save_by_rename(project.root / name, (project.root / name).read_text("utf-8"))
    project.script("b", "M.n = 1")
    step_until(world, lambda: reloaded)
    assert (reloaded, first.exists, project.printed()) == (["scripts/b.lua"], True, ["loaded"])
