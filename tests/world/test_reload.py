"""world.reload"""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import venus

QUICK = venus.Limits(time=0.1)


def says(word):
    return f'function M.Update() print("{word}") end'


def test_callbacks_are_swapped_and_self_is_kept(game):
    game.script(
        "a",
        """
        local count = 0
        function M.OnCreate(self) self.n = 1 print("create") end
        function M.Update(self) count = count + 1 total = count end
        function M.OnDisable() print("disable") end
    """,
    )
    world = game.world()
    world.create("A").attach("a")
    world.create_ui("U").attach("a")
    world.step(frames=100)
    game.script(
        "a",
        """
        function M.OnCreate() print("create again") end
        function M.OnEnable() print("enable") end
        function M.LateUpdate(self) print(self.object:GetName(), self.n, total) end
    """,
    )
    assert world.reload("a")
    world.step()
    assert game.printed() == ["create", "create", "A\t1\t200", "U\t1\t200"]


@pytest.mark.parametrize("name", ["lib/a", "Lib/A.lua", "lib.a", "scripts/lib/a.lua"])
def test_any_spelling_names_the_script(project, name):
    project.script("lib/a", says("old"))
    world = project.start({"A": "lib/a"})
    project.script("lib/a", says("new"))
    assert world.reload(name)
    world.step()
    assert project.printed() == ["new"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "line", "message"),
    [
        ("local M = {}\nfunction M.Update(", 2, "Load error"),
        ("Script.Order(9)\nerror('no')", 2, "Exec error: no"),
        ("local M = {}\n", 1, "did not return a table"),
        ("", 1, "did not return a table"),
        ("\nwhile true do end", 2, "time limit"),
        ("local t = {}\nfor i = 1, 1e9 do t[i] = ('x'):rep(1e5) .. i end", None, "limit"),
        ("\nrequire('ghost')", 2, "there is no file scripts/ghost.lua"),
        (None, None, "there is no file scripts/a.lua"),
    ],
)
@pytest.mark.usefixtures("work_clock")
def test_an_edit_that_does_not_load_changes_nothing(game, source, line, message):
    path = game.script("a", "local n = 0 function M.Update() n = n + 1 print('a', n) end")
    game.script("b", says("b"))
    world = game.start({"A": "a", "B": "b"}, limits=venus.Limits(time=0.2, memory=16))
    world.step()
    path.unlink() if source is None else path.write_text(source)
    assert not world.reload("a")
    world.create("C").attach("a")
    world.step()
    (error,) = world.errors
    assert (error.script, line and error.line) == ("scripts/a.lua", line)
    assert message in error.message
    assert game.printed() == ["a\t1", "b", "a\t2", "a\t3", "b"]


def test_run_order_is_that_of_first_load_until_the_edit_sets_another(game):
    game.script("a", says("a"))
    game.script("b", says("b"))
    world = game.start({"A": "a", "B": "b"})
    for order in ("", "Script.Order(1)", ""):
        game.script("a", order + says("a"))
        assert world.reload("a")
        world.step()
    assert "".join(game.printed()) == "abbaab"


def test_a_parked_behavior_is_enabled_again_with_a_clean_record(game):
    switches = 'function M.OnEnable() print("on") end function M.OnDisable() print("off") end\n'
    game.script("a", switches + "function M.Update() error('x') end")
    world = game.start({"A": "a", "B": "a"})
    world.step(frames=5)
    world.find("B").behavior("a").enabled = False
    game.printed()
    assert world.reload("a")
    world.step(frames=2)
    assert game.printed() == ["on"]
    assert world.find("A").behavior("a").enabled


@pytest.mark.usefixtures("work_clock")
def test_a_halted_script_resumes_and_its_old_code_is_dropped(game, caplog):
    game.script(
        "a",
        """
        function M.OnCreate(self)
          self.old = function() return 1 end
          self.behavior:Every(0, function() print("old timer") end)
        end
        function M.Update() while true do end end
    """,
    )
    world = game.start({"A": "a"}, limits=QUICK)
    world.step(frames=2)
    late = world.create("B").attach("a")
    game.script(
        "a",
        """
        function M.OnCreate() print("create") end
        function M.Update(self) if self.old then print(pcall(self.old)) end end
    """,
    )
    assert world.reload("a")
    world.step()
    assert (game.printed(), late.enabled, len(world.errors)) == (["create"], True, 1)
    assert "scripts/a.lua:2: warning" in caplog.text and "scripts/a.lua:3: warning" in caplog.text


