"""What the tools make of languages."""

import subprocess
import sys

import pytest
from mod_rig import folder_mod

from venus._cli.main import main


@pytest.fixture
def tool(project, monkeypatch):
    monkeypatch.chdir(project.root)
    project.write("locale/en.yaml", "{play: Play, quit: Quit}")

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(list(arguments))
        return ended.value.code, project.printed()

    return run


def test_each_missing_key_is_found_once_at_its_line(project, tool):
    project.write("locale/de.yaml", "{play: Spielen, quit: Ende, extra: Mehr}")
    project.write("prefabs/p.yaml", "name: P\ncomponents:\n- {type: text, KEY: extra}")
    project.write("scenes/main.yaml", "ui:\n- prefab: p\n- children:\n  - components: [{type: text, key: plya}]")
    folder_mod(project, "m", {"patches/game/p.yaml": "components: [{type: text, key: patched}]"})
    project.script(
        "a",
        """
        local early = Locale.Text("qiut")
        function M.OnCreate(self)
          local label = Text.Attach(self.object, {key = "nope"})
          label:SetKey("gone")
          Locale.Set("fr")
          print(early, Locale.Text("play"), Locale.Text("pl" .. self.rest), label:SetKey(""))
        end
        """,
    )
    code, found = tool("check")
    places = ["mods/m/patches/game/p.yaml:1:", "prefabs/p.yaml:3:", "scenes/main.yaml:4:"]
    places += [f"scripts/a.lua:{line}:" for line in (1, 3, 4, 5)]
    assert code == 1
    assert len(found) == len(places), found
    for line, place, word in zip(
        found, places, ["patched", "de has", "plya", "qiut", "nope", "gone", "fr"], strict=True
    ):
        assert line.startswith(place)
        assert word in line


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "content", "words"),
    [
        ("en", 'a: "{n, plural, one {#}"', "has no }"),
        ("en", 'a: "{n, plurl, one {#}}"', "unknown type"),
        ("en", 'a: "{n, date}"', "time zone"),
        ("en", "a: {name}", "put it in quotes"),
        ("en", "a: [x]", "put it in quotes"),
        ("en", "a: #1 player", "only a comment"),
        ("en", "{a.b: x, a: {b: y}}", "duplicate key"),
        ("en", "- a", "must be a map"),
        ("en", "a: l'{name}", "two apostrophes"),
        ("english", "a: b", "language's code"),
        ("de", "play: Spielen", 'de lacks 1 message of en: "quit"'),
    ],
)
def test_a_mistake_in_a_file(project, tool, file, content, words):
    project.write(f"locale/{file}.yaml", content)
    code, (finding,) = tool("check", f"locale/{file}.yaml")
    assert code == 1
    assert finding.startswith(f"locale/{file}.yaml:1:")
    assert words in finding


def test_a_language_need_not_have_what_it_inherits_or_what_a_mod_adds(project, tool):
    project.write("locale/de.yaml", "{play: Spielen, quit: Ende}")
    project.write("locale/de-AT.yaml", "play: Spuin")
    project.write("locale/en-GB.yaml", "play: Begin")
    folder_mod(project, "m", {"locale/en.yaml": "own: Mine", "locale/fr.yaml": "own: Mien"})
    assert tool("check") == (0, [])


def test_the_players_settings_have_no_say_in_a_check_or_a_test(project, tool):
    project.write("venus.yaml", "actions: {jump: space}")
    project.write("locale/de.yaml", "{play: Spielen, quit: Ende}")
    kept = project.write("saves/prefs.@game.json", text := '{"language": "de", "keys.jump": ["j"]}')
    ask = "assert(Locale.Text('play') == 'Play' and Input.GetBindings('jump')[1] == 'space')"
    change = "Locale.Set('de') Input.Bind('jump', 'k')"
    project.script("a", f"{ask} {change}")
    project.write("tests/a_test.lua", f"return {{test_it = function() {ask} {change} end}}")
    assert tool("check") == (0, [])
    assert tool("test")[0] == 0
    assert kept.read_text("utf-8") == text


def test_a_mod_with_a_broken_message_is_not_packed(project, tool):
    folder_mod(project, "m", {"locale/en.yaml": "own: '{'"})
    assert tool("pack", "mods/m")[0] == 1
    project.write("mods/m/locale/en.yaml", "own: Mine")
    assert tool("pack", "mods/m")[0] == 0
    assert project.lua("print(Locale.Text('own'))", mods=["m.zip"]) == ["Mine"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it caps the child's resources")
def test_bombs_are_refused(project):
    import resource

    bombs = ["{n,select,other{" * 900, "{n,spellout}" * 400, "{n,number,::scale/1E999999999}", "x" * 10**6]
    project.write("locale/en.yaml", "".join(f'k{at}: "{bomb}"\n' for at, bomb in enumerate(bombs)))
    levels = (f"l{n + 1}: &l{n + 1} {{{', '.join(f'{k}: *l{n}' for k in 'abcdefghi')}}}\n" for n in range(12))
    project.write("locale/de.yaml", "l0: &l0 x\n" + "".join(levels))
    project.script(
        "a", "function M.OnCreate() Locale.Set('de') for i = 0, 3 do print(Locale.Text('k' .. i, {n = 1})) end end"
    )
    scene = project.write("scenes/main.yaml", "objects: [{components: [{type: script, script: a}]}]")

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
        resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))

    done = project.venus("run", scene, "--frames", 1, preexec_fn=cap)
    assert done.stdout.split() == ["k0", "k1", "k2", "k3"]
    assert all(place in done.stderr for place in ("locale/de.yaml:", *(f"locale/en.yaml:{n}:" for n in (1, 2, 3, 4))))


@pytest.mark.slow
def test_a_world_with_no_languages_and_no_actions_asks_and_loads_nothing(project):
    project.write("scenes/main.yaml", "ui: [{components: [{type: text}]}]")
    program = """if True:
        import sys, venus
        from venus._base.outside import Outside
        Outside.ask = None
        with venus.World() as world:
            world.load_scene("scenes/main.yaml")
            world.step()
        assert "icu4py.messageformat" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", program], cwd=project.root, check=True, timeout=60)
