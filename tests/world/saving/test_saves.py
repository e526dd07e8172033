"""world.save and world.restore, with the scripts as they were."""

import pytest
from fuzz import waiting
from hypothesis import given
from hypothesis import strategies as st

import venus


@pytest.fixture
def again(game):
    """Saves a world and restores that into a new one, which it gives. Their hashes must agree."""

    def again(world, **options):
        world.save(game.root / "a.save")
        other = game.world(deterministic=True, **options)
        other.restore(game.root / "a.save")
        assert other.hash() == world.hash()
        return other

    return again


def start(game, **scripts):
    for name, body in scripts.items():
        game.script(name, body)
    return game.start({name.upper(): name for name in scripts}, deterministic=True)


def goes_on_alike(game, again, world, frames=3):
    """What both print over the next frames."""
    other = again(world)
    game.printed()
    world.step(frames=frames)
    first = game.printed()
    other.step(frames=frames)
    assert (game.printed(), other.hash(), other.errors) == (first, world.hash(), [])
    return first


def test_values_keep_their_identity_and_their_bits(game, again, caplog):
    world = start(
        game,
        a=r"""
        function M.OnCreate(self)
          local shared, v = { n = 1 }, Vector3.new(1, 0 / 0, -1 / 0)
          self.one, self.two, self.v, self.same_v, self.me = shared, shared, v, v, self
          self.odd = { 0 / 0, -1 / math.huge, 1 / 0, 2 ^ 63, 0.1, "\255\0", false, [0] = 1, [10] = 2, [1.5] = 3 }
          self.keys = { [true] = 1, [shared] = 2, [v] = 3, [self.object] = 4, [M.Update] = 5, [{ 6 }] = 6 }
          self.values = { Vector2.one, Quaternion.Euler(1, 2, 3), Color.Hex("#102030") }
        end
        function M.Update(self)
          local keys, odd = self.keys, self.odd
          assert(self.one == self.two and rawequal(self.v, self.same_v) and self.me == self)
          print(keys[true], keys[self.one], keys[self.v], keys[self.object], keys[M.Update])
          print(self.v, unpack(self.values))
          print(odd[1], 1 / odd[2], odd[3], odd[4], odd[5] == 0.1, odd[6] == "\255\0", odd[7],
            odd[0], odd[10], odd[1.5])
        end""",
    )
    assert goes_on_alike(game, again, world, 1)[2] == "nan\t-inf\tinf\t9.2233720368548e+18\ttrue\ttrue\tfalse\t1\t2\t3"
    assert caplog.messages == []


def test_file_scope_and_modules_carry_on_and_no_callback_fires(game, again, caplog):
    game.write(
        "scripts/class.lua",
        """
        local made = 0
        return function()
          local class = {}
          class.__index = class
          local function new(_, t) made = made + 1 t.id = made return setmetatable(t, class) end
          return setmetatable(class, { __call = new })
        end""",
    )
    world = start(
        game,
        a="""
        print("chunk")
        local Dog, count, sin, new, random = require("class")(), 0, math.sin, Vector3.new, math.random
        local function adder(step) return function() count = count + step return count end end
        local up, down = adder(10), adder(-1)
        function Dog:speak() return "dog " .. self.id end
        function math.double(n) return 2 * n end
        string.upper = function() return "mine" end
        for _, name in ipairs({ "OnEnable", "OnDisable", "OnDestroy" }) do M[name] = function() print(name) end end
        function M.OnCreate(self) self.dog, self.get, self.math = Dog({}), self.object.GetName, math end
        function M.Update(self)
          total, math.seen = (total or 0) + 1, (math.seen or 0) + 1
          assert(self.math == math and getmetatable(self.dog) == Dog and random == math.random and sin == math.sin)
          print(up(), down(), total, math.seen, self.dog:speak(), Dog({}):speak(), self.get(self.object))
          print(math.double(2), string.upper("x"), new(1, 2, 3), random(1e9), math.random(1e9))
        end""",
    )
    world.step(frames=2)
    game.printed()
    again(world)
    assert game.printed() == ["chunk"]
    assert goes_on_alike(game, again, world, 1)[0] == "28\t27\t3\t3\tdog 1\tdog 4\tA"
    assert caplog.messages == []


