-- The Prefab class.
local ffi = require("ffi")
local births = require("venus.base.births")
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local expect = require("venus.base.expect")
local python = require("venus.base.python")
local hooks = require("venus.base.hooks")
local installer = require("venus.behaviors.installer")
local instances = require("venus.base.instances")
local lifecycle = require("venus.behaviors.lifecycle")
local names = require("venus.base.names")
local objects = require("venus.base.objects")
local options = require("venus.base.options")
local rotation = require("venus.math.rotation")
local sandbox = require("venus.scripts.sandbox")
local scripts = require("venus.scripts.scripts")
local store = require("venus.base.store")
local transaction = require("venus.base.transaction")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

local istype, KEY = ffi.istype, types.KEY
local check_options = options.checker(2, { "position", "rotation", "parent", "params" })

-- What Lua does for each instance of a prefab. Python makes the objects.
---@private
---@class Plan
---@field file string
---@field ui boolean
---@field attachments Attachment[]
---@field sequence integer[] the attachment of each script, parents first

---@type table<integer, Plan> by the serial number of a reading of the file
local plans = {}
local find_prefab = python.quick("find_prefab")

---@return Plan
local function plan_of(name, ui)
  -- No file has so long a name.
  find_prefab(ui == nil and 2 or ui and 1 or 0, python.text(string.sub(name, 1, python.LONGEST_TEXT)))
  local serial = python.results[1]
  if not plans[serial] then
    local plan = wire.decode(python.ask("describe_prefab", name, ui))
    for i, fields in ipairs(plan.attachments) do
      plan.attachments[i] = installer.share(installer.attachment_from(fields))
    end
    for earlier, other in pairs(plans) do
      if other.file == plan.file and other.ui == plan.ui then plans[earlier] = nil end
    end
    plans[serial] = plan
  end
  return plans[serial]
end

local function wrong(option, expected, value)
  blame.raise(("%s must be %s, got %s"):format(option, expected, types.describe(value)))
end

-- Gives the slot, and whether it is a UI object's; 0 and nil for no parent.
local function check_parent(parent)
  if type(parent) == "nil" then return 0, nil end
  local ui = istype(types.UIObject, parent)
  if not (ui or istype(types.GameObject, parent)) then wrong("parent", "a GameObject or a UIObject", parent) end
  if parent[KEY] == 0 then blame.raise("the parent was destroyed") end
  return parent[KEY], ui
end

---@param plan Plan
local function check_position(plan, v)
  if not istype(plan.ui and types.Vector2 or types.Vector3, v) then
    wrong("position", (plan.ui and "a Vector2 for the UI prefab " or "a Vector3 for the 3D prefab ") .. plan.file, v)
  end
  if v.x * 0 + v.y * 0 + (plan.ui and 0 or v.z * 0) ~= 0 then
    blame.raise("position must be finite, got " .. tostring(v))
  end
end

---@param plan Plan
local function check_rotation(plan, q)
  if plan.ui then blame.raise(plan.file .. " is a UI prefab, so it has no rotation") end
  if not istype(types.Quaternion, q) then wrong("rotation", "a Quaternion", q) end
  local squared = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w
  if squared == 0 then blame.raise("a Quaternion of zeros is no rotation; use Quaternion.identity") end
  if squared * 0 ~= 0 then blame.raise("rotation must be finite, got " .. tostring(q)) end
end

