-- The cutscene: shows each of the views in turn, under the caption that has its name. Hiding its page skips it.
Script.RunOn("client")

Script.Param("views", "/Views/Intro", { type = "object" })
Script.Param("caption", "Bar/Caption", { type = "object" })

local M = {}

local function play(self)
  for _, view in ipairs(self.views:GetChildren()) do
    Events.Emit("camera:view", view)
    Text.Get(self.caption):SetKey("game.intro." .. view:GetName())
    self.behavior:Tween(self.caption, { opacity = 1 }, 0.6):Wait()
    self.behavior:Tween(self.caption, { opacity = 0 }, 0.4, { delay = 2.4 }):Wait()
  end
  UIFsm.Request(self.object:GetParent(), "playing")
end

function M.OnCreate(self)
  self.behavior:StartTask(play)
end

return M
