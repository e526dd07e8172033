"""The `venus` command, as a process."""

import json
import os
import re
import signal
import subprocess
import sys
from importlib.metadata import version

import pytest
from cli_rig import clean, invoke

SCENE = "scenes/main.yaml"
COMMAND = [sys.executable, "-m", "venus", "run", SCENE]
# As a user has it: a test runner's environment may turn buffering off.
BUFFERED = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
TICK = 'function M.Update() print("tick") end'
LAST_WORDS = "function M.OnDestroy() print(Time.FrameCount(), ('%.4f'):format(Time.Time())) end"
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX streams and signals")


@pytest.fixture(autouse=True)
def scene(project):
    project.script("a", TICK)
    project.write(SCENE, "objects: [{name: A, components: [{type: script, script: a}]}]")


def shell(project, tail):
    command = ["sh", "-c", f'"$@" {tail}', "sh", *COMMAND]
    return subprocess.run(command, cwd=project.root, env=BUFFERED, capture_output=True, text=True, timeout=60)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "frames", "time"),
    [
        ("", 300, "5.0000"),
        ("--frames 0", 0, "0.0000"),
        ("--frames 4 --dt 0.5", 4, "2.0000"),
        ("--dt 1/30 --no-jit", 300, "10.0000"),
    ],
)
def test_it_runs_the_frames_then_closes_the_world(project, flags, frames, time):
    project.script("a", LAST_WORDS)
    done = invoke(project.root, "run", SCENE, *flags.split())
    assert (done.exit_code, done.stdout) == (0, f"{frames}\t{time}\n")
    assert re.fullmatch(rf"ran {frames} frames in [\d.]+ s: 1 object, 0 errors\n", done.stderr)


@pytest.mark.slow
def test_quit_ends_the_run_after_its_frame(project):
    project.script("a", 'function M.Update() Application.Quit() end function M.OnPreCull() print("late") end')
    done = invoke(project.root, "run", SCENE)
    assert (done.exit_code, done.stdout) == (0, "late\n")
    assert done.stderr.startswith("ran 1 frame in")


@pytest.mark.slow
def test_the_seed_decides_the_random_numbers_and_is_0_by_default(project):
    project.script("a", "print(math.random())")
    default, zero, other = (clean(project.root, "run", SCENE, *flags) for flags in ([], ["--seed", 0], ["--seed", -7]))
    assert default == zero != other


@pytest.mark.slow
def test_root_names_the_project_and_is_a_second_place_for_the_scene(project):
    project.write("mod/scripts/a.lua", 'print("mod") return {}')
    project.write("mod/only.yaml", (project.root / SCENE).read_text("utf-8"))
    assert [invoke(project.root, "run", name, "--root", "mod").stdout for name in (SCENE, "only.yaml")] == ["mod\n"] * 2


@pytest.mark.slow
def test_trace_lists_callbacks_on_stderr(project):
    project.script("a", f"{TICK} function M.OnCreate() end function M.OnDestroy() end")
    done = project.venus("run", SCENE, "--frames", 1, "--trace")
    assert done.stdout == "tick\n"
    fired = [(0, "OnCreate"), (1, "Update"), (1, "OnDestroy")]
    assert done.stderr.splitlines()[:-1] == [f"frame {n}: {name} of /A (scripts/a.lua)" for n, name in fired]


@pytest.mark.slow
@pytest.mark.usefixtures("work_clock")
def test_time_limit_is_the_limit_of_one_callback(project):
    project.script("a", "function M.Update() while true do end end")
    done = project.venus("run", SCENE, "--time-limit", 0.05)
    assert done.returncode == 1
    assert "0.05" in done.stderr.splitlines()[0]


