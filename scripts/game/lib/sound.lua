-- Every sound goes through here, so that the player's setting holds for them all.
local M = {}

-- Read each time: a copy in a local would be saved with the game, and a load would bring the old setting back.
function M.is_on()
  return Prefs.Get("sound", true) ~= false
end

function M.toggle()
  Prefs.Set("sound", not M.is_on())
end

function M.play(clip, volume)
  if M.is_on() then Audio.PlayOneShot(clip, volume) end
end

return M