def test_a_save_of_a_restored_game_restores(game, again):
    game.write("scripts/lib.lua", "return function(n) return function() n = n + 1 return n end end")
    game.script("late", "local count = require('lib')(10) function M.Update() print(count()) end")
    world = start(game, a="local count = require('lib')(0) function M.Update() print(count()) end")
    world = again(again(world))
    world.create("L").attach("late")
    world.step()
    assert goes_on_alike(game, again, again(world), 1) == ["2", "12"]


def test_handles_live_or_stale(game, again):
    world = start(
        game,
        a="""
        M.idle = { update = function() end }
        function M.OnCreate(self)
          local gone, kept = GameObject.Create("Gone"), UIObject.Create("Kept")
          self.handles = { gone, Mesh.Attach(gone), kept, Text.Attach(kept), self.behavior,
            FixedUpdateFSM.Attach(self.behavior, "idle"), self.behavior:After(9, print),
            self.behavior:After(0, M.idle.update) }
          self.set = {}
          for i, handle in ipairs(self.handles) do self.set[handle] = i end
          Input.SetFocus(kept)
          gone:Destroy()
        end
        function M.Update(self)
          assert(self.handles[4] == Text.Get(UIObject.Find("Kept")) and Input.GetFocus() == self.handles[3])
          for handle, i in pairs(self.set) do print(i, handle) end
        end""",
    )
    world.step()
    lines = goes_on_alike(game, again, world, 1)
    assert {"1\tGameObject(destroyed)", "6\tFixedUpdateFSM(idle)", "7\tServiceHandle(timer)"} < set(lines)


def test_timers_listeners_machines_and_faults(game, again):
    world = start(
        game,
        a="""
        local function tick(self) print("tick", Time.FrameCount()) Events.Emit("e") end
        local function hear(self) print("heard by", self.object:GetName()) end
        M.one = { update = function(_, fsm, data, time) if time > 0.1 then fsm:Request("two", { from = time }) end end }
        M.two = { enter = function(_, _, data) print("two", data.from) end }
        function M.OnCreate(self)
          self.behavior:Every(0.07, tick)
          self.behavior:Subscribe("e", hear)
          FixedUpdateFSM.Attach(self.behavior, "one")
        end""",
        b="function M.Update() assert(Time.FrameCount() < 5) end",
    )
    resting = world.create("R").attach("a")
    world.create("Z").attach("a")
    world.step(frames=3)
    resting.enabled = False
    world.step(frames=3)
    other = again(world)
    outputs = []
    for each in (world, other):
        game.printed()
        each.find("R").behavior("a").enabled = True
        each.errors.clear()
        each.step(frames=10)
        outputs.append((game.printed(), each.hash(), len(each.errors), each.find("B").behavior("b").enabled))
    assert outputs[0] == outputs[1]
    assert outputs[0][2:] == (1, False) and len(outputs[0][0]) > 20


def test_objects_and_their_orders(game, again):
    world = start(
        game,
        a="""
        function M.OnCreate(self)
          local first, second = GameObject.Create("One"), GameObject.Create("Twin")
          first:SetName("Twin") second:AddTag("t") first:AddTag("t") second:SetLocalPosition(Vector3.up)
          Camera.Attach(second) Camera.Attach(first) second:SetSiblingIndex(1)
          VoxelTerrain.Attach(self.object, { boxes = { { from = Vector3.zero, to = Vector3.one } } })
          local page = UIObject.Create("Page")
          page:SetAnchor("center") Panel.Attach(page, { color = "#102030" }) Scene.Keep(page)
          Time.SetTimeScale(0.5)
        end
        function M.OnTransformChanged() print("moved") end
        function M.Update()
          print(GameObject.Find("Twin"):GetPosition(), GameObject.FindAllWithTag("t")[1]:GetPosition(), Time.Time())
          print(Camera.GetMain() == Camera.Get(GameObject.Find("Twin")), Scene.GetName(),
            UIObject.Find("Page"):GetRect())
        end""",
    )
    world.step()
    world.find("A").position = (1, 0, 0)
    assert goes_on_alike(game, again, world, 1)[1:] == ["true\tmain\t590\t310\t100\t100", "moved"]


