"""behavior:Subscribe, Events, and the host's side of both."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from paths import ROOT

import venus

EAR = """function M.OnCreate(self)
  self.behavior:Subscribe("e", function(self, ...) print(self.object:GetName(), ...) end)
end"""


def test_arguments_arrive_as_they_are(game):
    body = """local t = {}
      self.behavior:Subscribe("e", function(s, ...) print(select("#", ...), s == self and (...) == t) end)
      for count = 1, 9 do Events.Emit("e", unpack({ t }, 1, count)) end"""
    assert game.lua(body) == [f"{count}\ttrue" for count in range(1, 10)]


def test_changes_during_an_emit(game):
    body = """local b, own, later = self.behavior
      own = b:Subscribe("e", function()
        own:Cancel() later:Cancel() b:Subscribe("e", function(_, n) print("new", n) end) Events.Emit("e", 2)
      end)
      later = b:Subscribe("e", error)
      b:Subscribe("e", function(_, n) print("old", n) end)
      Events.Emit("e", 1)"""
    assert game.lua(body) == ["old\t2", "new\t2", "old\t1"]


def test_a_behavior_that_is_off_misses_it_and_keeps_its_turn(game):
    game.script("ear", EAR)
    world = game.start({"A": "ear", "B": "ear"})
    for active in (False, True):
        world.find("A").active = active
        world.emit("e", active)
    assert game.printed() == ["B\tfalse", "A\ttrue", "B\ttrue"]


def test_a_child_does_not_hear_its_parents_on_disable(game):
    game.script("ear", EAR)
    game.script("mouth", "function M.OnDisable() Events.Emit('e') end")
    world = game.start({"A": "mouth", "B": "ear"})
    world.create("Child", world.find("A")).attach("ear")
    world.find("A").active = False
    assert game.printed() == ["B"]


def test_send_reaches_one_object(game):
    game.script("ear", EAR)
    game.script("mouth", "function M.Update() Events.Send(GameObject.Find('B'), 'e', 7) end")
    world, heard = game.start({"A": "ear", "B": "ear", "M": "mouth"}), []
    world.create("Child", world.find("B")).attach("ear")
    world.find("B").attach("ear")
    world.subscribe("e", heard.append)
    world.step()
    assert (game.printed(), heard) == (["B\t7", "B\t7"], [])


def test_a_fault_among_many_is_its_own_behaviors_even_once_cancelled(game):
    game.script(
        "ear",
        """function M.OnCreate(self)
          self.behavior:Subscribe("e", function(self)
            if self.object:GetName() == "N150" then self.behavior:CancelAll() error("deaf") end
            print("heard")
          end)
        end""",
    )
    world = game.start({f"N{index}": "ear" for index in range(200)})
    world.emit("e")
    assert list(map(str, world.errors)) == ['scripts/ear.lua:3: deaf (in the "e" listener of /N150)']
    assert len(game.printed()) == 199


def test_only_the_services_of_the_object_with_the_focus_see_keys(game):
    game.script(
        "field",
        """local function look(self) print(self.object:GetName(), Input.IsDown("a")) end
        function M.OnCreate(self)
          Input.SetFocus(self.object)
          self.behavior:Subscribe("e", look)
          self.behavior:StartTask(function() Task.Wait() look(self) end)
        end""",
    )
    world = game.world()
    for name in "AB":
        world.create_ui(name).attach("field")
    world.input.key("a")
    world.step()
    world.emit("e")
    assert game.printed() == ["A\tfalse", "B\ttrue"] * 2


def test_an_echo_stops_at_the_depth_limit(game):
    error = game.lua_error("self.behavior:Subscribe('e', function()\nEvents.Emit('e') end) Events.Emit('e')")
    assert (error.line, "depth limit" in error.message) == (2, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("listener", "emitter", "blamed", "printed"),
    [
        ("while true do end", "Events.Emit('e') print('sent')", "stuck", ["C", "sent"] * 2),
        ("", "while true do Events.Send(GameObject.Find('A'), 'e') end", "mouth", []),
    ],
)
@pytest.mark.usefixtures("work_clock")
def test_the_one_that_is_stuck_is_halted(game, listener, emitter, blamed, printed):
    game.script("stuck", f"function M.OnCreate(self) self.behavior:Subscribe('e', function() {listener} end) end")
    game.script("ear", EAR)
    game.script("mouth", f"function M.Update() {emitter} end")
    world = game.start({"A": "stuck", "B": "stuck", "C": "ear", "M": "mouth"}, limits=venus.Limits(time=0.2))
    world.step(frames=2)
    assert ([each.script for each in world.errors], game.printed()) == ([f"scripts/{blamed}.lua"], printed)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("Events.Emit('venus:reloaded')", "only the engine"),
        ("Events.Send(self.object, 'venus:x')", "only the engine"),
        ("Events.Emit(1)", "argument 1 must be a string"),
        ("Events:Emit('e')", 'call it with "."'),
        ("Events.Send('e')", "argument 1 must be a GameObject"),
        ("Events.Emit('e', unpack({}, 1, 201))", "200 arguments"),
        ("self.behavior:Subscribe('e')", "argument 2 must be a function"),
    ],
)
def test_mistakes(project, code, message):
    assert message in project.lua_error(code).message


def test_python_listeners_take_their_turn_and_their_errors_are_logged(game, caplog):
    game.script("ear", EAR)
    game.script("mouth", "function M.Update() Events.Emit('e', 1, nil) Events.Emit('f', print) print('sent') end")
    world = game.world()
    world.subscribe("e", lambda *_: 1 / 0)
    world.subscribe("f", print)
    world.create("A").attach("ear")
    world.subscribe("e", print)
    world.create("M").attach("mouth")
    world.step()
    assert (game.printed(), world.errors) == (["A\t1\tnil", "1 None", "sent"], [])
    assert "ZeroDivisionError" in caplog.messages[0]
    assert "mouth.lua:1: a function cannot be passed" in caplog.messages[1]


def test_the_hosts_mistakes(project, caplog):
    world = project.world()
    with pytest.raises(ValueError, match="only the engine"):
        world.emit("venus:reloaded")
    with pytest.raises(ValueError, match="cannot be passed"):
        world.emit("e", object())
    with pytest.raises(TypeError, match="name"):
        world.emit(1)
    with pytest.raises(TypeError, match="function"):
        world.subscribe("e", None)
    subscription = world.subscribe("e", lambda: world.emit("e"))
    world.emit("e")
    assert "depth limit" in caplog.text
    world.close()
    subscription.cancel()
    assert isinstance(subscription, venus.Subscription)


def test_any_pattern_of_cancelling_keeps_the_order(project):
    world = project.world()

    @given(st.lists(st.sets(st.integers(0, 11), max_size=4), max_size=12))
    def check(victims):
        heard, expected, live = [], [], set(range(len(victims)))

        def listen(index):
            def hear():
                heard.append(index)
                for victim in victims[index] & set(range(len(victims))):
                    subscriptions[victim].cancel()

            return world.subscribe("e", hear)

        subscriptions = list(map(listen, range(len(victims))))
        for _ in range(2):
            world.emit("e")
            for index, each in enumerate(victims):
                if index in live:
                    expected.append(index)
                    live -= each
        for subscription in subscriptions:
            subscription.cancel()
        assert heard == expected

    check()


def test_the_example(capsys):
    with venus.World(ROOT) as world:
        world.load_scene("scenes/targets.yaml")
        world.step(frames=300)
    assert capsys.readouterr().out.splitlines() == ["Can falls: 10 points", "Barrel falls: 35 points"]


def test_a_listener_s_exception_is_placed_in_the_host_s_own_code(project, caplog):
    project.script("a", "function M.Update() Events.Emit('s') end")
    world = project.start({"A": "a"})
    own = [lambda: world.step(), lambda: json.loads("{")]
    for listener in (*own, world.step):
        world.subscribe("s", listener)
    world.step()
    line = f"{__file__}:{own[0].__code__.co_firstlineno}"
    assert [message.partition(": warning: ")[0] for message in caplog.messages] == [line, line, 'event "s"']
