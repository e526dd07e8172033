"""A file gives the same result however it was saved, or a message with its line and the cause."""

import os
import shutil
import unicodedata

import pytest
from paths import ROOT

import venus

SCENE = """\
# Décor
objects:
  - name: Café
    position: [1, 2, 3]
    scale: 2
    active: true
    tags: [lit]
    components:
      - type: script
        script: mods/show
        enabled: true
        params:
          Note: |
            one
            two
          speed: 1.5
      - type: mesh
        shape: sphere
        model: props/cup.obj
        color: "#ff0000"
      - {type: camera, fov: 45, primary: false}
  - name: "12"
"""
SHOW = """\
-- Écrit tout
local M = {}
function M.OnCreate(self)
  local object, lines = self.object, [[
a
b]]
  local mesh, camera = Mesh.Get(object), Camera.Get(object)
  print(object:GetName(), object:GetPosition().y, object:GetLocalScale().z, object:HasTag("lit"))
  print(self.Note == "one\\ntwo\\n", self.speed, lines == "a\\nb", GameObject.Find("12") ~= nil)
  print(mesh:GetShape(), mesh:GetModel(), mesh:GetColor().r, camera:GetFov(), camera:GetPrimary())
  print(select(2, pcall(function() error("here") end)):match(":%d+:"))
end
return M
"""
SHOWN = ["Café\t2\t2\ttrue", "true\t1.5\ttrue\ttrue", "sphere\tprops/cup.obj\t1\t45\tfalse", ":11:"]
SETTINGS = "# Réglages\nlimits:\n  objects: 1\n  time: 2.5\n"


def utf16(order):
    return lambda text: ("\ufeff" + text).encode(f"utf-16-{order}")


TEXT_FORMS = {
    "clean": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no-final-newline": lambda text: text.rstrip().encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "notepad": lambda text: text.replace("\n", "\r\n").rstrip().encode("utf-8-sig"),
    "blank-lines-after": lambda text: (text + "\n  \n\n").encode(),
    "trailing-spaces": lambda text: "".join(
        line + "  " * (line.strip() not in ("one", "two", "a") and not line.endswith("[[")) + "\n"
        for line in text.splitlines()
    ).encode(),
}
YAML_FORMS = TEXT_FORMS | {
    "utf-16-le": utf16("le"),
    "utf-16-be": utf16("be"),
    "utf-16-crlf": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "markers": lambda text: f"---\n{text}...\n".encode(),
    "bom-and-markers": lambda text: f"---\n{text}...".encode("utf-8-sig"),
    "directive": lambda text: f"%YAML 1.2\n---\n{text}".encode(),
    "blank-lines": lambda text: ("\n \n" + text.replace(":\n", ":\n\n   \n")).encode(),
}
LUA_FORMS = TEXT_FORMS | {
    "shebang": lambda text: text.replace("--", "#!/usr/bin/env lua", 1).encode(),
    "bom-and-shebang": lambda text: text.replace("--", "#!lua", 1).replace("\n", "\r\n").encode("utf-8-sig"),
    "cp1252": lambda text: text.encode("cp1252"),
}


def shown(project, scene=SCENE, script=SHOW):
    project.write("scripts/mods/show.lua", script)
    assert not project.load(scene).errors
    return project.printed()


def only_problem(load, *arguments):
    with pytest.raises(venus.SceneError) as refusal:
        load(*arguments)
    (problem,) = refusal.value.problems
    return problem


@pytest.mark.parametrize("form", YAML_FORMS)
def test_a_scene_in_any_form(project, form):
    assert shown(project, scene=YAML_FORMS[form](SCENE)) == SHOWN


@pytest.mark.parametrize("form", LUA_FORMS)
def test_a_script_in_any_form(project, form):
    assert shown(project, script=LUA_FORMS[form](SHOW)) == SHOWN


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *(pytest.param("venus.yaml", save(SETTINGS), id=form) for form, save in YAML_FORMS.items()),
        ("venus.yml", SETTINGS),
        ("Venus.YAML", SETTINGS),
        ("venus.yaml", 'Limits: {OBJECTS: "1", time: }'),
    ],
)
def test_settings_in_any_form(project, name, content):
    project.write(name, content)
    assert "limit of 1" in only_problem(project.load, "objects: [{}, {}]").message


