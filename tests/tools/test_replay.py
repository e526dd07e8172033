"""`--record` and `venus replay`."""

import functools
import io
import os
import re
import shutil
import subprocess
import sys
import threading

import msgspec
import pytest
from cli_rig import clean, host, invoke
from hypothesis import given, settings
from hypothesis import strategies as st
from paths import ROOT
from pyglm import glm
from waiting_rig import finish_jobs
from window_rig import x_server

import venus
from venus._cli.session import Session
from venus._features.storage import SaveFolder
from venus._tools.replay import container, recorder, records
from venus._tools.testing.scratch import Scratch
from venus._world.inspector import Inspector

FIXTURE = ROOT / "tests/fixtures/replay-1"
SCENE = "scenes/main.yaml"
COUNTER = """
    function M.Update(self)
      self.sum = (self.sum or 0) + math.random(100) + Input.Axis("wheel") + #Input.GetText() + Time.DeltaTime()
      if Input.WasPressed("space") then print(Time.FrameCount(), self.sum) end
      if Time.FrameCount() == 7 then self.late = 1 end
    end
    function M.OnDestroy(self) print("end", self.sum) end
"""
INPUT = "[{frame: 2, key: space}, {frame: 3, axis: wheel, value: 2}, {frame: 4, text: é}, {frame: 5, key: space}]"


@pytest.fixture(autouse=True)
def hash_costs(monkeypatch):
    """The seconds that the next hashes take, of which the last stands for all the rest."""
    costs = [0]
    monkeypatch.setattr(recorder, "start_timing", lambda: lambda: costs.pop(0) if costs[1:] else costs[0])
    return costs


@pytest.fixture
def root(project):
    project.script("a", COUNTER)
    project.write(SCENE, "objects: [{name: A, components: [{type: script, script: a}]}]")
    project.write("input.yaml", INPUT)
    return project.root


def record(root, *flags, frames=10):
    return clean(root, "run", SCENE, "--frames", frames, "--input", "input.yaml", "--record", "a.replay", *flags)


def replay(root, *flags):
    return invoke(root, "replay", "a.replay", *flags)


def parts(data):
    return [msgspec.msgpack.decode(body) for body in container._bodies(data)]


def packed(items):
    writer = container.Writer(file := io.BytesIO())
    for item in items:
        writer.write(item)
    return file.getvalue()


def test_a_replay_prints_what_the_run_did(root):
    printed = record(root, "--seed", -(10**30), "--dt", 0.03, "--hash")
    (root / "input.yaml").unlink()
    done = replay(root, "--hash", "--no-jit")
    assert (done.exit_code, done.stderr) == (0, "replayed 10 frames: every hash matches\n")
    assert done.stdout.splitlines() == printed


def test_it_names_the_first_frame_that_differs_and_the_files(project, root):
    for name in ("prefabs/gone.yaml", "scripts/lib/same.lua"):
        project.write(name, "a\nb\n")
    project.write("mods/m/mod.yaml", "{id: m, version: 1.0.0}")
    record(root)
    project.script("a", COUNTER.replace("late = 1", "late = 2"))
    project.write("scripts/lib/same.lua", b"\xef\xbb\xbfa\r\nb\r\n")
    project.write("mods/m/mod.yaml", "{id: m, version: 1.0.1}")
    project.write("mods/m/patches/game/x.yml", "{}")
    project.write("venus.yaml", "version: 1.0.0")
    (root / "prefabs/gone.yaml").unlink()
    done = replay(root)
    assert done.exit_code == 1
    assert done.stderr.splitlines()[-7:] == [
        "a.replay: frame 7 is the first whose hash differs",
        "since it was recorded:",
        "  changed mods/m/mod.yaml",
        "  added mods/m/patches/game/x.yml",
        "  removed prefabs/gone.yaml",
        "  changed scripts/a.lua",
        "  added venus.yaml",
    ]


def test_it_names_the_models_that_have_changed(project, root):
    project.write("mods/m/mod.yaml", "{id: m, version: 1.0.0}")
    models = ("assets/a.glb", "assets/deep/b.bin", "mods/m/assets/c.OBJ")
    for name in (*models, "assets/d.png"):
        project.write(name, b"a\nb")
    record(root)
    project.script("a", COUNTER.replace("late = 1", "late = 2"))
    for name in (*models, "assets/d.png"):
        project.write(name, b"a\rb" if name in models[:2] else b"c")
    assert replay(root).stderr.splitlines()[-5:] == [
        "since it was recorded:",
        *(f"  changed {name}" for name in (*models, "scripts/a.lua")),
    ]


