"""Events in the trace, and the engine's rows in the profile."""

import re

import pytest

from venus._world.inspector import Inspector

SCRIPT = """
    function M.OnCreate(self)
      self.behavior:Subscribe("hit", function() end)
      self.behavior:Subscribe("venus:scene_loaded", function() end)
    end
    function M.Update(self) Events.Send(self.object, "hit") Events.Emit("lost\\n") end
"""
SCENE = "objects: [{name: A, components: [{type: dynamic_character}, {type: script, script: a}]}]"


def test_the_trace_counts_who_hears_each_event(project, capsys):
    project.script("a", SCRIPT)
    world = project.start({"A": "a", "B": "a"}, trace="event ")
    world.subscribe("hit", lambda: None)
    world.find("B").active = False
    world.step()
    world.emit("hit")
    world.reload("a")
    assert capsys.readouterr().err.splitlines() == [
        'frame 0: event "venus:scene_loaded", heard by 2',
        'frame 1: event "hit" to /A, heard by 1',
        'frame 1: event "lost\\n", heard by 0',
        'frame 1: event "hit", heard by 2',
    ]


@pytest.mark.slow
def test_trace_only_implies_the_trace_and_serves_a_replay(project):
    project.script("a", SCRIPT)
    scene = project.write("scenes/main.yaml", SCENE)
    for words in (("run", scene, "--frames", 1, "--record", "run.rec"), ("replay", "run.rec")):
        assert project.venus(*words, "--trace-only", '"hit"').stderr.splitlines()[:-1] == [
            'frame 1: event "hit" to /A, heard by 1',
            'frame 1: the "hit" listener of /A (scripts/a.lua)',
        ]


def test_the_engine_and_the_scripts_add_up_to_the_frames(project):
    project.script("a", SCRIPT)
    world = project.load(SCENE)
    world.step()
    stopwatch = Inspector(world).stopwatch
    assert not stopwatch.parts
    world.profiling = True
    world.step(frames=20)
    world.profiling = False
    world.step()
    assert {row.script for row in world.profile()} == {"scripts/a.lua"}
    assert stopwatch.frames == 20 and {"physics", "garbage"} < set(stopwatch.parts)
    assert min(stopwatch.parts.values()) > 0
    spent = sum(row.seconds for row in world.profile()) + sum(stopwatch.parts.values())
    assert spent == pytest.approx(stopwatch.seconds)


@pytest.mark.slow
def test_the_table_has_them(project):
    project.script("a", SCRIPT)
    scene = project.write("scenes/main.yaml", SCENE + "\nui: [{components: [{type: panel}]}]")
    said = project.venus("run", scene, "--frames", 5, "--profile").stderr
    assert all(f"engine: {part}\n" in said for part in ("physics", "UI", "garbage")), said
    rows = sum(float(each.replace(",", "")) for each in re.findall(r"^ *([\d,.]+) +\d+%", said, re.MULTILINE))
    totals = re.findall(r"([\d,.]+) ms", said.partition("in all")[2])
    assert rows == pytest.approx(sum(float(each.replace(",", "")) for each in totals), abs=0.1)
