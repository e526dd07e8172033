"""`venus check`: each kind of mistake is found at its line, and correct code that resembles it is left alone."""

import json
import sys

import pytest
from click.testing import CliRunner
from paths import ROOT

from venus._cli.main import main

# Each is the one line of a script, with a word of what is said about it.
MISTAKES = {
    "function M.Updte(self) end": '"Update"',
    "function M:Update() self.object:SetActive(true, 2) end": "SetActive takes 1 argument,",
    "function M:Update() self.behavior:Destroy(2) end": "takes no arguments",
    "function M:Update() print(Vector3.up:Dot(Vector3.up, 1)) end": "Dot takes 1 argument,",
    "function M:Update() print(Vector3.new(1, 2, 3, 4)) end": "Vector3.new takes 3 arguments",
    "function M:Update() Mesh.Get(self.object):SetColor(Color.new(1, 1, 1), 0.5) end": "dropped",
    "function M:Update() local v = Vector3.zero v.x = true end": "must be a number",
    "function M:OnCreate() self.v = Vector3.zero end function M:Update() self.v.y = 1 < 2 end": "must be a number",
    "function M:Update() print(self.object.position) end": '"GetPosition"',
    "function M:Update() print(self.object.active) end": '"IsActive"',
    "function M:Update() print(self.object.positon) end": '"GetPosition"',
    "function M:update() end": '"Update"',
    "M['on_create'] = function() end": '"OnCreate"',
    "function M.update() print('update') end": '"Update"',
    "function M.Updte(self) self.last = 'Updte' end": '"Update"',
    "function Update(self) end": "M.Update(self)",
    "local function OnCreate(self) end": "M.OnCreate(self)",
    "M.idle = {Enter = function() end}": '"enter"',
    "M.idle = {} function M.idle:Update() end": '"update"',
    "M.idle = {update = function(self, fsm) fsm:Rest('a') end}": '"Reset"',
    "function M:OnTriggerEnter(other) other:GetNam() end": '"GetName"',
    "function M:Update() self.object:GetParent():GetPosition():Lenght() end": '"Length"',
    "function M.Update() local q = Quaternion.Euler(1, 2, 3) q:Invers() end": '"Inverse"',
    "function M.Update() _G.os.exit() end": "outside the sandbox",
    "M.Update = 5": "not a function",
    "M.idle = {enter = function() end, udpate = function() end}": '"update"',
    "function M.Update(self, dt) print(dt) end": "Time.DeltaTime",
    "function M:FixedUpdate(step) print(step) end": "Time.FixedDeltaTime",
    "function M.Update(dt) end": "given self",
    "function M:OnCreate(self) print(self) end": "colon",
    "function M:jump() end function M:Update() self:jump() end": '"jump"',
    "function M.go() end function M:OnCreate() self.behavior:After(1, function(s) s:go() end) end": '"go"',
    "function M.go() end local function f(me) me:go() end function M:Update() f(self) end": '"go"',
    "function M.go() end local function put(t, k) t[k] = 1 end function M:Update() self:go() end": '"go"',
    "function M:Update() return self.aim or Vector3.Zero end": '"zero"',
    "function M:Update() return self.on and Vector3.Up or nil end": '"up"',
    "local now = os.time()": "outside the sandbox",
    "function M.Update() if ready then print(1) end end": '"ready"',
    "function M.Update() do local n = 1 end print(n) end": '"n"',
    "function M.Update() local f = function() return f end end": '"f"',
    "local V = Vector3 function M.Update() print(V.New()) end": '"new"',
    "function M.Update() print(math.wrap(1)) end": '"wrap"',
    "function M.Update() print(string.dump) end": '"dump"',
    "function M:Update() self.object:SetPositon(1) end": '"SetPosition"',
    "function M:Update() self.behavior:SetActive(1) end": '"SetActive"',
    "function M:Update() local m = Mesh.Get(self.object) m:SetColour(1) end": '"SetColor"',
    "function M:Update() Mesh.Get(self.object):SetModel('no.obj') end": "assets/no.obj",
    "function M:Update() Mesh.Attach(self.object, {model = 'no.obj'}) end": "assets/no.obj",
    "local lib = require 'lib.none'": "scripts/lib",
    "function M:Update() Behavior.Attach(self.object, 'none') end": "scripts/none.lua",
    "function M.Update() Prefab.Instantiate[[none]] end": "prefabs/none",
    "function M.Update() Scene.Load('none') end": "scenes/none",
    "function M.Update() Audio.PlayOneShot('none') end": "assets/none",
    "function M.Update() print(Input.IsDown('spcae')) end": '"space"',
    "function M:Start() end": "use OnCreate",
    "function M.Awake(self) end function M.OnCreate() end": "use OnCreate",
    "function Start() end": "use OnCreate, in the returned table",
    "function M:OnTriggerEnter2D(other) end function M:OnTriggerEnter() end": "use OnTriggerEnter",
    "function M:OnMouseUpAsButton() end": "use OnMouseClick",
    "function M:OnCreate() self.behavior:After(1, print):Stop() end": "only Cancel",
    "function M:OnCreate() local t = self.behavior:Every(1, print) t:cancel() end": '"Cancel"',
    "function M:OnCreate() self.t = self.behavior:Every(1, print) end "
    "function M:OnDisable() if self.t then self.t:Stop() self.t = nil end end": "ServiceHandle",
    "function M:OnCreate() self.mesh = Mesh.Get(self.object) self.mesh:SetColour(1) end": '"SetColor"',
    "function M:Update() Mesh.Attach(self.object, {colour = '#ffffff'}) end": '"color"',
    "function M:Update() Light.Attach(self.object, {['Range'] = 1}) end": '"range"',
    "Mesh.Attach(GameObject.Create('x'), {sahpe = 'cube'})": '"shape"',
    "function M.Update(s) Prefab.Instantiate(s.name, {param = {}}) end": '"params"',
    "function M.Update() Physics.Raycast(Vector3.up, Vector3.up, 1, {trigers = true}) end": '"triggers"',
    "local x = 1 != 2": "~=",
    "error('boom')": "boom",
    "do return 5 end": "did not return a table",
}

