"""A script's error is isolated, placed, logged without flooding, and in the end parks its instance."""

import pytest

FLAKY = """
function M.Update(self) if self.bad[Time.FrameCount()] then error("boom") end end
function M.OnEnable() print("on") end
function M.OnDisable() print("off") end
function M.OnDestroy() print("destroyed") end
"""


def flaky(world, *frames):
    return world.create("A").attach("flaky", params={"bad": dict.fromkeys(frames, True)})


def test_the_log_gives_the_place_the_callback_the_object_and_script_frames_only(game, caplog):
    game.write("scripts/lib.lua", "return { hurt = function(o)\no:SetName(nil)\nend }")
    game.script(
        "s",
        """
        local function attack(o)
          require("lib").hurt(o)
        end
        function M.Update(self)
          attack(self.object)
        end
        """,
    )
    world = game.world()
    world.create("Cube", world.create("Room")).attach("s")
    world.step()
    (record,) = caplog.records
    assert (record.name, record.levelname) == ("venus", "ERROR")
    assert record.getMessage().split("\n    ") == [
        "scripts/lib.lua:2: SetName: argument 1 must be a string, got nil (in Update of /Room/Cube)",
        "at scripts/lib.lua:2 in hurt",
        "at scripts/s.lua:2 in attack",
        "at scripts/s.lua:5 in Update",
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("error('boom')", "boom"),
        ("error('boom', 0)", "boom"),
        ("error('boom', 2)", "boom"),
        ("assert(false, 'boom')", "boom"),
        ("error(select(2, pcall(function() error('boom') end)))", "boom"),
        ("coroutine.wrap(function() error('boom') end)()", "boom"),
        ("error({ message = 'boom' })", "boom"),
        ("error(setmetatable({}, { __tostring = function() return 'boom' end }))", "boom"),
        ("error(setmetatable({}, { __tostring = error }))", "error was called with a table, not a message"),
        ("error()", "error was called with no message"),
        ("error(self.object)", "GameObject(/A)"),
        ("error('caf\\233')", "caf\ufffd"),
    ],
)
def test_any_error_value_gets_a_line_and_a_message(game, code, message):
    error = game.lua_error(f"local _\n{code}")
    assert str(error) == f"scripts/a.lua:2: {message} (in OnCreate of /A)"


def test_endless_recursion_is_an_ordinary_fault(game):
    error = game.lua_error("local _\nlocal function f() return 1 + f() end f()")
    assert (error.script, error.message) == ("scripts/a.lua", "stack overflow")
    assert error.line in game.overflow_lines


@pytest.mark.slow
def test_recursion_is_found_however_the_stack_ends(game):
    """About half of these overflow in compiled code, where LuaJIT calls no handler."""
    game.write("scripts/lib.lua", "\n".join(["local _", "local _", "local function f() return 1 + f() end return f"]))
    places = []
    for padding in range(16):
        game.script("a", f"function M.Update() local _{', _' * padding} require('lib')() end")
        with game.world() as world:
            world.create("A").attach("a")
            world.step()
            places += [(error.script, error.line) for error in world.errors]
    # What the JIT makes of a function can differ from run to run.
    assert places.count(("scripts/lib.lua", 3)) >= 16 - 2 * game.jit


def test_a_long_path_is_shown_whole(game):
    name = "deep/" * 20 + "s"
    game.script(name, "function M.OnCreate() error('boom') end")
    assert str(game.start({"A": name}).errors[0]) == f"scripts/{name}.lua:1: boom (in OnCreate of /A)"


def test_an_error_stops_no_other_instance_even_in_a_compiled_loop(game):
    game.script(
        "s",
        """
        function M.Update(self) self.ran = self.ran + 1 assert(self.n ~= 17 * Time.FrameCount() and self.n < 299) end
        function M.LateUpdate(self) self.ran = self.ran + 1 end
        """,
    )
    world = game.world()
    behaviors = [world.create(str(n)).attach("s", params={"n": n, "ran": 0}) for n in range(300)]
    world.step(frames=2)
    behaviors.pop().destroy()
    world.step(frames=8)
    assert {behavior.state["ran"] for behavior in behaviors} == {20}
    assert [int(error.object[1:]) for error in world.errors] == [17, 299, 34, 299, *range(51, 171, 17)]