@pytest.mark.slow
@pytest.mark.parametrize("scene", ["spin", "turret"])
@pytest.mark.parametrize(
    ("yaml", "lua"), [("notepad", "notepad"), ("cr", "cr"), ("utf-16-crlf", "crlf"), ("markers", "trailing-spaces")]
)
def test_the_examples_in_other_forms(project, scene, yaml, lua):
    def run(yaml, lua):
        for path in (ROOT / "scripts").rglob("*.lua"):
            project.write(path.relative_to(ROOT), LUA_FORMS[lua](path.read_text("utf-8")))
        with project.load(YAML_FORMS[yaml]((ROOT / f"scenes/{scene}.yaml").read_text("utf-8"))) as world:
            world.step(frames=200)
        assert not world.errors
        return project.printed()

    assert run(yaml, lua) == run("clean", "clean") != []


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("objects:", "OBJECTS:"),
        ("position:", "Position:"),
        ("type: mesh", "Type: MESH"),
        ("shape: sphere", "Shape: Sphere"),
        ("mods/show", "MODS/Show"),
        ("mods/show", "mods\\show.LUA"),
        ("props/cup", "props\\cup"),
        ("[1, 2, 3]", "['1', \"2\", ' 3']"),
        ("[1, 2, 3]", "{x: 1, Y: 2, z: 3}"),
        ("scale: 2", "scale: '2'"),
        ("fov: 45", "fov: '45.0'"),
        *(("active: true", f"active: {word}") for word in ("yes", "On", "TRUE", "'yes'")),
        *(("primary: false", f"primary: {word}") for word in ("no", "OFF")),
        ("enabled: true", "enabled: yes"),
        ('"12"', "12"),
        ("[lit]", "lit"),
        ('"12"', '"12"\n    children:\n    components:\n    tags:'),
        ("# Décor", "ui:"),
    ],
)
def test_another_spelling(project, clean, typed):
    assert shown(project, SCENE.replace(clean, typed)) == SHOWN


def test_empty_params(project):
    project.script("a", "function M.OnCreate() print('made') end")
    project.load("objects:\n- components:\n  - type: script\n    script: a\n    params:\n")
    assert project.printed() == ["made"]


@pytest.mark.parametrize("form", ["clean", "bom", "utf-16-le", "markers"])
@pytest.mark.parametrize("text", ["", "\n  \n", "# Nothing yet\n"])
def test_an_empty_file(project, text, form):
    project.write("venus.yaml", YAML_FORMS[form](text))
    assert not project.load(YAML_FORMS[form](text)).errors


def test_names_of_objects_and_params_stay_exact(project):
    assert shown(project, SCENE.replace("speed", "Speed").replace("Café", "CAFÉ"))[:2] == [
        SHOWN[0].replace("Café", "CAFÉ"),
        SHOWN[1].replace("1.5", "nil"),
    ]


@pytest.mark.parametrize(
    ("saved", "asked"),
    [
        ("scenes/main.yml", "scenes/main.yaml"),
        ("scenes/main.yaml", "scenes/main.yml"),
        ("Scenes/Main.YAML", "scenes/main.yaml"),
        ("scenes/main.yaml", "scenes\\main.yaml"),
        ("scenes/l'été 2.yaml", "SCENES/L'ÉTÉ 2.yaml"),
        (unicodedata.normalize("NFD", "scenes/été.yaml"), "scenes/été.yaml"),
    ],
)
@pytest.mark.parametrize("absolute", [False, True])
def test_a_scene_by_another_name(project, saved, asked, absolute):
    project.write(saved, "objects: [{name: A}]")
    world = project.world()
    world.load_scene(project.root / asked if absolute else asked)
    assert world.find("A")


