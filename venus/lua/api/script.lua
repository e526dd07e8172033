-- The Script class.
local blame = require("venus.base.blame")
local declarations = require("venus.scripts.declarations")
local expect = require("venus.base.expect")
local names = require("venus.base.names")
local not_among = require("venus.base.options").not_among
local sandbox = require("venus.scripts.sandbox")

---What `Script.Param` may say about a param.
---@class ParamOptions
---@field type string? Its type; by default, that of its default or its choices
---@field min number? The least that a number, or each axis of a vector, may be
---@field max number? The most that it may be
---@field choices (string|number)[]? The values that are allowed
---@field doc string? What it is for

---@param script Script
local function statics_of(script)
  local declare = declarations.begin(script)

  local function require_file_scope()
    if not script.loading then blame.raise("call it at file scope, not in a callback") end
  end

  ---What a script says about itself.
  ---@class Script
  local Script = {}

  ---Sets when this script's instances run within each phase: lower first, and 0 by default. Call it at file scope.
  ---@param order number
  function Script.Order(order)
    expect.finite(1, order)
    require_file_scope()
    script.order = order
  end

  ---Says where this script runs in a [multiplayer](multiplayer.md) game; offline, all do. Call it at file scope.
  ---@param where "server"|"client"|"both"
  function Script.RunOn(where)
    expect.string(1, where)
    if where ~= "server" and where ~= "client" and where ~= "both" then
      blame.raise("there is no end " .. not_among(where, { "server", "client", "both" }))
    end
    require_file_scope()
    script.run_on = where
  end

  ---Declares a param. In a scene or a prefab it then gets its default, or what is written is converted and checked.
  ---@param name string
  ---@param default any gives the type, unless `options` does
  ---@param options ParamOptions?
  function Script.Param(name, default, options)
    expect.string(1, name)
    require_file_scope()
    declare(name, default, options)
  end

  ---Says which form this script's data has, and is 1 by default. Raise it when older data has to be converted.
  ---@param version number
  function Script.Version(version)
    expect.finite(1, version)
    require_file_scope()
    script.version = version
  end

  ---After a reload or a restore, `migrate` runs for each instance if the version rose, or if it lost a task.
  ---@param migrate fun(self: table, version: number) is given the old version
  function Script.OnMigrate(migrate)
    expect.callback(1, migrate)
    require_file_scope()
    script.on_migrate = migrate
  end

  ---After a reload or a restore, each instance's timers, tasks and listeners are cancelled, and `restart` runs to
  ---start them anew. An edit of the file also has its file scope start over.
  ---@param restart fun(self: table, version: number)
  function Script.OnReload(restart)
    expect.callback(1, restart)
    require_file_scope()
    script.on_reload = restart
  end

  ---A name as "id:name", so that it means the same file to any mod. A bare one gets the id of this file's mod.
  ---@param name string
  ---@return string
  function Script.Resolve(name)
    expect.string(1, name)
    return (names.resolve(script.mod, name))
  end

  return Script
end

sandbox.publish_bound("Script", statics_of)