def test_what_a_chunk_does_to_the_world_is_not_done_twice(game, again):
    game.script("b", "function M.OnCreate() print('create') end")
    world = start(
        game,
        a="""
        local name = GameObject.Find("A"):GetName()
        local manager = GameObject.Create("Manager")
        function M.Update() print(name, GameObject.Exists(manager), Time.GetTimeScale()) end""",
        c="""Behavior.Attach(GameObject.Create("Made"), "b") Time.SetTimeScale(2)
        function M.OnCreate() Time.SetTimeScale(3) end""",
    )
    game.printed()
    again(world)
    assert game.printed() == []
    assert goes_on_alike(game, again, world, 1) == ["A\ttrue\t3"]


def test_iterators_that_hold_no_place_are_saved(game, again, caplog):
    world = start(
        game,
        a="""
        local step, t = pairs({ a = 1, b = 2, c = 3 })
        local key, also, code, index = step(t), next, utf8.codes(""), ipairs({})
        function M.Update() key = step(t, key) print(key, also({ 5 }), code("é", 0), index({ 7 }, 0)) end""",
    )
    assert (goes_on_alike(game, again, world, 2), caplog.messages) == (["b\t1\t1\t1\t7", "c\t1\t1\t1\t7"], [])


def test_64_bit_and_complex_literals_keep_their_bits(game, again, caplog):
    world = start(
        game,
        a="""
        local all, keys = { 5LL, -1LL, -9223372036854775807LL - 1, 2ULL ^ 63 + 1, -1ULL, 2.5i }, {}
        for i = 1, 9 do keys[1LL + i] = true end
        function M.Update() assert(next(keys)) print(unpack(all)) end""",
    )
    shown = "5LL -1LL -9223372036854775808LL 9223372036854775809ULL 18446744073709551615ULL 0+2.5i"
    assert (goes_on_alike(game, again, world, 1)[0].split(), caplog.messages) == (shown.split(), [])


@pytest.mark.slow
def test_what_a_factory_made_at_file_scope_is_saved_wherever_it_is_kept(game, again, caplog):
    game.write("scripts/hooks.lua", "local f return { add = function(g) f = g end, run = function() return f() end }")
    world = start(
        game,
        a="""
        local function counter(n) return function() n = n + 1 return n end end
        local named, set, many = { ["ui.open"] = counter(10) }, { [counter(20)] = true }, {}
        for i = 1, 1500 do many["k" .. i] = counter(0) end
        require("hooks").add(counter(30))
        function M.Update()
          local sum = 0
          for _, count in pairs(many) do sum = sum + count() end
          print(named["ui.open"](), next(set)(), require("hooks").run(), sum)
        end
        """,
    )
    assert goes_on_alike(game, again, world, 1) == ["11\t21\t31\t1500"]
    assert caplog.messages == []


@pytest.mark.slow
@pytest.mark.parametrize("key", ["{ at = Vector3.new(i, 0, 0) }", "{ { i } }", "{ GameObject.Create('o') }", "made[i]"])
def test_keys_that_differ_only_deep_down_hash_alike(game, again, key):
    body = f"""
        local made = {{}}
        for i = 1, 30 do made[i] = function() return i end end
        function M.OnCreate(self)
          self.set = {{}}
          for i = 1, 30 do self.set[{key}] = true end
          made = nil
        end
    """
    world = start(game, a=body)
    assert again(again(world)).hash() == world.hash()


@pytest.mark.slow
def test_deep_and_large_data(game, again):
    world = start(
        game,
        a="""
        function M.OnCreate(self)
          for _ = 1, 30000 do self.chain = { next = self.chain } end
          self.text = ("x"):rep(2e7)
        end
        function M.Update(self)
          local depth, link = 0, self.chain
          while link do depth, link = depth + 1, link.next end
          print(depth, #self.text)
        end""",
    )
    again(world).step()
    assert game.printed() == ["30000\t20000000"]


@pytest.mark.usefixtures("work_clock")
def test_restored_code_is_still_guarded_and_a_halted_script_stays_halted(game):
    game.script("a", "function M.Update(self) while self.stuck do end print('runs') end")
    world = game.start({"A": "a"}, limits=venus.Limits(time=0.1))
    world.find("A").behavior("a").state["stuck"] = True
    for _ in range(2):
        world.save(game.root / "a.save")
        world.restore(game.root / "a.save")
        world.step()
    assert (["time limit" in error.message for error in world.errors], game.printed()) == ([True], [])