@pytest.mark.slow
def test_dump_is_in_world_space_and_written_before_closing(project):
    project.script("a", "function M.OnDestroy(self) self.object:SetPosition(Vector3.zero) end")
    project.write(
        SCENE,
        """
        objects:
          - {name: A, position: [1, 0, 0], components: [{type: script, script: a}]}
          - {name: B, active: false, rotation: [0, 90, 0], scale: 2, children: [{name: é, position: [1, 0, 0]}]}
        ui: [{name: Menu}]
        """,
    )
    invoke(project.root, "run", SCENE, "--frames", 2, "--dt", 0.25, "--dump", project.write("out.json", "old"))
    dump = json.loads((project.root / "out.json").read_text("utf-8"))
    a, _, child = dump.pop("objects")
    assert dump == {"frame": 2, "time": 0.5}
    assert a == {"path": "/A", "active": True, "position": [1, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}
    assert (child["path"], child["active"], child["scale"]) == ("/B/é", False, [2, 2, 2])
    assert child["position"] + child["rotation"] == pytest.approx([0, 0, -2, 0, 0.5**0.5, 0, 0.5**0.5])


@pytest.mark.slow
@posix
def test_a_dump_to_stdout_follows_what_was_printed(project):
    shell(project, "--frames 1 --dump /dev/stdout > log")
    printed, dump = (project.root / "log").read_text("utf-8").split("\n", 1)
    assert (printed, json.loads(dump)["frame"]) == ("tick", 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('function M.Update() error("boom") end', "scripts/a.lua:1: boom (in Update of /A)"),
        ('function M.OnDestroy() error("boom") end', "scripts/a.lua:1: boom (in OnDestroy of /A)"),
        ("x = = 1", "scripts/a.lua:1: Load error"),
    ],
)
def test_a_failed_script_exits_with_1_and_leaves_stdout_alone(project, body, message):
    project.script("a", body)
    done = project.venus("run", SCENE, "--dump", "out.json")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith(message)
    assert json.loads((project.root / "out.json").read_text("utf-8"))["frame"] == 300


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Missing argument"),
        ("scenes/mian.yaml", 'did you mean "main"?'),
        ("/no/such/scene.yaml", "no such file"),
        ("scenes", "not a file"),
        ("scripts/a.lua", "scripts/a.lua:1:1: a scene must be a map"),
        (f"{SCENE} --frame 1", "--frames"),
        (f"{SCENE} --frames -1", "--frames"),
        (f"{SCENE} --frames 1.5", "--frames"),
        *((f"{SCENE} --dt {dt}", "--dt") for dt in ("nan", "inf", "-1", "1/0", "1/", "0,5")),
        (f"{SCENE} --seed x", "--seed"),
        (f"{SCENE} --root nowhere", "--root"),
        (f"{SCENE} --time-limit 0", "time limit"),
        *((f"{SCENE} --dump={name}", "--dump") for name in ("nowhere/out.json", "scenes", "", "-")),
    ],
)
def test_unusable_input_exits_with_2_before_any_script_runs(project, arguments, message):
    done = invoke(project.root, "run", *arguments.split())
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(("file", "text"), [(SCENE, "objects: 1\nui: 2"), ("venus.yaml", "limits:\n a: 1\n b: 2")])
def test_an_invalid_file_shows_each_problem_on_a_line(project, file, text):
    project.write(file, text)
    done = invoke(project.root, "run", SCENE)
    assert done.exit_code == 2
    assert re.fullmatch(rf"({file}:\d:\d+: .+\n){{2}}", done.stderr)


@pytest.mark.slow
def test_stdout_is_utf8_in_any_locale(project):
    project.script("a", 'print("é 日本")')
    locale = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONIOENCODING": "ascii"}
    assert project.venus("run", SCENE, env=locale).stdout == "é 日本\n"


@pytest.mark.slow
@posix
def test_prints_and_trace_keep_their_order_in_one_pipe(project):
    lines = shell(project, "--frames 2 --trace 2>&1").stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["frame", "tick", "frame", "tick", "ran"]


@pytest.mark.slow
@posix
@pytest.mark.parametrize(("closed", "stdout"), [(">&-", ""), ("2>&-", "tick\n")])
def test_a_closed_stream_is_no_error(project, closed, stdout):
    done = shell(project, f"--frames 1 --trace {closed}")
    assert (done.returncode, done.stdout) == (0, stdout)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("end", "status", "stderr"), [("pipe", 141, b""), pytest.param("ctrl-c", 130, b"interrupted\n", marks=posix)]
)
def test_a_run_that_is_cut_short_ends_quietly(project, end, status, stderr):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "--frames", "10000000"], cwd=project.root, env=BUFFERED, **pipes) as process:
        assert process.stdout.readline().rstrip() == b"tick"
        if end == "pipe":
            process.stdout.close()
        else:
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        assert (process.stderr.read(), process.wait()) == (stderr, status)


