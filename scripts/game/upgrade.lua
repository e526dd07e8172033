-- Carries over a save of the game's first version, which holds the objects of the old scene. It notes the progress,
-- loads today's scene, and repeats the progress there. Attach it to a new root object.
local PREFABS = { "Ember", "Heart", "Nest", "Gloom", "Spitter" }
local OUTSIDE_THE_GATE = Vector3.new(21, 4.75, 7.5)

local M = {}

local function data(object, script)
  local behavior = Behavior.Get(object, "game/" .. script)
  return behavior and behavior:GetSelf()
end

local function find(path) return assert(GameObject.Find(path)) end

-- The summit had no walls.
local function place_of(object)
  local at = object:GetPosition()
  return at.y > 4.4 and math.abs(at.x - 21) < 3.6 and at.z < 6.8 and OUTSIDE_THE_GATE or at
end

-- Destroys all that play can use up, and says what there was.
local function take_stock()
  local stock = {}
  for _, name in ipairs(PREFABS) do
    for object in function() return GameObject.Find("/" .. name) end do
      local health = data(object, "health") or {}
      table.insert(stock, { prefab = "game/" .. name:lower(), at = place_of(object), points = health.points })
      object:Destroy()
    end
  end
  return stock
end

local function repeat_progress(self)
  take_stock()
  for _, each in ipairs(self.stock) do
    local object = Prefab.Instantiate(each.prefab, { position = each.at })
    if each.points then data(object, "health").points = each.points end
  end
  local keeper, rules = find("/Player"), data(find("/Rules"), "rules")
  keeper:SetPosition(self.at)
  data(keeper, "health").points, data(keeper, "player").safe_spot = self.points, self.safe_spot
  rules.embers, rules.started_at = rules.needed - #GameObject.FindAllWithTag("ember"), self.started_at
  if rules.embers == rules.needed then Events.Emit("embers:gathered") end
  if self.points == 0 then Events.Emit("keeper:out", keeper) end
  if self.screen == "won" then
    find("/Beacon/Flame"):SetActive(true)
    Events.Emit("beacon:lit")
  end
  local canvas = assert(UIObject.Find("/Screen/Canvas"))
  UIFsm.Request(canvas, "playing")
  if self.screen == "paused" then UIFsm.Request(canvas, "paused", { note = "continued" }) end
  find("/Camera"):SetPosition(self.eye)
  find("/Camera"):SetRotation(self.tilt)
end

local function on_scene(self)
  if self.screen ~= "title" then repeat_progress(self) end
  self.object:Destroy()
end

function M.OnCreate(self)
  local keeper, camera = find("/Player"), find("/Camera")
  self.screen = UIFsm.GetState(assert(UIObject.Find("/Screen/Canvas")))
  self.started_at = data(find("/Beacon"), "beacon").started_at
  self.at, self.points = place_of(keeper), data(keeper, "health").points
  self.eye, self.tilt = camera:GetPosition(), camera:GetRotation()
  if self.screen == "won" then
    self.started_at = Time.Time() - Text.Get(assert(UIObject.Find("won/Card/Note"))):GetText():match("[%d.]+")
  end
  keeper:SetPosition(data(keeper, "player").safe_spot)
  self.safe_spot, self.stock = place_of(keeper), take_stock()
  Scene.Keep(self.object)
  Scene.Load(assert(Scene.GetName()))
  self.behavior:Subscribe("venus:scene_loaded", on_scene)
end

return M
