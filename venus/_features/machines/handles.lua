-- The FFI types of machines' handles, by whether they are for UI. Each holds the same index as its behavior's.
local types = require("venus.base.types")

return { [true] = types.handle("FSM", true), [false] = types.handle("FixedUpdateFSM", true) }
