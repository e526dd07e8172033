"""`Push` and `Pop`."""

import pytest

STATES = """
    for _, name in ipairs({ "a", "b", "c" }) do
      M[name] = {
        enter = function(self, fsm, data) print(name .. (data.n or "")) end,
        can_transition = function(self) return not self.refuses end,
      }
    end
"""
PRELUDE = """
    local o = UIObject.Find('M') or GameObject.Find('M')
    local fsm, m = (UIObject.Find('M') and FSM or FixedUpdateFSM).Get(o), Behavior.Get(o, 'm'):GetSelf()
"""


def start(game, tree="ui", **options):
    game.script("m", STATES)
    world = game.load(f"{tree}: [{{name: M, components: [{{type: script, script: m, fsm: a}}]}}]", **options)
    game.printed()
    return world


def after(game, world, *bodies):
    for body in bodies:
        game.run_in(world, PRELUDE + body)
        world.step()
    return " ".join(game.printed())


@pytest.mark.parametrize("tree", ["ui", "objects"])
@pytest.mark.parametrize(
    ("bodies", "entered"),
    [
        (["fsm:Push('b', {n = 1}); fsm:Push('c'); fsm:Pop(); fsm:Pop(); fsm:Pop()"], "b1 c b1 a"),
        (["fsm:Push('a'); fsm:Request('b'); fsm:Pop()"], "b"),
        (["m.refuses = true; fsm:Push('b')", "m.refuses = false; fsm:Request('c'); fsm:Pop()"], "c"),
        (["fsm:Push('b')", "m.refuses = true; fsm:Pop()", "m.refuses = false; fsm:Pop()"], "b a"),
        (["fsm:Push('b'); fsm:Reset('c'); fsm:Pop()"], "b c"),
        (["fsm:Push('b'); fsm:Push('c'); fsm:Request('b'); fsm:Pop(); fsm:Pop()"], "b c b a"),
    ],
)
def test_what_is_remembered(project, tree, bodies, entered):
    assert after(project, start(project, tree), *bodies) == entered


def test_from_outside(game):
    assert after(game, start(game), "UIFsm.Pop(o); UIFsm.Push(o, 'b', {n = 2}); UIFsm.Pop(o)") == "b2 a"


def test_a_save_keeps_the_history_and_the_requests(project):
    world = start(project)
    after(project, world, "fsm:Push('b', {n = 1}); fsm:Push('c')")
    project.run_in(world, PRELUDE + "fsm:Pop(); fsm:Push('c', {n = 2}); fsm:Pop(); fsm:Pop()")
    world.save(project.root / "a.save")
    world.restore(project.root / "a.save")
    assert after(project, world, "") == "b1 c2 b1 a"


def test_a_reload_forgets_only_the_states_that_are_gone(project):
    world = start(project)
    after(project, world, "fsm:Push('b'); fsm:Push('c')")
    project.script("m", STATES.replace('"b", ', "").replace("print(", "print('new ' .. "))
    world.reload("m")
    assert after(project, world, "fsm:Pop()") == "new a"


def test_the_depth_has_a_limit(project):
    world = start(project)
    after(project, world, *["for _ = 1, 250 do fsm:Push('b'); fsm:Push('a') end"] * 2)
    message = project.run_in(world, PRELUDE + "return select(2, pcall(fsm.Push, fsm, 'c'))")
    assert "Push: the machine already remembers 1000 states" in message
    assert after(project, world, "fsm:Pop(); fsm:Push('c')") == "b c"
