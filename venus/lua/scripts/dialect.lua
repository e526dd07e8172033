-- The one way in for text that a user wrote, so that the language is Lua 5.1 with `goto` on every LuaJIT.
-- Those from July 2026 on take more syntax, which the guards cannot read: a short function would run for ever.
local python = require("venus.base.python")

local TAKES_MORE = loadstring("return 1 != 2") ~= nil

local dialect = {}

-- As `loadstring`, for source only. A message says how Lua 5.1 spells what it does not have.
---@return function?, string?
function dialect.load(source, name)
  local chunk, why = loadstring(source, name, "t")
  if TAKES_MORE and not source:find("^\27") then
    local is_plain, objection = loadstring(python.ask("without_newer_syntax", source), name, "t")
    if not is_plain then
      -- The first message is of the text as it was written, so it is kept if it is about the same line.
      if chunk or why:match("^.*:%d+: ") ~= objection:match("^.*:%d+: ") then why = objection end
      chunk = nil
    end
  end
  if chunk then return chunk end
  local named = loadstring("", name)
  local file = named and debug.getinfo(named, "S").short_src
  if not file or why:sub(1, #file) ~= file then return nil, why end
  local line, message = why:match("^:(%d+): (.*)", #file + 1)
  if not line then return nil, why end
  return nil, ("%s:%s: %s"):format(file, line, python.ask("reword", source, tonumber(line), message:sub(1, 300)))
end

return dialect