@pytest.mark.parametrize(
    ("file", "text", "status", "said"),
    [
        ("scripts/a.lua", f"local M = {{}} -- A remark.\n{COUNTER} return M", 0, "every hash matches"),
        (
            "scripts/a.lua",
            f"local M = {{}} {COUNTER.replace('self.late = 1', 'self.late = 1 Application.Quit()')} return M",
            1,
            "frame 7 differs: the game quits",
        ),
        (SCENE, "objects: 3", 1, "frame 0 differs"),
    ],
)
def test_an_edit_is_judged_by_what_it_does(project, root, file, text, status, said):
    record(root)
    project.write(file, text)
    done = replay(root)
    assert done.exit_code == status and said in done.stderr and f"changed {file}" in done.stderr


def test_errors_that_happen_again_are_no_difference(project, root):
    project.script("a", "function M.Update() error('again') end")
    assert invoke(root, "run", SCENE, "--frames", 5, "--record", "a.replay").exit_code == 1
    assert replay(root).exit_code == 0


def hashed_frames(root, frames):
    record(root, frames=frames)
    recording = container.read((root / "a.replay").read_bytes())
    return [number for number, (_, each) in enumerate(recording.frames, 1) if each.digest]


def test_hashes_that_are_costly_only_at_first_are_not_spaced_out(root, hash_costs):
    hash_costs[:] = [0.08, *[0.01] * 5, 0.004]
    assert hashed_frames(root, 13) == list(range(1, 14))


def test_costly_hashes_are_spaced_out_and_the_range_is_named(project, root, hash_costs):
    hash_costs[:] = [0.25, 1 / 64]
    assert hashed_frames(root, 13) == [1, 2, 10, 13]
    project.script("a", COUNTER.replace("late = 1", "late = 2"))
    assert "frame 10 is the first whose hash differs; the cause is in frames 3 to 10" in replay(root).stderr


def test_a_difference_on_another_system_is_not_laid_to_the_host(root, monkeypatch):
    record(root)
    monkeypatch.setattr("venus._cli.replay.this_platform", lambda: "other system")
    monkeypatch.setattr("venus._tools.replay.player.Player.matches", lambda *_: False)
    done = replay(root)
    assert done.exit_code == 1 and "sure to replay exactly" in done.stderr and "host" not in done.stderr


def test_it_replays_elsewhere_with_its_limits_and_mods(project, root, tmp_path):
    for name in ("used", "unused"):
        project.write(f"mods/{name}/mod.yaml", f"{{id: {name}, version: 1.0.0}}")
        project.script(f"../mods/{name}/scripts/init", f"function M.OnCreate(self) print('{name}', math.random()) end")
    project.write("venus.yaml", "limits: {objects: 3}")
    printed = record(root, "--mod", "mods/used")
    project.write("venus.yaml", "limits: {objects: 1}")
    moved = root.rename(tmp_path / "moved")
    assert clean(tmp_path, "replay", "moved/a.replay") == printed
    (moved / "a.replay").rename(tmp_path / "a.replay")
    assert clean(tmp_path, "replay", "a.replay", "--root", moved) == printed
    assert clean(moved, "replay", "../a.replay") == printed


def test_it_replays_with_a_mod_that_has_moved(project, root, tmp_path):
    project.write("dice/mod.yaml", "{id: dice, version: 1.0.0}")
    project.script("../dice/scripts/init", "function M.OnCreate(self) self.roll = math.random() end")
    record(root, "--mod", "dice")
    assert invoke(root, "replay", "a.replay", "--mod", (root / "dice").rename(tmp_path / "elsewhere")).exit_code == 0


def test_a_recording_holds_the_save_that_it_began_with(root):
    clean(root, "run", SCENE, "--frames", 3, "--save", "a.save")
    printed = clean(root, "run", "--restore", "a.save", "--frames", 4, "--input", "input.yaml", "--record", "a.replay")
    (root / "a.save").unlink()
    assert printed[0].startswith("5\t") and clean(root, "replay", "a.replay") == printed


