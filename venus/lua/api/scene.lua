local ffi = require("ffi")
local blame = require("venus.blame")
local expect = require("venus.expect")
local host = require("venus.host")
local names = require("venus.names")
local objects = require("venus.objects")
local sandbox = require("venus.sandbox")
local types = require("venus.types")

local LONGEST_NAME = 2000

local function statics_of(script)
  ---Changes the scene.
  ---@class Scene
  local Scene = {}

  ---Loads `scenes/<name>.yaml` at the end of the frame. If it is invalid, that is logged and this scene goes on.
  ---@param name string
  function Scene.Load(name)
    expect.string(1, name)
    local _, _, place = blame.call_site()
    host.ask("request_scene", names.qualify(script.mod, name:sub(1, LONGEST_NAME)), place.file, place.line)
  end

  ---The name of the scene that was loaded last; a mod's starts with its id. It is nil if a host has loaded none.
  ---@return string?
  function Scene.GetName()
    return (host.ask("scene_name"))
  end

  ---Lets a root object, with all below it, outlive scene loads.
  ---@param object Object
  function Scene.Keep(object)
    if not (ffi.istype(types.GameObject, object) or ffi.istype(types.UIObject, object)) then
      expect.wrong(1, "a GameObject or a UIObject", object)
    end
    if objects.exists(object[types.KEY]) then host.ask("keep", object[types.KEY], script.mod) end
  end

  return Scene
end

sandbox.publish_bound("Scene", statics_of)