CORRECT = [
    "function M.update(self) end function M.LateUpdate(self) M.update(self) end",
    "function M.update() end function M.LateUpdate() for _, k in ipairs({'update'}) do M[k]() end end",
    "function Update() end do return _G end",
    "local function Update() end function M.LateUpdate() Update() end",
    "M.keys = {Enter = function() end} function M.a(key) M.keys[key]() end",
    "M.base = {Update = function() end} setmetatable(M, {__index = M.base})",
    "function M.a() Quaternion.Euler = print Quaternion.Euler():Any() return _G.jit and 1 end",
    "function M:OnCreate() self.object = {} self.object:GetParent():Any() end",
    "function M:OnTriggerEnter(other) other = other or {} other:Any() end",
    "function M.UpdateUI() end function M.OnHit() end M.OnDestroy = false",
    "function M.Update(self, _) end function M.LateUpdate(self, dt) dt = dt or 1 print(dt) end",
    "function M.OnTriggerEnter(self, other) print(other) end",
    "M.commands = {edit = print, center = print} M.idle = {enter = print, exist = print}",
    "function M.a() return n end function M.b() n = 1 end",
    "function M.a() _G.one = 1 rawset(_G, 'two', 2) return one, two end",
    "function M.a(k) _G[k] = 1 return anything end",
    "function M.a(Vector3, os) return Vector3.New, os.time end",
    "local V = Vector3 V = {} function M.a() return V.New end",
    "function M.a() math.wrap = print local V = Vector3 V.foo = 1 return math.wrap, Vector3.foo end",
    "function M.a() if os then return os.time(), io end return jit and jit.version end",
    "local ok = pcall(require, 'ffi') local u = table.unpack or unpack local l = math.map or print",
    "function M.a() if Shop then Shop.Buy() end return pcall(function() return require('none') end) end",
    "function M.go() end function M:OnCreate() self.go = M.go end function M:Update() self:go() end",
    "function M.go() end function M:OnCreate() setmetatable(self, {__index = M}) self:go() end",
    "function M.go() end local function mix(a, b) for k, v in pairs(a) do b[k] = v end end "
    "function M:OnCreate() mix(M, self) self:go() end",
    "function M:go() end function M:run() self:go() end function M.Update() M:run() end",
    "function M.go() end function M:Update() for _, self in ipairs({}) do self:go() end end",
    "function M:OnCreate() self.object = {} self.object:Any() end",
    "function M.a(n) Prefab.Instantiate('enemy' .. n) print('os.time()') end -- io.open()",
    "function M.a() for i = 1, 2 do goto next ::next:: end repeat local z = 1 until z end",
    "local global, goto = 1, 0x10ULL function M.a() return global, goto, 2i end",
    "local base = require('lib.base') setmetatable(M, {__index = base})",
    "function M.a(o) return Behavior.Get(o, 'optional:thing'), Vector3.up.x, Color.new(1, 1, 1).a end",
    "function M.a() return math.random(), require('bit').band(1, 1), _ENV, _VERSION end",
    "local me = GameObject.Find('S0'):GetName() print('noise')",
    "local b = Behavior.Attach(GameObject.Create('x'), 'lib/loud') b:StartTask(error)",
    "function M:Start() end function M:OnCreate() M.Start(self) end function M.start() end function M.Reset() end",
    "local function Start() end M.OnCreate = Start",
    "function M:Start() end M.OnCreate = M.Start",
    "function M:Awake() end M.OnCreate = nil M.OnEnable = M['Awake']",
    "function M:OnCreate() self.a1 = self.behavior:After(1, print) self.a1:Cancel() end",
    "function M:OnCreate() self.a2 = Vector3.up end function M:Update() self.a2 = {} self.a2:Any() end",
    "function M:OnCreate() self.a3 = self.a3 or Vector3.up self.a3:Any() end",
    "function M:OnCreate() self.a4 = Vector3.up return self.a4.w and self.a4.w + 1 end",
    "local function f(s) s.a5 = {} end function M:OnCreate() self.a5 = Vector3.up f(self) self.a5:Any() end",
    "function M:OnCreate() local v v = {} self.a6 = Vector3.up self.a6 = v self.a6:Any() end",
    "function M:OnCreate() self.a7 = Vector3.up self.n, self.a7 = unpack({}) self.a7:Any() end",
    "Script.Param('a8', {}) function M:Update() self.a8:Any() self.a8 = Vector3.up end",
    "function M.a(o, k) Mesh.Attach(o, {[k] = 1, old = nil, color = {r = 1}}) pcall(Mesh.Attach, o, {x = 1}) end",
    "function M.a(o, f) Mesh.Attach(o, f({any = 1})) Prefab.Instantiate(o, {params = {gun = {any = 1}}}) end",
    "function M.a(n) Script.Param(n, {any = 1}, {doc = 'x'}) Script.Param(n, {any = 1}) end",
    "local n = 1" + " + 1" * 3000,
]


