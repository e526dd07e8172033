"""`venus check` on the names of events."""

import re

import pytest
from paths import ROOT

from venus._cli.check import Check
from venus._features import engine_events


def found(project, *lines):
    project.script("a", "function M.OnCreate(self)\n" + "\n".join(lines) + "\nend")
    findings = Check(root=project.root, mod=(), host=None, paths=(), json=False).findings()
    return [(each.line, each.message) for each in findings]


def emit(name):
    return f'Events.Emit("{name}")'


def hear(name):
    return f'self.behavior:Subscribe("{name}", print)'


def test_a_slip_on_either_side(project):
    sent, awaited = 'Events.Send(self.object, "damgaed")', 'Task.WaitForEvent("Damaged")'
    assert found(project, emit("damaged"), hear("damaged"), sent, awaited, hear("venus:presed")) == [
        (4, 'nothing hears the event "damgaed"; did you mean "damaged"?'),
        (5, 'nothing emits the event "Damaged"; did you mean "damaged"?'),
        (6, 'nothing emits the event "venus:presed"; did you mean "venus:pressed"?'),
    ]


def test_an_event_that_the_engine_lacks(project):
    assert found(project, hear("arrived")) == [(2, 'nothing emits the event "arrived"; did you mean "venus:arrived"?')]
    assert found(project, hear("arrived"), "Events.Emit(self.verb .. 'ed')") == []
    assert found(project, hear("venus:explosion")) == [(2, 'the engine has no event "venus:explosion"')]


def test_other_names_are_no_slips(project):
    pairs = [("door_locked", "door_unlocked"), ("wave1", "wave2"), ("move_x", "move_y"), ("hit", "hid"), ("", "a")]
    lines = [f"{emit(one)} {hear(other)}" for one, other in pairs]
    assert found(project, *lines, hear("venus:scene_loaded"), emit("alone")) == []


def test_a_name_that_the_host_or_data_may_give_is_left_alone(project):
    lines = [emit("scored"), hear("scored"), hear("scores"), hear("scorer"), hear("scared")]
    assert len(found(project, *lines)) == 3
    project.write("engine/main.py", "world.emit('scores', 1)")
    project.write("scripts/data.yaml", "event: scorer")
    assert len(found(project, *lines)) == 2
    assert found(project, *lines, "for _, name in ipairs({'scared'}) do Events.Emit(name) end") == []


@pytest.mark.parametrize("suffix", ["py", "lua"])
def test_each_event_of_the_engine_is_declared(suffix):
    texts = (path.read_text("utf-8") for path in ROOT.glob(f"venus/**/*.{suffix}"))
    assert {name for text in texts for name in re.findall(r'"(venus:\w+)"', text)} <= set(engine_events())