def test_files_that_differ_only_in_case(project):
    for name in ("Twin", "TWIN"):
        project.script(name, f"function M.OnCreate() print('{name}') end")
        project.write(f"scenes/{name}.yaml", "")
    if len(list((project.root / "scripts").iterdir())) == 1:
        pytest.skip("this file system ignores case")
    world = project.start({"A": "Twin", "B": "twin"})
    assert project.printed() == ["Twin"]
    assert "differ only in letter case" in world.errors[0].message
    assert "differ only in letter case" in only_problem(world.load_scene, "scenes/twin.yaml").message


@pytest.mark.slow
@pytest.mark.parametrize("scene", ["scènes/l'été 1.yaml", "SCÈNES\\L'ÉTÉ 1.yml"])
def test_accents_in_paths_under_the_c_locale(project, scene):
    project.write("scripts/mes démos/écho.lua", SHOW)
    project.write("scènes/l'été 1.yaml", SCENE.replace("mods/show", "Mes Démos/écho"))
    project.write("venus.yaml", "# Réglages".encode("utf-16"))
    root = shutil.copytree(project.root, project.root.with_name("jeu d'été"))
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = project.venus("run", scene, "--frames", 1, cwd=root, env=os.environ | locale)
    assert (done.returncode, done.stdout.splitlines()) == (0, SHOWN), done.stderr


def test_a_legacy_script_keeps_its_bytes(project):
    body = "self.word = 'été' print(#self.word, self.word:byte(), self.word) self.object:SetName('é') error('é')"
    project.write("scripts/a.lua", f"return {{OnCreate = function(self) {body} end}}".encode("cp1252"))
    world = project.start({"A": "a"})
    assert project.printed() == ["3\t233\t\ufffdt\ufffd"]
    assert world.find("\ufffd").behavior("a").state["word"] == "\ufffdt\ufffd"
    assert world.errors[0].message == "\ufffd"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("clean", "typed", "line", "cause"),
    [
        ("    active", "\tactive", 6, "tab"),
        ("    active", "    \tactive", 6, "tab"),
        ("    scale", "  \tscale", 5, "tab"),
        ("  - name: Café", "\t- name: Café", 3, "tab"),
        ("            two", "\ttwo", 15, "tab"),
        ("active: true", "name: Again", 6, "duplicate key"),
        ("active: true", "Name: Again", 6, "duplicate key"),
        ("speed: 1.5", "Note: 2", 16, "duplicate key"),
        ('  - name: "12"', "---\nobjects:", 22, "several YAML documents"),
        ('  - name: "12"', "...\nobjects:", 23, "several YAML documents"),
        ("scale: 2", "scale: 2,5", 5, "comma"),
        ("scale: 2", "scale: '2,5'", 5, "comma"),
        ("scale: 2", "scale: 1.000,5", 5, "comma"),
        ("scale: 2", "scale: 2,5e-1", 5, "comma"),
        ("[1, 2, 3]", "[1,5, 2, 3]", 4, "comma"),
        ("[1, 2, 3]", "{x: 1,5, y: 2,5}", 4, "comma"),
        ("fov: 45", "fov: 45,5", 21, "comma"),
        ('"#ff0000"', "[0,5, 1, 1]", 20, "comma"),
        ("[1, 2, 3]", "{x:1}", 4, "space"),
        ("[1, 2, 3]", "{x: 1, y:-2}", 4, "space"),
        ("scale: 2", "scale:2", 5, "space"),
        ("scale: 2", "scale:\xa02", 5, "no-break space"),
        ("name: Café", "name:\xa0Café", 3, "no-break space"),
        ("# Décor", "```yaml", 1, "Markdown"),
        ("[1, 2, 3]", "[1, .nan, 3]", 4, "position must be finite"),
        ("scale: 2", "scale: -.inf", 5, "scale must be finite"),
        ("scale: 2", "rotation: {y: 1e999}", 5, "rotation must be finite"),
        ('"#ff0000"', "#ff0000", 20, "quote"),
        ("speed: 1.5", "tint: #FF000080", 16, "quote"),
        ("speed: 1.5", "tints: [#ff0000, #00ff00]", 16, "quote"),
        ("{type: camera, fov: 45, primary: false}", "{type: light, color: #ff0000}", 21, "quote"),
        ("{type: camera, fov: 45, primary: false}", "{type: light, color: #ff0000\n        }", 21, "quote"),
        ("speed: 1.5", "speed: !!python/object:os.Thing {}", 16, "unknown tag"),
        ("scale: 2", "scale: !metres 2", 5, "unknown tag"),
        ("scale: 2", "scale: \x1b2", 5, "control character"),
    ],
)
def test_an_unclear_scene_gets_its_line_and_cause(project, clean, typed, line, cause):
    world = project.world()
    for form in ("clean", "cr", "notepad", "utf-16-be", "utf-16-crlf"):
        with pytest.raises(venus.SceneError) as refusal:
            world.load_scene(project.write("scenes/main.yaml", YAML_FORMS[form](SCENE.replace(clean, typed))))
        for problem in refusal.value.problems:
            assert (problem.file, problem.line) == ("scenes/main.yaml", line), form
            assert cause in problem.message, form


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman", "utf-16-le", "utf-16-be", "utf-32"])
def test_yaml_in_another_encoding_is_told_how_to_save(project, encoding):
    problem = only_problem(project.load, SCENE.encode(encoding))
    assert problem.line == 1 and "as UTF-8" in problem.message


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_legacy_byte_far_into_a_file_is_placed(project, end):
    text = "ui:\nobjects:\n" + "- tags:\n" * 5000 + "- name: Café\n"
    problem = only_problem(project.load, text.replace("\n", end).encode("cp1252"))
    assert problem.line == 5003 and "as UTF-8" in problem.message


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("limits:\n\ttime: 2", 2, "tab"),
        ("limits:\n  time: 2\n  time: 3", 3, "duplicate key"),
        ("limits:\n---\nlimits:", 2, "several YAML documents"),
        ("limits:\n  time: 2 # é".encode("cp1252"), 2, "as UTF-8"),
        ("limits:\n  time: 2,5", 2, "comma"),
        ("limits: {time:2}", 1, "space"),
        ("limits:\n  time:2", 2, "space"),
        ("limits:\n  time: .inf", 2, "finite"),
        ("limits: !!python/object {}", 1, "unknown tag"),
    ],
)
def test_unclear_settings_get_their_line_and_cause(project, content, line, cause):
    project.write("venus.yaml", content)
    problem = only_problem(project.world)
    assert (problem.file, problem.line) == ("venus.yaml", line) and cause in problem.message