def test_a_script_that_was_freed_begins_again_with_its_params(game):
    start = """
        M.idle = { enter = function() print("enter") end }
        function M.OnCreate(self) self.hoard = {} print("create", self.size) end
    """
    game.script("a", start + "function M.Update(self) for i = 1, 1e9 do self.hoard[i] = ('x'):rep(1e5) .. i end end")
    scene = "objects: [{name: A, components: [{type: script, script: a, params: {size: 3}, fsm: idle}]}]"
    world = game.load(scene, limits=venus.Limits(memory=16))
    world.step(frames=2)
    game.script("a", start + "function M.Update(self) print(#self.hoard, self.object:GetName()) end")
    assert world.reload("a")
    world.step()
    assert game.printed() == ["create\t3", "enter", "create\t3", "enter", "0\tA"]


HOARDER = "function M.Update(self) self.all = {} for i = 1, 1e9 do self.all[i] = ('x'):rep(1e5) .. i end end"


def spawn_hoarder(game, params):
    game.write("prefabs/p.yaml", "components: [{type: script, script: a, params: {n: 1, own: 2}}]")
    game.script("a", HOARDER)
    spawn = f"Prefab.Instantiate('p', {{ params = {{ a = {params} }} }})"
    game.script("b", f"shared = {{ print }} function M.OnCreate(self) {spawn} end")
    return game.start({"B": "b"}, limits=venus.Limits(memory=16))


def test_a_script_that_was_freed_begins_again_with_what_was_passed_to_it(game, caplog):
    world = spawn_hoarder(
        game, "{ n = 5, on = false, s = 'hi', v = Vector3.up, t = { 1, { k = 2 } }, o = self.object, shared = shared }"
    )
    world.find("p").patch({"script": {"script": "a", "params": {"s": "patched"}}})
    world.step(frames=2)
    game.script(
        "a", "function M:OnCreate() self.shared[1](self.n, self.own, self.on, self.s, self.v, self.t[2].k, self.o) end"
    )
    assert world.reload("a")
    assert game.printed() == ["5\t2\tfalse\tpatched\tVector3(0, 1, 0)\t2\tGameObject(/B)"]
    assert "begins again" not in caplog.text


def test_what_was_passed_is_freed_too_and_named(project, caplog):
    world = spawn_hoarder(project, "{ n = 5, text = ('x'):rep(6e6), list = { ('y'):rep(6e6) }, f = function() end }")
    world.step(frames=2)
    project.script("a", "function M:OnCreate() print(self.n, self.text, self.list, #('z'):rep(12e6)) end")
    assert world.reload("a")
    assert (project.printed(), len(world.errors)) == (["5\tnil\tnil\t12000000"], 1)
    assert "went with its memory: f, list, text" in caplog.text


def test_a_freed_script_is_told_that_a_save_has_no_params(project, caplog):
    world = spawn_hoarder(project, "{ n = 5 }")
    world.step(frames=2)
    world.save(project.root / "a.save")
    project.script("a", "Script.Param('n', 9) function M:OnCreate() print(self.n) end")
    world.restore(project.root / "a.save")
    assert project.printed() == ["9"] and "a save does not keep those" in caplog.text


def test_what_old_code_holds_is_still_the_scripts_to_answer_for(game):
    game.script(
        "a",
        """
        local hoard = {}
        local function grow() hoard[#hoard + 1] = ("x"):rep(1e6) .. #hoard end
        function M.OnCreate(self) self.behavior:Every(0, grow) end
    """,
    )
    game.script("b", says("b"))
    world = game.start({"A": "a", "B": "b"}, limits=venus.Limits(memory=16))
    assert world.reload("a")
    world.step(frames=100)
    (error,) = world.errors
    assert "memory limit" in error.message and "scripts/a.lua is halted" in error.message
    assert len(game.printed()) == 100


