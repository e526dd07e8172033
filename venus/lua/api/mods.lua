-- The Mods class.
local classes = require("venus.base.classes")
local expect = require("venus.base.expect")
local python = require("venus.base.python")
local wire = require("venus.base.wire")

local lower, LONGEST_ID = string.lower, 64

-- By lower-case id, with false for a project that has no version.
local versions = wire.decode(python.ask("mod_versions"))

local function version_of(id)
  expect.string(1, id)
  if #id > LONGEST_ID then return nil end
  return versions[lower(id)]
end

---The mods that this run has. Their ids match in any letter case, and "game" is the project.
---@class Mods
local Mods = {}

---Whether a mod is loaded, even if it has yet to start. One that was skipped is not.
---@param id string
---@return boolean
function Mods.IsLoaded(id)
  return version_of(id) ~= nil
end

---A loaded mod's version, as it is typed in its manifest; or nil.
---@param id string
---@return string?
function Mods.GetVersion(id)
  return version_of(id) or nil
end

classes.publish({ name = "Mods", statics = Mods })
