"""What `venus export` takes and refuses. Only the last test runs PyInstaller."""

import json
import os
import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import PureWindowsPath

import pytest
from cli_rig import invoke
from hypothesis import given
from hypothesis import strategies as st
from paths import ROOT

from venus._export import build, libraries
from venus._export.licences import licence_of, notices
from venus._export.names import program_name

INVITE = f"venus://127.0.0.1:7777/{'a' * 64}/{'b' * 32}"


@pytest.fixture
def moths(project):
    project.write("venus.yaml", "title: 'Moths: 2'\nmain_scene: levels/one")
    project.write("levels/one.yaml", "objects: [{name: A, components: [{type: script, script: a}]}]")
    project.script("a", "function M.OnCreate() print('hello') end")
    return project


@pytest.fixture
def unfrozen(monkeypatch):
    def freeze(scratch, name, *_):
        (folder := scratch / "game").mkdir()
        (folder / name).touch()
        return folder, folder / name

    monkeypatch.setattr(build, "freeze", freeze)


def files_in(folder):
    return {each.relative_to(folder).as_posix() for each in folder.rglob("*") if each.is_file()}


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Moths: Part 2?", "Moths Part 2"),
        ("AC/DC...", "AC DC"),
        ("../..", "Game"),
        (".hack", "hack"),
        ("con", "con game"),
        ("NUL.exe", "NUL game.exe"),
        ("Mods", "Mods game"),
        ("蛾 🦋", "蛾 🦋"),
    ],
)
def test_a_title_gives_a_name(title, name):
    assert program_name(title) == name


@pytest.mark.slow
@given(st.text() | st.lists(st.sampled_from(["aux", "COM1", ".", " ", "/", ":", "🦋" * 40])).map("".join))
def test_any_title_gives_a_name_that_every_system_takes(title):
    name = program_name(title)
    assert 0 < len(name.encode()) < 200 and PureWindowsPath(name).name == name and name == name.strip(". ")
    assert not re.search(r'[<>:"/\\|?*\x00-\x1f]|^(aux|com1) *(\.|$)', name, re.IGNORECASE)


@pytest.mark.usefixtures("unfrozen")
def test_it_takes_what_the_game_reads_and_nothing_private(moths):
    taken = {"assets/a.bin": "x", "CREDITS.md": "x", "locale/en.yaml": "a: b", "theme.yaml": "{}"}
    taken |= {"mods/frost/mod.yaml": "id: frost\nversion: 1", "mods/frost/scripts/data.json": "{}"}
    private = dict.fromkeys((".env", ".git/config", "notes.txt", "saves/a.json", "old/_internal/x", "assets/.env"), "x")
    private |= dict.fromkeys(
        ("assets/moth.blend", "assets/env/pyvenv.cfg", "assets/env/a.txt", "scripts/todo.txt"), "x"
    )
    private |= dict.fromkeys(("tests/a_test.lua", "mods/frost/tests/a_test.lua"), "return {}")
    private |= {"assets/to ann.txt": INVITE, "assets/k": "-----BEGIN EC PRIVATE KEY-----"}
    for name, text in (taken | private).items():
        moths.write(name, text)
    moths.world().save(moths.root / "assets/quick.dat")
    done = invoke(moths.root / "scripts", "export", "--out", "../dist/new")
    assert done.exit_code == 0 and "left out assets/quick.dat" in done.stdout, done.output
    shipped = files_in(moths.root / "dist/new/_internal/game-files")
    assert shipped == {*taken, "venus.yaml", "levels/one.yaml", "scripts/a.lua"}
    assert (moths.root / "dist/new/Moths 2").is_file()


@pytest.mark.usefixtures("unfrozen")
@pytest.mark.parametrize(
    ("file", "text", "out", "code", "words"),
    [
        ("scripts/b.lua", "return {", "dist", 1, "the project has 1 error"),
        ("levels/one.yaml", "objects: 3", "dist", 1, "the project has 1 error"),
        ("venus.yaml", "title: A", "dist", 2, "main_scene: main"),
        ("dist/mine.txt", "x", "dist", 2, "is not empty"),
        ("dist", "x", "dist/a", 2, "is a file"),
        ("assets/a.txt", "x", "assets/dist", 2, "among the game's own files"),
    ],
)
def test_a_refusal_writes_nothing(moths, file, text, out, code, words):
    moths.write(file, text)
    before = set(moths.root.rglob("*"))
    done = invoke(moths.root, "export", "--out", out)
    assert (done.exit_code, words in done.stderr, set(moths.root.rglob("*"))) == (code, True, before)


@pytest.mark.usefixtures("unfrozen")
def test_an_interrupted_export_leaves_nothing(moths, monkeypatch):
    def move(entry, target, whole=shutil.move):
        whole(entry, target)
        if target.is_file():
            raise KeyboardInterrupt

    monkeypatch.setattr(shutil, "move", move)
    assert invoke(moths.root, "export", "--out", "dist/new").exit_code == 130
    assert not (moths.root / "dist").exists()