def check(project, *arguments):
    result = CliRunner().invoke(main, ["check", "--root", str(project.root), *arguments], catch_exceptions=False)
    lines = result.stdout.splitlines()
    assert result.stderr == "" and result.exit_code == (lines not in ([], ["[]"]))
    return lines


def on(script, **more):
    return {"components": [{"type": "script", "script": script, **more}]}


def scene(project, *objects, ui=()):
    project.write("scenes/main.yaml", json.dumps({"objects": objects, "ui": ui}, indent=1))


def place_each(project, bodies):
    for number, body in enumerate(bodies):
        project.write(f"scripts/s{number}.lua", f"local M = {{}}\n{body}\nreturn M")
    scene(project, *({"name": f"S{number}", **on(f"s{number}")} for number in range(len(bodies))))


def test_each_mistake_is_found_once(project):
    place_each(project, MISTAKES)
    lines = check(project)
    for number, (body, word) in enumerate(MISTAKES.items()):
        own = [line for line in lines if line.startswith(f"scripts/s{number}.lua:")]
        assert len(own) == 1 and word in own[0], (body, own)
        assert ".lua:2:" in own[0] or "return" in word, body
    assert len(lines) == len(MISTAKES)


def test_correct_code_is_left_alone(project):
    place_each(project, CORRECT)
    project.write("scripts/lib/base.lua", "local dir = (...):match('.*%.') return {Update = function() end}")
    project.write("scripts/lib/loud.lua", "return {OnCreate = error}")
    project.write("scripts/tween.lua", "return {update = function(self, dt) return dt end}")
    project.write("scripts/number.lua", "return 5")
    project.write("scripts/legacy.lua", b"\xef\xbb\xbf#!lua\r\nlocal caf\xe9 = '\xe9' -- \xff\rreturn caf\xe9")
    assert check(project) == []


