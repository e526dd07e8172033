"""Save slots, as scripts use them."""

import errno
import os
import shutil

import pytest
from cli_rig import invoke
from paths import ROOT
from system_rig import symlink

from venus._tools.testing.scratch import Scratch
from venus._world.inspector import Inspector

# It counts frames, and runs each Save call that the host names in a "do" event.
COUNTER = """
local function call(_, member, slot) print(Save[member](slot)) end
function M.OnCreate(self) self.n = 0; self.behavior:Subscribe("do", call) end
function M.Update(self) self.n = self.n + 1 end
"""


class Session:
    def __init__(self, game, more="", **options):
        game.script("a", COUNTER + more)
        self.game, self.world, self.heard = game, game.start({"A": "a"}, **options), []
        for name in ("written", "loaded", "failed"):
            self.world.subscribe(f"venus:save_{name}", lambda *given, name=name: self.heard.append((name, *given)))

    def frame(self, *calls):
        """Gives the events of a frame before which those calls, such as "Write a", are made."""
        self.heard.clear()
        for call in calls:
            self.world.emit("do", *call.split(" ", 1))
        self.world.step()
        return list(self.heard)

    def exists(self, slot):
        self.world.emit("do", "Exists", slot)
        return self.game.printed()[-1] == "true"

    @property
    def count(self):
        return self.world.find("A").behavior("a").state["n"]


