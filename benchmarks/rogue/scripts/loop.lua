-- Never returns.
return {
  Update = function()
    while true do pcall(math.random) end
  end,
}
