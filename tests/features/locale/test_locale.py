"""Languages, as scripts and components see them."""

import pytest
from cli_rig import clean, invoke
from hypothesis import given
from hypothesis import strategies as st
from mod_rig import folder_mod, zip_mod
from waiting_rig import step_until

COINS = '"{n, plural, one {# %s} other {# %s}}"'
LABEL = "ui: [{name: L, components: [{type: text, text: draft, key: menu.play}]}]\n"
LISTENER = (
    "function M.OnCreate(self) self.behavior:Subscribe('venus:language_changed', function(_, l) print(l) end) end"
)


@pytest.fixture(autouse=True)
def languages(project):
    project.write("locale/en.yaml", f"menu: {{play: Play, quit: Quit}}\ncoins: {COINS % ('coin', 'coins')}\n")
    project.write("locale/de.yaml", f"menu.play: Spielen\nmenu.quit:\ncoins: {COINS % ('Münze', 'Münzen')}\n")


def shown(world):
    return [item.text for item in world.ui_draw_list()]


def test_a_key_falls_back_and_then_shows_itself_with_one_warning(game, caplog):
    game.write("locale/DE_at.YML", "hello: Servus")
    printed = game.lua("""
        Locale.Set("de_at")
        print(Locale.Get(), table.concat(Locale.List(), " "))
        print(Locale.Text("hello"), Locale.Text("menu.play"), Locale.Text("menu.quit"), Locale.Text("menu.paly"))
        Locale.Set("en")
        print(Locale.Text("menu.paly"), Text.Attach(UIObject.Create("L"), {key = "menu.paly"}):GetText())
    """)
    assert printed == ["de-AT\tde de-AT en", "Servus\tSpielen\tQuit\tmenu.paly", "menu.paly\tmenu.paly"]
    (warning,) = caplog.messages
    assert warning.startswith("scripts/a.lua:3: warning: Locale.Text: ")
    assert warning.endswith('did you mean "menu.play"?')


def test_a_message_has_the_plurals_of_its_own_language(project):
    project.write("locale/pl.yaml", 'cats: "{n, plural, one {kot} few {koty} many {kotów} other {kota}}"')
    project.write("locale/fr.yaml", "")
    printed = project.lua("""
        Locale.Set("pl")
        for _, n in ipairs({1, 3, 5, 22, 1.5}) do print(Locale.Text("cats", {n = n})) end
        Locale.Set("fr")
        print(Locale.Text("coins", {n = 0}))
    """)
    assert printed == ["kot", "koty", "kotów", "koty", "kota", "0 coins"]


@pytest.mark.parametrize(
    ("message", "arguments", "text", "warns"),
    [
        ("{a} {b}", "{a = 1234.5, b = true}", "1,234.5 true", False),
        ("{a, select, true {on} other {off}}", "{a = false}", "off", False),
        ("{a, select, 2 {two} other {more}}", "{a = 2}", "two", False),
        ("{a, plural, one {coin} other {coins}}", "{a = '1', coin = print}", "coin", False),
        ("{1} {0}", "{'a', 'b'}", "b a", False),
        ("it's '{a}' and ''{a}''", "{a = 'x'}", "it's {a} and 'x'", False),
        ("'{a}'", "nil", "{a}", False),
        ("{a, spellout}", "{a = 21}", "twenty-one", False),
        ("{a}{b}", "{a = '\\255b\\255n', b = '{a}'}", "\ufffdb\ufffdn{a}", False),
        ("{a} {b}", "{a = 1}", "1 {b}", True),
        ("{a}", "{a = {}}", "{a}", True),
        ("{a, plural, other {#}}", "{a = 'many'}", "k", True),
        ("{a, plural, one {x} other {#}}", "{a = 0/0}", "k", True),
        ("l'{a}", "{a = 'eau'}", "l{a}", True),
    ],
)
def test_arguments(project, caplog, message, arguments, text, warns):
    project.write("locale/en.yaml", f'k: "{message}"')
    assert project.lua(f"for _ = 1, 2 do print(Locale.Text('k', {arguments})) end") == [text] * 2
    assert len(caplog.messages) == warns
    assert all("locale/en.yaml:1" in each for each in caplog.messages)