def test_jobs_do_not_run_again_and_exposed_functions_do(project, root, monkeypatch):
    project.script(
        "a",
        """
        function M.OnCreate(self)
          self.behavior:Request("Fetch", { self.object }, function(_, got)
            self.got = got
            print(Time.FrameCount(), 1 / got.zero, got.list[3], got.turn, got.tint, got[self.object])
          end)
          self.behavior:Request("Fail", {}, function(_, _, why) print(Time.FrameCount(), why) end)
        end
        function M.Update(self)
          if Time.FrameCount() == 3 then Release() end
          self.typed = (self.typed or "") .. Input.GetText()
        end
        """,
    )
    calls = []

    def setup(world):
        gate = threading.Event()

        @world.expose("Fetch", job=True)
        def fetch(owner):
            calls.append("job")
            gate.wait(10)
            shapes = {"turn": glm.dquat(0, 1, 0, 0), "tint": glm.dvec4(1, 0, 0.5, 1)}
            return {"zero": -0.0, "list": [True, None, "x"], owner: os.urandom(4).hex(), **shapes}

        @world.expose("Release")
        def release():
            calls.append("exposed")
            world.input.text("once")
            gate.set()
            finish_jobs()

        world.expose("Fail", job=True)(lambda: 1 / 0)

    flags = host(monkeypatch, setup)
    printed = record(root, *flags)
    assert any(line.startswith("4\t-inf\tx") for line in printed) and len(printed) == 2
    assert clean(root, "replay", "a.replay", *flags) == printed
    assert calls == ["job", "exposed", "exposed"]
    done = replay(root)
    assert done.exit_code == 1 and "recorded with --host studio:setup" in done.stderr and len(calls) == 3


def test_a_job_that_had_no_thread_has_none_in_the_replay(project, root, monkeypatch):
    project.script(
        "a", "function M.OnCreate(self) print(pcall(self.behavior.Request, self.behavior, 'J', {}, print)) end"
    )
    flags = host(monkeypatch, lambda world: world.expose("J", job=True)(lambda: 1))
    with monkeypatch.context() as patch:
        patch.setattr("venus._features.hosting.jobs._MOST_THREADS", 0)
        printed = record(root, *flags)
    assert "limit" in printed[0] and clean(root, "replay", "a.replay", *flags) == printed


def test_a_replay_neither_reads_nor_writes_the_save_folder(project, root):
    project.script(
        "a",
        """
        function M.Update(self)
          self.runs = (self.runs or 0) + 1
          print(self.runs, Save.Exists("slot"), Prefs.Get("volume"))
          if Input.WasPressed("a") then Save.Write("slot") Prefs.Set("volume", self.runs) end
          if Input.WasPressed("b") then Save.Load("slot") end
        end
        """,
    )
    project.write("input.yaml", "[{frame: 2, key: a}, {frame: 5, key: b}]")
    printed = record(root, "--save-dir", "kept", frames=7)
    assert [line.split()[0] for line in printed] == list("1234534")
    shutil.rmtree(root / "kept")
    assert clean(root, "replay", "a.replay") == printed
    assert not (root / "kept").exists() and not (root / "saves").exists()


def test_the_storage_answers_as_it_did_and_fails_where_it_did(project, root, monkeypatch):
    class Disk:
        def read(self, name):
            return os.urandom(4)

        def exists(self, name):
            return True

        def write(self, name, data):
            raise venus.SaveError("the disk is full")

    def setup(world):
        storage = Inspector(world).feature(SaveFolder).storage
        storage._folder = next(disks)
        world.expose("Read")(lambda: f"{storage.read('a').hex()} {storage.exists('a')}")
        world.expose("Write")(lambda: storage.write("a", b""))

    disks = iter([Disk(), Scratch()])
    project.script(
        "a", "function M.Update() print(Read(), pcall(Write)) end M.OnCreate, M.OnDestroy = M.Update, M.Update"
    )
    flags = host(monkeypatch, setup)
    printed = record(root, *flags, frames=2)
    assert len(printed) == 4 and "the disk is full" in printed[0]
    assert clean(root, "replay", "a.replay", *flags) == printed


def test_what_a_host_does_between_frames_is_recorded(project, root, monkeypatch):
    project.script("a", "function M.Update(self) self.at = Input.PointerPosition('pen') print(Screen.GetSize()) end")

    def setup(world):
        step = Session.step

        def between(session, dt):
            world.screen_size = 100 + world.frame // 2, 50.5
            world.input.pointer("pen", at=iter([world.frame, 1]))
            world.input.text("\ud800")
            step(session, dt)

        patch.setattr(Session, "step", between)

    with monkeypatch.context() as patch:
        printed = record(root, *host(patch, setup), frames=5)
    assert len(set(printed)) == 3 and clean(root, "replay", "a.replay") == printed


