"""Tables that are keyed by handles, living or stale."""

import pytest

KEYS = {
    "objects": "local o = GameObject.Create('O'); keep(o); o:Destroy()",
    "behaviors": "local o = GameObject.Create('O'); keep(Behavior.Attach(o, 'empty')); o:Destroy()",
    "timers": "local timer = self.behavior:After(9, print); keep(timer); timer:Cancel()",
    "attached again": "keep(Light.Attach(self.object)); Light.Detach(self.object)",
    "of one destroyed object": """local o = GameObject.Create('O')
        FixedRigidBody.Attach(o)
        for _ = 1, 3 do keep(Joint.Attach(o)) end
        o:Destroy()""",
    "in rows that were free": """if self.n == 0 then FixedRigidBody.Attach(self.object) end
        local spare = Joint.Attach(self.object)
        keep(Joint.Attach(self.object)); spare:Remove(); keep(Joint.Attach(self.object))
        if Time.FrameCount() % 2 == 0 then Joint.GetAll(self.object)[2]:Remove() end""",
}


@pytest.mark.slow
@pytest.mark.parametrize("deterministic", [False, True])
@pytest.mark.parametrize("kind", KEYS)
def test_their_hash_and_their_order_outlast_a_restore(project, kind, deterministic):
    project.script("empty", "")
    project.script(
        "a",
        f"""function M.OnCreate(self) self.t, self.n = {{}}, 0 end
        function M.Update(self)
          local function keep(key) self.n = self.n + 1; self.t[key] = self.n end
          {KEYS[kind]}
          local order = {{}}
          for _, n in pairs(self.t) do order[#order + 1] = n end
          print(table.concat(order, " "))
        end""",
    )
    world, save = project.start({"A": "a"}, deterministic=deterministic), project.root / "a.save"

    def play():
        project.printed()
        before = world.hash()
        world.step(frames=4)
        assert not world.errors, str(world.errors[0])
        return before, world.hash(), deterministic and project.printed()

    world.step(frames=6)
    world.save(save)
    expected = play()
    world.restore(save)
    assert play() == expected