def test_a_huge_argument_is_cut_to_what_a_text_holds(game):
    game.write("locale/en.yaml", 'k: "{a}{a}"')
    assert game.lua("print(utf8.len(Locale.Text('k', {a = ('é'):rep(1e6)})))") == ["16384"]


def test_a_hot_loop_gets_each_result_and_follows_the_language(game):
    printed = game.lua("""
        local wrong = 0
        for i = 1, 3000 do
          if i == 2000 then Locale.Set("de") end
          local n = i % 700 + 2
          if Locale.Text("coins", {n = n}) ~= n .. (i < 2000 and " coins" or " Münzen") then wrong = wrong + 1 end
        end
        print(wrong)
    """)
    assert printed == ["0"]


@pytest.mark.slow
@pytest.mark.thorough
def test_any_message_gives_text_and_any_argument_stays_text(project):
    parts = ["{", "}", "'", "a", "#", ",", " ", "plural", "select", "other", "{a}", "{a,plural,other{", "{a,number,"]

    @given(st.lists(st.sampled_from(parts), max_size=12).map("".join), st.text("{}'#a\\é ", max_size=8))
    def check(pattern, words):
        project.write("locale/en.yaml", f'k: "{pattern}"\nsays: "<{{a}}>"')
        project.script(
            "a", "function M.OnCreate(s) s.k, s.says = Locale.Text('k', {a = 2}), Locale.Text('says', s) end"
        )
        with project.world() as world:
            state = world.create("A").attach("a", {"a": words}).state
            assert isinstance(state["k"], str)
            assert state["says"] == f"<{words}>"
            assert {error.script for error in world.errors} <= {"locale/en.yaml"}

    check()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_keys_and_messages_are_taken_as_typed(project, encoding):
    project.write("venus.yaml", "language: no")
    project.write("locale/no.yaml", "no: Nei\r\n404: 007\r\non: {1.10: Null}\r\nobjects: ''\r\n".encode(encoding))
    printed = project.lua("for _, key in ipairs({'no', '404', 'on.1.10', 'objects'}) do print(Locale.Text(key)) end")
    assert printed == ["Nei", "007", "Null", ""]


def test_mods_add_and_replace_in_order(project):
    zip_mod(project, "a", {"locale/en.yaml": "{menu.play: Go, menu.quit: Stop, own: Mine}", "Locale/fr.yaml": ""})
    folder_mod(project, "b", {"locale/en.yaml": "menu.play: Run\nmenu.quit: '{broken'"})
    project.script(
        "a",
        "function M.OnCreate() for _, k in ipairs({'menu.play', 'menu.quit', 'own'}) do print(Locale.Text(k)) end end",
    )
    (error,) = project.start({"A": "a"}).errors
    assert project.printed() == ["Run", "Stop", "Mine"]
    assert (error.script, error.line, error.mod) == ("mods/b/locale/en.yaml", 2, "b")


def test_a_text_follows_its_key_until_it_is_set(game):
    printed = game.lua("""
        local label = Text.Attach(UIObject.Create("L"), {text = "draft"})
        label:SetKey("menu.quit") print(label:GetText())
        label:SetKey("menu.play") Locale.Set("de") print(label:GetText())
        label:SetText("Spielen") Locale.Set("en") print(label:GetText(), label:GetKey() == "")
        label:SetKey("menu.play") Text.Detach(UIObject.Find("L")) Locale.Set("de")
    """)
    assert printed == ["Quit", "Spielen", "Spielen\ttrue"]


def test_a_patch_that_has_both_keeps_the_key(project):
    world = project.load(LABEL)
    before = world.find("L").get()
    project.run_in(world, "Locale.Set('de')")
    world.find("L").patch(before)
    assert shown(world) == ["Spielen"]
    world.find("L").patch({"text": {"text": "mine"}})
    assert shown(world) == ["mine"]


def test_edit_mode_shows_a_translation_and_never_writes_it(project):
    project.lua("Locale.Set('de')")
    world = project.load(LABEL, mode="edit")
    path, label = project.root / "scenes/main.yaml", world.find("L")
    world.save_scene(path)
    assert (shown(world), path.read_text("utf-8")) == (["Play"], LABEL)
    label.patch({"text": {"key": "menu.quit", "text": "Play"}})
    world.save_scene(path)
    assert (shown(world), path.read_text("utf-8")) == (
        ["Quit"],
        LABEL.replace("draft", "Play").replace("u.play", "u.quit"),
    )
    label.patch({"text": {"key": ""}})
    assert shown(world) == ["Play"]


