-- Sets up one world's Lua state. Returns Python's way in, and the address of the alarm.
local serve, config = ...

-- Scripts never see these globals. They are removed so that no slip in trusted code can hand them over.
_G.python, _G.io, _G.os, package.loaded.python = nil, nil, nil, nil

package.loaded["venus.serve"], package.loaded["venus.config"] = serve, config
package.loaders = {
  package.loaders[1],
  function(module)
    local name = module:gsub("^venus%.", "")
    local ok, bytecode, cap_lifted = serve("module", name)
    if cap_lifted then serve("arm_heap") end
    return assert(ok and loadstring(bytecode))
  end,
}

if config.jit then
  -- The defaults suit one small program. Past them, LuaJIT throws all its machine code away or stops inlining.
  jit.opt.start("maxtrace=30000", "maxmcode=131072", "sizemcode=256", "maxside=200", "maxrecord=12000",
    "maxirconst=1500", "maxsnap=1500", "callunroll=8")
  -- Narrowing loses the sign of a zero, which the interpreter does not. See also `limits/compiler.lua`.
  if config.deterministic then jit.opt.start("-narrow") end
end

-- What runs now runs once, and compiling it would be an eighth of what a new world costs.
jit.off()
local enter = require("venus.entries")
if config.jit then jit.on() end

return enter, require("venus.base.alarm").address