def test_the_licences_page_has_what_each_library_says():
    page = (ROOT / "docs/licences.md").read_text("utf-8")
    listed = dict(re.findall(r"^\| `([\w-]+)` \| [^|]+ \| ([^|]+) \|", page, re.MULTILINE))
    installed = libraries.needed_by(["venus-lua[edit,net]"]) | {"pyinstaller": metadata.distribution("pyinstaller")}
    installed.pop("colorama", None)
    assert listed.keys() == installed.keys()
    for name, library in installed.items():
        # Another system's wheel may bundle less.
        assert set(licence_of(library).split(" AND ")) <= set(listed[name].split(" AND ")), name


def test_what_is_compiled_into_a_library_is_credited(tmp_path):
    parts = [
        {"name": "gears", "version": "2", "author": "The gears team", "licenses": [{"expression": "MIT OR Zlib"}]},
        {"name": "cogs", "version": "3", "licenses": [{"license": {"id": "ISC"}}]},
        {"name": "builder", "scope": "excluded", "licenses": [{"expression": "MIT"}]},
    ]
    files = {
        "METADATA": "Name: clock\nVersion: 1\nLicense-Expression: MIT\n",
        "sboms/parts.json": json.dumps({"components": parts}),
        "sboms/other.json": "[]",
    }
    (folder := tmp_path / "clock-1.dist-info").joinpath("sboms").mkdir(parents=True)
    for name, text in (files | {"RECORD": "".join(f"{folder.name}/{each},,\n" for each in files)}).items():
        (folder / name).write_text(text, "utf-8")
    listed = notices([metadata.Distribution.at(folder)], []).partition("--- Within clock ---")[2]
    assert listed.strip().splitlines() == ["gears 2: MIT OR Zlib, by The gears team", "cogs 3: ISC"]


@pytest.mark.slow
@pytest.mark.thorough
@pytest.mark.skipif(sys.platform != "linux", reason="moves the player's folder as Linux allows")
def test_an_exported_game_runs_hosts_and_joins_with_no_python(moths, tmp_path):
    moths.write(
        "studio.py",
        """
        from pathlib import Path

        def setup(world):
            @world.expose("Shop.Price")
            def price():
                import junitparser

                return junitparser.TestCase(Path(__file__).with_name("price.txt").read_text()).name
        """,
    )
    moths.write("price.txt", "five")
    moths.script("a", "function M.OnCreate() print(Shop.Price()) Prefs.Set('runs', Prefs.Get('runs', 0) + 1) end")
    flags = "--out", tmp_path / "built", "--host", "studio:setup", "--include", "price.txt"
    done = moths.venus("export", *flags, timeout=900)
    assert done.returncode == 0, done.stderr
    folder, home = (tmp_path / "built").rename(tmp_path / "spiele ü"), tmp_path / "home"
    data, names = home / ".local/share/Moths 2", files_in(folder)
    assert not [each for each in names if re.search("imgui|hypothesis|setuptools|readline|debugger|direct_url", each)]
    text = (folder / "third-party-licences.txt").read_text("utf-8")
    assert all(each in text for each in ("Eclipse Public License", "LESSER GENERAL", "junitparser", "Python Software"))

    def start(*flags):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen([folder / "Moths 2", *flags], cwd=os.sep, env={"HOME": str(home)}, **streams)

    def run(*flags, code=0):
        with start(*flags) as game:
            out, err = game.communicate(timeout=120)
        assert game.returncode == code, err
        return out.split()

    for top, mod in ((folder, "frost"), (data, "thaw")):
        (top / f"mods/{mod}/scripts").mkdir(parents=True)
        (top / f"mods/{mod}/mod.yaml").write_text(f"id: {mod}\nversion: 1")
        (top / f"mods/{mod}/scripts/init.lua").write_text(f"return {{OnCreate = function() print('{mod}') end}}")
    assert sorted(run("--headless", "--frames=2", f"--record={tmp_path}/a.rec")) == ["five", "frost", "thaw"]
    assert json.loads((data / "saves/prefs.game.json").read_text()) == {"runs": 1}
    run(code=2)
    assert "there is no display" in (data / "log.txt").read_text() and "five" in (data / "log-previous.txt").read_text()

    with start("--serve", "--headless", "--port=0", f"--room={tmp_path}/a.room") as server:
        try:
            invite = server.stderr.readline().strip()
            assert "invite.txt" in server.stderr.readline()
            assert "five" in run(data / "invite.txt", "--headless", "--frames=2")
        finally:
            server.terminate()
    assert invite.startswith("venus://") and invite[-32:] not in (data / "server-log.txt").read_text()