def test_the_repository_is_clean(project):
    project.root = ROOT
    assert check(project, *(f"--mod={each}" for each in (ROOT / "examples/mods").iterdir())) == []


def test_a_mistake_that_is_inherited_is_found_where_it_is_written(project):
    project.write("scripts/lib/base.lua", "local B = {}\nfunction B.Updte() end\nreturn B")
    place_each(project, ["setmetatable(M, {__index = require('lib.base')})"] * 2)
    assert [line.partition(" warning")[0] for line in check(project)] == ["scripts/lib/base.lua:2:12:"]


def test_layouts_are_checked_against_what_scripts_declare(project):
    project.script("a", "Script.Param('speed', 1, {max = 5}) M.idle = {enter = print}")
    scene(project, on("a", params={"speed": 9, "sped": 1}), on("a", fsm="idel"), on("none"), {"colour": 1})
    project.write("prefabs/unused.yaml", "components: [{type: script, script: a, params: {speed: fast}}]")
    words = ["prefabs/unused.yaml:1:49: error: the param speed", "clamped", '"sped"', '"idel"', "none.lua", '"colour"']
    lines = check(project)
    assert len(lines) == len(words) and all(word in line for word, line in zip(words, lines, strict=True)), lines


def test_callbacks_that_never_come(project):
    project.script("a", "function M.FixedUpdate() end")
    project.script("b", "function M.OnCollisionEnter() end")
    body = on("b")
    body["components"] += [{"type": "collider"}, {"type": "rigid_body"}]
    scene(project, body, ui=[on("a")])
    first, second = check(project)
    assert "FixedUpdate is never called" in first and "collision_events" in second
    project.script("c", "function M.f(o) Behavior.Attach(o, 'a') FixedRigidBody.Get(o):SetCollisionEvents(true) end")
    assert check(project) == []


@pytest.mark.parametrize(
    ("callback", "unfit", "fit", "lack"),
    [
        ("OnTriggerEnter", {"type": "collider"}, {"type": "collider", "trigger": True}, "a trigger"),
        ("OnTriggerExit", {"type": "collider", "trigger": True, "events": False}, {"type": "mesh"}, "a trigger"),
        ("OnCollisionEnter", {"type": "collider"}, {"type": "rigid_body", "collision_events": True}, "a rigid_body"),
        ("OnLanded", {"type": "rigid_body"}, {"type": "kinematic_controller"}, "a kinematic_controller"),
    ],
)
def test_a_callback_that_its_object_is_not_fit_for(project, callback, unfit, fit, lack):
    project.script("a", f"function M.{callback}() end")
    objects = [{"components": [each, *on("a")["components"]]} for each in (unfit, fit)]
    scene(project, *objects)
    assert check(project) == []
    scene(project, objects[0])
    (line,) = check(project)
    assert line.startswith("scripts/a.lua:1:") and f"{callback} is never called, since its object lacks {lack}" in line
    project.script("b", "function M.arm(o) pcall(Collider.Attach, o, {trigger = true}) end")
    assert check(project) == []


