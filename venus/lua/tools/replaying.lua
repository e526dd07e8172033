-- What `venus replay` asks when a run differs from its recording.
local ordered = require("venus.stdlib.ordered")

return { doubts = function() return ordered.doubts end }
