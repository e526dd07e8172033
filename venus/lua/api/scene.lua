-- The Scene class.
local blame = require("venus.base.blame")
local expect = require("venus.base.expect")
local python = require("venus.base.python")
local names = require("venus.base.names")
local objects = require("venus.base.objects")
local origin = require("venus.base.origin")
local sandbox = require("venus.scripts.sandbox")

local LONGEST_NAME = 2000

local function statics_of(script)
  ---Changes the scene.
  ---@class Scene
  local Scene = {}

  ---Loads `scenes/<name>.yaml` at the end of the frame. If it is invalid, that is logged and this scene goes on.
  ---@param name SceneName
  function Scene.Load(name)
    expect.string(1, name)
    local place = blame.caller()
    local payer = origin.payer()
    python.ask("request_scene", names.qualify(script.mod, name:sub(1, LONGEST_NAME)), place.file, place.line,
      script.mod == names.GAME and payer and payer.mod or script.mod)
  end

  ---The name of the scene that was loaded last; a mod's starts with its id. It is nil if a host has loaded none.
  ---@return string?
  function Scene.GetName()
    return (python.ask("scene_name"))
  end

  ---Lets a root object, with all below it, outlive scene loads.
  ---@param object Object
  function Scene.Keep(object)
    local slot = expect.object(1, object)
    if objects.exists(slot) then python.ask("keep", slot, script.mod) end
  end

  return Scene
end

sandbox.publish_bound("Scene", statics_of)
