-- Compiles one of the engine's files, in a Lua state that no script enters. The bytecode keeps its lines and names.
return function(source, name)
  return string.dump(assert(loadstring(source, name)))
end
