"""`venus api`: its definitions against the running API, and in lua-language-server itself."""

import json
import re
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import pytest
from click.testing import CliRunner
from paths import ROOT
from pyglm import glm

from venus._cli.main import main
from venus._tools.api import catalogue, definitions, editor_settings
from venus._vm import trusted
from venus._world.inspector import Inspector

API = [file for name, file in trusted.sources().items() if re.search(trusted.API_FILES, name)]
SOURCES = " ".join(path.read_text("utf-8") for path in ROOT.glob("venus/**/*.lua"))


@dataclass
class State:
    """Named like one of the engine's types.

    @field broken
    """

    private: int = field(default=1, metadata={"doc": "Two\nlines"})
    mood: Literal["calm", 'say "hi"'] = "calm"


def buy(item: str, end: int = 1, *größen: float) -> list[glm.vec3] | None:
    """Buys it.\rerror("carriage return")

    @param item boolean
      | "nothing"
    ]] error("bracket") \x1b[0m \ud800
    """


def fetch(page: int) -> str:
    """Gets a page.

    error("second line")
    """


def extend(world):
    print("setting up")
    world.register_component("state", State)
    world.expose("Shop.Buy")(buy)
    world.expose("Bare")(lambda größe, function=None: None)
    world.expose("Web.Fetch", job=True)(fetch)


@pytest.fixture
def world(project):
    world = project.world()
    extend(world)
    project.printed()
    return world


def probe(project, world, body, **params):
    project.script("probe", f"function M.OnCreate(self) {body}\nend")
    world.create("A").attach("probe", params)
    assert world.errors == []
    return {tuple(line.split("\t")) for line in project.printed()}


def words(world):
    """Methods and constants cannot be listed from a script, so a probe tries every word that could be one."""
    fields = (each for kind in Inspector(world).options.types.values() for each in kind.declared)
    accessors = (verb + each.accessor for each in fields for verb in ("Get", "Set"))
    return sorted({*re.findall(r"\w+", SOURCES + definitions(world)), *accessors})


def test_the_globals_have_exactly_the_members_that_are_defined(project, world):
    body = """for name, class in pairs(_G) do
      if name:find("^%u") and type(class) == "table" and name ~= "Web" then
        for member in pairs(class) do print(name, "static", member) end
        for _, word in ipairs(self.words) do
          if rawget(class, word) == nil and class[word] ~= nil then print(name, "other", word) end
        end
      end
    end"""
    defined = set()
    for each in catalogue(world).classes:
        if each.is_global:
            statics = {function.name for function in each.statics}
            others = {member.name for member in (*each.methods, *each.constants)} - statics
            defined |= {(each.name, "static", name) for name in statics} | {(each.name, "other", n) for n in others}
    assert probe(project, world, body, words=words(world)) == defined


def test_values_have_exactly_the_fields_methods_and_operators_that_are_defined(project, world):
    body = """local values = {
      Vector2 = Vector2.one, Vector3 = Vector3.one, Quaternion = Quaternion.identity, Color = Color.new(1, 1, 1),
      GameObject = self.object, UIObject = UIObject.Create("U"), ServiceHandle = self.behavior:After(1, print),
    }
    local operators = {
      add = function(a) return a + a end, sub = function(a) return a - a end, mul = function(a) return a * a end,
      div = function(a) return a / a end, unm = function(a) return -a end,
    }
    for name, value in pairs(values) do
      for _, word in ipairs(self.words) do if value[word] ~= nil then print(name, word) end end
      for operator, apply in pairs(operators) do if pcall(apply, value) then print(name, operator) end end
    end"""
    found, defined = probe(project, world, body, words=words(world)), set()
    for each in catalogue(world).classes:
        if each.name in dict(found):
            names = [member.name for member in (*each.fields, *each.methods)] + [text[:3] for text in each.operators]
            defined |= {(each.name, name) for name in names}
    assert found == defined