---@param plan Plan
local function no_such_script(plan, name, mod)
  local known, seen = {}, {}
  for _, attachment in ipairs(plan.attachments) do
    local shown = mod == names.GAME and attachment.name or names.resolve(names.GAME, attachment.name)
    if not seen[shown] then known[#known + 1], seen[shown] = shown, true end
  end
  if not known[1] then blame.raise(plan.file .. " has no scripts, so it takes no params") end
  blame.raise("params go by script, and " .. plan.file .. " has no script " .. options.not_among(name, known))
end

-- Copied, since loading a script runs its chunk, which could change the table after it has been checked.
local function copy_values(name, values, into)
  if type(values) ~= "table" then wrong("params." .. name, "a table of names and values", values) end
  for key, value in next, values do
    if key == "object" or key == "behavior" then
      blame.raise(('a param cannot be named "%s": the engine sets self.%s'):format(key, key))
    end
    into[key] = value
  end
  return into
end

-- Gives the values that are meant for each attachment.
---@param plan Plan
local function sort_params(plan, params, mod)
  if type(params) ~= "table" then wrong("params", "a table with a table for each script", params) end
  local passed = {}
  for name, values in next, params do
    if type(name) ~= "string" then wrong("a key of params", "a script's name", name) end
    local qualified = names.qualify(mod, name)
    local script, found = scripts.find(qualified), false
    for i, attachment in ipairs(plan.attachments) do
      if attachment.name == qualified or script and scripts.find(attachment.name) == script then
        passed[i], found = copy_values(name, values, passed[i] or {}), true
      end
    end
    if not found then no_such_script(plan, name, mod) end
  end
  return passed
end

-- No stamp: placing an object is not a change.
local function place(slot, position, q)
  if position then
    local row = store.position[slot]
    row.x, row.y, row.z = position.x, position.y, position.z
  end
  if q then
    local row = store.rotation[slot]
    row.x, row.y, row.z, row.w = rotation.normalize(q.x, q.y, q.z, q.w)
  end
end

---@param plan Plan
local function install(plan, slots, passed, converts)
  local made = {}
  for i, number in ipairs(plan.sequence) do
    local attachment, values = plan.attachments[number], passed and passed[number]
    if values and converts then attachment, values = installer.overridden(attachment, values), nil end
    made[#made + 1] = installer.install(slots[i + 1], attachment, values)
    calls.checkpoint()
  end
  return made
end

-- Laying the UI out for each of many new objects is slow, so it is done only for one that listens for moves.
---@param made Instance[]
local function place_ui(made)
  for _, instance in ipairs(made) do
    if instance.group.callbacks.OnTransformChanged then return python.ask("place_ui") end
  end
end

---How `Prefab.Instantiate` places and sets up what it makes.
---@class InstantiateOptions
---@field position (Vector3|Vector2)? Local to `parent`; a Vector2 for a UI prefab
---@field rotation Quaternion? Local to `parent`
---@field parent Object? By default it is a root
---@field params table<string, table>? A table for each script's name, whose values go onto `self` as they are

---@param script Script
local function statics_of(script)
  ---Makes objects from the files under `prefabs/`.
  ---@class Prefab
  local Prefab = {}

  ---Makes a prefab's objects, starts their scripts, and gives the root.
  ---@param name PrefabName
  ---@param given InstantiateOptions?
  ---@return AnyObject
  function Prefab.Instantiate(name, given)
    expect.string(1, name)
    local written = name
    name = names.qualify(script.mod, name)
    given = check_options(given)
    local position, turn, params = rawget(given, "position"), rawget(given, "rotation"), rawget(given, "params")
    local parent, ui = check_parent(rawget(given, "parent"))
    calls.prepare(true)
    local plan = plan_of(name, ui)
    if type(position) ~= "nil" then check_position(plan, position) end
    if type(turn) ~= "nil" then check_rotation(plan, turn) end
    local passed = type(params) ~= "nil" and sort_params(plan, params, script.mod) or nil
    local keys = plan.ui and position and wire.encode({ position = position }) or nil

    local slots = wire.slots(python.ask("build_prefab", name, plan.ui, parent, keys))
    if instances.has_stand_ins then lifecycle.teardown_due = true end -- Any part of it may be one, and so doomed.
    if not plan.ui then place(slots[1], position, turn) end
    local open = transaction.open
    transaction.open = false -- A script's file runs only once, so what it does must last.
    local ok, made = pcall(install, plan, slots, passed, passed and installer.from_host[params])
    transaction.open = open
    if not ok then -- The caller has met its time or memory limit.
      lifecycle.refresh(wire.slots(python.ask("doom", slots[1])))
      error(made, 0)
    end
    if open then return (objects.handle(slots[1])) end -- It is a stand-in, and is about to be doomed.
    local toggled = {}
    if plan.ui then
      hooks.reveal(toggled)
      place_ui(made)
    end
    local root = objects.handle(slots[1])
    if births.open then births.note("Prefab.Instantiate", written, root) end
    for i = 1, #made do lifecycle.sync(made[i]) end
    if toggled[1] then lifecycle.refresh(toggled) end
    calls.checkpoint()
    return root
  end

  return Prefab
end

sandbox.publish_bound("Prefab", statics_of)
