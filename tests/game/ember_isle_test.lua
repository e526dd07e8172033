-- The demo game, played alone and by two.
local tests = {}

local function find(path) return assert(GameObject.Find(path), path) end
local function widget(path) return assert(UIObject.Find(path), path) end
local function screen() return UIFsm.GetState(widget("/Screen/Canvas")) end
local function hearts(keeper) return Behavior.Get(keeper, "game/health"):GetSelf().points end
local function words(path) return Text.Get(widget(path)):GetText() end

---@param t Test
local function press(t, page, name)
  t:Click(widget(page .. "/Card/Buttons/" .. name))
  t:Step()
end

---@param t Test
local function start(t)
  t:LoadScene("game")
  t:Step()
  t:Tap("enter")
  t:Tap("escape")
  t:Step(2)
  return find("/Player")
end

local function clear_the_isle(but)
  for _, enemy in ipairs(GameObject.FindAllWithTag("enemy")) do
    if enemy ~= but then enemy:Destroy() end
  end
end

---@param t Test
local function gather(t, keeper)
  for _, ember in ipairs(GameObject.FindAllWithTag("ember")) do
    keeper:SetPosition(ember:GetPosition() + Vector3.up)
    t:Step(2)
    clear_the_isle()
  end
end

---@param t Test
function tests.the_cutscene_plays_out_and_the_keeper_waits_for_it(t)
  t:LoadScene("game")
  t:Key("d")
  t:Step()
  t:Tap("gamepad_a")
  local captions = {}
  while screen() ~= "playing" do
    t:Step(1, 0.7)
    captions[Text.Get(widget("Caption")):GetKey()] = true
    t:Near(find("/Player"):GetPosition().x, 21, 0.01)
  end
  t:Equal(captions, { ["game.intro.beacon"] = true, ["game.intro.embers"] = true, ["game.intro.keeper"] = true })
end

---@param t Test
function tests.a_pause_stops_the_keeper_and_its_menus_change_the_settings(t)
  local keeper = start(t)
  t:Axis("left_stick_x", 1)
  t:Step(4)
  t:Tap("gamepad_start")
  t:Axis("left_stick_x", 0)
  local stopped = keeper:GetPosition()
  press(t, "paused", "Settings")
  press(t, "settings", "Effects")
  press(t, "settings", "Fullscreen")
  press(t, "settings", "Language")
  for _, key in ipairs({ "up", "enter" }) do t:Tap(key) end
  t:Near({ Audio.GetBusVolume("effects"), Screen.IsFullscreen(), Locale.Get() }, { 0.5, true, "de" }, 0.01)
  press(t, "settings", "Controls")
  press(t, "controls", "jump")
  t:Tap("f")
  t:Equal({ Input.GetBindings("jump")[1], Input.GetBindings("fire")[1] }, { "f", "space" })
  t:Equal(keeper:GetPosition(), stopped)
  for _ = 1, 3 do
    t:Step()
    t:Tap("gamepad_b")
  end
  t:Tap("f")
  t:True(stopped.x > 21 and keeper:GetPosition().y > stopped.y, "it ran before the pause, and jumps after")
  t:Equal(words("Objective/Text"), "Sammle die Glut: 0 von 6")
end

---@param t Test
function tests.a_gloom_goes_round_a_wall_and_bites_and_falls_to_sparks(t)
  local keeper, gloom = start(t), find("/Gloom")
  clear_the_isle(gloom)
  gloom:SetPosition(Vector3.new(21, 2.6, 23.5))
  t:Step(3)
  Prefab.Instantiate("game/wall", { position = Vector3.new(21, 2, 25.5) })
  for _ = 1, 150 do
    if hearts(keeper) == 5 then t:Step() end
  end
  t:Equal(hearts(keeper), 4)
  t:Key("f")
  t:Step(45)
  t:False(GameObject.Exists(gloom))
end

---@param t Test
function tests.the_gate_stays_shut_until_the_last_ember(t)
  local keeper, door = start(t), Vector3.new(21, 5.75, 6.3)
  clear_the_isle()
  keeper:SetPosition(door)
  t:Key("w")
  t:Step(14)
  t:True(keeper:GetPosition().z > 6, "the gate holds")
  gather(t, keeper)
  t:Equal(words("Objective/Text"), "The gate is open. Light the beacon!")
  keeper:SetPosition(door)
  t:Step(25, 0.1)
  t:True(Joint.Get(find("Gate")):GetValue() > 90)
  t:Equal(screen(), "won")
  press(t, "won", "Restart")
  t:Step(3)
  t:Equal({ screen(), words("Objective/Text") }, { "playing", "Gather the embers: 0 of 6" })
end

---@param t Test
function tests.the_sea_wears_a_keeper_out(t)
  local keeper = start(t)
  Events.Send(keeper, "hurt")
  Events.Send(keeper, "hurt")
  t:Equal(hearts(keeper), 4, "two hits at once cost one heart")
  Behavior.Get(keeper, "game/health"):GetSelf().points = 1
  t:Key("s")
  t:Step(36, 0.1)
  t:Equal({ hearts(keeper), screen() }, { 0, "lost" })
end

---@param t Test
function tests.two_keepers_share_the_embers_and_one_outlasts_the_other(t)
  t:Serve("game", { latency = 0.03, loss = 0.02 })
  clear_the_isle()
  local ann, bob = t:Join(), t:Join()
  for _, down in ipairs({ true, false, true, false }) do
    for _, client in ipairs({ ann, bob }) do client:Key("enter", down) end
    t:Step(2)
  end
  t:Step(10)
  local red, blue = find("/Player"), find("/Player2")
  bob:Key("w")
  t:Step(30)
  bob:Key("w", false)
  t:True(ann:GetPosition("/Player2").z < 28.5 and red:GetPosition().z > 28.9, "each moves its own keeper")

  Behavior.Get(red, "game/health"):GetSelf().points = 1
  Events.Send(red, "hurt")
  gather(t, blue)
  t:Step(62, 0.1)
  t:Equal({ red:IsActive(), ann:GetState("/Player", "game/health").points }, { true, 2 })
  t:Equal(ann:GetState("/Rules", "game/rules").embers, 6)
  red:SetPosition(Vector3.new(21, 5.75, 4))
  t:Step(15)
  t:Equal(bob:GetState("/Rules", "game/rules").outcome, "won")
end

return tests