def test_physics_gives_the_tables_that_are_defined(project):
    project.script(
        "a",
        """function M.OnCollisionEnter(self, collision)
          for key in pairs(collision) do print("Collision", key) end
          for key in pairs(Physics.Raycast(Vector3.up * 9, -Vector3.up)) do print("RaycastHit", key) end
        end""",
    )
    world = project.load("""
        objects:
          - components: [{type: collider}]
          - position: [0, 0.9, 0]
            components: [{type: collider}, {type: rigid_body, collision_events: true}, {type: script, script: a}]
    """)
    world.step(frames=5)
    tables = (each for each in catalogue(world).classes if each.name in ("Collision", "RaycastHit"))
    assert set(project.printed()) == {f"{each.name}\t{key.name}" for each in tables for key in each.fields}


def test_getters_give_their_types(project, world):
    world.load_scene(project.write("scenes/empty.yaml", "objects: []"))
    kinds = {
        kind.lua_class: "UIObject" if kind.ui else "GameObject" for kind in Inspector(world).options.types.values()
    }
    makers = {name: f"{name}.Attach({owner}.Create('O'))" for name, owner in kinds.items()}
    makers |= {"GameObject": "self.object", "UIObject": "UIObject.Create('U')", "Behavior": "self.behavior"}
    makers["Joint"] = "(function(o) FixedRigidBody.Attach(o); return Joint.Attach(o) end)(GameObject.Create('O'))"
    project.write("prefabs/shared.yaml", "components: [{type: networked}]")
    makers["Networked"] = "Networked.Get(Prefab.Instantiate('shared'))"
    expected = {}
    for each in catalogue(world).classes:
        for owner, functions in ((f"{each.name}.", each.statics), (f"{makers.get(each.name)}:", each.methods)):
            if each.is_global and not owner.startswith("None"):
                getters = (fn for fn in functions if fn.results and not fn.params)
                expected |= {f"{owner}{fn.name}()": fn.results[0].type for fn in getters}
    show = "local function kind(v) return type(v) == 'userdata' and tostring(v):match('%w+') or type(v) end\n"
    found = probe(project, world, show + "\n".join(f'print("{call}", kind({call}))' for call in expected))
    plain = {
        r"integer": "number",
        r".*\[\]|table<.*>": "table",
        r'".*"(\|string)?': "string",
        "AnyObject": "GameObject",
    }
    assert len(found) > 100
    for call, actual in found:
        declared = next((lua for text, lua in plain.items() if re.fullmatch(text, expected[call])), expected[call])
        assert actual == declared.rstrip("?") or (actual == "nil" and declared.endswith("?")), call


def test_a_machine_is_got_from_its_own_kind_of_object_and_a_scene_may_have_no_name(project, world):
    statics = {(each.name, member.name): member for each in catalogue(world).classes for member in each.statics}
    assert [statics[name, "Get"].params[0].type for name in ("FSM", "FixedUpdateFSM")] == ["UIObject", "GameObject"]
    assert (statics["Scene", "GetName"].results[0].type, project.run_in(world, "return Scene.GetName()")) == (
        "string?",
        None,
    )


def test_the_librarys_additions_exist(project, world):
    libraries = catalogue(world).libraries
    added = {
        (each.name, member.name) for each in libraries for member in (*each.statics, *each.fields, *each.constants)
    }
    body = "for _, name in ipairs(self.names) do for key in pairs(_G[name]) do print(name, key) end end"
    found = probe(project, world, body, names=[each.name for each in libraries])
    assert found > added > {each for each in found if each[0] == "utf8"} | {("_G", "require"), ("math", "type")}


def test_lua_itself_is_defined_exactly_as_the_sandbox_has_it(project, world):
    body = """for name, value in pairs(_G) do if type(value) == "function" then print(name) end end
      for name in pairs(string) do print("string." .. name) end"""
    defined = re.findall(r"^(?:function )?((?:string\.)?\w+)(?:\(| = nil)", definitions(world), re.MULTILINE)
    assert {name for (name,) in probe(project, world, body)} == set(defined) - {"_ENV"}