@pytest.mark.parametrize("broken", [None, "oops(", "return 1", "require('ghost')"])
def test_rejected_attaches_are_made(game, broken):
    if broken:
        game.write("scripts/a.lua", broken)
    entry = "{name: %s, components: [{type: script, script: a, params: {n: 1}}]}"
    world = game.load(f"objects: [{entry % 'A'}, {entry % 'Gone'}, {entry % 'B'}]")
    world.find("Gone").destroy()
    game.script("a", "function M.OnCreate(self) print(self.object:GetName(), self.n) end")
    assert world.reload("a") and world.reload("a")
    assert game.printed() == ["A\t1", "B\t1"]


def test_only_newly_declared_params_are_filled_in(game):
    show = "function M.Update(self) print(self.old, self.new, self.given) end"
    game.script("a", f'Script.Param("old", 1) {show}')
    game.script("b", 'function M.OnCreate(self) Behavior.Attach(self.object, "a") end')
    world = game.world()
    del world.create("A").attach("a", {"given": 5}).state["old"]
    world.create("B").attach("b")
    game.script("a", f'Script.Param("old", 2) Script.Param("new", 3) Script.Param("given", 4) {show}')
    assert world.reload("a")
    world.step()
    assert game.printed() == ["nil\t3\t5", "nil\tnil\tnil"]


def test_services_run_the_new_code_and_are_not_doubled_by_a_restart(game):
    source = """
        local function start(self)
          self.behavior:Every(1, function() print("timer", %(n)d) end)
          self.behavior:StartTask(function() while true do Task.Wait(1) print("task", %(n)d) end end)
          self.behavior:Subscribe("ping", function() print("listener", %(n)d) end)
        end
        M.OnCreate = start
        if %(n)d == 3 then Script.OnReload(start) end
    """
    game.script("a", source % {"n": 1})
    world = game.start({"A": "a"})
    never_started = world.create("B")
    never_started.active = False
    never_started.attach("a")
    for version, heard in [(2, 2), (3, 3), (4, 4)]:
        game.script("a", source % {"n": version})
        assert world.reload("a")
        world.step(dt=1)
        world.emit("ping")
        assert game.printed() == [f"{kind}\t{heard}" for kind in ("timer", "task", "listener")]


def test_an_error_in_on_reload_is_that_behaviors_fault(game):
    game.script("a", "")
    world = game.start({"A": "a", "B": "a"})
    game.script("a", 'Script.OnReload(function(self) assert(self.object:GetName() == "B", "no") print("ok") end)')
    assert world.reload("a")
    assert [str(error) for error in world.errors] == ["scripts/a.lua:1: no (in OnReload of /A)"]
    assert game.printed() == ["ok"]


def test_a_machine_keeps_its_state_and_data_and_idles_in_one_that_is_gone(game, caplog):
    game.script("a", "M.one = { enter = function(_, _, data) data.n = 7 end } M.two = { enter = print }")
    world = game.load("ui: [{name: U, components: [{type: script, script: a, fsm: one}]}]")
    game.script(
        "a",
        """
        M.one = { update = function(_, fsm, data) print("one", data.n) fsm:Request("two") end }
        M.two = { enter = print }
    """,
    )
    assert world.reload("a")
    world.step()
    game.script("a", "function M.OnPointerClick(self) UIFsm.Request(self.object, 'three') end")
    assert world.reload("a")
    world.step()
    world.find("U").fire("OnPointerClick", "mouse")
    assert 'has no state "three"' in world.errors[0].message
    assert 'the state "one", which is gone' in caplog.text
    game.script(
        "a",
        """
        M.three = { enter = function(_, _, _, from) print("three", from) end }
        function M.OnPointerClick(self) UIFsm.Request(self.object, 'three') end
    """,
    )
    assert world.reload("a")
    world.find("U").fire("OnPointerClick", "mouse")
    world.step()
    assert game.printed() == ["one\t7", "three\tone"]


def test_pointers_follow_added_and_removed_callbacks(game):
    game.script("a", "")
    game.script("under", "function M.OnPointerOver() print('under') end")
    world = game.load("ui: [{components: [{type: script, script: under}]}, {components: [{type: script, script: a}]}]")
    world.input.pointer("mouse", at=(5, 5))
    for source in ("function M.OnPointerOver() print('over') end", ""):
        game.script("a", source)
        assert world.reload("a")
        world.step()
    assert game.printed() == ["over", "under"]


