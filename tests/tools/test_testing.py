"""`venus test`."""

import pytest
from cli_rig import invoke
from junitparser import JUnitXml

from venus._tools.testing import driver


@pytest.fixture
def run(project, monkeypatch):
    """Runs the command in-process. Each keyword is a test's body, and each is on a line of its own from line 2."""
    monkeypatch.chdir(project.root)
    monkeypatch.syspath_prepend(project.root)

    def run(*arguments, **bodies):
        if bodies:
            lines = "".join(f"{name} = function(t) {body} end,\n" for name, body in bodies.items())
            project.write("tests/a_test.lua", f"return {{\n{lines}}}")
        return invoke(".", "test", *arguments)

    return run


def passes(result):
    assert result.exit_code == 0, result.output
    return result.output


def fails(result):
    assert result.exit_code == 1, result.output
    return result.output


@pytest.mark.parametrize("flags", [[], ["--no-jit"]])
def test_each_runs_in_a_fresh_world_in_the_order_of_lines(project, run, flags):
    project.write("scripts/lib/tally.lua", "return {n = 0}")
    body = """local tally = require("lib.tally"); tally.n = tally.n + 1; t:Equal(tally.n, 1)
        t:Equal(GameObject.Find("A"), nil); GameObject.Create("A"); t:Equal(os, nil)
        t:True(pcall(function() t:Step(2, 0.25) end)); t:Equal(Time.Time(), 0.5); print("quiet")"""
    lines = passes(run(*flags, z=body, a=body, m=body)).splitlines()
    assert lines[:-1] == [f"ok   tests/a_test.lua: {name}" for name in "zam"]
    assert lines[-1].startswith("3 passed, 0 failed")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("t:Equal(6, 7, 'height')", "Equal: height: expected 7, got 6"),
        ("t:Equal(0.1 + 0.2, 0.3)", "expected 0.3, got 0.30000000000000004"),
        ("t:Equal('1', 1)", 'expected 1, got "1"'),
        ("t:Equal(Vector3.up, nil)", "expected nil, got Vector3(0, 1, 0)"),
        ("t:Equal({a = {1, 2}}, {a = {1, 3}, b = false})", "at .a[2]: expected 3, got 2\n       at .b: expected"),
        ("t:Near(0 / 0, 1, 5)", "expected 1, got nan"),
        ("t:Near(Vector2.new(1, 1), Vector2.new(1, 2), 0.5)", "got Vector2(1, 1), with a tolerance of 0.5"),
        ("pcall(t.Equal, t, 1, 2); print('went on')", "expected 2, got 1"),
        ("pcall(coroutine.wrap(function() t:True(nil) end))", "expected a true value, got nil"),
        ("t:Raises(function() t:False(1) end)", "expected nil or false, got 1"),
        ("t:Raises(function() end)", "expected an error, got none"),
        ("t:Raises(function() error('a', 0) end, 'b')", 'expected an error with "b", got "a"'),
        ("t:Step(); error('boom')", "boom"),
        ("t.Step(3)", 'call it with ":", not ".", as in t:Step(...)'),
        ("t:Equals(1, 1)", 'did you mean "Equal"?'),
        ("t:Step(-1)", "Step: argument 1 must be a whole number"),
        ("pcall(t.Step, t, 1e9)", "limited to 250,000 frames"),
        ("t:Key('spcae')", 'did you mean "space"?'),
        ("t:LoadScene('ghost')", "scenes/ghost.yaml"),
        ("pcall(t.Spawn, t, 'ghost')", "scripts/ghost.lua"),
        ("Behavior.Attach(GameObject.Create('A'), 'ghost')", "scripts/ghost.lua"),
        ("coroutine.wrap(function() t:Step() end)()", "only the test's own function"),
        ("table.sort({1, 2}, function() t:Step() end)", "only the test's own function"),
        ("coroutine.yield()", "a test waits with t:Step()"),
        ("t:Click(GameObject.Create('A'))", "there is no camera"),
        ("while true do t:Type('a') end", "too much input"),
    ],
)
def test_a_failure_has_its_line_once(run, body, message):
    output = fails(run(bad=body))
    assert output.count("\n     tests/a_test.lua:2: ") == 1
    assert message in output
    assert "went on" not in output


def test_a_test_may_be_declared_with_a_colon(project, run):
    project.write("tests/a_test.lua", "local tests = {} function tests:steps(t) t:Step() end return tests")
    assert "1 passed" in passes(run())


