-- A rooted enemy that swells, then spits at a keeper if there is no cover between. Start it with `fsm: watch`.
local space = require("game.lib.space")

Script.Param("body", "Body", { type = "object", doc = "What turns and is animated" })
Script.Param("sight", 11, { min = 0, doc = "Metres" })
Script.Param("warning", 0.7, { min = 0.01, doc = "Seconds that it swells for" })

local M = { watch = {}, swell = {} }

function M.watch.enter(self) Animator.Get(self.body):Play("idle", { fade = 0.3 }) end

function M.watch.update(self, fsm, _, time)
  local target = time >= 0.8 and space.nearest(self.object, "prey", self.sight)
  if target then fsm:Request("swell", target) end
end

function M.swell.enter(self) Animator.Get(self.body):Play("spit", { fade = 0.1, loop = false }) end

function M.swell.update(self, fsm, target, time)
  if not target:HasTag("prey") then return fsm:Request("watch") end
  space.turn(self.body, space.heading(self.object, target))
  if time < self.warning then return end
  Events.Send(self.object, "fire", target:GetPosition() - self.object:GetPosition())
  fsm:Request("watch")
end

return M