@pytest.mark.parametrize("callback", ["OnCollisionStay", "OnTriggerStay"])
def test_a_contact_under_way_reaches_an_added_callback(game, callback):
    game.script("a", "")
    world = game.load("""
        objects:
          - components: [{type: collider, size: [9, 1, 9]}]
          - components: [{type: collider, size: [3, 3, 3], trigger: true}, {type: script, script: a}]
          - position: [0, 1, 0]
            components: [{type: collider}, {type: rigid_body, collision_events: true}, {type: script, script: a}]
    """)
    world.step(frames=10)
    game.script("a", f"function M.{callback}() print('stay') end")
    assert world.reload("a")
    world.step(frames=2)
    assert game.printed() == ["stay"] * 2


class TestModules:
    @pytest.fixture
    def world(self, game):
        game.write("scripts/lib/base.lua", "return { word = 'one' }")
        game.write("scripts/lib/middle.lua", "return { word = require('lib.base').word:upper() }")
        game.script("a", "local word = require('lib.middle').word function M.Update() print(word) end")
        game.script("lazy", "function M.Update() print(require('lib.base').word) end")
        game.script("other", "local n = 0 function M.Update() n = n + 1 print(n) end")
        world = game.start({"A": "a", "L": "lazy", "O": "other"})
        world.step()
        assert game.printed() == ["ONE", "one", "1"]
        return world

    def test_those_that_required_it_are_reloaded_and_no_others(self, game, world):
        reloaded = []
        world.subscribe("venus:reloaded", reloaded.append)
        game.write("scripts/lib/base.lua", "return { word = 'two' }")
        assert world.reload("lib.base")
        world.step()
        assert game.printed() == ["TWO", "two", "2"]
        assert sorted(reloaded) == [f"scripts/{name}.lua" for name in ("a", "lazy", "lib/base", "lib/middle")]

    @pytest.mark.parametrize(
        ("source", "culprit"), [("return {", "base"), ("local M = {}", "base"), ("return { word = 2 }", "middle")]
    )
    def test_it_is_all_or_nothing(self, game, world, source, culprit):
        game.write("scripts/lib/base.lua", source)
        assert not world.reload("lib/base")
        world.step()
        assert game.printed() == ["ONE", "one", "2"]
        assert [error.script for error in world.errors] == [f"scripts/lib/{culprit}.lua"]

    def test_an_edit_that_another_file_held_back_goes_in_with_that_file(self, game, world):
        game.write("scripts/lib/base.lua", "return { word = 2 }")
        assert not world.reload("lib/base")
        game.write("scripts/lib/middle.lua", "return { word = require('lib.base').word + 1 }")
        assert world.reload("lib/middle")
        game.script("other", "print(require('later'))")
        assert not world.reload("other")
        game.write("scripts/later.lua", "return 'here'")
        assert world.reload("later")
        world.step()
        assert game.printed() == ["here", "3", "2"]

    def test_a_script_that_was_rejected_for_a_missing_module_starts_when_that_is_written(self, game, world):
        game.script("b", "local word = require('later') function M.OnCreate() print(word) end")
        assert world.create("B").attach("b") is None
        game.write("scripts/later.lua", "return 'here'")
        assert world.reload("later")
        assert game.printed() == ["here"]


def test_a_script_that_no_one_uses_is_checked_and_not_run(game):
    world = game.world()
    game.script("a", "print('ran')")
    assert world.reload("a")
    game.script("a", "oops(")
    assert not world.reload("a")
    assert (game.printed(), len(world.errors)) == ([], 1)


def test_a_script_cannot_set_off_a_reload(project):
    world = project.world()
    world.expose("Reload")(lambda: world.reload("a"))
    project.script("a", "function M.OnCreate() Reload() end")
    world.create("A").attach("a")
    assert "cannot reload" in world.errors[0].message


