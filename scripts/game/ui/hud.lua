-- Shows this player's hearts, the embers, and what to do next. It reads synced fields, so it suits a late joiner too.
Script.RunOn("client")

Script.Param("rules", "/Rules", { type = "object" })

local M = {}

local function fill(row, pip, count, total)
  for _ = #row:GetChildren() + 1, total do Prefab.Instantiate(pip, { parent = row }) end
  for index, each in ipairs(row:GetChildren()) do each:SetOpacity(index <= count and 1 or 0.2) end
end

function M.OnCreate(self)
  self.behavior:Subscribe("venus:language_changed", function() self.points = nil end)
end

function M.Update(self)
  local keeper, rules = Net.GetCharacter(Net.GetPlayer()), Behavior.Get(self.rules, "game/rules"):GetSelf()
  local health = keeper and Behavior.Get(keeper, "game/health"):GetSelf()
  if not (health and rules) or health.points == self.points and rules.embers == self.embers then return end
  if health.points < (self.points or 0) then Events.Emit("camera:shake") end
  self.points, self.embers = health.points, rules.embers
  fill(self.object:Find("Health"), "game/ui/heart", health.points, health.max)
  fill(self.object:Find("Embers"), "game/ui/ember", rules.embers, rules.needed)
  local goal = health.points == 0 and "out" or rules.embers < rules.needed and "gather" or "light"
  local words = Locale.Text("game.hud." .. goal, { count = rules.embers, total = rules.needed })
  Text.Get(self.object:Find("Objective/Text")):SetText(words)
end

return M