def test_the_hosts_own_things_outlast_a_restore(game):
    game.write("assets/hum.wav", b"")
    game.script("a", "function M.Update(self) self.n = Twice(self.n or 1) Events.Emit('n', self.n) end")
    world, heard = game.world(), []
    world.expose("Twice")(lambda n: 2 * n)
    subscription, feed = world.subscribe("n", heard.append), world.input
    world.subscribe("venus:save_loaded", lambda: heard.append("loaded"))
    cube = world.create("Cube")
    cube.patch({"mesh": {}, "audio_source": {"clip": "hum", "loop": True, "autoplay": True}})
    behavior = cube.attach("a")
    world.step()
    world.save(game.root / "a.save")
    later = world.create("Later")
    later_behavior, version = later.attach("a"), world.query("mesh").version
    (first,) = world.audio_events()
    later_behavior.enabled, cube.position, world.screen_size = False, (5, 0, 0), (300, 200)
    world.step()
    world.restore(game.root / "a.save")
    world.create("Another").attach("a").enabled = False
    assert (cube.position.x, behavior.state["n"], later.exists, later_behavior.exists) == (0, 2, False, False)
    assert (world.input, world.screen_size, world.frame) == (feed, (300, 200), 1)
    assert world.query("mesh").version > version
    assert [(event.kind, event.id == first.id) for event in world.audio_events()] == [("stop", True), ("start", False)]
    world.step()
    subscription.cancel()
    world.step()
    assert heard == [2, 4, "loaded", 4]


@pytest.mark.parametrize(("deterministic", "printed"), [(True, "true\tfalse\tfalse"), (False, "false\ttrue\ttrue")])
def test_keys_are_the_players_own_unless_the_run_is_to_be_repeated(game, deterministic, printed):
    game.script("a", "function M.Update() print(Input.IsDown('a'), Input.WasReleased('a'), Input.IsDown('b')) end")
    world = game.start({"A": "a"}, deterministic=deterministic)
    world.input.key("a")
    world.step()
    world.save(game.root / "a.save")
    world.input.key("a", False), world.input.key("b")
    world.step()
    world.restore(game.root / "a.save")
    world.step()
    assert game.printed()[-1] == printed


ACTOR = """
    local Bag, spawned = {}, 0
    Bag.__index = Bag
    function Bag:add(key) self[key] = (self[key] or 0) + 1 end
    local function age(self) self.bag:add("k" .. math.random(6)) Events.Emit("aged", self.object) end
    local function notice(self, object) self.seen[object] = Time.FrameCount() end
    M.calm = {
      update = function(_, fsm) if math.random(20) == 1 then fsm:Request("wild", { power = math.random() }) end end,
    }
    M.wild = {
      enter = function(self, _, data) FixedRigidBody.Get(self.object):AddImpulse(Vector3.up * data.power) end,
      update = function(_, fsm, _, time) if time > 0.1 then fsm:Request("calm") end end,
    }
    function M.OnCreate(self)
      self.bag, self.seen, self.sum = setmetatable({}, Bag), {}, 0
      self.timer = self.behavior:Every(math.random() / 5, age)
      self.behavior:Subscribe("aged", notice)
    end
    function M.OnCollisionEnter(self, collision) self.sum = self.sum + collision.impulse end
    function M.OnCollisionExit(self, other) self.bag:add(other) end
    function M.Update(self)
      for _, when in pairs(self.seen) do self.sum = (self.sum * 1.01 + when) % 1000 end
      local roll = math.random(40)
      if Input.IsDown("space") then self.sum = self.sum ^ 2 % 1000 end
      if roll == 1 and spawned < 6 then
        spawned = spawned + 1
        Prefab.Instantiate("actor", { position = Vector3.new(math.random(), 3, 0) })
      elseif roll == 2 and self.object:GetName() ~= "First" then
        self.object:Destroy()
      elseif roll == 3 then
        self.timer:Cancel()
        self.timer = self.behavior:Every(math.random() / 5, age)
      elseif roll == 4 then
        self.behavior:SetEnabled(false) self.behavior:SetEnabled(true)
      end
    end
"""
FRAMES = st.lists(st.tuples(st.sampled_from([0, 1 / 144, 1 / 60, 0.05]), st.none() | st.booleans()), max_size=40)