@pytest.mark.parametrize(
    ("source", "line"),
    [
        *(pytest.param(SHOW.encode(name), 1, id=name) for name in ("utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        pytest.param(f"\r\n{SHOW}".encode("utf-16"), None, id="blank-first-line"),
        pytest.param(f"#!lua\n{SHOW}".encode("utf-16-le"), 2, id="shebang"),
        (b"local M = {}\nlocal a = \0 1\nreturn M", 2),
        (b"local M = {}\nreturn M\n\0\0\0", 3),
    ],
)
def test_a_nul_in_lua_code_is_told_how_to_save(project, source, line):
    project.write("scripts/a.lua", source)
    (error,) = project.start({"A": "a"}).errors
    assert error.script == "scripts/a.lua" and error.line == (line or error.line)
    assert "as UTF-8" in error.message


@pytest.mark.parametrize(("typed", "warned"), [("no", True), ("Yes", True), ("[off]", True), ("'no'", False)])
def test_a_switch_in_params_stays_text(project, caplog, typed, warned):
    project.script("a", "")
    world = project.load(f"objects:\n- name: A\n  components: [{{type: script, script: a, params: {{p: {typed}}}}}]")
    assert world.find("A").behavior("a").state["p"] in (typed.strip("'"), ["off"])
    assert ("scenes/main.yaml:3:" in caplog.text) == warned
