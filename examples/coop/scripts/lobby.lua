-- Gives each newcomer a place and a color.
Script.RunOn("server")

local COLORS = { "#e8793d", "#3d9be8", "#b56be0", "#e8d43d" }

local function welcome(_, player, hero)
  local seat = (player - 1) % #COLORS
  hero:Translate(Vector3.right * 2 * seat)
  Mesh.Get(hero):SetColor(COLORS[seat + 1])
end

local M = {}

function M.OnCreate(self)
  self.behavior:Subscribe("venus:player_joined", welcome)
end

return M