@pytest.mark.slow
@pytest.mark.thorough
@given(seed=st.integers(0, 99), before=FRAMES, after=FRAMES, jit=st.booleans())
def test_n_frames_a_restore_and_m_more_hash_as_n_plus_m(project, seed, before, after, jit):
    project.script("actor", ACTOR)
    project.write(
        "prefabs/actor.yaml",
        """
        components:
          - {type: collider, shape: sphere, restitution: 0.5}
          - {type: rigid_body, collision_events: true}
          - {type: script, script: actor, fsm: calm}
        """,
    )
    scene = """
        objects:
          - components: [{type: collider, size: [9, 1, 9]}]
          - {name: First, prefab: actor, position: [0, 1, 0]}
    """

    def play(world, frames):
        for dt, down in frames:
            if down is not None:
                world.input.key("space", down)
            world.step(dt, frames=2)

    with (
        project.load(scene, seed=seed, deterministic=True) as whole,
        project.world(deterministic=True, jit=jit) as half,
    ):
        play(whole, before)
        whole.save(project.root / "a.save")
        half.restore(project.root / "a.save")
        play(whole, after), play(half, after)
        assert (half.hash(), half.errors) == (whole.hash(), [])


@pytest.mark.slow
@pytest.mark.parametrize("item", ["{}", "Vector3.one", "i"])
def test_a_game_near_its_memory_limit_saves_and_restores_unharmed(project, item):
    count = {"{}": 45_000, "Vector3.one": 70_000, "i": 260_000}[item]
    project.script("a", f"function M.OnCreate(s) s.all = {{}} for i = 1, {count} do s.all[i] = {item} end end")
    world = project.start({"A": "a"}, limits=venus.Limits(memory=6))
    world.save(project.root / "a.save")
    world.step()
    world.restore(project.root / "a.save")
    world.step()
    assert (world.errors, "all" in world.find("A").behavior("a").state) == ([], True)


HELD = {
    "a closure": "local n = 0 return function() n = n + 1 return n end",
    "gmatch": "return ('1 2 3 4 5'):gmatch('%d')",
    "gmatch in Lua": "return ('1 2 3 4 5' .. (' '):rep(1e5)):gmatch('(%d)%s-%s-%s-')",
    "wrap": "return coroutine.wrap(function(...) for i = 1, 9 do coroutine.yield(i) end end)",
    "an unstarted coroutine": """local n = 0
        local function make() return coroutine.create(function() n = n + 1 return n end) end
        local co = make()
        return function() local old = co co = make() return (select(2, coroutine.resume(old))) end""",
    "a dead coroutine": """local n, co = 0, coroutine.create(error) coroutine.resume(co)
        return function() n = n + #coroutine.status(co) / 4 return n end""",
    "a builtin's coroutine": """local n, co = 0, coroutine.create(coroutine.yield)
        return function()
          coroutine.resume(co)
          n = n + 1
          return (n == 1) == (coroutine.status(co) ~= "dead") and n
        end""",
    "pairs": """local t = { a = 1, b = 2, c = 3, d = 4 }
        return coroutine.wrap(function() for _, n in pairs(t) do t.aa = 9 coroutine.yield(n) end end)""",
    "next": "return coroutine.wrap(function() for _, n in next, { a = 1, b = 2, c = 3 } do coroutine.yield(n) end end)",
    "foreach": "return coroutine.wrap(function() table.foreach({ 1, 2, 3 }, coroutine.yield) end)",
    "deep recursion": """local function down(depth, n)
          if depth > 0 then return down(depth - 1, n) + 0 end
          while true do n = n + 1 coroutine.yield(n) end
        end
        return coroutine.wrap(function() down(3000, 0) end)""",
}


@pytest.mark.slow
@pytest.mark.parametrize("body", HELD.values(), ids=HELD)
def test_code_that_is_under_way_goes_on(game, again, caplog, body):
    source = f"function M.OnCreate(self) self.f = (function() {body} end)() end"
    world = again(start(game, a=source + " function M.Update(self) print((self.f())) end"))
    world.step()
    assert (game.printed(), goes_on_alike(game, again, world, 2), caplog.messages) == (["1"], ["2", "3"], [])