def test_what_counts_as_equal(run):
    passes(
        run(
            alike="""local a, b = {}, {}; a.me, b.me = a, b; t:Equal(a, b); t:Equal(1 / 0, 1 / 0)
            t:Equal({Vector3.up, Color.new(1, 0, 0)}, {Vector3.new(0, 1, 0), Color.Hex("#ff0000")})
            t:Near(Quaternion.AngleAxis(360, Vector3.up), Quaternion.identity); t:Near({x = 1.4}, {x = 1}, 0.5)
            t:Equal(t:Raises(function() t:Step(); error({code = 1}) end), {code = 1})"""
        )
    )


def test_a_script_error_fails_the_test_and_shows_what_was_printed(project, run):
    project.script("late", "\n-- two\nfunction M.Update() print('tick'); error('late') end")
    project.script("last", "function M.OnDestroy() error('last') end")
    output = fails(run(a="t:Spawn('late'); t:Step(9); print('went on')", b="t:Spawn('last')", c=""))
    assert "scripts/late.lua:2: late (in Update of /late)\n     printed:\n       tick\nFAIL" in output
    assert "scripts/last.lua:1: last (in OnDestroy of /last)" in output
    assert "1 passed, 2 failed" in output


def test_each_test_has_an_empty_save_folder_of_its_own(project, run):
    body = """t:Equal({Prefs.Get("n", 0), Save.Exists("one")}, {0, false})
        Prefs.Set("n", 1); Save.Write("one"); t:Step(); t:Equal(Save.Exists("one"), true)"""
    passes(run(a=body, b=body))
    assert not (project.root / "saves").exists()


COUNTER = """function M.OnCreate(self)
  self.n = 0
  self.behavior:StartTask(function() while true do Task.Wait() self.n = self.n + 1 Events.Emit("n", self.n) end end)
end"""


def test_a_test_goes_on_through_a_save_with_all_that_it_holds(project, run):
    project.script("c", COUNTER)
    body = """local object, heard, sum = t:Spawn("c"), t:Record("n"), 0
        local behavior = Behavior.Get(object, "c")
        local state = behavior:GetSelf()
        behavior:Subscribe("n", function(_, n) sum = sum + n end)
        t:Key("a")
        for i = 1, 3 do t:SaveAndLoad(); t:Step(); t:Equal({ state.n, #heard }, { i, i }) end
        t:Raises(function() t:SaveAndLoad(); t:Step(-1) end, "whole number")
        t:Equal({ sum, state == behavior:GetSelf(), GameObject.Find("c") == object, Input.IsDown("a") },
          { 6, true, true, true })"""
    passes(run(a=body))


def test_a_test_that_loads_a_slot_keeps_its_own_place_and_values(project, run):
    project.script("c", COUNTER)
    body = """local state, own, heard = Behavior.Get(t:Spawn("c"), "c"):GetSelf(), {}, t:Record("n")
        local early = GameObject.Create("Early")
        Save.Write("a", { n = 1 }); t:Step(4)
        early:Destroy(); t:Step()
        local late, loaded = GameObject.Create("Late"), t:Record("venus:save_loaded")
        for i = 1, 2 do
          own[i] = state.n
          Save.Load("a"); t:Step()
          t:Equal({ state.n, #loaded, GameObject.Exists(late), early:GetName() }, { 1, i, false, "Early" })
        end
        t:Equal({ own, #heard, Save.List()[1].info }, { { 5, 1 }, 7, { n = 1 } })"""
    passes(run(a=body))


def test_save_every_shows_up_a_script_that_a_restore_disturbs(project, run):
    body = "local c = Behavior.Get(t:Spawn('c'), 'c'); t:Step(5); t:Equal(c:GetSelf().n, 5)"
    project.script("c", COUNTER)
    passes(run("--save-every", "2", a=body))
    project.script("c", COUNTER + " Script.OnReload(function() end)")
    assert "expected 5, got 2" in fails(run("--save-every", "2", a=body))


def test_params_go_through_the_installer(project, run):
    project.script(
        "p",
        """Script.Param("n", 3); Script.Param("at", Vector3.zero); Script.Param("log", {})
        Script.Param("who", nil, {type = "object"})
        function M.OnCreate(self) self.log[1] = {self.n, self.at, self.who, self.object} end""",
    )
    good = """local log, who = {}, GameObject.Create("W")
        local made = t:%s("p", {at = %s, log = log, who = %s}); t:Equal(log, {{3, Vector3.up, who, made}})"""
    passes(run(a=good % ("Spawn", "{0, 1, 0}", "'/W'"), b=good % ("SpawnUI", "Vector3.up", "who")))
    assert "tests/a_test.lua:2: the param n must be" in fails(run(a="t:Spawn('p', {n = 'many'})"))