def on_a_terminal(project, frames, enough):
    """What a run shows. It gets a Ctrl-C once that matches `enough`."""
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    shown = b""
    with subprocess.Popen([*COMMAND, "--frames", str(frames)], cwd=project.root, stdout=theirs, stderr=theirs) as run:
        os.close(theirs)
        try:
            while chunk := os.read(ours, 65536):
                shown += chunk
                if enough and re.search(enough, shown):
                    enough = run.send_signal(signal.SIGINT)
        except OSError:  # Linux ends a terminal's output with an error.
            pass
        finally:
            os.close(ours)
    return shown.decode()


def screen(shown):
    """The lines that are left once each carriage return has had its effect."""
    lines = []
    for written in shown.split("\n"):
        line = ""
        for part in written.split("\r"):
            line = part + line[len(part) :]
        lines.append(line.rstrip())
    return [line for line in lines if line]


@pytest.mark.slow
@posix
def test_a_long_run_in_a_terminal_has_a_bar_that_leaves_no_trace(project):
    project.script("a", 'function M.Update() if Time.FrameCount() % 2000 == 0 then print("tick") end end')
    shown = on_a_terminal(project, 5_000_000, enough=rb"(?s)frames/s.*tick.*frames/s")
    assert re.search(r"\d+/5000000", shown)
    assert set(screen(shown)) == {"tick", "interrupted"}


@pytest.mark.slow
@posix
def test_a_short_run_in_a_terminal_has_no_bar(project):
    assert re.fullmatch(r"ran 0 frames [^\r]*\r\n", on_a_terminal(project, 0, enough=None))


@pytest.mark.parametrize("arguments", ["--help", "run --help"])
def test_help_imports_neither_lupa_nor_numpy(project, arguments):
    done = project.venus(*arguments.split(), env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    imported = set(re.findall(r"\| +(\w+)", done.stderr))
    assert (done.returncode, done.stdout[:12]) == (0, "Usage: venus")
    assert imported & {"click", "lupa", "numpy"} == {"click"}


def test_version(project):
    assert project.venus("--version").stdout == f"venus, version {version('venus-lua')}\n"


def test_the_hash_is_of_the_last_frame_and_comes_after_the_teardown(project):
    project.script("a", "function M.OnDestroy(self) self.gone = true print('gone') end")
    world = project.world(deterministic=True)
    world.load_scene(SCENE)
    world.step(frames=3)
    assert clean(project.root, "run", SCENE, "--frames", 3, "--deterministic", "--hash") == ["gone", world.hash()]


def test_a_restored_run_goes_on_with_its_frames_and_its_input(project, tmp_path):
    project.script("a", "function M.Update() print(Time.FrameCount(), Input.IsDown('a')) end")
    keys = project.write("keys.yaml", "[{frame: 2, key: a}, {frame: 4, key: a, down: false}]")
    clean(project.root, "run", SCENE, "--frames", 2, "--input", keys, "--save", "a.save")
    (project.root / SCENE).unlink()
    save = project.root / "a.save"
    done = invoke(tmp_path, "run", "--restore", save, "--frames", 2, "--input", keys, "--save", save)
    assert done.stdout == "3\ttrue\n4\tfalse\n" and done.stderr.startswith("ran 2 frames")
    save.rename(tmp_path / "b.save")
    assert clean(project.root, "run", "--restore", "../b.save", "--frames", 1) == ["5\tfalse"]


def test_a_failed_migration_leaves_stdout_empty(project):
    clean(project.root, "run", SCENE, "--frames", 0, "--save", "a.save")
    project.script("a", "print('chunk') Script.OnReload(function() error('no') end)")
    done = invoke(project.root, "run", "--restore", "a.save")
    assert (done.exit_code, done.stdout) == (2, "") and "a.save: cannot restore: " in done.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--restore none.save", "none.save: cannot restore: "),
        (f"{SCENE} --save none/a.save", "--save: there is no folder none"),
        (f"{SCENE} --record none/a.replay", "--record: there is no folder none"),
        (f"{SCENE} --record {SCENE}", "is also the file of SCENE"),
        (f"{SCENE} --save a --record a", "--record: a is also the file of --save"),
        (f"{SCENE} --save-dir {SCENE}", "is not a folder"),
    ],
)
def test_a_file_that_will_not_do_is_refused_before_the_run(project, flags, message):
    done = invoke(project.root, "run", *flags.split())
    assert (done.exit_code, done.stdout) == (2, "") and message in done.stderr
