-- One player's screens, as a machine with a state for each. Start it with `fsm: title`.
-- Pages say which states show them, and buttons which state they lead to. ACTIONS has the buttons that do more.
Script.RunOn("client")

Script.Param("rules", "/Rules", { type = "object" })
Script.Param("finale", "/Views/Finale", { type = "object", doc = "The camera's view after a win" })

Script.Version(2)
Script.OnMigrate(function(_, version)
  if version < 2 then Behavior.Attach(GameObject.Create("Upgrade"), "game/upgrade") end
end)

local SLOT = "ember-isle"

local M = { title = {}, intro = {}, playing = {}, paused = {}, settings = {}, controls = {}, ending = {} }

-- File-scope locals outlive a scene load, and `self` does not.
local skip_title = false
local best_time = math.huge

-- Sets the line under a page's heading, unless a mod has taken that out.
local function say(self, page, message, arguments)
  local note, key = self.object:Find(page .. "/Card/Note"), ("game.%s.%s"):format(page, message)
  if not note then return end
  if arguments then Text.Get(note):SetText(Locale.Text(key, arguments)) else Text.Get(note):SetKey(key) end
end

local function ask(self, name, ...) self.behavior:Ask(self.rules, name, { ... }, function() end) end
local function rules(self) return Behavior.Get(self.rules, "game/rules"):GetSelf() end

local function go_back(_, fsm)
  if Input.WasPressed("back") then fsm:Pop() end
end

M.settings.update, M.controls.update = go_back, go_back

-- An ending is final: only a scene load leaves it.
local function never() return false end

M.won, M.lost = { can_transition = never }, { can_transition = never }

function M.title.enter(self, fsm)
  self.object:Find("title/Card/Buttons/Continue"):SetActive(Net.IsServer() and Save.Exists(SLOT))
  if skip_title then fsm:Request("playing") end
  skip_title = false
end

function M.intro.update(_, fsm)
  if Input.WasPressed("back") then fsm:Request("playing") end
end

function M.playing.enter(self)
  Events.Emit("camera:view", nil)
  Time.SetPaused(false)
  ask(self, "play", true)
end

function M.playing.update(self, fsm)
  if rules(self).outcome then
    fsm:Request("ending")
  elseif Input.WasPressed("pause") then
    fsm:Request("paused")
  end
end

-- Online the game goes on, so the keeper only stands aside.
function M.paused.enter(self, _, data)
  say(self, "paused", data.note or "note")
  if Net.IsServer() then Time.SetPaused(true) else ask(self, "play", false) end
end

function M.paused.update(_, fsm)
  if Input.WasPressed("pause") or Input.WasPressed("back") then fsm:Request("playing") end
end

function M.ending.enter(self)
  local has_won, seconds = rules(self).outcome == "won", rules(self).seconds
  Audio.PlayOneShot(has_won and "game/win" or "game/lose", 1, "effects")
  if not has_won then return end
  best_time = math.min(best_time, seconds, Prefs.Get("best_time", seconds))
  Prefs.Set("best_time", best_time) -- So that neither quitting nor an older save loses it.
  say(self, "won", "note", { time = seconds, best = best_time })
  Events.Emit("camera:view", self.finale)
end

-- An ending's menu waits a moment, so that a late jump does not press a button.
function M.ending.update(self, fsm, _, time)
  if time >= 1 then fsm:Request(rules(self).outcome) end
end

local ACTIONS = {}

function ACTIONS.Quit() Application.Quit() end
function ACTIONS.Continue() Save.Load(SLOT) end
function ACTIONS.Title(self) ask(self, "restart") end

function ACTIONS.Restart(self)
  skip_title = true
  ask(self, "restart")
end

-- The save holds the page as Continue is to show it.
function ACTIONS.Save(self)
  say(self, "paused", "continued")
  UI.Select(self.object:Find("paused/Card/Buttons/Resume"))
  Save.Write(SLOT)
end

local function on_pressed(self, button)
  local action = ACTIONS[button:GetName()]
  if action then action(self) end
end

local function on_failed(self)
  say(self, UIFsm.GetState(self.object) == "title" and "title" or "paused", "failed")
end

function M.OnCreate(self)
  for _, button in ipairs(UIObject.FindAllWithTag("offline")) do button:SetActive(Net.IsServer()) end
  self.behavior:Subscribe("venus:pressed", on_pressed)
  self.behavior:Subscribe("venus:save_written", function() say(self, "paused", "saved") end)
  self.behavior:Subscribe("venus:save_failed", on_failed)
end

return M
