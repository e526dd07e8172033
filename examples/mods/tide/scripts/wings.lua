-- Has a keeper who takes the feather jump higher for a while.
Script.RunOn("server")

local M = {}

local function soar(self, item)
  local keeper = assert(Behavior.Get(self.object, "game:game/player"):GetSelf())
  keeper.jump_speed = keeper.jump_speed + item.lift
  Task.Wait(item.seconds)
  keeper.jump_speed = keeper.jump_speed - item.lift
end

function M.OnCreate(self)
  self.behavior:Subscribe("tide:feather", function(_, item) self.behavior:StartTask(soar, item) end)
end

return M
