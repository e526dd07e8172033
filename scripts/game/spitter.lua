-- A rooted enemy that swells, then spits at the player if there is no cover between. Start it with `fsm: watch`.
local space = require("game.lib.space")

Script.Param("target", "/Player", { type = "object" })
Script.Param("body", "Body", { type = "object", doc = "What turns and swells" })
Script.Param("sight", 11, { min = 0, doc = "Metres" })
Script.Param("warning", 0.7, { min = 0.01, doc = "Seconds that it swells for" })

local M = { watch = {}, swell = {} }

function M.watch.enter(self)
  self.body:SetLocalScale(Vector3.one)
end

function M.watch.update(self, fsm, _, time)
  if time >= 0.8 and space.sees(self.object, self.target, self.sight) then fsm:Request("swell") end
end

function M.swell.update(self, fsm, _, time)
  local here, there = self.object:GetPosition(), self.target:GetPosition()
  space.turn(self.body, space.heading(here, there))
  self.body:SetLocalScale(Vector3.one * (1 + 0.4 * time / self.warning))
  if time < self.warning then return end
  Events.Send(self.object, "fire", there - here)
  fsm:Request("watch")
end

return M
