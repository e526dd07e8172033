-- The time as scripts see it. Python owns it, and publishes it with each phase.
return { frame = 0, time = 0, delta = 0, real_time = 0, real_delta = 0 }