@pytest.mark.parametrize("path", API, ids=lambda path: path.name)
def test_each_function_is_annotated_as_it_is_written(path):
    pattern = r"((?:^ *---.*\n)*)^( *)function ([A-Z]\w*[.:]\w+)\((.*)\)\n((?s:.*?))^\2end"
    for comment, _, name, params, body in re.findall(pattern, path.read_text("utf-8"), re.MULTILINE):
        assert re.match(r" *---[^@]", comment), f"{name} has no doc line"
        annotated = ", ".join(re.findall(r"@param ([\w.]+)", comment))
        # A `...` that the body does not use is there for the JIT.
        assert params in ("...", annotated, annotated + ", ..." * ("..." not in body)), name
        if "function" not in body:
            assert ("@return" in comment) == bool(re.search(r"\breturn (?!end)", body)), name


def test_every_member_has_a_doc_and_every_type_is_defined(project):
    api = catalogue(project.world())
    known = {each.type for each in api.classes} | {each.name for each in api.aliases}
    for each in (*api.classes, *api.libraries):
        functions, values = (*each.statics, *each.methods), (*each.fields, *each.constants)
        assert [member.name for member in (*functions, *values) if not member.doc] == []
        assert each.doc or each in api.libraries, each.name
        typed = (*values, *(value for fn in functions for value in (*fn.params, *fn.results)))
        assert {name for value in typed for name in re.findall(r"\b[A-Z][\w.]*", value.type)} <= known, each.name
    assert known.isdisjoint({"Plan", "Instance", "Component", "Character", "Attempt", "This"})


def test_the_definitions_are_lua_and_docstrings_stay_comments(project, world):
    text = definitions(world)
    assert "\r" not in text
    assert "\x1b" not in text
    assert "---\\@param item boolean\n" in text
    assert "---@return Vector3[]?\nfunction Shop.Buy(item, end_, ...) end" in text
    assert "function Web.Fetch" not in text
    project.write("scripts/types.lua", text)
    assert probe(project, world, "print(require('types'))") == {("true",)}


def test_the_docs_show_the_settings():
    shown = re.search(
        r"```json file=.luarc.json\n(.*?)```", (ROOT / "docs/code-editors.md").read_text("utf-8"), re.DOTALL
    )
    assert json.loads(shown[1]) == editor_settings()


def api(*arguments):
    return CliRunner().invoke(main, ["api", *map(str, arguments)])


def test_where_the_command_writes(project, monkeypatch):
    project.write("venus.yaml", "actions: {leap: [space]}")
    expected = definitions(project.world())
    assert '---| "leap"' in expected
    monkeypatch.chdir(project.root / "scripts")
    done = api()
    assert (done.exit_code, done.stdout, done.stderr) == (0, "", f"wrote {project.root / 'types/venus.lua'}\n")
    assert (project.root / "types/venus.lua").read_text("utf-8") == expected
    assert api("--output", "new/a.lua").exit_code == 0
    assert Path("new/a.lua").read_text("utf-8") == api("--output", "-").stdout == expected


@pytest.mark.slow
def test_what_the_host_prints_stays_out_of_stdout(project):
    project.write("host.py", "def setup(world):\n    print('hello')\n    world.expose('Ping')(lambda: 1)")
    done = project.venus("api", "--host", "host:setup", "--output", "-")
    assert (done.returncode, done.stderr) == (0, "hello\n")
    assert done.stdout.startswith("---@meta")
    assert "function Ping() end" in done.stdout


def test_a_file_in_the_folders_place_is_left_alone(project):
    obstacle = project.write("types", "mine")
    done = api("--root", project.root)
    assert (done.exit_code, obstacle.read_text("utf-8")) == (2, "mine")
    assert "cannot make the folder" in done.stderr