def test_the_deepest_result_of_a_job_replays(project, root, monkeypatch):
    project.script(
        "a",
        """
        function M.OnCreate(self) self.behavior:Request("J", {}, function(_, got) print(type(got)) end) end
        function M.Update() Wait() end
        """,
    )

    def setup(world):
        world.expose("J", job=True)(lambda: functools.reduce(lambda inner, _: {"in": inner}, range(255), 1))
        world.expose("Wait")(finish_jobs)

    flags = host(monkeypatch, setup)
    assert record(root, *flags) == clean(root, "replay", "a.replay", *flags) == ["table"]


def test_a_frame_that_ctrl_c_cuts_short_is_no_difference(project, root, monkeypatch):
    project.script("a", "function M.Update(self) Tick() self.n = math.random() end")

    def setup(world):
        @world.expose("Tick")
        def tick():
            if world.frame == 3 and interrupts:
                raise interrupts.pop()

    interrupts, flags = [KeyboardInterrupt()], host(monkeypatch, setup)
    assert invoke(root, "run", SCENE, "--record", "a.replay", *flags).exit_code == 130
    assert replay(root, *flags).stderr == "replayed 3 frames: every hash matches\n"


def test_a_mods_scene_replays_and_a_mod_that_is_gone_is_named(project, root):
    project.write("extra/mod.yaml", "{id: extra, version: 1.0.0}")
    project.write("extra/scenes/arena.yaml", "objects: [{name: Arena}]")
    clean(root, "run", "extra:arena", "--mod", "extra", "--frames", 2, "--record", "a.replay")
    assert replay(root).exit_code == 0
    shutil.rmtree(root / "extra")
    done = replay(root)
    assert done.exit_code == 1 and "removed extra/mod.yaml" in done.stderr


def test_recording_turns_hot_reload_off(root, monkeypatch):
    monkeypatch.setattr(venus.World, "watch", None)
    done = invoke(root, "run", SCENE, "--frames", 2, "--watch", "--record", "a.replay")
    assert done.exit_code == 0 and "--record turns hot reload off" in done.stderr


def test_a_scene_that_is_refused_leaves_an_earlier_recording(project, root):
    project.write("a.replay", "earlier")
    assert invoke(root, "run", "scenes/none.yaml", "--record", "a.replay").exit_code == 2
    assert (root / "a.replay").read_text("utf-8") == "earlier"


@pytest.mark.skipif(sys.platform != "linux", reason="needs a device that is always full")
def test_a_full_disk_ends_the_recording_and_not_the_game(root):
    done = invoke(root, "run", SCENE, "--frames", 3, "--record", "/dev/full")
    assert done.exit_code == 2 and "the recording ends here" in done.stderr and "ran 3 frames" in done.stderr


@pytest.mark.slow
def test_a_killed_process_leaves_a_recording_with_its_last_frame(project, root):
    project.script("a", "function M.Update(self) self.n = math.random() if Time.FrameCount() == 6 then Stall() end end")
    project.write("h.py", "import sys\ndef setup(w): w.expose('Stall')(lambda: print(flush=True) or sys.stdin.read())")
    command = [sys.executable, "-m", "venus", "run", SCENE, "--host", "h:setup", "--record", "a.replay"]
    with subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.kill()
    done = replay(root)
    assert done.exit_code == 0 and "cut short, so it replays as far as it goes: 6 frames" in done.stderr


def test_every_cut_is_read_and_every_flipped_byte_is_refused():
    data = (FIXTURE / "run.replay").read_bytes()
    counts = []
    for at in range(len(data)):
        with pytest.raises(ValueError, match=r"damaged|newer|not a Venus"):
            container.read(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])
        try:
            cut = container.read(data[:at])
        except ValueError as refusal:
            assert not counts and re.search("truncated|empty", str(refusal))
        else:
            assert cut.teardown is None
            counts.append(len(cut.frames))
    assert counts == sorted(counts) and set(counts) == set(range(7))
    assert len(container.read(packed(parts(data)[:-1]) + bytes(100)).frames) == 6


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "the file is empty"),
        (lambda data: b"objects: []", "it is not a Venus recording"),
        (lambda data: data[:40], "it is truncated"),
        (lambda data: data[:8] + b"\2" + data[9:], "it is from a newer Venus"),
        (lambda data: data[:-1] + b"?", "it has been altered or damaged"),
    ],
)
def test_an_unusable_file_is_refused_with_the_cause(project, root, spoil, cause):
    project.write("a.replay", spoil((FIXTURE / "run.replay").read_bytes()))
    done = replay(root)
    assert (done.exit_code, done.stdout) == (2, "") and done.stderr.startswith(f"a.replay: cannot replay: {cause}")