def files(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_slot_is_written_at_the_end_of_the_frame_and_loaded_in_another_world(game, tmp_path):
    first = Session(game, save_dir=tmp_path / "far/away")
    first.world.emit("do", "Write", "Été 1.5")
    assert not first.exists("Été 1.5") and not (tmp_path / "far").exists()
    assert first.frame() == [("written", "Été 1.5")]
    second = Session(game, save_dir=str(tmp_path / "far/away"))
    second.world.step(frames=9)
    second.world.emit("do", "Load", "E\u0301TÉ 1.5")
    second.world.step(frames=4)
    assert (second.count, second.world.frame, second.heard, second.world.errors) == (4, 4, [("loaded",)], [])
    assert not (game.root / "saves").exists()


def test_orders_keep_their_order_and_repeats_collapse(project):
    session = Session(project)
    assert session.frame("Write a", "Write b", *["Write A"] * 50) == [("written", "a"), ("written", "b")]
    session.world.step(frames=5)
    events = session.frame("Write c", "Load a", "Load a", "Write c", "Load c")
    assert events == [("written", "c"), ("loaded",), ("written", "c"), ("loaded",)]
    assert (session.count, files(project.root / "saves")) == (1, ["a.save", "b.save", "c.save"])


def test_a_write_comes_after_a_scene_load(project):
    project.write("scenes/next.yaml", "objects: [{name: B}]")
    project.script("a", 'function M.Update() Save.Write("a"); Scene.Load("next") end')
    project.start({"A": "a"}).step()
    session = Session(project)
    session.frame("Load a")
    assert session.world.find("B") and not session.world.find("A")


def test_a_failure_is_an_error_at_the_line_that_asked_and_the_game_goes_on(project, monkeypatch):
    session = Session(project)
    session.frame("Write old")
    old = (project.root / "saves/old.save").read_bytes()
    project.write("saves/Cut.SAVE", old[:-5])

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    events = session.frame("Load none", "Load cut", "Write old")
    causes = {"none": "no such save", "cut": "truncated", "old": "No space left"}
    for (slot, cause), event, error in zip(causes.items(), events, session.world.errors, strict=True):
        assert event[:2] == ("failed", slot) and cause in event[2] and cause in error.message
        assert (error.script, error.line) == ("scripts/a.lua", 1)
    assert (session.count, (project.root / "saves/old.save").read_bytes()) == (2, old)
    assert files(project.root / "saves") == ["Cut.SAVE", "old.save"]


def test_a_failed_migration_leaves_the_game_the_settings_and_the_slots(project):
    session = Session(project)
    session.frame("Write a")
    project.script("a", COUNTER + 'Script.OnReload(function() Prefs.Set("x", 1); Save.Write("b"); error("no") end)')
    ((name, _, reason),) = session.frame("Load a")
    assert (name, "migration" in reason, session.frame(), session.count) == ("failed", True, [], 3)
    session.world.close()
    assert files(project.root / "saves") == ["a.save"]


def test_only_a_plain_name_is_a_slot(project):
    session = Session(project)
    names = ["", ".", "..", "../a", "a/b", "a\\b", "/a", "c:a", "a\0", "a\n", "a?", ".a", "a.", "a ", "NUL", "com1.x"]
    for name in [*names, "x" * 65, "😀" * 64, "x" * 5000, 3, None]:
        for member in ("Write", "Load", "Exists"):
            world = session.world
            world.create("B").attach("a")  # Each fault would bring one listener nearer to being parked.
            world.errors.clear()
            world.emit("do", member, name)
            assert world.errors[0].line == 1 and world.errors[0].message.startswith(f"Save.{member}: "), name
            world.find("B").destroy()
    assert "UTF-8" in project.lua_error('Save.Write("\\255")').message
    assert session.frame() == [] and not (project.root / "saves").exists()


def test_a_link_is_not_followed(project):
    session = Session(project)
    session.world.save(outside := project.root / "outside")
    before = outside.read_bytes()
    (project.root / "saves").mkdir()
    symlink(project.root / "saves/a.save", outside)
    assert [event[0] for event in session.frame("Write a", "Load a")] == ["failed", "failed"]
    assert (session.exists("a"), outside.read_bytes()) == (False, before)


def test_slots_are_bounded_in_a_frame_in_number_and_in_size(project):
    session = Session(project)
    assert len(session.frame(*(f"Write {n}" for n in range(17)))) == 16
    assert "limited to 16" in session.world.errors[0].message
    for n in range(16, 200):
        project.write(f"saves/{n}.save", b"")
    refused, rewritten = session.frame("Write more", "Write 0")
    assert ("200 slots" in refused[2], rewritten) == (True, ("written", "0"))
    os.truncate(project.root / "saves/20.save", 1 << 30)
    assert "1,024 MB" in session.frame("Write 21")[0][2]
    (project.root / "saves/20.save").unlink()


@pytest.mark.parametrize("edit", ["", "-- edited"])
def test_a_chunk_that_a_restore_runs_again_asks_for_nothing(project, edit):
    chunk = 'Save.Write("a"); Prefs.Set("runs", Prefs.Get("runs", 0) + 1)'
    session = Session(project, chunk)
    assert session.frame() == [("written", "a")]
    project.script("a", COUNTER + chunk + edit)
    assert (session.frame("Load a"), session.frame()) == ([("loaded",)], [])
    assert project.lua('print(Prefs.Get("runs"))')[-1] == "1"


def test_checking_editing_and_not_asking_touch_no_disk(project):
    Session(project).frame()
    project.script("a", 'Save.Write("a"); Save.Load("a"); Prefs.Set("a", Save.Exists("a"))')
    with project.start({"A": "a"}, mode="edit") as world:
        world.step()
    assert invoke(project.root, "check").exit_code == 0
    assert not (project.root / "saves").exists()


def test_the_storage_of_a_lua_test_is_in_memory(project):
    session = Session(project, 'function M.LateUpdate() Prefs.Set("a", 1) end')
    Inspector(session.world).route_outside(Scratch())
    assert [event[0] for event in session.frame("Write a", "Load a")] == ["written", "loaded"]
    assert session.exists("a") and not (project.root / "saves").exists()


LISTING = "local all = {} for i, each in ipairs(Save.List()) do all[i] = { each.slot, each.info } end return all"


def test_slots_are_listed_newest_first_with_their_info(project):
    world, folder = project.world(), project.root / "saves"
    assert not project.run_in(world, LISTING)
    project.run_in(world, "Save.Write('my castle', 1) Save.Write('My Castle', { at = Vector3.up }) Save.Write('b')")
    world.step()
    project.write("saves/junk.save", b"VenusSav\2\0\0\0" + b"\xff" * 99)
    project.write("saves/notes.txt", "")
    shutil.copy(folder / "my castle.save", folder / "Copy.SAVE")
    shutil.copy(ROOT / "tests/fixtures/save-1/sample.save", folder / "old.save")
    for at, name in enumerate(["old.save", "junk.save", "Copy.SAVE", "my castle.save", "b.save"]):
        os.utime(folder / name, (at, 1000 + at))
    info = {"at": (0, 1, 0)}
    assert project.run_in(world, LISTING) == [["b"], ["My Castle", info], ["Copy", info], ["junk"], ["old"]]
    assert project.run_in(world, "return Save.List()[1].written") == 1004


def test_a_slot_is_deleted_at_the_end_of_the_frame_in_the_order_asked(project):
    world = project.world()
    project.run_in(world, "Save.Write('a') Save.Write('b') Save.Delete('a') Save.Delete('none') Save.Write('a', 2)")
    world.step()
    assert project.run_in(world, "Save.Delete('B') return Save.Exists('b')") is True
    world.step()
    assert project.run_in(world, LISTING) == [["a", 2]]


@pytest.mark.parametrize(
    ("info", "message"),
    [("{ print }", "cannot hold a function"), ("('x'):rep(5000)", "4 KB"), ("('\\1'):rep(3000)", "4 KB")],
)
def test_info_that_is_not_small_plain_data_is_an_error_at_once(project, info, message):
    error = project.lua_error(f"Save.Write('a', {info})")
    assert error.line == 1 and error.message.startswith("Save.Write: ") and message in error.message


def test_a_draft_of_a_killed_write_is_cleared_once_it_is_old(project):
    old, recent = project.write("saves/.venus-01.tmp", ""), project.write("saves/.venus-02.tmp", "")
    os.utime(old, (0, 0))
    world = project.world()
    project.run_in(world, "Save.Write('a')")
    world.step()
    assert (old.exists(), recent.exists()) == (False, True)
