"""`venus graph`."""

import pytest
from cli_rig import invoke

from venus._tools.graph.machine import read_machine
from venus._tools.graph.mermaid import diagram


def lines_of(project, body):
    path = project.script("a", body)
    return [line.strip() for line in diagram(read_machine(project.world(), path)).splitlines()[1:]]


def test_each_way_to_name_a_state(project):
    lines = lines_of(
        project,
        """
        local REST = "rest"
        M.walk, M.rest, M.lonely = {}, {}, {enter = print}
        local function give_up(fsm) fsm:Reset("walk") end
        local function doze(self, fsm) fsm:Push[[walk]] end
        M.rest.update = doze
        function M.walk.enter(self, fsm)
          -- fsm:Request("lonely")
          self.behavior:After(1, function() fsm:Request(REST) end)
          self.behavior:Request("lonely", {}, print)
          fsm:Request(self.mood == "lonely" and "walk" or ("rest"))
          fsm:Request(self.next)
        end
        function M.OnCreate(self) FixedUpdateFSM.Attach(self.behavior, "walk") UIFsm.Request(self.object, "rest") end
        """,
    )
    assert lines == [
        "lonely",
        "[*] --> walk : Reset",
        "rest --> walk : Push",
        "walk --> rest",
        "walk --> rest",
        "walk --> walk",
        "[*] --> walk",
        "[*] --> rest",
    ]


def test_states_on_one_line_and_inherited_ones(project):
    project.write("scripts/base.lua", "return {c = {exit = function(_, f) f:Request('a') end}}")
    one = "M.a = {update = function(_, f) f:Request('b') end} M['b'] = {update = function(_, f) f:Request('c') end}"
    lines = lines_of(project, one + " setmetatable(M, {__index = require('base')})")
    assert lines == ["a --> b", "b --> c", "c --> a"]


def test_names_stay_text(project):
    body = """
        for _, name in ipairs({"end", "s1", 'a"-->b%%<i>;', "é x", "direction TB"}) do M[name] = {enter = print} end
        function M.s1.update(self, fsm) fsm:Request("end") end
    """
    assert lines_of(project, body) == [
        'state "a#34;#45;#45;#62;b#37;#37;#60;i#62;#59;" as s2',
        'state "direction#32;TB" as s3',
        'state "end" as s4',
        'state "é x" as s5',
        "s1 --> s4",
    ]


@pytest.mark.slow
def test_the_command(project):
    machine = "M.on = {update = function(_, fsm) fsm:Request('on') end}"
    project.script("ai/lamp", "print('loud') " + machine)
    project.script("early", machine + " GameObject.Find('Nothing'):GetName()")
    project.script("plain", "")
    project.script("broken", "end")
    drawn = "stateDiagram-v2\n    on --> on\n"
    for script, status, out, err in (
        ("ai/lamp", 0, drawn, ""),
        ("scripts/ai/lamp.lua", 0, drawn, ""),
        ("early", 1, drawn, "scripts/early.lua:1"),
        ("plain", 2, "", "has no states"),
        ("broken", 2, "", "scripts/broken.lua:1"),
        ("plian", 2, "", 'did you mean "plain"'),
    ):
        done = invoke(project.root, "graph", script)
        assert (done.exit_code, done.stdout, err in done.stderr) == (status, out, True), done.stderr