def test_clicks_events_and_quitting(project, run):
    project.script("c", "function M.OnPointerClick(self) Events.Emit('hit', self.object); Application.Quit() end")
    project.write(
        "scenes/main.yaml",
        """objects:
        - {components: [{type: camera}]}
        - {name: Box, position: [1, 1, -5], components: [{type: collider}]}""",
    )
    body = """local hits = t:Record("hit"); t:LoadScene("main"); local box = GameObject.Find("Box")
        t:Attach(box, "c"); t:False(t:HasQuit()); t:Click(box); t:Equal(hits, {{box}}); t:True(t:HasQuit())"""
    passes(run(a=body))


@pytest.mark.slow
@pytest.mark.usefixtures("work_clock")
def test_limits_stop_a_test_and_not_the_next(project, run, monkeypatch):
    project.write("venus.yaml", "limits: {time: 0.25, memory: 16}")
    monkeypatch.setattr(driver, "MOST_WAITS", 5000)
    output = fails(
        run(
            spins="t:Step(); while true do pcall(function() while true do end end) end",
            waits="while true do pcall(t.Step, t) end",
            hoards="local all = {}; for i = 1, 4000 do all[i] = ('x'):rep(1e5) .. i; t:Step() end",
            honest="for _ = 1, 5000 do t:Step() end",
        )
    )
    spins, waits, hoards = output.split("FAIL")[1:]
    assert "a_test.lua:2: " in spins and "time limit" in spins
    assert "a_test.lua:3: " in waits and "5,000 calls" in waits
    assert "memory limit" in hoards
    assert "ok   tests/a_test.lua: honest" in output


def test_a_bad_file_fails_and_the_others_run(project, run):
    assert "no tests" in fails(run())
    project.write("tests/b_test.lua", "\n\nreturn {")
    project.write("tests/c_test.lua", "return {}")
    project.write("tests/d_test.lua", "error('early')")
    project.write("tests/._e_test.lua", b"\0")
    project.write("tests/deep/E_Test.LUA", b"\xef\xbb\xbfreturn {\r\nfunction() end}\r\n")
    output = fails(run())
    for part in ("b_test.lua:1: Load error", "c_test.lua:1: there are no", "d_test.lua:1: Exec", "1 passed, 3 failed"):
        assert part in output
    assert "1 passed, 0 failed" in passes(run("tests/deep", "tests/deep/E_Test.LUA"))


def test_the_project_is_found_above_a_folder_of_tests_named_scripts(project, run):
    project.script("a", "")
    project.write("tests/scripts/a_test.lua", "return {spawns = function(t) t:Spawn('a') end}")
    for path in ("tests", "tests/scripts", "tests/scripts/a_test.lua"):
        assert "tests/scripts/a_test.lua: spawns" in passes(run(path))


@pytest.mark.parametrize("arguments", [["ghost"], ["notes.txt"], ["--junit", "no/r.xml"], ["--host", "ghost:f"]])
def test_unusable_input(project, run, arguments):
    project.write("notes.txt", "")
    assert run(*arguments, a="").exit_code == 2


def test_mods_and_the_host(project, run):
    project.write("testing_host.py", "def setup(world): world.expose('Shop.Price')(lambda: 7)")
    for folder in ("mods/lamp", "../away/lamp"):
        project.write(f"{folder}/mod.yaml", "id: lamp\nversion: 1.0.0")
        project.write(f"{folder}/scripts/init.lua", "return {}")
        project.write(f"{folder}/scripts/glow.lua", "return {}")
        project.write(f"{folder}/tests/glow_test.lua", "return {glows = function(t) t:Spawn('glow') end}")
    body = "t:Equal(Shop.Price(), 7); t:True(GameObject.Find('/mods/lamp'))"
    assert "glows" not in passes(run("--host", "testing_host:setup", a=body))
    assert "mods/lamp/tests/glow_test.lua: glows\n1 passed" in passes(run("mods/lamp"))
    assert "glows\n1 passed" in passes(run("--mod", "../away/lamp", "../away/lamp"))
    project.write("mods/lamp/mod.yaml", "[")
    assert "its mod is not loaded" in fails(run("mods/lamp"))


def test_the_junit_report_keeps_any_text(project, run):
    text = r'"]]> <&\" \0\27\r\255 \239\191\191 é"'
    project.write(
        "tests/a_test.lua", f"return {{ok = function() end,\n[{text}] = function(t) print({text}); t:Fail({text}) end}}"
    )
    assert "\x1b" not in fails(run("--junit", "report.xml"))
    (suite,) = JUnitXml.fromfile(str(project.root / "report.xml"))
    good, bad = suite
    shown = ']]> <&" \\x00\\x1b\\r\ufffd \ufffd é'
    assert (suite.tests, suite.failures, good.is_passed) == (2, 1, True)
    assert (bad.name, bad.system_out, bad.result[0].text) == (shown, shown + "\n", f"tests/a_test.lua:2: Fail: {shown}")