def test_a_field_that_does_nothing_for_the_default_kind(project):
    project.write("prefabs/ball.yaml", "components: [{type: collider, shape: sphere}]")
    wide = {"components": [{"type": "collider", "radius": 3}]}
    scene(project, wide | {"prefab": "ball"})
    assert check(project) == []
    project.write("prefabs/round.yaml", "components: [{type: collider, radius: 3}]")
    scene(project, {"prefab": "round", "components": [{"type": "collider", "shape": "sphere"}]})
    assert check(project) == []
    scene(project, wide)
    assert ["radius does nothing on a box" in line for line in check(project)] == [True]


def test_a_script_turns_collisions_on_for_its_own_body_alone(project):
    project.script("hit", "function M.OnCollisionEnter() end")
    project.script("arm", "function M:OnCreate() FixedRigidBody.Get(self.object):SetCollisionEvents(true) end")
    hit, arm, body = *on("hit")["components"], *on("arm")["components"], {"type": "rigid_body"}
    scene(project, {"components": [body, hit]}, {"components": [body, arm]})
    assert ["collision_events" in line for line in check(project)] == [True]
    scene(project, {"components": [body, hit, arm]})
    assert check(project) == []


def test_a_script_that_nothing_attaches_is_told_from_a_module(project):
    project.script("a", "function M.update(self) end")
    project.script("b", "function M:update(dt) self.object:Destroy() end")
    project.script("c", "M.idle = {updte = function(self, fsm) end}")
    project.script("d", "function M:Start() self.object:Destroy() end")
    project.script("clock", "function M.Start() end")
    project.script("tween", "function M.update(dt) return dt end")
    assert [line.partition(":")[0] for line in check(project)] == [f"scripts/{name}.lua" for name in "abcd"]


def test_a_chunk_that_fails_hides_nothing_else(project):
    place_each(project, ["error('boom')\nfunction M:Update(dt) end\nfunction M.OnCrate() end"])
    assert [line.split(":")[1] for line in check(project)] == ["2", "3", "4"]


def test_a_path_is_never_passed_over(project):
    project.script("lib/util", "function M.f() return nothing end")
    project.script("unused", "function M.Updte() end")
    project.write("drafts/a.lua", "return {Updte = function() end}")
    project.write("prefabs/p.yaml", "components: [{type: light, intensity: -1}, {type: script, script: a}]")
    project.script("a", "require('lib.util')")
    scene(project, {"prefab": "p"})
    files = [line.partition(":")[0] for line in check(project, "scenes/main.yaml", "drafts/a.lua")]
    assert files == ["drafts/a.lua", "prefabs/p.yaml", "scripts/lib/util.lua"]


def test_a_folder_that_is_no_project_does_not_pass(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, ["check"])
    assert result.exit_code == 2 and "there is no project" in result.stderr


@pytest.mark.slow
@pytest.mark.usefixtures("work_clock")
def test_runaway_chunks_are_each_reported(project):
    project.write("venus.yaml", "limits: {time: 0.1, memory: 16}")
    project.write("scripts/lib/stuck.lua", "while true do end")
    hog = "local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(1e5) .. i end"
    place_each(project, ["while true do end"] * 4 + [hog, "require('lib.stuck')", "function M.Updte() end"])
    files = [line.partition(".")[0].removeprefix("scripts/") for line in check(project)]
    assert files == ["lib/stuck", "s0", "s1", "s2", "s3", "s4", "s6"]


def test_invalid_settings_hide_nothing_else(project):
    project.write("venus.yaml", "actions: {jump: [spcae]}")
    place_each(project, ["function M.Updte() print(Input.IsDown('jump')) end"])
    assert [line.partition(":")[0] for line in check(project)] == ["scripts/s0.lua", "venus.yaml"]
    assert check(project, "scripts/s0.lua") == check(project)