# A line that ends in a comment must get that diagnostic, and no other line may get any.
PLANTED = """
---@type Script|table
local M = {}
function M.OnCollisionEnter(self, collision)
  self.count = (self.count or 0) + utf8.len("a") + rawlen({}) + #math.type(1)
  self.object:SetPosition(self.object:GetRotation() * collision.normal * 2 + 2 * Vector3.up)
  self.object:SetPosition(5) -- param-type-mismatch
  self.object:SetPositon(Vector3.up) -- undefined-field
  print(collision.impluse) -- undefined-field
  print(os.time()) -- undefined-global
  print(dofile("")) -- undefined-global
  print(dofile, arg) -- undefined-global
  print(collectgarbage("count")) -- undefined-global
  print(string.dump(print)) -- undefined-field
  print(("a"):upper():rep(2), select("#", pcall(assert, 1)), tonumber("1", 2), next(_G), _VERSION)
  for _, each in ipairs(self.object:GetChildren()) do each:GetNam() end -- undefined-field
  for _, each in pairs({ a = Vector3.up }) do each:Lenght() end -- undefined-field
  assert(Light.Get(self.object)):SetRnge(1) -- undefined-field
  print(("a"):uper()) -- undefined-field
  print(Time.Delta()) -- undefined-field
  Text.Get(self.object) -- param-type-mismatch
  Mesh.Attach(self.object, { shape = "cub" }) -- assign-type-mismatch
  local made = Prefab.Instantiate("any", { parent = self.object })
  made:SetLocalPosition(Vector2.one)
  made:LookAt(Vector3.one)
  print(Text.Get(made), Mesh.Get(made), Input.IsDown("own_action"), require("lib.easing"))
  self.behavior:After(1, function() end):Cancel()
  self.behavior:Request("Web.Fetch", { 1 }, function(_, page) print(page) end)
  State.Attach(self.object, { private = 2 }):SetMood("calm")
  State.Attach(self.object):SetPrivate("2") -- param-type-mismatch
  Shop.Buy("hat", 2, 0.5, Bare(1))
  Shop.Buy(true) -- param-type-mismatch
end
---@type State|table
M.idle = {}
function M.idle.enter(self, fsm)
  fsm:Requst("idle") -- undefined-field
  self.object:GetRect() -- undefined-field
end
---@class Own : UIScript
---@field title string
local Own = {}
function Own.Update(self)
  self.object:GetRect()
  print(self.titel) -- undefined-field
  self.object:SetOpacity(self.title) -- param-type-mismatch
end
return M
"""


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("lua-language-server"), reason="lua-language-server is not on PATH")
def test_the_language_server_finds_the_planted_mistakes_and_nothing_else(project, world, tmp_path):
    for folder in ("scripts", "examples/mods"):
        shutil.copytree(ROOT / folder, project.root / folder, dirs_exist_ok=True)
    project.write("types/venus.lua", definitions(world))
    project.write(".luarc.json", json.dumps(editor_settings()))
    lines = project.write("scripts/planted.lua", PLANTED).read_text("utf-8").splitlines()
    report = tmp_path / "report.json"
    options = {"check": project.root, "checklevel": "Warning", "check_format": "json", "check_out_path": report}
    options |= {"logpath": tmp_path / "log", "metapath": tmp_path / "meta"}
    command = ["lua-language-server", *(f"--{name}={value}" for name, value in options.items())]
    subprocess.run(command, capture_output=True, timeout=120, check=False)
    found = {
        (uri.rpartition("/scripts/")[2], each["range"]["start"]["line"] + 1, each["code"])
        for uri, diagnostics in json.loads(report.read_text("utf-8")).items()
        for each in diagnostics
    }
    planted = {("planted.lua", n, line.split(" -- ")[1]) for n, line in enumerate(lines, 1) if " -- " in line}
    assert (sorted(found - planted), sorted(planted - found)) == ([], [])
