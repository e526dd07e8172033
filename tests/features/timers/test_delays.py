"""A timer's arguments, a timeout on an event, and `Destroy` with a delay."""

import pytest


@pytest.fixture(params=[False, True], ids=["straight", "saved each frame"])
def run(project, request):
    def run(body, frames, before=""):
        project.script("a", f"{before} function M.OnCreate(self) local b = self.behavior {body}\nend")
        world = project.start({"A": "a"}, deterministic=True)
        for _ in range(frames):
            if request.param:
                digest = world.hash()
                world.save(project.root / "a.save")
                world.restore(project.root / "a.save")
                assert world.hash() == digest
            world.step()
        assert not world.errors
        return project.printed()

    return run


def test_a_timer_passes_its_arguments_on(run):
    assert run(
        """b:After(0, function(_, ...) print(select("#", ...), ...) end, 1, nil, "c", nil)
        b:Every(2 / 60, function(_, t) t.n = t.n + 1 print(t.n) end, { n = 0 })""",
        4,
    ) == ["4\t1\tnil\tc\tnil", "1", "2"]


@pytest.mark.slow
def test_a_wait_for_an_event_ends_by_whichever_comes_first(run):
    assert run(
        """b:StartTask(function()
          for _ = 1, 3 do print(Time.FrameCount(), Task.WaitForEvent("knock", 3 / 60)) end
          print(Task.WaitForEvent("knock"), Time.FrameCount())
        end)
        b:After(4 / 60, function() Events.Emit("knock", "who") end)
        b:After(5 / 60, function() Events.Emit("knock") end)
        b:After(10 / 60, function() Events.Emit("knock", "late") end)""",
        11,
    ) == ["0", "3\twho", "4\ttrue", "late\t10"]


def test_a_timeout_ends_with_its_task_and_rests_with_its_behavior(run):
    assert run(
        """local function wait(_, word) Task.WaitForEvent("never", 2 / 60) print(word, Time.FrameCount()) end
        b:StartTask(wait, "cancelled"):Cancel()
        b:StartTask(wait, "rested")
        if self.object:GetName() == "A" then
          local other = Behavior.Attach(GameObject.Create("B"), "a")
          other:SetEnabled(false)
          b:After(3 / 60, function() other:SetEnabled(true) end)
        end""",
        7,
    ) == ["rested\t2", "rested\t5"]


def test_a_delayed_destroy_outlasts_whoever_asked(run):
    assert run(
        """if self.object:GetName() ~= "A" then return end
        local function make(name) local o = GameObject.Create(name) Behavior.Attach(o, "a") return o end
        local first, second, gone = make("First"), make("Second"), make("Gone")
        GameObject.Destroy(first, 9) first:Destroy(2 / 60) first:Destroy(4 / 60)
        second:Destroy(3 / 60)
        gone:Destroy(2 / 60) gone:Destroy(0)
        self.object:Destroy()""",
        5,
        before="function M.OnDestroy(self) print(self.object:GetName(), Time.FrameCount()) end",
    ) == ["Gone\t0", "A\t0", "First\t2", "Second\t3"]


def test_a_delay_never_reaches_the_next_object_in_that_slot(project):
    world = project.world()
    project.run_in(world, "local o = GameObject.Create('Old') o:Destroy(0.05) o:Destroy()")
    fresh = [world.create("New") for _ in range(3)]
    world.step(frames=10)
    assert all(each.exists for each in fresh)


def test_a_delay_counts_real_time_only_in_the_ui(project):
    world = project.world()
    project.run_in(world, "GameObject.Create('O'):Destroy(0.1) UIObject.Create('U'):Destroy(0.1) Time.SetTimeScale(0)")
    world.step(frames=10)
    assert project.run_in(world, "return GameObject.Find('O') ~= nil and UIObject.Find('U') == nil")


@pytest.mark.parametrize("call", ["self.object:Destroy(true)", "GameObject.Destroy(self.object, 0 / 0)"])
def test_a_wrong_delay_is_an_error(project, call):
    assert "must be" in project.lua_error(call).message
