"""All ends agree, whatever the game does and whatever the network loses or reorders."""

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from network_rig import heard
from sharing_rig import game, objects, script, shared

BOX = shared(
    "Box",
    f"{{type: mesh}}, {script('box')}",
    f"children: [{{name: Lid, children: [{shared('Gem', fields='range: 40')}]}}]",
    "sync: [n]",
)
DEEDS = """
    local made = 0
    local function gather(object, list)
      if object:GetName() ~= "Shelf" then list[#list + 1] = object end
      for _, child in ipairs(object:GetChildren()) do gather(child, list) end
      return list
    end
    local function name_all(root)
      for _, each in ipairs(gather(root, {})) do
        made = made + 1
        each:SetName("N" .. made); each:AddTag("all")
      end
    end
    local deeds = {
      function() name_all(Prefab.Instantiate("box")) end,
      function(a) a:Destroy() end,
      function(a, b) pcall(a.SetParent, a, b) end,
      function(a, _, n) a:SetParent(n % 2 == 0 and GameObject.Find("/Shelf") or nil) end,
      function(a, _, n) a:SetActive(n % 2 == 0) end,
      function(a, _, n) a:SetPosition(Vector3.new(n * 7, n / 3, 0)); a:Rotate(Quaternion.Euler(n, 9 * n, 0)) end,
      function(a, _, n) a:SetLocalScale(Vector3.one * (1 + n / 7)) end,
      function(a, _, n) if Light.Get(a) then Light.Detach(a) else Light.Attach(a, {intensity = n}) end end,
      function(a, _, n) if Mesh.Get(a) then Mesh.Get(a):SetColor(Color.new(n / 20, 0, 0)) end end,
      function(a, _, n) if n % 2 == 0 then a:AddTag("t") else a:RemoveTag("t") end end,
      function(a, _, n)
        local box = Behavior.Get(a, "box")
        if box and box:GetSelf() then table.insert(box:GetSelf().n.list, n) end
      end,
      function(a, _, n) if Networked.Get(a) then Networked.Get(a):SetRange(n) end end,
      function(_, _, n) Net.Emit("said", n) end,
      function(a, _, n) if n < 4 then pcall(Scene.Keep, a); Scene.Load("main") end end,
    }
    local function act(_, deed, a, b, n)
      local all = GameObject.FindAllWithTag("all")
      if all[1] or deed == 1 then deeds[deed](all[a % math.max(#all, 1) + 1], all[b % math.max(#all, 1) + 1], n) end
    end
    Script.RunOn("server")
    function M.OnCreate(self)
      name_all(GameObject.Find("/Shelf"))
      self.behavior:Subscribe("act", act)
    end
"""
small = st.integers(0, 20)
steps = st.lists(st.tuples(st.integers(1, 14), small, small, small, st.integers(0, 5)), min_size=15, max_size=50)


def picture(world):
    found = {}
    for each in objects(world):
        box, found[each.path] = each.behavior("box"), each.get()
        found[each.path] |= {"n": box and box.state.get("n"), "script": None}
        own = found[each.path]["object"]
        own["rotation"] = pytest.approx(list(each.rotation), abs=1e-9)
        own["tags"] = sorted(own["tags"])
    return found


@pytest.mark.slow
@settings(max_examples=12, phases=[Phase.generate])
@given(steps, st.floats(0, 0.3), st.floats(0, 0.1), st.integers(0, 99))
def test_all_ends_agree(project, party, steps, loss, jitter, seed):
    project.write("prefabs/box.yaml", BOX)
    project.script("box", "function M.OnCreate(self) self.n = {list = {}} end")
    project.script("deeds", DEEDS)
    game(project, "{name: Shelf, children: [{prefab: box}, {prefab: box}]}", f"{{components: [{script('deeds')}]}}")
    p = party(latency=0.03, seed=seed)
    ann = p.join(settle=0)
    said = heard(ann, "said")
    p.network.loss, p.network.jitter, p.network.duplicate = loss, jitter, 0.1
    expected = []
    for *deed, frames in steps:
        if deed[0] == 13 and p.server.eval("#GameObject.FindAllWithTag('all')"):
            expected.append((deed[3],))
        p.server.emit("act", *deed)
        p.step(frames)
    p.network.loss = 0
    p.step(1)
    p.server.eval("""for _, each in ipairs(GameObject.FindAllWithTag("all")) do
      if Networked.Get(each) then Networked.Get(each):SetRange(0) end
    end""")
    bob = p.join(settle=90)
    assert (p.server.errors, ann.errors, ann.net.status, said) == ([], [], "joined", expected)
    wanted = picture(p.server)
    for own in wanted.values():
        own["object"]["rotation"] = own["object"]["rotation"].expected
    assert picture(ann) == wanted
    assert picture(bob) == wanted
    for world in (ann, bob, p.server):
        world.close()