def test_old_versions_are_let_go(game):
    game.script(
        "a", "local big = ('x'):rep(2e6) .. math.random() .. Time.FrameCount() function M.Update() return big end"
    )
    world = game.start({"A": "a"}, limits=venus.Limits(memory=16))
    for _ in range(40):
        assert world.reload("a")
        world.step()
    assert world.errors == []


@pytest.mark.slow
@pytest.mark.thorough
@given(actions=st.lists(st.sampled_from(["good", "faulty", "broken", "toggle", "step", "attach"]), max_size=14))
def test_enable_and_disable_alternate_through_any_edits(project, actions):
    head = (
        "for _, name in ipairs({ 'OnEnable', 'OnDisable' }) do M[name] = function(self) print(self.id, name) end end "
    )
    sources = {"good": head, "faulty": head + "function M.Update() error('x') end", "broken": "("}
    project.script("a", head)
    with project.world() as world:
        behaviors = [world.create("A").attach("a", {"id": 0})]
        for action in actions:
            if action in sources:
                project.script("a", sources[action])
                assert world.reload("a") == (action != "broken")
            elif action == "toggle":
                behaviors[-1].enabled = not behaviors[-1].enabled
            elif action == "attach":
                behaviors.append(world.create("A").attach("a", {"id": len(behaviors)}))
            else:
                world.step(frames=3)
    lines = [line.split() for line in project.printed()]
    for index in range(len(behaviors)):
        heard = [name for number, name in lines if number == str(index)]
        assert heard and heard == ["OnEnable", "OnDisable"] * (len(heard) // 2)


def test_a_dependent_whose_file_is_gone_holds_nothing_up(game):
    game.write("scripts/m.lua", "return 1")
    game.script("a", "require('m')")
    world = game.start({"A": "a"})
    (game.root / "scripts/a.lua").unlink()
    assert world.reload("m") and world.errors == []


def test_a_refused_edit_has_no_part_in_an_unrelated_reload(game):
    game.script("a", "")
    game.script("b", "print('chunk')")
    world = game.start({"A": "a", "B": "b"})
    game.script("a", "require('typo')")
    assert not world.reload("a") and world.reload("b")
    assert (game.printed(), len(world.errors)) == (["chunk"] * 2, 1)


@pytest.mark.parametrize("ending", ["", "error('typo')"])
def test_there_is_room_for_an_edit_beside_a_large_script(game, ending):
    source = "local t = {} for i = 1, 120 do t[i] = ('x'):rep(1e5) .. i .. '%s' end function M.Update() print(#t) end "
    game.script("a", source % "old")
    world = game.start({"A": "a"}, limits=venus.Limits(memory=20))
    game.script("a", source % "new" + ending)
    assert world.reload("a") == (not ending)
    world.step()
    assert (game.printed(), len(world.errors)) == (["120"], bool(ending))


def test_an_edit_past_the_memory_limit_takes_no_earlier_version_with_it(game):
    game.script("a", "K = 7 function M.OnCreate(self) self.behavior:Every(0, function() print(K) end) end")
    world = game.start({"A": "a"}, limits=venus.Limits(memory=16))
    assert world.reload("a")
    game.script("a", "local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(1e5) .. i end")
    assert not world.reload("a")
    world.step()
    assert game.printed() == ["7"]
    assert world.errors[0].message.endswith("so the edit is refused")


def test_a_newly_declared_param_is_converted_unless_the_script_has_changed_it(game):
    game.script("a", "function M.OnCreate(self) self.changed[1] = 9 end")
    world = game.world()
    state = world.create("A").attach("a", {"v": [1, 2, 3], "changed": [1, 2, 3]}).state
    game.script("a", "Script.Param('v', Vector3.zero) Script.Param('changed', Vector3.zero)")
    assert world.reload("a")
    assert (state["v"].z, state["changed"]) == (3, [9, 2, 3])


def test_a_file_renamed_to_another_letter_case_is_the_same_script(game):
    game.script("Spin", says("old")).rename(game.root / "scripts/SPIN.LUA")
    world = game.start({"A": "spin"})
    (game.root / "scripts/SPIN.LUA").unlink()
    game.script("spin", says("new"))
    assert world.reload("spin")
    world.step()
    assert game.printed() == ["new"]
