-- One of data/items.yaml, which the first keeper to enter its trigger takes.
local items = require("game.data.items")

Script.Param("item", "heart")
Script.Param("body", "Body", { type = "object", doc = "What gets the item's model" })

local M = {}

function M.OnCreate(self)
  Mesh.Get(self.body):SetModel(items[self.item].model)
end

function M.OnTriggerEnter(self, keeper)
  local item = items[self.item]
  self.object:Destroy()
  Net.Emit("effect", item.effect, self.body:GetPosition())
  if item.send then Events.Send(keeper, item.send, item) end
  if item.emit then Events.Emit(item.emit, self.object:GetPosition()) end
end

return M
