"""`Ask`, `Handle` and transactions, offline, where they work as they do on a server."""

import pytest
from cli_rig import invoke
from hypothesis import given, settings
from hypothesis import strategies as st
from network_rig import heard

import venus

ASKER = """
    local function answered(self, result, failure) Events.Emit("answer", failure or result) end
    function M.OnCreate(self)
      self.behavior:Subscribe("ask", function(self, name, ...)
        self.last = self.behavior:Ask(GameObject.Find("/Shop"), name, {...}, answered)
      end)
    end
"""
SCENE = """
    objects:
      - {name: Asker, components: [{type: script, script: asker}]}
      - name: Shop
        components:
          [{type: script, script: shop}, {type: light}, {type: mesh}, {type: collider},
           {type: rigid_body, gravity_scale: 0}]
      - {name: Bank, components: [{type: script, script: bank}]}
    ui:
      - {name: Sign, components: [{type: text, text: open}, {type: slider, min: 0, max: 10, value: 8}]}
"""


class Shop:
    """`body` is that of the handler "go", and begins on line 1."""

    def __init__(self, project, body, top="", **options):
        self.project = project
        project.script("asker", ASKER)
        project.script("bank", "function M.OnCreate(self) self.vault = {gold = 5} end")
        self.write(body, top)
        self.world = project.load(SCENE, **options)
        self.answers = heard(self.world, "answer")

    def write(self, body, top=""):
        self.project.script("shop", f"""{top} local function go(self, player, a, b) {body} end
            function M.OnCreate(self)
              self.count, self.stock = 0, {{swords = {{3}}, at = Vector3.new(1, 2, 3)}}
              self.handler = self.behavior:Handle("go", go)
            end""")  # fmt: skip

    def ask(self, *arguments, name="go"):
        self.world.emit("ask", name, *arguments)
        self.world.step()
        return self.answers.pop()[0]

    @property
    def state(self):
        return self.world.find("/Shop").behavior("shop").state


def test_the_answer_comes_in_a_later_frame_with_a_copy(project):
    shop = Shop(project, "self.count = self.count + a.n return {player, self.count, b}")
    shop.world.emit("ask", "go", {"n": 2}, "b")
    assert (shop.answers, shop.state["count"]) == ([], 0)
    shop.world.step()
    assert shop.answers == [([1, 2, "b"],)]
    assert shop.ask(name="stop") == "unknown"


@pytest.mark.parametrize("ending", ['Net.Reject("no")', 'error("no")'])
def test_all_that_it_may_change_is_undone(game, ending):
    shop = Shop(game, f"""
        local sign, light = UIObject.Find("Sign"), Light.Get(self.object)
        local bank = Behavior.Get(GameObject.Find("Bank"), "bank")
        if a then
          return {{self.stock == self.same, getmetatable(self.stock) == self.meta, self.stock.at.x, self.added == nil,
            self.stock.swords[1], next(self.keyed).n, bank:GetSelf().vault.gold,
            Text.Get(sign):GetText(), Slider.Get(sign):GetValue(), sign:GetLocalPosition().x, light:GetIntensity(),
            self.object:GetPosition(), self.object:GetLocalScale(), self.object:GetForward(),
            Mesh.Get(self.object):GetShape(), FixedRigidBody.Get(self.object):GetVelocity()}}
        elseif b then
          self.meta, self.same, self.keyed, self.stock.loop = {{}}, self.stock, {{[{{n = 1}}] = true}}, self
          setmetatable(self.stock, self.meta)
          return 0
        end
        calls = calls + 1
        self.stock.at.x, self.stock.swords[1], self.added, next(self.keyed).n = 9, nil, 1, 2
        setmetatable(self.stock, {{__metatable = false}})
        self.stock = {{}}
        bank:GetSelf().vault.gold = 0
        Text.Get(sign):SetText("shut") Slider.Get(sign):SetMax(2) sign:SetLocalPosition(Vector2.new(5, 5))
        light:SetIntensity(7) light:SetIntensity(8) Mesh.Get(self.object):SetShape("sphere")
        FixedRigidBody.Get(self.object):SetVelocity(Vector3.up)
        self.object:Translate(Vector3.up) self.object:SetLocalScale(Vector3.one * 2) self.object:LookAt(Vector3.right)
        Events.Emit("sold") Events.Send(self.object, "sold") Net.Emit("sold") Net.EmitTo(1, "sold")
        Net.OnCommit(function() Events.Emit("sold") end)
        print(calls, math.random())
        {ending}""", top="local calls = 0")  # fmt: skip
    sold = heard(shop.world, "sold")
    shop.ask(False, True)
    before = shop.ask(True)
    assert [shop.ask() for _ in range(4)] == 4 * ["no" if "Reject" in ending else "failed"]
    assert shop.ask(True) == before and before[:4] == [True, True, 1, True] and not sold
    counts, draws = zip(*map(str.split, game.printed()), strict=True)
    assert counts == ("1", "2", "3", "4") and len(set(draws)) == 1
    assert [error.line for error in shop.world.errors] == ([] if "Reject" in ending else 4 * [27])


