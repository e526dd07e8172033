"""Each mod's own slots, and how often it may use them."""

import json

import pytest
from cli_rig import clean, invoke
from paths import ROOT
from system_rig import symlink

import venus
from venus._tools.testing.scratch import Scratch
from venus._world.inspector import Inspector

# It runs each Save call that the host sends under its name, and prints what it hears.
AGENT = """
local function call(_, member, slot)
  local ok, result = pcall(Save[member], slot)
  if member == "List" then
    for i, each in ipairs(result) do result[i] = each.slot end
    table.sort(result)
    result = table.concat(result, " ")
  end
  if result ~= nil then print(result) end
end
function M.OnCreate(self)
  self.behavior:Subscribe(ME, call)
  self.behavior:Subscribe("venus:save_written", function(_, slot) print(ME .. " hears " .. slot) end)
end
function M.Update(self) self.frame = Time.FrameCount() end
"""


def mod(project, name, code):
    project.write(f"mods/{name}/mod.yaml", f"id: {name}\nversion: 1\n")
    project.write(f"mods/{name}/scripts/init.lua", f"local M, ME = {{}}, '{name}'; {code}\nreturn M\n")


class Session:
    def __init__(self, project):
        project.script("a", "local ME = 'game'" + AGENT)
        mod(project, "amber", AGENT)
        mod(project, "frost", AGENT)
        self.project, self.world, self.failures = project, project.start({"A": "a"}), []
        self.world.subscribe("venus:save_failed", lambda *given: self.failures.append(given))

    def frame(self, *calls):
        """What is printed by those calls, such as "frost Write a", and by the frame after them."""
        self.failures.clear()
        for call in calls:
            self.world.emit(*call.split())
        self.world.step()
        return self.project.printed()

    @property
    def files(self):
        folder = self.project.root / "saves"
        return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.save"))


@pytest.mark.parametrize("in_memory", [False, True])
def test_each_has_its_own_slots_and_names_anothers_with_its_id(project, in_memory):
    session = Session(project)
    if in_memory:
        Inspector(session.world).route_outside(Scratch())
    assert sorted(session.frame("game Write Q")) == ["amber hears game:Q", "frost hears game:Q", "game hears Q"]
    assert sorted(session.frame("frost Write q")) == ["amber hears frost:q", "frost hears q", "game hears frost:q"]
    assert session.frame("game List", "frost List", "amber List") == ["Q frost:q", "game:Q q", "game:Q"]
    assert session.files == ([] if in_memory else ["mod.frost.slots/q.save", "q.save"])
    session.frame("game Delete Frost:q")
    assert session.frame("frost List") == ["game:Q"]


def test_a_task_and_a_listener_that_a_mod_gave_the_games_behavior_hear_the_mods_name(game):
    game.script("hooks", "")
    game.script("a", "function M.Update(self) if Time.FrameCount() == 1 then require('hooks').start(self) end end")
    mod(game, "frost", """require("game:hooks").start = function(self)
      self.behavior:Subscribe("venus:save_written", function(_, slot) print(slot) end)
      self.behavior:StartTask(function() print(Task.WaitForEvent("venus:save_written")) end)
      Save.Write("q")
    end""")  # fmt: skip
    world = game.start({"A": "a"})
    world.step()
    assert (world.errors, game.printed()) == ([], ["q", "q"])


def test_a_mod_reads_the_games_slots_and_changes_only_its_own(project):
    session = Session(project)
    session.frame("game Write q", "amber Write q")
    refused = session.frame("frost Write game:q", "frost Delete GAME:q", "frost Load amber:q", "frost Exists amber:q")
    assert [("trust: [frost]" in each) for each in refused] == [True] * 4
    assert 'did you mean "game"' in session.frame("frost Load gane:q")[0]
    assert session.frame("frost Delete q", "frost Exists q", "frost Exists frost:q") == ["true", "false"]
    assert session.files == ["mod.amber.slots/q.save", "q.save"]
    session.frame("frost Load q")
    assert session.world.frame == 1


def test_a_mod_loads_once_in_60_frames_and_a_missing_slot_does_not_count(project):
    session = Session(project)
    session.frame("frost Write q")
    session.frame("frost Load none", "frost Load q")
    assert (session.world.frame, session.failures) == (1, [("frost:none", "there is no such save")])
    session.world.step(frames=58)
    session.frame("frost Load q")
    assert (session.world.frame, session.failures) == (60, [("frost:q", "a mod may load once in 60 frames")])
    session.frame("frost Load q")
    assert (session.world.frame, session.world.errors[-1].mod) == (1, "frost")


def test_a_mod_cannot_spoil_what_the_game_asks_for(project):
    session = Session(project)
    session.frame("frost Write early")
    session.world.step(frames=8)
    session.frame(*(f"frost Delete {n}" for n in range(15)), "frost Load early", "game Write q")
    assert (session.world.frame, session.failures) == (1, [])
    session.frame("amber Load game:q", "game Load frost:early", "game Load q", "amber Load game:none")
    assert (session.world.frame, [slot for slot, _ in session.failures]) == (10, ["q", "none"])


def test_a_mods_load_does_not_drop_what_a_listener_of_the_game_has_asked_for(project):
    session = Session(project)
    session.world.subscribe("venus:save_written", lambda _: session.world.emit("game", "Write", "backup"))
    session.frame("game Write q", "frost Load q")
    session.frame()
    assert session.files == ["backup.save", "q.save"]


