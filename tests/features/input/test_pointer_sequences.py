"""Pointers over a UI that its own callbacks keep changing, against a search of the whole tree."""

import random

import pytest

# Every callback may make a random change. A judge compares each pointer's target with that of a plain search.
MEDDLER = """
    local all, calm, random = {}, false, math.random
    local function any() return all[random(#all)] end
    local function pair(low, high) return Vector2.new(random(low, high), random(low, high)) end
    local function toggle(class, o, fields) if class.Get(o) then class.Detach(o) else class.Attach(o, fields) end end
    local function make(parent)
      local o = UIObject.Create("O", parent or UIObject.Find("/Root"))
      all[#all + 1] = o
      if random(2) == 1 then Panel.Attach(o) end
      if random(2) == 1 then Behavior.Attach(o, "m") end
    end
    local changes = {
      make, make, function() make() end,
      function(o) o:SetActive(random(3) > 1) end,
      function(o) o:SetLocalPosition(pair(-30, 60)) end,
      function(o) o:SetSize(pair(0, 150)) end,
      function(o) o:SetLocalScale(random(0, 8) / 4) end,
      function(o) o:SetAnchor(({ "fill", "center", "top_left" })[random(3)]) end,
      function(o) o:SetClip(not o:GetClip()) end,
      function(o) o:SetBlocksPointer(random(3) > 1) end,
      function(o) o:SetSiblingIndex(random(4)) end,
      function(o) pcall(o.SetParent, o, random(3) > 1 and any() or UIObject.Find("/Root"), random(2) == 1) end,
      function(o) o:Destroy() end,
      function(o) toggle(Image, o) end,
      function(o) toggle(Stack, o, { wrap = random(0, 2), spacing = -70 }) end,
      function(o) Behavior.Attach(o, "m") end,
      function(o) for _, each in ipairs(Behavior.GetAll(o)) do each:SetEnabled(random(2) == 1) end end,
      function(o) o:Fire("OnPointerClick", "keyboard") end,
    }
    local function meddle()
      local o = not calm and random(3) == 1 and any()
      if UIObject.Exists(o) then changes[random(#changes)](o) end
    end
    for name in ("Enter Exit Down Drag Up Click"):gmatch("%S+") do M["OnPointer" .. name] = meddle end
    M.OnDisable, M.OnDestroy = meddle, meddle

    local function stops(o)
      for _, each in ipairs(Behavior.GetAll(o)) do
        if each:IsEnabled() then return true end
      end
      return Panel.Get(o) or Image.Get(o)
    end
    local function search(o, at)
      if not (o:IsActive() and o:GetBlocksPointer()) then return nil end
      local x, y, width, height = o:GetRect()
      local within = x <= at.x and at.x < x + width and y <= at.y and at.y < y + height
      local found = within and stops(o) and o or nil
      for _, child in ipairs((within or not o:GetClip()) and o:GetChildren() or {}) do
        found = search(child, at) or found
      end
      return found
    end

    function M.OnCreate(self)
      if not self.judge then return end
      for _ = 1, self.crowd do make() end
    end
    function M.Update(self)
      if not self.judge then return end
      if calm then
        for _, source in ipairs({ "mouse", "touch" }) do
          assert(Input.PointerTarget(source) == search(UIObject.Find("/Root"), Input.PointerPosition(source)))
        end
      end
      calm = false
      for _ = 1, 6 do meddle() end
      calm = Time.FrameCount() % 2 == 0
    end
"""


@pytest.mark.slow
@pytest.mark.parametrize("crowd", [8, 90])
@pytest.mark.parametrize("seed", range(2))
def test_a_pointer_finds_what_a_plain_search_does(project, seed, crowd):
    project.script("m", MEDDLER)
    world, chance = project.world(seed=seed), random.Random(seed)
    world.create_ui("Root")
    world.create("Judge").attach("m", {"judge": True, "crowd": crowd})
    for source in ("mouse", "touch"):
        world.input.pointer(source, at=(50.5, 50.5))
    for _ in range(100):
        at = chance.choice([None, (chance.uniform(0, 130), chance.uniform(0, 130))])
        world.input.pointer(chance.choice(["mouse", "touch"]), at=at, down=chance.choice([None, True, False]))
        world.step()
    world.close()
    assert not world.errors, str(world.errors[0])
