-- Puts the player's settings into effect. The widgets keep them in `Prefs`.
Script.RunOn("client")

Script.Param("language", "settings/Card/Buttons/Language", { type = "object" })

local M = {}

local function apply(self)
  Audio.SetBusVolume("master", Prefs.Get("sound", true) and 1 or 0)
  Audio.SetBusVolume("effects", Prefs.Get("effects_volume", 1))
  Audio.SetBusVolume("ambience", Prefs.Get("ambience_volume", 0.6))
  Screen.SetFullscreen(Prefs.Get("fullscreen", false))
  Dropdown.Get(self.language):SetValue(Locale.Get())
end

local function on_changed(self, widget, value)
  if widget == self.language then Locale.Set(value) end
  apply(self)
end

function M.OnCreate(self)
  Dropdown.Get(self.language):SetOptions(Locale.List())
  apply(self)
  self.behavior:Subscribe("venus:changed", on_changed)
  self.behavior:Subscribe("venus:language_changed", apply)
  self.behavior:Subscribe("venus:save_loaded", apply) -- A save holds the volumes that it was made with.
end

return M
