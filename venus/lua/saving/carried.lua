-- The data that a restored save had for scripts that are gone. It does nothing, and goes into the next save as it came.

-- Stands for one of such a script's functions, or for one of its sandbox's values.
---@class Ghost
---@field script string|false
---@field name string? a builtin's or an engine table's
---@field index integer? a function's
---@field cells table<string, Cell>? a function's upvalues

-- An upvalue, as one function that has it.
---@class Cell
---@field fn function
---@field index integer

return {
  ---@type table<function|table, Ghost>
  ghosts = setmetatable({}, { __mode = "k" }),
  -- Each script's stamp and record.
  scripts = {},
  -- The records of their behaviors.
  behaviors = {},
}
