"""Going back."""

import pytest

from venus._tools.debug import snapshots
from venus._world.inspector import Inspector

HOST = """
    import itertools, os, time

    def setup(world):
        numbers = itertools.count(1)

        def note(what):
            with open("calls.txt", "a") as file:
                file.write(what + " ")

        @world.expose("Roll")
        def roll():
            note("roll")
            print("a host's print")
            os.write(1, b"raw bytes\\n")
            return next(numbers)

        @world.expose("Slow", job=True)
        def slow():
            note("job")
            return "answer"

        @world.expose("Build")
        def build():
            world.create("Built")

        world.subscribe("rang", lambda: note("heard"))
"""


@pytest.mark.slow
def test_going_back_repeats_nothing_outside_the_game(project, editor):
    project.write("studio.py", HOST)
    project.write("keys.yaml", "- {frame: 2, key: space}")
    project.script(
        "a",
        """
        local first = Roll() print("loaded")
        function M.OnCreate(self)
          self.sum = first
          self.behavior:Subscribe("venus:save_loaded", function() self.sum = -1 end)
          self.behavior:Request("Slow", {}, function(_, answer) self.answer = answer end)
        end
        function M.Update(self)
          if Time.FrameCount() <= 3 then
            self.sum = self.sum + Roll() + (Input.IsDown("space") and 100 or 0)
            Prefs.Set("runs", Prefs.Get("runs", 0) + 1)
            Events.Emit("rang") Save.Write("slot")
          elseif self.answer and not self.done then
            self.done = true
          end
        end
        """,
    )
    editor.launch(11, 13, host="studio:setup", input="keys.yaml", frames=None)
    state = "Time.FrameCount(), self.sum, Prefs.Get('runs'), self.answer"
    seen = [(editor.stopped(), editor.value(state))]
    seen += [(editor.go("continue"), editor.value(state)) for _ in range(3)]
    assert [each.split(", ")[1:3] for _, each in seen] == [["3", "1"], ["106", "2"], ["210", "3"], ["210", "3"]]
    calls, printed = (project.root / "calls.txt").read_text("utf-8"), dict(editor.output)
    for file in (saves := project.root / "saves").rglob("*.*"):
        file.unlink()
    assert [(editor.go("reverseContinue"), editor.value(state)) for _ in range(3)] == seen[2::-1]
    assert (editor.go("reverseContinue"), editor.event["reason"]) == ("a:1", "entry")
    assert [(editor.go("continue"), editor.value(state)) for _ in range(4)] == seen
    assert ((project.root / "calls.txt").read_text("utf-8"), editor.output) == (calls, printed)
    assert not list(saves.rglob("*.*"))
    assert printed["stdout"].count("a host's print") == 4


@pytest.mark.slow
def test_a_step_back_goes_over_calls_out_to_callers_and_into_the_frame_before(project, editor):
    project.script(
        "a",
        """
        local function double(n)
          local twice = n * 2
          return twice
        end
        function M.Update(self)
          local frame = Time.FrameCount()
          self.gain = double(frame)
          print(self.gain)
        end
        """,
    )
    editor.launch({"line": 3, "hitCondition": "2"})
    assert editor.stopped() == "a:3 a:7"
    assert [editor.go("stepBack") for _ in range(5)] == ["a:2 a:7", "a:7", "a:6", "a:8", "a:7"]
    assert editor.value("frame") == "1"
    assert [editor.go(each) for each in ("stepIn", "stepOut", "stepBack", "continue")] == [
        *("a:2 a:7", "a:8", "a:2 a:7", "a:3 a:7")
    ]
    assert editor.value("n") == "2"
    assert editor.finish() == ["2", "4", "6"]


def test_a_changed_variable_is_kept_and_is_as_far_as_it_goes(project, editor):
    project.script(
        "a",
        """
        local total, log = 0, {}
        function M.Update(self)
          local gain = 1
          total = total + gain
          print(total, #log)
        end
        """,
    )
    editor.launch(5)
    editor.stopped()
    editor.go("continue")
    editor.go("continue")
    editor.go("reverseContinue")
    assert editor.go("stepBack") == "a:4"
    editor.ask("setVariable", variablesReference=editor.scope("Locals"), name="gain", value="100")
    assert editor.go("stepBack") == "a:4"
    editor.go("continue")
    editor.value("table.insert(log, 1)")
    editor.go("continue")
    assert (editor.go("reverseContinue"), editor.value("total, #log")) == ("a:5", "101, 1")
    assert (editor.go("reverseContinue"), editor.value("gain, #log")) == ("a:4", "100, 0")
    assert editor.go("reverseContinue") == "a:4"
    assert editor.finish() == ["1 0", "2 0", "101 1", "102 1"]


