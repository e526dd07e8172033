-- What features add to the records of a save.
local hooks = require("venus.base.hooks")

-- A feature's keys in one kind of record. Those of a new feature must be optional, since older saves lack them.
---@class Part
---@field shape table as in `records.lua`
---@field save function puts its keys into the record
---@field load function takes them from a record that has been checked

---@class Saver
---@field game Part? `save(record)` and `load(record)`, once the behaviors are back
---@field script Part? `save(script, record)` and `load(script, record)`
---@field behavior Part? `save(instance, record)` and `load(instance, record)`

---@type table<string, Part[]>
local savers = { game = {}, script = {}, behavior = {} }

for _, load in ipairs(hooks.savers) do
  for level, part in pairs(load()) do table.insert(savers[level], part) end
end

return savers
