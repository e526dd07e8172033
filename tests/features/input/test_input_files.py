"""`venus run --input`."""

import pytest

MOVES = """\
- {frame: 3, key: 1, down: off}
- {Frame: "1", KEY: 1, down: yes}
- {frame: 2, text: 007}
- {frame: 2, text: " Zoë"}
- {frame: 2, axis: Wheel, value: "1.5"}
- {frame: 3, pointer: mouse, at: {x: 1, y: 2}, delta: [1, 1], down: on}
- {frame: 99, key: space}
"""
SEEN = ["true\t0\tfalse\t", "true\t1.5\tfalse\t007 Zoë", "false\t0\ttrue\t"]


@pytest.fixture
def run(project):
    project.script(
        "a",
        """function M.Update()
          print(Input.IsDown("1"), Input.Axis("wheel"), Input.IsDown("mouse_left"), Input.GetText())
        end""",
    )
    scene = project.write("scenes/main.yaml", "objects: [{name: A, components: [{type: script, script: a}]}]")

    def run(content, *flags, name="my moves.yaml", **options):
        project.write("my moves.yaml", content)
        return project.venus("run", scene, "--frames", 3, "--input", name, *flags, **options)

    return run


@pytest.mark.slow
@pytest.mark.parametrize(
    "content",
    [MOVES, f"---\n{MOVES}...".replace("\n", "\r\n").encode("utf-16")],
    ids=["plain", "utf-16 with CRLF"],
)
def test_entries_apply_at_their_frames(run, content):
    done = run(content)
    assert (done.returncode, done.stdout.splitlines()) == (0, SEEN)


@pytest.mark.slow
def test_the_file_is_also_sought_in_the_root(project, run):
    assert run(MOVES, "--root", project.root, cwd=project.root.parent).stdout.splitlines() == SEEN


@pytest.mark.slow
def test_an_empty_file_is_no_input(run):
    assert run("# later\n").returncode == 0


@pytest.mark.slow
def test_a_value_out_of_range_is_a_warning(run):
    done = run("- {frame: 1, axis: left_stick_x, value: 2}")
    assert done.returncode == 0
    assert done.stderr.startswith("my moves.yaml:1:41: warning: value")


@pytest.mark.slow
def test_every_problem_is_located_before_anything_runs(run):
    cases = [
        ("{frame: 1, key: spcae}", '19: there is no key "spcae"; did you mean "space"?'),
        ("{key: a}", "3: an entry needs a frame"),
        ("{frame: 0, key: a}", '11: frame must be a whole number from 1, got "0"'),
        ("{frame: 1.5, key: a}", '11: frame must be a whole number from 1, got "1.5"'),
        ("{frame: 1}", "3: an entry needs exactly one of pointer, key, text and axis"),
        ("{frame: 1, key: a, text: a}", "3: an entry needs exactly one of pointer, key, text and axis, got key and"),
        ("{frame: 1, key: a, donw: no}", '22: an entry has no key "donw"; did you mean "down"?'),
        ("{frame: 1, key: a, down: maybe}", '28: down must be true or false, got "maybe"'),
        ("{frame: 1, key: a, at: [1, 2]}", "26: at does not go with key"),
        ("{frame: 1, text: [a]}", "20: text must be text, got a list"),
        ("{frame: 1, axis: wheel}", "3: an axis entry needs a value"),
        ("{frame: 1, axis: a, value: 1}", '20: "a" is a key, not an axis'),
        ("{frame: 1, axis: wheel, value: .nan}", "34: value must be finite"),
        ("{frame: 1, pointer: mouse, at: [1]}", "34: at must be 2 numbers"),
        ("space", "3: an entry must be a map"),
    ]
    done = run("".join(f"- {entry}\n" for entry, _ in cases))
    assert (done.returncode, done.stdout) == (2, "")
    for line, (shown, (_, message)) in enumerate(zip(done.stderr.splitlines(), cases, strict=True), 1):
        assert shown.startswith(f"my moves.yaml:{line}:{message}")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "message"), [("my moves.yaml", "1:1: an input file must be a list"), ("absent.yaml", " ")]
)
def test_a_file_that_is_no_list_of_entries(run, name, message):
    done = run("frame: 1\nkey: a", name=name)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith(f"{name}:{message}")


@pytest.mark.slow
def test_an_action_is_not_taken_for_a_misspelt_key(project):
    project.write("venus.yaml", "actions: {jump: [space]}")
    played = project.write("played.yaml", "- {frame: 1, key: jump}")
    done = project.venus("run", project.write("empty.yaml", ""), "--input", played)
    assert done.returncode == 2 and 'played.yaml:1:19: "jump" is an action' in done.stderr