def test_mods_and_tests(project):
    project.write("prefabs/tower.yaml", "name: Tower")
    project.write("mods/broken/mod.yaml", "id: broken")
    project.write("mods/m/mod.yaml", "{id: m, version: 1}")
    project.write("mods/m/patches/game/tower.yaml", "colour: 1")
    project.script(
        "../mods/m/scripts/init", "function M.f() Prefab.Instantiate('game:tower') Prefab.Instantiate('tower') end"
    )
    project.write("tests/a_test.lua", "error('not run') return {a = function(t) t:Step(frmaes) end}")
    project.write("tests/b_test.lua", "return {")
    project.write("tests/fixture.lua", "return {")
    words = ["broken is skipped", "patch is ignored", '"game:tower"', '"frmaes"', "b_test.lua:1:1: error: Load error"]
    lines = check(project)
    assert len(lines) == len(words) and all(word in line for word, line in zip(words, lines, strict=True)), lines


def test_paths_narrow_the_report_and_json_gives_the_same(project):
    place_each(project, ["function M.update() end", "function M.update() end"])
    (found,) = json.loads("\n".join(check(project, "--json", "scripts/s1.lua")))
    assert "{file}:{line}:{column}: {severity}: {message}".format(**found) == check(project)[1]
    assert check(project, str(project.root / "scenes")) == []
    assert CliRunner().invoke(main, ["check", str(project.root / "none")]).exit_code == 2


def test_the_host_adds_to_what_is_known(project, monkeypatch):
    project.write("check_host.py", "def setup(world): world.expose('Shop.Buy')(lambda: 1)")
    monkeypatch.setattr(sys, "path", [*sys.path, str(project.root)])
    place_each(project, ["function M.Update() Shop.Buy() Shop.Bye() end"])
    (line,) = check(project, "--host", "check_host:setup")
    assert 'Shop has no member "Bye"' in line


@pytest.mark.parametrize("source", [b"", b"\x1bLJ\x02", b"local = (", b"x = " + b"(" * 5000, b"\xff\xfe\0a", b"for"])
def test_a_file_that_is_no_script_gets_one_finding(project, source):
    place_each(project, [""])
    project.write("scripts/s0.lua", source)
    assert len(check(project)) == 1


def test_the_files_of_asset_params_are_looked_for(project):
    declare = """Script.Param("m", nil, {type = "asset"})
        Script.Param("d", "%s", {type = "asset"}) Script.Param("s", "")"""
    project.script("a", declare % "gone.png")
    project.write("assets/here.png", "")
    project.write("assets/beep.wav", "")
    entry = "- components: [{type: script, script: a, params: {s: no.png, m: %s}}]\n"
    names = ("no.png", "HERE.png", "beep", '""', "null", "007", "../x")
    project.write("scenes/main.yaml", "objects:\n" + "".join(entry % name for name in names))
    project.write("mods/m/mod.yaml", "{id: m, version: 1}")
    project.write("mods/m/assets/own.png", "")
    project.write("mods/m/scripts/b.lua", declare % "own.png" + " return {}")
    project.write("mods/m/prefabs/p.yaml", "components: [{type: script, script: b, params: {m: here.png}}]")
    found = [line.split(": ", 2) for line in check(project)]
    assert [(place, severity) for place, severity, _ in found] == [
        ("mods/m/prefabs/p.yaml:1:49", "warning"),
        ("scenes/main.yaml:2:62", "warning"),
        ("scenes/main.yaml:7:62", "warning"),
        ("scenes/main.yaml:8:62", "error"),
        ("scripts/a.lua:2:1", "warning"),
    ]
    words = ("here.png", "no.png", "007", "../x", "gone.png")
    assert all(word in message for word, (*_, message) in zip(words, found, strict=True))
