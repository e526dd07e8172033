-- Data modules: YAML and JSON files, each of which `_vm/data_chunk.py` turns into a chunk.
local buffer = require("string.buffer")
local python = require("venus.base.python")
local wire = require("venus.base.wire")

local lower, match = string.lower, string.match -- LuaJIT's own, which never poll.
local SUFFIXES = { yaml = true, yml = true, json = true }

local data = {
  -- A global of those chunks alone. No script can reach their globals, and none may get it.
  decode = buffer.decode,
}

function data.is_module(path)
  return SUFFIXES[lower(match(path, "%.(%a+)$") or "")] or false
end

local function nothing() end

-- As `compile.guarded`. The chunk has no loop and no function, so it needs no guards.
---@param script Script
---@param known Code?
---@return Code?, Fault?
function data.compile(script, known)
  local is_valid, source = python.try("read_data", script.path)
  if not is_valid then return nil, wire.decode(python.ask("data_fault")) end
  local digest = python.ask("digest", source)
  if known and known.digest == digest then return known end
  local chunk, why = loadstring(source, "@" .. script.path, "t")
  if not chunk then return nil, { message = why, frames = { { file = script.path, line = 1 } } } end
  return { script = script.name, digest = digest, chunk = chunk, guarded = chunk, set_alarm = nothing }
end

return data
