-- Makes it an error to use a global that was not declared. Gives the function that declares one.
return function(globals)
  local declared = {}
  setmetatable(globals, {
    __index = function(_, name)
      if not declared[name] then error(("variable '%s' is not declared"):format(name), 2) end
    end,
    __newindex = function(_, name, value)
      if not declared[name] then error(("assignment to undeclared variable '%s'"):format(name), 2) end
      rawset(globals, name, value)
    end,
  })
  return function(name) declared[name] = true end
end
