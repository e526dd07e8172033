-- From 0 to 1 and back, once a second.
return function(time)
  return 0.5 + 0.5 * math.sin(2 * math.pi * time)
end
