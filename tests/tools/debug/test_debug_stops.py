"""Breakpoints, errors, steps, and what can be seen and done at a stop."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mod_rig import folder_mod, zip_mod

from venus._tools.debug.breakpoints import parts_of
from venus._tools.debug.statements import Statements


def test_each_statement_is_one_hit_however_it_is_laid_out(project, editor):
    project.script(
        "a",
        """
        local function fall(n)
          if n > 0 then fall(n - 1) end
          return n
        end
        local function tiny(n) return n end
        function M.Update(self)
          local v = Vector3.new(tiny(1),
            tiny(2), 3)
          for i = 1, 3 do self.last = tiny(i) end
          for i = 1, 2 do
            fall(1)
          end
        end
        function M.OnCreate(self)
          for _ = 1, 2 do
            self.behavior:StartTask(function()
              Task.Wait(0)
            end)
          end
        end
        """,
    )
    lines = {2: "fall{n}", 5: "tiny{n}", 8: "v", 9: "i{i}", 10: "for", 16: "start", 17: "wait"}
    told = editor.launch(*({"line": line, "logMessage": text} for line, text in lines.items()), frames=1)
    assert [each["line"] for each in told] == [2, 5, 7, 9, 10, 16, 17]
    editor.finish()
    assert " ".join(editor.output["console"].split()) == (
        "start wait start wait v tiny1 tiny2 i1 tiny1 i2 tiny2 i3 tiny3 for fall1 fall0 for fall1 fall0 for"
    )


def test_hit_counts_reach_a_module_that_is_compiled_into_its_caller(project, editor):
    project.write("scripts/lib.lua", "return function(n)\n  return n + 1\nend")
    project.script(
        "a",
        """
        local more = require("lib")
        function M.Update(self)
          for i = 1, 2000 do self.n = more(i) end
        end
        function M.LateUpdate(self)
          self.frame = Time.FrameCount()
        end
        """,
    )
    editor.launch({"line": 6, "hitCondition": "3"}, frames=5)
    assert (editor.stopped(), editor.value("Time.FrameCount()")) == ("a:6", "3")
    told = editor.set_breakpoints(
        {"line": 2, "hitCondition": "% 1500"}, {"line": 2, "hitCondition": "often"}, 9, file="scripts/lib.lua"
    )
    assert [each["verified"] for each in told] == [True, False, False]
    seen = [(editor.go("continue"), editor.value("n")) for _ in range(2)]
    assert seen == [("lib:2 a:3", "1500"), ("lib:2 a:3", "1000")]
    assert editor.event["hitBreakpointIds"] == [told[0]["id"]]


def test_a_zipped_mod_stops_and_hands_over_its_source(project, editor):
    project.script("a", "")
    source = "local M = {}\nfunction M.Update(self)\n  local gold = 5\n  error('poor')\nend\nreturn M\n"
    zip_mod(project, "shop", {"scripts/init.lua": source})
    editor.launch(errors=True)
    assert (editor.stopped(), editor.value("gold")) == ("init:4", "5")
    where = editor.frames[0]["source"]
    assert editor.ask("source", sourceReference=where["sourceReference"])["content"] == source
    assert editor.ask("setBreakpoints", source=where, breakpoints=[{"line": 3}])["breakpoints"][0]["verified"]
    assert editor.go("continue") == "init:3"


def test_breakpoints_follow_a_reload_and_going_back_stops_there(project, editor):
    text = "Script.OnReload(function()\n  print(1)\nend)\n"
    text += "function M.Update(self)\n  local word = '%s'\n  self.word = word\nend"
    project.script("a", text % "old")
    editor.launch(6, frames=None)
    editor.stopped()
    editor.go("continue")
    project.script("a", text % "new")
    assert (editor.go("reverseContinue"), editor.value("word")) == ("a:6", '"old"')
    editor.set_breakpoints({"line": 6, "condition": "word == 'new'"})
    assert editor.go("continue") == "a:6"
    frame = editor.value("Time.FrameCount()")
    assert (editor.go("reverseContinue"), editor.value("Time.FrameCount()")) == ("a:5", frame)
    assert (editor.go("stepBack"), editor.output["stdout"]) == ("a:5", "1\n")


def test_only_an_error_that_nothing_catches_stops(project, editor):
    project.write("venus.yaml", "limits: {time: 0.2}")
    project.write("scripts/broken.lua", "local x = 1\nerror('no module')")
    project.write("scripts/worse.lua", "local y = 2\nerror('no module')")
    project.script(
        "a",
        """
        function M.OnCreate(self)
          pcall(error, "caught") pcall(require, "broken")
          self.behavior:StartTask(function()
            local left = Task.Wait(0) or 7
            error({code = left})
          end)
          require("worse")
        end
        function M.Update(self)
          local turns = 0
          while Time.FrameCount() == 3 do turns = turns + 1 end
        end
        """,
    )
    editor.launch(errors=True)
    assert (editor.stopped(), editor.event["reason"]) == ("worse:2 a:7", "exception")
    assert (editor.go("continue"), editor.value("left")) == ("a:5", "7")
    assert editor.ask("exceptionInfo", threadId=1)["description"] == "{code = 7}"
    assert (editor.go("continue"), editor.value("turns > 0")) == ("a:11", "true")
    assert "time limit" in editor.event["text"]
    editor.finish()
    assert "scripts/a.lua:11: ran past the time limit" in editor.output["stderr"]


def test_steps_follow_calls_coroutines_and_waits(project, editor):
    project.write("scripts/lib.lua", "return function(n)\n  return n + 1\nend")
    project.script(
        "a",
        """
        local more = require("lib")
        local function rest()
          Task.Wait(0.1)
          return 1
        end
        function M.OnCreate(self)
          local count = coroutine.wrap(function(n)
            coroutine.yield(more(n))
          end)
          local got = count(1)
          self.behavior:StartTask(function()
            rest()
            rest()
            for i = 1, 3 do self.i = i end
            print(Time.FrameCount())
          end)
        end
        function M.Update(self)
          self.frame = Time.FrameCount()
        end
        """,
    )
    editor.launch(12, stopOnEntry=True, frames=20)
    assert (editor.stopped(), editor.event["reason"]) == ("a:1", "entry")
    assert [editor.go(each) for each in ("next", "next", "next", "stepIn", "stepIn")] == [
        *("a:22", "a:7", "a:10", "a:8 a:10", "lib:2 a:8 a:10")
    ]
    assert [each["name"] for each in editor.frames][1:] == ["the function at line 7", "M.OnCreate"]
    editor.ask("evaluate", expression="count = nil", frameId=editor.frames[2]["id"])
    assert (editor.value("count", frame=2), editor.value("n", frame=1)) == ("nil", "1")
    steps = ("continue", "stepIn", "stepIn", "stepOut", "next", "next")
    assert [editor.go(each) for each in steps] == ["a:12 a:11", "a:3 a:12 a:11", "a:4 a:12", "a:13", "a:14", "a:15"]
    assert editor.go("next") == "a:19"
    assert editor.finish() == ["12"]


def test_pause_stops_a_running_game_a_long_loop_and_a_game_with_no_script_running(project, ample_time, editor):
    project.script(
        "a",
        """
        function M.Update(self)
          print("running") SPIN = SPIN or Time.FrameCount() == SPIN_AT
          while SPIN do self.turns = 1 end
        end
        """,
    )

    def pause():
        editor.ask("pause", threadId=1)
        return editor.stopped(), editor.event["reason"]

    editor.launch(frames=None)
    editor.take(lambda message: message.get("event") == "output")
    assert pause() == ("a:2", "pause")
    editor.value("SPIN_AT = Time.FrameCount() + 2")
    printed = editor.output["stdout"].count("running")
    editor.ask("continue", threadId=1)
    editor.take(lambda _: editor.output["stdout"].count("running") == printed + 3)
    assert pause() == ("a:3", "pause")
    assert (editor.go("stepBack"), "until the next frame" in editor.output["console"]) == ("a:3", True)
    editor.value("SPIN = false self.behavior:SetEnabled(false)")
    editor.ask("continue", threadId=1)
    assert pause() == ("", "pause")
    assert editor.ask("evaluate", expression="GameObject.Find('A'):GetName()")["result"] == '"A"'
    editor.go("stepBack")
    assert (editor.frames, editor.event["reason"]) == ([], "step")  # No statement has run since the change.


def test_values_open_up_and_can_be_set(project, editor):
    project.write("venus.yaml", "limits: {time: 0.2, memory: 16}")
    project.script(
        "a",
        """
        local tally = 0
        function M.Update(self, ...)
          local at, long, bag = Vector3.new(1, 2, 3), {}, {gold = 1, ["a b"] = "\\255"}
          for i = 1, 500 do long[i] = i end
          print(at.y, long[450], bag.gold, tally, self.object:GetName(), LEVEL)
        end
        LEVEL = 1
        """,
    )
    editor.launch(5, frames=1)
    editor.stopped()
    local = editor.variables(editor.scope("Locals"))
    at, long, bag = (local[name]["variablesReference"] for name in ("at", "long", "bag"))
    assert (list(editor.variables(at)), list(editor.variables(bag))) == (["x", "y", "z"], ['["a b"]', "gold"])
    assert local["long"]["indexedVariables"] == 500
    assert list(editor.variables(long, filter="indexed", start=400, count=2)) == ["[401]", "[402]"]
    thing = editor.variables(local["self"]["variablesReference"])["object"]["variablesReference"]
    assert (editor.variables(thing)["name"]["value"], "script a" in editor.variables(thing)) == ('"A"', True)
    up, globals_ = editor.scope("Upvalues"), editor.scope("Globals")
    changes = (
        (at, "y", "at.z * 2"),
        (long, "[450]", "0"),
        (bag, "gold", "9"),
        (up, "tally", "4"),
        (thing, "name", "'B'"),
    )
    for reference, name, value in (*changes, (globals_, "LEVEL", "2")):
        editor.ask("setVariable", variablesReference=reference, name=name, value=value)
    assert "must be a number" in editor.refusal("setVariable", variablesReference=at, name="x", value="'far'")
    assert "bit.band" in editor.refusal("setVariable", variablesReference=at, name="x", value="1 & 2")

    for text, cause in (
        ("while true do pcall(function() while true do end end) end", "time limit"),
        ("local t = {} while true do t[#t + 1] = ('x'):rep(1e6) .. #t end", "limit"),
        ("coroutine.yield()", "yield"),
        ("tally += 1", "x = x + y"),
        ("bag.gold.x.y", "index"),
    ):
        assert cause in editor.refusal("evaluate", expression=text, frameId=1)
    for text, names in (("1 + ba", ["bag"]), ("bag.g", ["gold"]), ("self.object:GetNa", ["GetName"])):
        targets = editor.ask("completions", text=text, column=len(text) + 1, frameId=1)["targets"]
        assert [each["label"] for each in targets] == names
    assert (editor.finish(), editor.output["stderr"]) == (["6 0 9 4 B 2"], "")


@pytest.mark.slow
def test_each_form_of_hit_count_and_a_condition_that_loops(project, editor):
    project.write("venus.yaml", "limits: {time: 0.2}")
    project.script("a", "function M.Update(self)\n  for i = 1, 30000 do\n    self.i = i\n  end\n  print('done')\nend")
    forms = ("<2", "<=2", "=4", "0", "%0", "%14000", ">29999", ">=29999")
    counted = [{"line": 3, "hitCondition": form, "logMessage": form + ":{i}"} for form in forms]
    editor.launch(*counted, {"line": 5, "condition": "(function() while true do end end)()"}, frames=1)
    assert editor.stopped() == "a:5"
    *logged, failure = editor.output["console"].splitlines()
    assert " ".join(logged) == (
        "<2:1 <=2:1 <=2:2 =4:4 %14000:14000 %14000:28000 >=29999:29999 >29999:30000 >=29999:30000"
    )
    assert "time limit" in failure
    assert (editor.finish(), editor.output["stderr"]) == (["done"], "")


@given(st.text("ab{} "))
def test_a_log_message_loses_no_text(message):
    parts = parts_of(message)
    assert "".join(f"{{{part}}}" if at % 2 else part for at, part in enumerate(parts)) == message


@given(st.sampled_from([b"\n", b"\r\n", b"\r"]), st.sampled_from([b"", b"\xef\xbb\xbf"]))
def test_a_breakpoint_moves_to_a_statement_however_the_file_was_saved(ending, mark):
    lines = [b"-- caf\xe9", b"function f()", b"", b"  g(1,", b"    2, function()", b"", b"    h()", b"  end)", b"end"]
    statements = Statements(mark + ending.join(lines))
    assert [statements.place(line) for line in range(1, 10)] == [4, 4, 4, 4, 7, 7, 7, 4, None]


@pytest.mark.slow
def test_a_restored_crowd_and_a_mod_from_elsewhere_stop_as_they_are_written(project, editor):
    project.write("scenes/main.yaml", "objects:\n" + "  - components: [{type: script, script: a}]\n" * 100)
    project.script(
        "a",
        """
        -- There are so many that they are run as a crowd.
        function M.Update(self)
          local function more(n)
            return n + 1
          end
          self.n = more(self.n or 0)
          self.is_even = self.n % 2 == 0
        end
        """,
    )
    source = "return {LateUpdate = function(self)\n  self.frame = Time.FrameCount()\nend,"
    source += "OnDestroy = function()\n  print(1)\nend}"
    mod = folder_mod(project, "far", {"scripts/init.lua": source}, under="../elsewhere")
    project.venus("run", "scenes/main.yaml", "--frames", 10, "--save", "ten.sav")
    late = {"line": 2, "condition": "Time.FrameCount() == 30"}
    editor.launch(late, 4, file=mod / "scripts/init.lua", restore="ten.sav", mods=[str(mod)], frames=40, errors=True)
    assert editor.stopped() == "init:2"
    editor.set_breakpoints({"line": 4, "hitCondition": "150"})
    assert (editor.go("continue"), editor.value("self.n", frame=1)) == ("a:4 a:6", "31")
    assert sorted(editor.variables(editor.scope("Locals"))) == ["n"]
    assert [editor.go("stepBack") for _ in range(2)] == ["a:6", "a:7"]
    editor.set_breakpoints()
    assert editor.go("continue") == "init:4"
    assert editor.finish() == ["1"]


def test_a_function_of_one_statement_is_hit_in_every_call_and_after_an_edit_that_is_refused(project, editor):
    project.script("a", "function M.Update(self)\n  print(1)\nend")
    editor.launch({"line": 2, "hitCondition": ">= 3"}, frames=None)
    assert (editor.stopped(), editor.value("Time.FrameCount()")) == ("a:2", "3")
    project.write("scripts/a.lua", "oops (")
    while "Load error" not in editor.output["stderr"]:
        editor.go("continue")
    frame = int(editor.value("Time.FrameCount()"))
    assert (editor.go("reverseContinue"), editor.value("Time.FrameCount()")) == ("a:2", str(frame - 1))


def test_an_error_stops_inside_a_wrapped_coroutine_and_at_a_stack_overflow(project, editor):
    project.script(
        "a",
        """
        local function sink(n)
          return math.max(MANY sink(n + 1))
        end
        local inner = coroutine.wrap(function(key)
          local door = {}
          return door[key].level
        end)
        function M.OnCreate(self)
          pcall(coroutine.wrap(function() error("caught") end)) pcall(sink, 1)
          self.behavior:StartTask(function() Task.Wait(0) inner() end)
          coroutine.wrap(function() inner("lock") end)()
        end
        function M.Update(self)
          if Time.FrameCount() == 3 then DEPTH = 1 sink(1) end
        end
        """.replace("MANY", "n, " * 100),  # Large calls fill the stack sooner.
    )
    editor.launch(errors=True)
    assert (editor.stopped(), editor.value("key, door")) == ("a:6 a:11 a:11", '"lock", {}')
    assert (editor.go("continue"), "dead coroutine" in editor.event["text"]) == ("a:10", True)
    assert editor.go("continue").split()[0] in ("a:1", "a:2", "a:13")
    assert ("stack overflow" in editor.event["text"], editor.value("DEPTH")) == (True, "1")
    assert editor.variables(editor.scope("Locals")) == {}
    assert editor.go("stepBack").startswith("a:2 a:2")
    assert int(editor.value("n")) > 2
    editor.go("continue")
    editor.finish()
    assert editor.output["stderr"].count("stack overflow") == 1
