-- What Particles has beyond its fields.
local blame = require("venus.base.blame")
local component = require("venus.api.component")
local emitters = require("venus.features.particles.emitters")
local expect = require("venus.base.expect")
local meter = require("venus.base.meter")
local origin = require("venus.base.origin")

---@class Particles : Component
local Particles, slot_of = component.extend("particles")

---Gives off that many at once, from where its object is now, as far as `max` allows. An inactive object gives none.
---@param count integer
function Particles:Burst(count, ...)
  local slot, row = slot_of(self)
  expect.finite(1, count)
  if count < 0 then blame.raise(("argument 1 cannot be negative, got %s"):format(count)) end
  local payer = meter.IS_ON and origin.payer()
  if slot ~= 0 then emitters.burst(row, math.floor(count), payer and payer.account) end
end
