-- The data that a restored save had for scripts that are gone. It does nothing, and goes into the next save as it came.
return {
  ---@type Saved[]
  scripts = {},
  -- The records of their behaviors.
  behaviors = {},
}
