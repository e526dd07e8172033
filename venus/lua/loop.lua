-- Each script gets its own copy of this loop for each callback, so the JIT sees one callee per call site.
-- The cursor says whom to blame and where to go on after an error, and shows the watchdog that calls return.
return function(callback, selves, first, last, cells, due)
  for i = first, last do
    local self = selves[i]
    if self and (not due or due[i]) then
      cells[1] = i
      callback(self)
    end
  end
end
