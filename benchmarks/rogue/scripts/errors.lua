-- Fails in every way, and never twice in the same words.
local M = {}

local function fail() error("mistake " .. math.random(1e9)) end
local function recurse() return 1 + recurse() end

function M.OnCreate(self)
  self.behavior:Subscribe("effect", fail)
  self.behavior:StartTask(fail)
  self.behavior:StartTask(recurse)
  self.behavior:StartTask(function() Prefab.Instantiate("missing" .. math.random(1e9)) end)
  self.behavior:StartTask(function() require("missing" .. math.random(1e9)) end)
end

M.Update, M.OnDestroy = fail, fail

return M