def test_a_lifecycle_callback_that_fails_has_still_fired(game):
    game.script(
        "s", "for _, name in ipairs({ 'OnCreate', 'OnEnable', 'OnDisable', 'OnDestroy' }) do M[name] = error end"
    )
    world = game.start({"A": "s"})
    world.close()
    assert [(error.callback, error.object) for error in world.errors] == [
        (name, "/A") for name in ("OnCreate", "OnEnable", "OnDisable", "OnDestroy")
    ]


def test_a_callback_that_another_set_off_keeps_its_error_to_itself(game):
    game.script("inner", "function M.OnCreate() error('boom') end")
    error = game.lua_error("print(pcall(Behavior.Attach, GameObject.Create('B'), 'inner'))")
    assert game.printed() == ["true\tBehavior(inner)"]
    assert (error.object, error.traceback) == ("/B", ("at scripts/inner.lua:1 in OnCreate",))


def test_another_scripts_function_is_the_callers_fault(game):
    game.script("owner", "function M.OnCreate(self) self.hurt = function() error('boom') end end")
    game.script(
        "caller",
        """
        local function hurt() return Behavior.Get(GameObject.Find("Owner"), "owner"):GetSelf().hurt end
        function M.Update(self) if self.object:GetName() == "Careful" then pcall(hurt()) else hurt()() end end
        """,
    )
    world = game.start({"Owner": "owner", "Rash": "caller", "Careful": "caller"})
    world.step(frames=5)
    assert list(map(str, world.errors)) == ["scripts/owner.lua:1: boom (in Update of /Rash)"] * 3
    behaviors = [
        world.find("Owner").behavior("owner"),
        *(world.find(n).behavior("caller") for n in ("Rash", "Careful")),
    ]
    assert [behavior.enabled for behavior in behaviors] == [True, False, True]


@pytest.mark.parametrize(
    ("frames", "parked"),
    [((1, 2), False), ((1, 2, 3), True), ((1, 30, 60), True), ((1, 30, 61), False), ((1, 30, 61, 62), True)],
)
def test_a_third_fault_within_60_frames_parks_that_instance(game, caplog, frames, parked):
    game.script("flaky", FLAKY)
    world = game.world()
    faulty, sound = flaky(world, *frames), flaky(world, 1)
    world.step(frames=70)
    assert (faulty.enabled, sound.enabled) == (not parked, True)
    assert game.printed() == ["on", "on"] + ["off"] * parked
    assert caplog.text.count("scripts/flaky.lua: parked on /A") == parked


def test_a_parked_instance_stays_off_and_is_still_destroyed(game):
    game.script("flaky", FLAKY)
    world = game.world()
    behavior = flaky(world, *range(1, 200))
    world.step(frames=100)
    for switch in (False, True):
        behavior.enabled = behavior.object.active = switch
    world.step(frames=5)
    world.close()
    assert len(world.errors) == 3
    assert game.printed() == ["on", "off", "destroyed"]


def test_faults_in_different_callbacks_add_up(game):
    game.script(
        "s", "M.OnCreate, M.OnMouseDown, M.Update, M.LateUpdate, M.OnDisable = error, error, error, error, error"
    )
    world = game.start({"A": "s"})
    world.find("A").fire("OnMouseDown")
    world.step(frames=2)
    assert [error.callback for error in world.errors] == ["OnCreate", "OnMouseDown", "Update", "OnDisable"]


@pytest.mark.parametrize(("message", "shown"), [("'boom'", 3), ("'boom ' .. self.object:GetName()", 10)])
def test_a_repeated_error_is_shown_a_few_times_and_then_counted(game, caplog, message, shown):
    game.script("s", f"function M.Update(self) error({message}) end")
    game.script("t", "function M.Update() assert(Time.FrameCount() ~= 4, 'different') end")
    world = game.start({f"O{n}": "s" for n in range(100)} | {"T": "t"})
    world.step(frames=5)
    world.close()
    assert len(world.errors) == 301
    assert [sum(word in line for line in caplog.messages) for word in ("boom", "parked on", "different")] == [
        shown,
        3,
        1,
    ]
    assert f"{300 - shown} more errors at scripts/s.lua:1" in caplog.messages
    assert "97 more instances of scripts/s.lua parked" in caplog.messages


def test_a_message_cannot_forge_a_line_of_the_log_or_flood_it(game, caplog):
    game.lua_error(r"error('a\nb\27[2J' .. ('x'):rep(1e6))")
    first, *traceback = caplog.messages[0].splitlines()
    assert first.startswith(r"scripts/a.lua:1: a\nb\x1b[2Jxxx")
    assert len(first) < 2500
    assert traceback == ["    at scripts/a.lua:1 in OnCreate"]
