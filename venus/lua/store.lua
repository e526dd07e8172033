-- Python's per-object arrays, seen through the FFI. They move when they grow, so keep no pointer across a host call.
local ffi = require("ffi")

local TRIPLE = ffi.typeof("struct { double x, y, z; } *")
local COLUMNS = {
  position = TRIPLE,
  rotation = ffi.typeof("struct { double x, y, z, w; } *"),
  scale = TRIPLE,
  stamp = ffi.typeof("double *"),
  epoch = ffi.typeof("double *"),
  parent = ffi.typeof("const int32_t *"),
  pointable = ffi.typeof("int32_t *"),
  stays = ffi.typeof("bool *"),
  flags = ffi.typeof("const uint8_t *"),
}

local store = {}

---@param addresses table<string, number>
function store.bind(addresses)
  for name, ctype in pairs(COLUMNS) do store[name] = ffi.cast(ctype, addresses[name]) end
end

return store