def test_hashes_of_another_definition_are_not_compared(project, root):
    printed = record(root)
    header, *rest = parts((root / "a.replay").read_bytes())
    rest = [["hash", b"other"] if each[0] == "hash" else each for each in rest]
    project.write("a.replay", packed([header | {"hash_version": records.HASH_VERSION + 1}, *rest]))
    done = replay(root)
    assert (done.exit_code, done.stdout.splitlines()) == (0, printed) and "without comparing" in done.stderr


def test_format_1_still_replays(monkeypatch):
    monkeypatch.syspath_prepend(FIXTURE)
    printed = clean(ROOT, "replay", FIXTURE / "run.replay", "--host", "words:setup")
    assert sorted(printed) == ["2\t0.25\t1", "5\t0.25\t2", "rats\tVector2(1, 2)"]


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


HANDLES = st.fixed_dictionaries(
    {
        "type": st.just("handle"),
        "kind": st.sampled_from(["GameObject", "UIObject", "Behavior"]),
        "place": st.sampled_from([0, 1, 2, 10**6, 2**53]),
        "serial": st.integers(0, 3),
    }
)
ODD = st.sampled_from([None, True, -1, 0, 5, 2**63, 1e300, float("nan"), "", "\0", "x", "..", b"", [], {}, ["end"]])


@pytest.mark.slow
@settings(max_examples=100)
@given(st.data())
def test_no_file_with_right_checksums_crashes_a_replay(tmp_path, monkeypatch, data):
    monkeypatch.syspath_prepend(FIXTURE)
    items = parts((FIXTURE / "run.replay").read_bytes())
    items[0]["hash_version"] = 0  # So that it goes on past a difference.
    holder, key = data.draw(st.sampled_from(list(places(items))))
    holder[key] = data.draw(ODD | HANDLES)
    (tmp_path / "a.replay").write_bytes(packed(items))
    done = replay(tmp_path, "--root", FIXTURE, "--host", "words:setup")
    assert done.exit_code in (0, 1) or (done.exit_code == 2 and "a.replay: cannot replay: " in done.stderr)


@pytest.mark.slow
def test_the_demo_game_replays(tmp_path, hash_costs):
    hash_costs[:] = [0.04]
    file = tmp_path / "game.replay"
    flags = ("--input", "inputs/game.yaml", "--frames", 240, "--save-dir", tmp_path, "--record", file, "--hash")
    assert clean(ROOT, "run", "scenes/game.yaml", *flags) == clean(ROOT, "replay", file, "--hash")


@pytest.mark.slow
def test_a_run_in_a_window_replays_headless(project, root):
    project.script("b", "function M.OnPointerClick(self) self.x = self.object:GetRect() print(self.x) end")
    project.write(
        SCENE,
        """
        objects: [{components: [{type: script, script: a}, {type: mesh}, {type: collider}, {type: rigid_body}]}]
        ui: [{anchor: center, components: [{type: panel}, {type: script, script: b}]}]
        """,
    )
    clicks = "{frame: 3, pointer: mouse, at: [200, 150], down: true}, {frame: 4, pointer: mouse, down: false}"
    project.write("input.yaml", f"[{clicks}, {{frame: 5, key: f1}}, {{frame: 6, key: f2}}]")
    flags = ("--size", "400x300", "--frames", 10, "--input", "input.yaml", "--record", "a.replay", "--hash")
    with x_server() as env:
        done = project.venus("play", SCENE, *flags, env=env)
    assert done.returncode == 0 and done.stdout.startswith("150\n"), done.stderr
    assert clean(root, "replay", "a.replay", "--hash") == done.stdout.splitlines()


@pytest.mark.slow
def test_a_run_that_went_by_the_order_of_table_keys_is_told_where(project):
    project.script(
        "a",
        """function M.OnCreate(self)
          local set = { [{}] = 1, [{}] = 2 }
          for key in pairs(set) do self.address = tostring(key) end
        end""",
    )
    project.write("scenes/main.yaml", "objects: [{ components: [{ type: script, script: a }] }]")
    project.venus("run", "scenes/main.yaml", "--frames", 1, "--record", "a.replay")
    replayed = project.venus("replay", "a.replay")
    assert replayed.returncode == 1
    assert (
        "scripts/a.lua:3: this goes through keys that are tables" in replayed.stderr and "host" not in replayed.stderr
    )