def test_a_field_that_restarts_something_does_so_only_on_commit(project):
    top = "function M.OnEnable(self) Joint.Attach(self.object, {kind = 'hinge'}) end"
    body = """
        if a then Joint.Get(self.object):SetKind("fixed") end
        if b then Net.Reject("no") end
        return 1"""
    shops = [Shop(project, body, top=top, deterministic=True) for _ in range(2)]
    for shop, changes in zip(shops, (True, False), strict=True):
        shop.world.step(frames=5)
        shop.world.find("/Shop").patch({"rigid_body": {"angular_velocity": (0, 2, 0)}})
        shop.world.step(frames=5)
        assert shop.ask(changes, True) == "no"
    assert shops[0].world.hash() == shops[1].world.hash()
    assert shops[0].ask(True) == 1
    shops[0].world.step(frames=30)
    spin = shops[0].world.find("/Shop").get()["rigid_body"]["angular_velocity"]
    assert tuple(spin) == pytest.approx((0, 0, 0), abs=0.01)


@pytest.mark.parametrize(
    ("keep", "vault"),
    [
        ("held = bank", "held.vault"),
        ("held = bank.vault", "held"),
        ("cache[1] = {bank}", "cache[1][1].vault"),
        ("Purses = {bank.vault}", "Purses[1]"),
        ("setmetatable(self.stock, {__index = function() return bank end})", "self.stock.bank.vault"),
    ],
)
def test_a_self_that_was_got_earlier_is_undone_too(project, keep, vault):
    top = f"""local held, cache = nil, {{calls = 0}}
        local function pay(self)
          local vault = {vault}
          vault.gold, vault.at.x, cache.calls = vault.gold - 1, vault.at.x + 1, cache.calls + 1
          return {{vault.gold, vault.at.x, cache.calls}}
        end
        function M.Update(self)
          local bank = Behavior.Get(GameObject.Find("Bank"), "bank"):GetSelf()
          bank.vault.at = bank.vault.at or Vector3.new(0, 0, 0)
          {keep}
        end"""
    shop = Shop(project, "local left = pay(self) if a then Net.Reject('no') end return left", top=top)
    shop.world.step()
    assert [shop.ask(), shop.ask(True), shop.ask()] == [[4, 1, 1], "no", [3, 2, 3]]


def test_only_a_commit_writes_a_widgets_setting(project):
    body = """local slider = Slider.Get(UIObject.Find("Sign"))
        if a then slider:SetValue(a) end
        if b then Net.Reject("no") end
        return {slider:GetValue(), Prefs.Get("volume") or "unset"}"""
    shop = Shop(project, body)
    shop.world.find("Sign").patch({"slider": {"pref": "volume"}})
    assert shop.ask(3, True) == "no"
    shop.world.step()
    assert [shop.ask(), shop.ask(99)[0]] == [[8, "unset"], 10]
    shop.world.step()
    assert shop.ask() == [10, 10]


def test_an_undone_move_is_no_move_and_physics_forgets_it(project):
    shop = Shop(project, """
        if a then return Physics.Raycast(Vector3.new(0, 0, 5), Vector3.forward) ~= nil end
        self.object:SetPosition(Vector3.new(50, 0, 0))
        if b then assert(not Physics.Raycast(Vector3.new(0, 0, 5), Vector3.forward)) end
        Net.Reject("no")""", top="function M.OnTransformChanged() print('moved') end")  # fmt: skip
    shop.world.step(frames=90)
    project.printed()
    assert (shop.ask(), project.printed()) == ("no", [])
    assert (shop.ask(False, True), shop.ask(True)) == ("no", True)


def test_events_and_other_changes_follow_the_commit_in_order(project):
    shop = Shop(project, """
        Events.Emit("log", 1)
        Net.OnCommit(function(self) GameObject.Create("Sword") Events.Emit("log", self.count) end)
        for _ = 1, 3 do Net.OnCommit(function() error("late") end) end
        Net.Emit("log", 3)
        self.count = 2
        return "sold" """)  # fmt: skip
    log = heard(shop.world, "log")
    assert [shop.ask(), shop.ask()] == ["sold", "sold"]
    assert log == 2 * [(1,), (2,), (3,)] and shop.world.find("/Sword")
    assert {(error.message, error.line) for error in shop.world.errors} == {("late", 4)}