def test_it_stops_at_a_hosts_function_that_changes_the_world(project, editor):
    project.write("studio.py", HOST)
    project.script("a", "function M.Update(self)\n  Build()\n  self.built = true\nend")
    editor.launch(3, host="studio:setup")
    assert editor.stopped() == editor.go("stepBack") == "a:3"
    assert "no going back" in editor.output["console"]


def test_it_stops_inside_what_a_host_instantiates(project, editor):
    project.write("studio.py", "def setup(world): world.expose('Spawn')(lambda: world.instantiate('bat'))")
    project.write("prefabs/bat.yaml", "components: [{type: script, script: a}]")
    code = "function M.OnCreate(self)\n  if not GameObject.Find('bat') then return Spawn() end\n  print('born')\nend"
    project.script("a", code)
    editor.launch(3, host="studio:setup", frames=1)
    assert (editor.stopped(), editor.finish(), editor.output["stderr"]) == ("a:3", ["born"], "")


@pytest.mark.slow
def test_a_recording_is_run_to_its_error_and_walked_back_through_a_loaded_save_and_a_wait(project, editor):
    project.write("keys.yaml", "- {frame: 20, key: space}")
    project.write("scenes/main.yaml", "objects: [{components: [{type: script, script: a}, {type: script, script: b}]}]")
    project.script(
        "a",
        """
        function M.OnCreate(self)
          self.behavior:StartTask(function()
            local door = {lock = {}}
            Task.WaitUntil(function() return Input.IsDown("space") end)
            door.lock = nil
            Task.Wait(0.1)
            print(door.lock.level)
          end)
        end
        """,
    )
    project.script(
        "b",
        """
        function M.Update()
          if Time.FrameCount() == 3 and not Prefs.Get("loaded") then Save.Write("slot") end
          if Time.FrameCount() == 6 and not Prefs.Get("loaded") then Prefs.Set("loaded", true) Save.Load("slot") end
        end
        """,
    )
    done = project.venus("run", "scenes/main.yaml", "--frames", 40, "--input", "keys.yaml", "--record", "bug.rec")
    assert "a.lua:7" in done.stderr
    editor.launch(replay="bug.rec", errors=True)
    assert editor.stopped() == "a:7"
    assert [editor.go("stepBack") for _ in range(2)] == ["a:6", "a:5"]
    assert editor.value("door.lock, Time.FrameCount()") == "{}, 17"
    editor.set_breakpoints({"line": 2, "condition": "Time.FrameCount() == 5"}, file="scripts/b.lua")
    seen = [(editor.go("reverseContinue"), editor.value("Prefs.Get('loaded')")) for _ in range(2)]
    assert seen == [("b:2", "true"), ("b:2", "nil")]
    assert [editor.go("continue") for _ in range(2)] == ["b:2", "a:7"]
    editor.finish()
    assert editor.output["stderr"].count("a.lua:7: attempt") == 1
    assert "differs" not in editor.output["stderr"]


def test_snapshots_thin_out_under_their_cap_and_keep_the_first_and_the_latest(game, monkeypatch):
    game.script("a", "function M.Update(self) self.frame = Time.FrameCount() end")
    world = game.start({"A": "a"}, deterministic=True)
    kept = snapshots.Snapshots(Inspector(world))
    kept.take(0, {})
    monkeypatch.setattr(snapshots, "MOST_SNAPSHOTS", 6.5 * kept.size)
    for turn in range(1, 40):
        world.step()
        kept.take(turn, {})
        kept.make_room(turn, tape=0)
        assert kept.size <= snapshots.MOST_SNAPSHOTS
    assert (kept.first_turn, kept.before(39).turn) == (0, 39)
    assert kept.before(38).turn > 30