def test_the_language_outlasts_the_run_and_a_restore(project):
    project.script("a", LISTENER)
    world = project.load(LABEL + "objects: [{components: [{type: script, script: a}]}]")
    world.save(save := project.root / "en.save")
    project.run_in(world, "Prefs.Set('language', 'mine') Locale.Set('de') Locale.Set('de')")
    assert project.printed() == ["de"]
    world.restore(save)
    assert shown(world) == ["Spielen"]
    world.step(frames=2)
    assert project.printed() == ["de"]
    world.close()
    assert project.lua("print(Locale.Get(), Prefs.Get('language'))") == ["de\tmine"]


@pytest.mark.parametrize("kept", ["{", '{"language": 7}', '{"language": "../x"}', '{"language": "fr"}'])
def test_a_setting_that_is_of_no_use_is_passed_over(project, kept):
    project.write("saves/prefs.@game.json", kept)
    assert project.lua("print(Locale.Get()) Locale.Set('de') print(Locale.Get())") == ["en", "de"]


def test_a_bad_language_is_named(project, caplog):
    assert '"Deutsch"' in project.lua_error("Locale.Set('Deutsch')").message
    assert project.lua("Locale.Set('fr') print(Locale.Text('menu.play'))") == ["Play"]
    assert 'no file for "fr"' in caplog.text


def test_listeners_that_keep_changing_it_are_stopped(project):
    flip = "function() Locale.Set(Locale.Get() == 'de' and 'en' or 'de') end"
    project.script(
        "a", f"function M.OnCreate(s) s.behavior:Subscribe('venus:language_changed', {flip}) Locale.Set('de') end"
    )
    assert "depth" in project.start({"A": "a"}).errors[0].message


def test_files_reload_and_the_scene_goes_on(project, watch_clock):
    project.script("a", LISTENER + " function M.Update(self) self.says = Locale.Text('menu.play') end")
    mod = folder_mod(project, "m", {"locale/de.yaml": ""})
    world = project.load(LABEL + "objects: [{name: A, components: [{type: script, script: a}]}]")
    state = world.find("A").behavior("a").state
    world.watch()
    project.write("locale/en.yaml", "menu.play: Go")
    step_until(world, lambda: shown(world) == ["Go"])
    assert (state["says"], project.printed()) == ("Go", ["en"])
    project.write("locale/en.yaml", "\nmenu.play: [")
    step_until(world, lambda: world.errors)
    assert (shown(world), world.errors[0].script) == (["Go"], "locale/en.yaml")
    project.write("mods/m/locale/en.yaml", "menu.play: Run")
    step_until(world, lambda: state["says"] == "Run")
    (mod / "locale/en.yaml").unlink()
    step_until(world, lambda: state["says"] == "Go")


@pytest.mark.slow
def test_a_replay_has_the_language_that_was_recorded(project):
    project.script("a", "function M.Update(self) print(Locale.Text('menu.play')) Locale.Set('en') end")
    scene = project.write("scenes/main.yaml", LABEL + "objects: [{components: [{type: script, script: a}]}]")
    project.write("saves/prefs.@game.json", '{"language": "de"}')
    assert clean(project.root, "run", scene, "--frames", 2, "--record", "a.replay") == [
        "Spielen",
        "Play",
    ]
    replayed = invoke(project.root, "replay", "a.replay")
    assert (replayed.exit_code, replayed.stdout.split()[:2]) == (0, ["Spielen", "Play"])


def test_a_components_missing_key_is_named_at_the_line_that_gave_it(project, caplog):
    project.write("prefabs/label.yaml", "name: L\ncomponents: [{type: text, key: one}]")
    project.script("a", """
        function M.OnCreate(self)
          local button = Button.Attach(self.object, {key = "two"})
          button:SetKey("three")
        end
    """)  # fmt: skip
    project.load("ui: [{prefab: label}, {components: [{type: script, script: a}]}]")
    places = [each.partition(": ")[0] for each in caplog.messages]
    assert places == ["prefabs/label.yaml:2", "scripts/a.lua:2", "scripts/a.lua:3"]