def test_every_field_of_every_component_can_be_undone(project):
    pairs = [
        (kind.lua_class, name.title().replace("_", ""))
        for kind in project.world()._engine.game.graph.observers
        for name in kind.fields
    ]
    calls = "".join(f"print(select(2, pcall({kind}.Set{name}))) " for kind, name in pairs)
    assert Shop(project, calls + "return 1").ask() == 1
    said = project.printed()
    assert len(said) == len(pairs) > 100 and [each for each in said if "OnCommit" in each] == []


CHANGES = """
    GameObject.Create("x") | create("x") | destroy(self.object) | self.object:SetActive(false) | self.object:AddTag("x")
    self.behavior:After(1, print) | self.behavior:CancelAll() | self.handler:Cancel() | Light.Detach(self.object)
    Camera.Attach(self.object) | Prefs.Set("x", 1) | Time.SetPaused(true) | Scene.Load("main") | Application.Quit()
    FixedRigidBody.Get(self.object):AddForce(Vector3.up) | Task.Wait(1)
    self.behavior:Ask(self.object, "go", {}, print)
    UIObject.Find("Sign"):SetZ(3) | Net.Kick(1) | Audio.PlayOneShot("x") | Prefab.Instantiate("x") | Save.Write("x")
"""


def test_any_other_change_raises_however_it_is_reached(game):
    changes = [each.strip() for line in CHANGES.strip().splitlines() for each in line.split("|")]
    top = """local create, destroy = GameObject.Create, GameObject.Destroy
        local function hot(o) for i = 1, 500 do FixedRigidBody.Get(o):AddForce(Vector3.zero) end end
        function M.Update(self) hot(self.object) end"""
    cases = "".join(f"if a == {i} then {each} end " for i, each in enumerate([*changes, "hot(self.object)"]))
    shop = Shop(game, cases, top=top)
    shop.world.step(frames=5)
    assert {shop.ask(i) for i in range(len(changes) + 1)} == {"failed"}
    assert [error.message for error in shop.world.errors if "Net.OnCommit" not in error.message] == []
    assert shop.world.errors[0].message.startswith("GameObject.Create: ") and shop.world.errors[0].line == 3


@pytest.mark.parametrize(
    "swallow",
    [
        "pcall(Net.Reject, 'no')",
        "xpcall(Net.Reject, Net.Reject, 'no')",
        "coroutine.resume(coroutine.create(Net.Reject), 'no')",
    ],
)
def test_nothing_catches_a_rejection(project, swallow):
    shop = Shop(project, f"self.count = 1 {swallow} print('on') return 1")
    assert (shop.ask(), shop.state["count"], project.printed(), shop.world.errors) == ("no", 0, [], [])


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("while true do end", "time limit"),
        ("Net.OnCommit(print) while true do pcall(function() while true do end end) end", "time limit"),
        ("local s = ('x'):rep(2^30)", "memory limit"),
        ("for i = 1, 1e9 do self.stock[i] = ('x'):rep(1e5) .. i end", "memory limit"),
        ("coroutine.yield()", "cannot yield"),
        ("do return print end", "result cannot be sent"),
    ],
)
def test_one_that_cannot_finish_is_undone_and_its_script_goes_on(project, body, words):
    limits = venus.Limits(time=0.05) if "time" in words else venus.Limits(memory=16, time=30, phase_time=30)
    shop = Shop(project, f"self.count = self.count + 1 if a then {body} end return self.count", limits=limits)
    assert [shop.ask(), shop.ask(True), shop.ask()] == [1, "failed", 2]
    (error,) = shop.world.errors
    assert words in error.message and error.script == "scripts/shop.lua"


def test_a_mod_answers_for_the_time_that_its_requests_take(project):
    project.write("mods/spam/mod.yaml", "{id: spam, version: 1.0}")
    project.write("mods/spam/scripts/init.lua", """
        return {Update = function(self) self.behavior:Ask(GameObject.Find("/Shop"), "go", {true}, print) end}
    """)  # fmt: skip
    shop = Shop(project, "while a do end return 1", limits=venus.Limits(time=0.05))
    shop.world.step(frames=10)
    assert shop.ask() == 1
    assert len(shop.world.errors) == 2 and "init.lua is halted" in shop.world.errors[1].message


def test_a_mods_handler_on_the_games_behavior_is_on_its_own_account(project):
    project.write("mods/slow/mod.yaml", "{id: slow, version: 1.0}")
    project.write("mods/slow/scripts/init.lua", """
        return {Update = function()
          Behavior.Get(GameObject.Find("/Shop"), "game:shop"):Handle("extra", function() while true do end end)
        end}
    """)  # fmt: skip
    shop = Shop(project, "return 1", limits=venus.Limits(time=0.05))
    shop.world.step()
    assert [shop.ask(name="extra"), shop.ask(name="extra"), shop.ask()] == ["failed", "unknown", 1]
    assert {error.mod for error in shop.world.errors} == {"slow"}


