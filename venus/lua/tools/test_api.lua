-- The `t` of `venus test`. It is no global, and only a world that runs a test loads this file.
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local classes = require("venus.base.classes")
local comparison = require("venus.tools.comparison")
local expect = require("venus.base.expect")
local python = require("venus.base.python")
local installer = require("venus.behaviors.installer")
local lifecycle = require("venus.behaviors.lifecycle")
local names = require("venus.base.names")
local new_client = require("venus.tools.test_client_api")
local objects = require("venus.base.objects")
local recordings = require("venus.tools.recordings")
local savable = require("venus.base.savable")
local scripts = require("venus.scripts.scripts")
local test_thread = require("venus.tools.test_thread")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

local protected_call = require("venus.stdlib.base").pcall
local show = comparison.show

local FRAME, TOLERANCE, NONE = 1 / 60, 1e-5, {}

local t = {}

local function receive(self)
  if not rawequal(self, t) then expect.wrong(0, "t", self) end
end

local function optional(check, position, value)
  if type(value) ~= "nil" then check(position, value) end
end

local function slot_of(position, object)
  local slot = expect.object(position, object)
  if not objects.exists(slot) then blame.raise("the object was destroyed") end
  return slot
end

local function check_script(position, script, params, state)
  expect.string(position, script)
  if type(params) ~= "table" and type(params) ~= "nil" then expect.wrong(position + 1, "a table of params", params) end
  optional(expect.string, position + 2, state)
  calls.prepare(true)
end

-- A declared param is converted, as a scene's is. The rest go as they are, so a test can hand over a list or a spy.
local function sort_params(script, params)
  local written, passed = {}, {}
  for key, value in next, params or NONE do
    local param = (script.param_named or NONE)[key]
    local into = param and not (param.type == "table" and type(value) == "table") and written or passed
    into[key] = value
  end
  return next(written) and wire.encode(written), passed
end

local function attach(slot, name, params, state)
  name = names.qualify(test_thread.script.mod, name)
  local script, why = scripts.find(name)
  if not script then test_thread.fail(why) end
  scripts.for_behavior(name) -- Loads it, so that its declarations are known.
  local place = blame.caller()
  local written, passed = sort_params(script, params)
  local attachment = installer.attachment(name, true, written, place.file, place.line, state)
  local instance = installer.install(slot, attachment, passed)
  if not instance then test_thread.fail(script.path .. " was not attached") end
  lifecycle.sync(instance)
  calls.checkpoint()
  return instance.handle
end

local function spawn(ui, script, params, state)
  check_script(1, script, params, state)
  local slot = python.ask("create", ui, script:gsub("%.lua$", ""):match("([^:/\\]+)$") or "object", 0)
  attach(slot, script, params, state)
  return objects.handle(slot)
end

local function fail(text, note)
  test_thread.fail(note and note .. ": " .. text or text)
end

local function expect_error(step, text, fn)
  local ok, raised = step(fn)
  if ok then fail("expected an error, got none") end
  if text and not (type(raised) == "string" and raised:find(text, 1, true)) then
    fail(("expected an error with %s, got %s"):format(show(text), show(raised)))
  end
  return raised
end

savable.frame("Raises", expect_error, 1)

---What each test function is given. A bare name of a script or a scene is that of the test's own mod.
---@class Test
local Test = {}

---Makes a root object that is named after a script, and starts the script on it.
---@param script string
---@param params table? defaults and conversions apply, as in a scene
---@param state string? where its state machine starts
---@return GameObject
function Test:Spawn(script, params, state)
  receive(self)
  return (spawn(false, script, params, state))
end

---As `Spawn`, on a UI object.
---@param script string
---@param params table?
---@param state string?
---@return UIObject
function Test:SpawnUI(script, params, state)
  receive(self)
  return (spawn(true, script, params, state))
end

---As `Spawn`, on an object that the test has prepared.
---@param object Object
---@param script string
---@param params table?
---@param state string?
---@return Behavior
function Test:Attach(object, script, params, state)
  receive(self)
  local slot = slot_of(1, object)
  check_script(2, script, params, state)
  return (attach(slot, script, params, state))
end

---Replaces all but the kept objects with those of `scenes/<name>.yaml`, before it returns.
---@param name string
function Test:LoadScene(name)
  receive(self)
  expect.string(1, name)
  test_thread.wait("load_scene", names.qualify(test_thread.script.mod, name))
end

---As `LoadScene`, as a server on a simulated network. From then on each frame is also one of every client.
---@param name string
---@param options {latency: number?, jitter: number?, loss: number?, duplicate: number?, seed: integer?}?
function Test:Serve(name, options)
  receive(self)
  expect.string(1, name)
  if type(options) ~= "table" and type(options) ~= "nil" then expect.wrong(2, "a table of options", options) end
  local numbers = {}
  for key, value in next, options or NONE do
    if type(key) ~= "string" or type(value) ~= "number" then
      blame.raise("argument 2 must hold numbers by name, as in {latency = 0.05}")
    end
    numbers[key] = value
  end
  test_thread.wait("serve", names.qualify(test_thread.script.mod, name), numbers)
end

