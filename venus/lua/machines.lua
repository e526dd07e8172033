return { tick = function() end }
