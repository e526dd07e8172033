local timers = {}

function timers.tick() end

return timers