@pytest.mark.slow
def test_a_loop_over_pairs_visits_each_key_once_in_any_order(game):
    game.script(
        "a",
        """function M.OnCreate(self)
          local t, sum = { [{}] = 1000 }, 0
          for i = 1, 12 do t["k" .. i] = i end
          self.behavior:StartTask(function()
            for key, n in pairs(t) do t[key] = nil Task.Wait() sum = sum + n end
            print(sum, next(t))
          end)
        end""",
    )
    world = game.start({"A": "a"})
    for _ in range(13):
        world.save(game.root / "a.save")
        world.restore(game.root / "a.save")
        world.step()
    assert game.printed() == ["1078\tnil"]


def test_tasks_that_are_put_off_or_at_rest_keep_their_values(game, again):
    world = start(
        game,
        a="""function M.OnCreate(self)
          self.behavior:StartTask(function() print(Task.WaitForEvent("e")) end)
          local late = GameObject.Create("Late")
          late:SetActive(false)
          Behavior.Attach(late, "b"):StartTask(function(_, ...) print(...) end, 1, nil, 3)
          Time.SetPaused(true)
          Events.Emit("e", "x", nil)
        end""",
        b="",
    )
    world = again(world)
    world.find("Late").active = True
    game.run_in(world, "Time.SetPaused(false)")
    assert goes_on_alike(game, again, world, 1) == ["x\tnil", "1\tnil\t3"]


def test_an_error_after_a_restore_has_its_line_and_a_loop_is_still_stopped(game, work_clock):
    game.script(
        "a",
        """
        local function inner(self)
          Task.Wait()
          while self.object:GetName() == "B" do end
          return self.missing.field
        end
        function M.OnCreate(self) self.behavior:StartTask(function() inner(self) end) end""",
    )
    world = game.start({"A": "a", "B": "a"}, limits=venus.Limits(time=0.1))
    world.save(game.root / "a.save")
    world.restore(game.root / "a.save")
    world.step()
    first, second = world.errors
    assert (first.line, first.traceback[-1][:18], second.line) == (4, "at scripts/a.lua:6", 3)
    assert "time limit" in second.message


def test_a_variable_that_is_never_assigned_by_one_closure_is_no_constant_to_it(game, again):
    world = start(
        game,
        a="""function M.OnCreate(self)
          local n = 0
          self.get, self.add = function() return n end, function() n = n + 1 end
        end
        function M.Update(self)
          local sum = 0
          for _ = 1, 1000 do self.add() sum = sum + self.get() end
          print(sum)
        end""",
    )
    assert goes_on_alike(game, again, world, 1) == ["500500"]


def test_saving_changes_nothing_though_it_runs_the_files_again(game):
    game.write("prefabs/p.yaml", "name: P")
    game.script("b", "function M.OnCreate(self) self.list = {} end function M.Update(self) print(#self.list) end")
    game.script(
        "a",
        """print("chunk", Count())
        local made, found = GameObject.Create("Made"), GameObject.Find("B")
        Prefab.Instantiate("p", { parent = made })
        Mesh.Attach(made):SetColor("#ff0000")
        found:Translate(Vector3.up)
        Events.Emit("loaded") Time.SetTimeScale(2) Prefs.Set("n", Prefs.Get("n", 0) + 1)
        table.insert(Behavior.Get(found, "b"):GetSelf().list, 1)
        function M.Update() Time.SetTimeScale(1) Mesh.Get(made):SetColor("#0000ff") print(Prefs.Get("n")) end""",
    )
    world, heard = game.world(deterministic=True), []
    world.expose("Count")(lambda: heard.append("host") or 7)
    world.subscribe("loaded", lambda: heard.append("event"))
    world.create("B").attach("b")
    world.create("A").attach("a")
    world.step(frames=80)
    before = world.hash()
    world.save(game.root / "a.save")
    assert world.hash() == before
    world.step()
    assert (game.printed(), heard, world.errors) == (["chunk\t7", *["1"] * 162], ["host", "event"], [])


@pytest.mark.slow
@pytest.mark.thorough
@pytest.mark.parametrize("seed", range(6))
def test_generated_programs_run_alike_with_a_save_or_an_edit_at_every_frame(tmp_path, seed):
    assert waiting.check(tmp_path, seed, count=4) is None
