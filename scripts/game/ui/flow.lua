-- The course of a game, as a machine with a state for each screen. Start it with `fsm: title`.
-- A state shows the child that has its name. A button emits an event, which LISTENERS gives its meaning.
local sound = require("game.lib.sound")

local SLOT = "ember-isle"

local M = {}

-- File-scope locals outlive a scene load, and `self` does not.
local skip_title = false
local best_time = math.huge

local function show(self, page)
  self.page = page
  self.object:Find(page):SetActive(true)
end

-- Sets the line under the heading of the page that is showing, if it has one.
local function say(self, text)
  local note = self.object:Find(self.page .. "/Card/Note")
  if note then Text.Get(note):SetText(text) end
end

-- `to` is nil when the scene ends, and by then the page cannot be found.
local function hide(self, fsm, _, to)
  if to then self.object:Find(fsm:GetState()):SetActive(false) end
end

for _, page in ipairs({ "title", "playing", "paused", "won", "lost" }) do
  M[page] = { exit = hide }
end

function M.title.enter(self, fsm)
  self.object:Find("title/Card/Buttons/Continue"):SetActive(Save.Exists(SLOT))
  if skip_title then fsm:Request("playing") else show(self, "title") end
  skip_title = false
end

function M.playing.enter(self, _, _, from)
  show(self, "playing")
  if from == "title" then Events.Emit("game:started") end
end

function M.playing.update(_, fsm)
  if Input.WasPressed("pause") then fsm:Request("paused") end
end

function M.paused.enter(self)
  show(self, "paused")
  say(self, "The night can wait.")
  Time.SetPaused(true)
end

function M.paused.update(_, fsm)
  if Input.WasPressed("pause") or Input.WasPressed("back") then fsm:Request("playing") end
end

function M.paused.exit(...)
  hide(...)
  Time.SetPaused(false)
end

function M.won.enter(self, _, data)
  best_time = math.min(best_time, data.seconds)
  Text.Get(self.object:Find("won/Card/Note")):SetText(("Time %.1f s   Best %.1f s"):format(data.seconds, best_time))
  sound.play("game/win")
  print(("the beacon is lit after %.1f s"):format(data.seconds))
end

function M.lost.enter()
  sound.play("game/lose")
  print("the keeper's light went out")
end

-- An ending's menu waits a moment, so that a late jump does not press a button.
local function show_ending(self, fsm, _, time)
  if time >= 1 then show(self, fsm:GetState()) end
end

-- An ending is final: only a scene load leaves it.
local function never() return false end

M.won.update, M.won.can_transition = show_ending, never
M.lost.update, M.lost.can_transition = show_ending, never

local function on_play(self) UIFsm.Request(self.object, "playing") end
local function on_won(self, seconds) UIFsm.Request(self.object, "won", { seconds = seconds }) end
local function on_lost(self) UIFsm.Request(self.object, "lost") end
local function on_title() Scene.Load(assert(Scene.GetName())) end
local function on_quit() Application.Quit() end
local function on_continue() Save.Load(SLOT) end

-- `saving` is true only in the save itself, so the game can tell Continue from any other restore.
local function on_save(self)
  self.saving = true
  Save.Write(SLOT)
end

local function on_saved(self)
  self.saving = nil
  say(self, "Saved.")
end

-- The save was made on the pause page, so that is where the game comes back.
local function on_loaded(self)
  if not self.saving then return end
  self.saving = nil
  say(self, "Welcome back.")
  Events.Emit("game:continued")
end

local function on_failed(self)
  self.saving = nil
  say(self, self.page == "title" and "The save could not be loaded." or "The game could not be saved.")
end

local function on_restart()
  skip_title = true
  on_title()
end

local LISTENERS = {
  ["menu:play"] = on_play,
  ["menu:restart"] = on_restart,
  ["menu:title"] = on_title,
  ["menu:quit"] = on_quit,
  ["menu:save"] = on_save,
  ["menu:continue"] = on_continue,
  ["menu:sound"] = sound.toggle,
  ["game:won"] = on_won,
  ["game:lost"] = on_lost,
  ["venus:save_written"] = on_saved,
  ["venus:save_loaded"] = on_loaded,
  ["venus:save_failed"] = on_failed,
}

function M.OnCreate(self)
  for event, listener in pairs(LISTENERS) do self.behavior:Subscribe(event, listener) end
end

return M
