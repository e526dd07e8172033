"""The reference for tests of the library: LuaJIT's interpreter, with no sandbox."""

from lupa.luajit21 import LuaRuntime

_RUN = b"""
local code, modules = ...
local lines = {}
jit.off()
function print(...)
  local values = { ... }
  for i = 1, select("#", ...) do
    -- Through gsub, since the real print calls `__tostring` from C.
    values[i] = ("."):gsub(".", function() return tostring(values[i]) end)
  end
  lines[#lines + 1] = table.concat(values, "\\t") .. "\\n"
end
package.loaders = { function(name)
  local file = name:gsub("%.", "/") .. ".lua"
  return assert(loadstring(modules[file], "@scripts/" .. file))
end }
assert(loadstring(code, "@scripts/a.lua"))()
return table.concat(lines)
"""


def printed_by(code, modules=None):
    """The lines that `code` prints as scripts/a.lua. `modules` maps file names under scripts/ to their bytes."""
    lua = LuaRuntime(encoding=None)
    files = lua.table_from({name.encode(): source for name, source in (modules or {}).items()})
    return lua.execute(_RUN, code.encode(), files).decode().splitlines()