def test_check_finds_a_slip_in_a_requests_name(project):
    project.script("a", """function M.OnCreate(self)
      self.behavior:Handle("purchase", print)
      self.behavior:Ask(self.object, "purchse", {}, print)
    end""")  # fmt: skip
    project.write("scenes/main.yaml", "objects: [{components: [{type: script, script: a}]}]")
    done = invoke(project.root, "check")
    assert 'nothing handles the request "purchse"; did you mean "purchase"?' in done.stdout + done.stderr


def test_the_host_is_asked_first(project):
    shop, asked = Shop(project, "return a"), []
    shop.world.net.authorize = lambda *given: asked.append(given) or 1 / given[3][0] > 0
    assert [shop.ask(1), shop.ask(-1), shop.ask(0), shop.ask(name="other")] == [1, "forbidden", "failed", "unknown"]
    assert asked[0] == (1, shop.world.find("/Shop"), "go", [1]) and len(asked) == 3
    assert "ZeroDivisionError" in shop.world.errors[0].message


def test_both_are_services(project):
    shop = Shop(project, "self.count = self.count + 1 return self.count")
    world, asker = shop.world, shop.world.find("/Asker").behavior("asker")
    world.emit("ask", "go")
    asker.enabled = False
    world.step(frames=3)
    assert (shop.state["count"], shop.answers) == (1, [])
    asker.enabled = True
    world.step()
    assert shop.answers == [(1,)]
    world.find("/Shop").active = False
    assert shop.ask() == "unknown"
    world.find("/Shop").active = True
    world.emit("ask", "go")
    world.find("/Asker").destroy()
    world.step(frames=2)
    assert (shop.state["count"], shop.answers) == (2, [(1,)])


def test_both_outlast_a_save_and_an_edit(project, tmp_path):
    shop = Shop(project, "self.count = self.count + a return self.count", top="local create = GameObject.Create")
    shop.world.emit("ask", "go", 5)
    shop.world.save(tmp_path / "save")
    digest = shop.world.hash()
    shop.world.step()
    shop.world.restore(tmp_path / "save")
    assert shop.world.hash() == digest
    shop.write("self.count = self.count + 2 * a return self.count", top="local create = GameObject.Create")
    assert shop.world.reload("shop")
    shop.world.step(frames=2)
    assert shop.answers == [(5,), (10,)] and not shop.world.errors


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ('for i = 1, 33 do b:Ask(o, "x", {}, print) end', "32 requests outstanding"),
        ('b:Ask(o, "x", {0/0}, print)', "NaN"),
        ('b:Ask(o, "x", {("x"):rep(16370)}, print)', "16 KB"),
        ('local t = {} t[1] = t b:Ask(o, "x", {t}, print)', "16 levels"),
        ('b:Ask(o, "x", {n = 1}, print)', "list of up to"),
        ('b:Ask(o, ("x"):rep(300), {}, print)', "200 bytes"),
        ('b:Handle("x", print, {durabel = true})', 'did you mean "durable"'),
        ('Net.Reject("x")', "only for a handler"),
        ("Net.OnCommit(print)", "only for a handler"),
    ],
)
def test_a_mistake_is_raised_at_its_line(project, call, words):
    error = project.lua_error(f"local b, o = self.behavior, self.object\n{call}")
    assert words in error.message and error.line == 2


def test_any_changes_to_any_tables_are_undone(project):
    shop = Shop(project, """
        local all = self.all or {self}
        self.all = all
        local function shape()
          local index, out = {}, {}
          for i, t in ipairs(all) do index[t] = i end
          for i, t in ipairs(all) do
            out[i] = {index[getmetatable(t) or 0] or 0}
            for key = 1, 4 do out[i][key + 1] = index[rawget(t, key) or 0] or rawget(t, key) or false end
          end
          return out
        end
        for _, step in ipairs(a) do
          local t, other, verb = all[step[1] % #all + 1], all[step[2] % #all + 1], step[3]
          if verb == 0 then all[#all + 1] = {} elseif verb == 1 then setmetatable(t, other)
          else t[step[2] % 4 + 1] = verb == 2 and other or verb == 3 and "x" or nil end
        end
        if b then Net.Reject("no") end
        return shape()""")  # fmt: skip
    steps = st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9), st.integers(0, 4)), max_size=12)

    @settings(max_examples=40)
    @given(steps, steps)
    def check(kept, undone):
        before = shop.ask(kept)
        assert isinstance(before, list)
        assert (shop.ask(undone, True), shop.ask([])) == ("no", before)

    check()