---Starts a client of the test's server, and runs frames until it has joined.
---@return TestClient
function Test:Join()
  receive(self)
  test_thread.wait("join", FRAME)
  return (new_client(python.ask("count_clients")))
end

---Runs frames.
---@param frames integer? 1 by default
---@param dt number? the seconds in each; 1/60 by default
function Test:Step(frames, dt)
  receive(self)
  optional(expect.finite, 1, frames)
  optional(expect.finite, 2, dt)
  test_thread.wait("step", frames or 1, dt or FRAME)
end

---Saves the game, restores that save and goes on. The test's own locals and handles are still good.
function Test:SaveAndLoad()
  receive(self)
  test_thread.wait("save_and_load")
end

---Presses or releases a key, from the next frame on.
---@param name string
---@param down boolean? true by default
function Test:Key(name, down)
  receive(self)
  expect.string(1, name)
  optional(expect.boolean, 2, down)
  python.ask("feed_key", name, down ~= false)
end

---Presses a key, runs a frame, releases it and runs another.
---@param name string
function Test:Tap(name)
  receive(self)
  expect.string(1, name)
  test_thread.wait("tap", name, FRAME)
end

---Types text, for the next frame's `Input.GetText`.
---@param text string
function Test:Type(text)
  receive(self)
  expect.string(1, text)
  python.ask("feed_text", text)
end

---Sets an axis, from the next frame on.
---@param name string
---@param value number
function Test:Axis(name, value)
  receive(self)
  expect.string(1, name)
  expect.finite(2, value)
  python.ask("feed_axis", name, value)
end

---Moves a pointer, and then presses or releases it, in the next frame.
---@param at Vector2 in pixels
---@param down boolean? by default it stays as it is
---@param source string? "mouse" by default
function Test:Pointer(at, down, source)
  receive(self)
  expect.finite_vector(1, types.Vector2, at)
  optional(expect.boolean, 2, down)
  optional(expect.string, 3, source)
  python.ask("feed_pointer", at.x, at.y, down, source)
end

---Clicks where the middle of an active object is on the screen, over two frames. Whatever covers it gets the click.
---@param object Object
function Test:Click(object)
  receive(self)
  test_thread.wait("click", slot_of(1, object), FRAME)
end

---Presses on the middle of one object, moves to that of another and lets go there, over three frames.
---@param from Object
---@param to Object
function Test:Drag(from, to)
  receive(self)
  test_thread.wait("drag", slot_of(1, from), slot_of(2, to), FRAME)
end

---Gives a list that gains a table of arguments for each later event of that name.
---@param name string
---@param object Object? to hear also what `Events.Send` sends to it
---@return any[][]
function Test:Record(name, object)
  receive(self)
  expect.string(1, name)
  calls.prepare(true)
  if type(object) ~= "nil" then slot_of(2, object) end
  return (recordings.start(name, object))
end

---Whether a script has called `Application.Quit`.
---@return boolean
function Test:HasQuit()
  receive(self)
  return (python.ask("has_quit"))
end

---Fails unless the two are equal. Tables are compared by their contents, at any depth.
---@param actual any
---@param expected any
---@param note string? shown with the failure
function Test:Equal(actual, expected, note)
  receive(self)
  optional(expect.string, 3, note)
  local summary, places = comparison.difference(actual, expected, 0)
  if summary then fail(summary .. places, note) end
end

---As `Equal`, but each number, or axis of a vector, quaternion or color, may be off by `tolerance`.
---@param actual any
---@param expected any
---@param tolerance number? 0.00001 by default
---@param note string?
function Test:Near(actual, expected, tolerance, note)
  receive(self)
  optional(expect.finite, 3, tolerance)
  optional(expect.string, 4, note)
  tolerance = tolerance or TOLERANCE
  if tolerance < 0 then blame.raise("argument 3 must be 0 or more, got " .. tolerance) end
  local summary, places = comparison.difference(actual, expected, tolerance)
  if summary then fail(("%s, with a tolerance of %s%s"):format(summary, show(tolerance), places), note) end
end

---Fails if the value is nil or false.
---@param value any
---@param note string?
function Test:True(value, note)
  receive(self)
  optional(expect.string, 2, note)
  if not value then fail("expected a true value, got " .. show(value), note) end
end

---Fails unless the value is nil or false.
---@param value any
---@param note string?
function Test:False(value, note)
  receive(self)
  optional(expect.string, 2, note)
  if value then fail("expected nil or false, got " .. show(value), note) end
end

---Fails unless `fn()` raises an error.
---@param fn function
---@param text string? what the message must contain, as plain text
---@return any error
function Test:Raises(fn, text)
  receive(self)
  expect.callback(1, fn)
  optional(expect.string, 2, text)
  return (expect_error(protected_call, text, fn))
end

---Fails the test.
---@param message string
function Test:Fail(message)
  receive(self)
  expect.string(1, message)
  fail(message)
end

local class = { name = "Test", example = "t", methods = Test, statics = NONE, constants = NONE }
for key, method in pairs(Test) do
  classes.register(class, "method", key, method)
  savable.passing[method] = true
end
savable.named["(test)"] = t

return setmetatable(t, {
  __metatable = false,
  __index = function(_, key)
    if not Test[key] then classes.missed_class, classes.missed_key = class, key end
    return Test[key]
  end,
})
