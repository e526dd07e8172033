-- Python's per-object arrays, seen through the FFI. They move when they grow, so keep no pointer across a host call.
-- This is a pointer and not a table, because compiled code holds that as a constant, and reaches a column in one load.
local ffi = require("ffi")
local shared = require("venus.config").store

local TRIPLE = "struct { double x, y, z; }"
local ROWS = {
  position = TRIPLE,
  rotation = "struct { double x, y, z, w; }",
  scale = TRIPLE,
  stamp = "double",
  revision = "const double",
  parent = "const int32_t",
  pointable = "int32_t",
  flags = "const uint8_t",
  box = "const int32_t",
  owner = "const int32_t",
  player = "const int32_t",
  watched = "uint8_t",
  moved = "int32_t",
}

-- Any other column is one of the marks that features declare.
local fields = {}
for i, name in ipairs(shared.columns) do fields[i] = ("%s *%s;"):format(ROWS[name] or "bool", name) end

return ffi.cast(("struct { double epoch; int32_t moves; %s } *"):format(table.concat(fields)), shared.address)
