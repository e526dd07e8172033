-- What the API consults while a script makes changes that may yet be undone. The feature that opens one does the rest.

-- Each `keep` is called before the change.
---@class Transaction
---@field intercept fun(fn: function, ...: any): any is called in place of a change that cannot be undone
---@field defer fun(fn: function, ...: any) has it called after the commit
---@field keep_table fun(t: table) and all that it leads to
---@field keep_transform fun(slot: integer)
---@field keep_component fun(kind: string, row: integer)
---@field keep_value fun(handle: any, get: function, set: function)
---@field mutes_print (fun(): boolean)?
---@field notice_rerun (fun(): true)? only if it is of past steps, which are being run again

local transaction = {
  ---@type Transaction|false
  open = false,
  -- The members that change the game and see to `open` by themselves. Every other is intercepted.
  ---@type table<function, true>
  aware = setmetatable({}, { __mode = "k" }),
  -- By each of those others, what scripts get in its place.
  ---@type table<function, function>
  guards = setmetatable({}, { __mode = "kv" }),
}

function transaction.guard(fn)
  local function guard(...)
    if transaction.open then return transaction.open.intercept(fn, ...) end
    return fn(...)
  end
  transaction.guards[fn] = guard
  return guard
end

return transaction
