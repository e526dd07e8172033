-- What `t:Join` gives. Only a world that runs a test loads this file.
local classes = require("venus.base.classes")
local expect = require("venus.base.expect")
local names = require("venus.base.names")
local python = require("venus.base.python")
local test_thread = require("venus.tools.test_thread")
local wire = require("venus.base.wire")

-- What `_tools/testing/clients.py` knows each by.
local numbers = {}

local function number_of(self)
  return numbers[self] or expect.wrong(0, "a client from t:Join", self)
end

---A player in a test, with a world of its own.
---@class TestClient
local TestClient = {}

---Its player's number.
---@return integer
function TestClient:GetPlayer()
  return (python.ask("client_player", number_of(self)))
end

---Presses or releases one of its keys, from the next frame on.
---@param name string
---@param down boolean? true by default
function TestClient:Key(name, down)
  local number = number_of(self)
  expect.string(1, name)
  if type(down) ~= "nil" then expect.boolean(2, down) end
  python.ask("client_key", number, name, down ~= false)
end

---Sets one of its axes, from the next frame on.
---@param name string
---@param value number
function TestClient:Axis(name, value)
  local number = number_of(self)
  expect.string(1, name)
  expect.finite(2, value)
  python.ask("client_axis", number, name, value)
end

---Where it sees a 3D object in the world, or nil if it has none at that path.
---@param path string
---@return Vector3?
function TestClient:GetPosition(path)
  local number = number_of(self)
  expect.string(1, path)
  return (wire.decode(python.ask("client_position", number, path)))
end

---A copy of a behavior's `self` as it has it, or nil if it has no such behavior.
---@param path string
---@param script string
---@return table?
function TestClient:GetState(path, script)
  local number = number_of(self)
  expect.string(1, path)
  expect.string(2, script)
  return (wire.decode(python.ask("client_state", number, path, names.qualify(test_thread.script.mod, script))))
end

---Closes its world. The server hears of that after the latency.
function TestClient:Leave()
  test_thread.wait("leave", number_of(self))
end

local class = { name = "TestClient", example = "client", methods = TestClient, statics = {}, constants = {} }
for key, method in pairs(TestClient) do classes.register(class, "method", key, method) end

local meta = {
  __metatable = false,
  __index = function(_, key)
    if not TestClient[key] then classes.missed_class, classes.missed_key = class, key end
    return TestClient[key]
  end,
}

return function(number)
  local client = setmetatable({}, meta)
  numbers[client] = number
  return client
end