def test_each_has_its_own_quota_and_a_linked_folder_is_not_followed(project, tmp_path):
    session = Session(project)
    for number in range(200):
        project.write(f"saves/mod.frost.slots/{number}.save", b"")
    symlink(project.root / "saves/mod.amber.slots", project.write("elsewhere/x.save", b"").parent)
    session.frame("frost Write more", "game Write q", "amber Write q")
    (_, full), (_, linked) = session.failures
    assert "200 slots" in full and "is a link" in linked
    assert session.frame("amber List") == ["game:q"]


def test_a_trusted_mod_acts_as_the_game(project):
    project.write("venus.yaml", "trust: [Frost, not_installed]")
    session = Session(project)
    assert sorted(session.frame("frost Write q")) == ["amber hears game:q", "frost hears q", "game hears q"]
    for _ in range(2):
        session.frame("frost Write game:b", "frost Load q")
        assert (session.world.frame, session.failures, session.files) == (1, [], ["b.save", "q.save"])


@pytest.mark.parametrize("written", ["{frost: true}", "[[frost]]", "frost, amber"])
def test_trust_is_checked(project, written):
    project.write("venus.yaml", f"trust: {written}")
    with pytest.raises(venus.SceneError, match=r"venus\.yaml:1:\d+: .*trust"):
        project.world()


@pytest.mark.parametrize(("tables", "least", "most"), [(0, 40, 60), (100_000, 2, 5)])
def test_a_mod_that_saves_in_every_frame_is_paced_by_the_size_of_the_game(project, tables, least, most):
    mod(project, "frost", f"""
      function M.OnCreate(self) self.kept = {{}} for i = 1, {tables} do self.kept[i] = {{ i }} end end
      function M.Update() Save.Write("log") end
    """)  # fmt: skip
    world = project.world()
    Inspector(world).route_outside(Scratch())
    world.step(frames=80)
    saves = Inspector(world).options.accounts["frost"].saves
    assert least <= saves <= most and len(world.errors) == 80 - saves
    assert "too often" in world.errors[0].message


def test_settings_that_a_mod_has_changed_in_every_frame_are_written_seldom_and_not_lost(project):
    project.script("options", "function M.set(value) Prefs.Set('n', value) end")
    mod(project, "frost", "function M.Update() require('game:options').set(Time.FrameCount()) end")
    world, written = project.world(), set()
    for _ in range(100):
        world.step()
        written.add(json.loads((project.root / "saves/prefs.game.json").read_text("utf-8"))["n"])
    world.close()
    assert set(range(1, 20)) < written and len(written) < 45
    assert json.loads((project.root / "saves/prefs.game.json").read_text("utf-8")) == {"n": 100}


def test_a_mod_reads_the_games_settings_unless_it_has_that_key(game):
    game.write("saves/prefs.game.json", '{"a": [1], "b": 2}')
    game.write("saves/prefs.amber.json", '{"a": 3}')
    mod(game, "amber", "")
    mod(game, "frost", """Prefs.Set("game:b", false)
      print(Prefs.Get("game:a")[1], Prefs.Get("game:b"), Prefs.Get("a"), Prefs.Get("amber:a"), Prefs.Get("game:c", 4))
    """)  # fmt: skip
    game.world().step()
    assert game.printed() == ["1\tfalse\tnil\tnil\t4"]
    assert json.loads((game.root / "saves/prefs.game.json").read_text("utf-8")) == {"a": [1], "b": 2}


def test_a_run_in_which_a_mod_is_refused_replays(project, caplog):
    project.write("scenes/main.yaml", "objects: []")
    mod(project, "frost", """
      function M.OnCreate(self) self.behavior:Subscribe("venus:save_failed", function() self.at = Time.Time() end) end
      function M.Update(self) for i = 1, 16 do Save.Write("log" .. i) end self.slots = #Save.List() end
    """)  # fmt: skip
    invoke(project.root, "run", "scenes/main.yaml", "--frames", "4", "--record", "r")
    assert "too often" in caplog.text
    assert "every hash matches" in invoke(project.root, "replay", "r").stderr


def test_a_recording_in_which_all_mods_shared_the_slots_plays_as_it_did():
    assert clean(ROOT / "tests/fixtures/replay-mod-1", "replay", "run.replay") == ["written quick"] + ["loaded"] * 3


@pytest.mark.parametrize("hook", ["function() return game.save('q') end", "Save.Write"], ids=["tail call", "bare"])
def test_a_mods_hook_does_not_write_the_games_slot(game, hook):
    game.script("hooks", "function M.save(slot) Save.Write(slot) end")
    game.script("a", "local hooks = require('hooks') function M.Update() hooks.on_tick('q') end")
    mod(game, "frost", f"local game = require('game:hooks') game.on_tick = {hook}")
    game.start({"A": "a"}).step()
    assert [path.parent.name for path in (game.root / "saves").rglob("*.save")] == ["mod.frost.slots"]


def test_saves_that_a_mod_has_the_games_listener_make_are_paced_and_the_games_own_are_not(project):
    listener = "function(_, slot) Save.Write(slot) end"
    project.script("a", f"function M.OnCreate(self) self.behavior:Subscribe('checkpoint', {listener}) end")
    mod(project, "frost", "function M.Update() Events.Emit('checkpoint', 'auto') end")
    world = project.start({"A": "a"})
    Inspector(world).route_outside(Scratch())
    world.step(frames=60)
    world.emit("checkpoint", "auto")
    world.step()
    usage = world.usage()
    assert (usage["frost"].saves < 55, usage["game"].saves, {each.mod for each in world.errors}) == (True, 1, {"frost"})
