-- Puts the libraries in lib/ to use, long enough for the JIT to compile them.
local class = require("lib.class")
local inspect = require("lib.inspect")
local json = require("lib.json")
local scheduler = require("lib.scheduler")

local function try(fn)
  print(inspect(pcall(fn)))
end

local save = { name = 'a "b"\n\1', none = json.null, empty = {}, items = {} }
for i = 1, 150 do save.items[i] = { id = i, weight = i / 7, tags = { "t" .. i % 5, i % 2 == 0 } } end
print(json.encode(save))
print(inspect(json.decode(json.encode(save))))
for _, text in ipairs({ "[1, 2e3 , -0.5]", '{"a" 1}', '"open', "[1, oops]", "" }) do
  try(function() return (json.decode(text)) end)
end
save.items[3].owner = save
for _, value in ipairs({ save, { print }, { 0 / 0 } }) do try(function() return (json.encode(value)) end) end
print(inspect(save.items[3].tags, nil, { [true] = 1, [2.5] = print, save.items[3] }))

local Shape = class("Shape")
Shape.abstract = true
function Shape:__tostring() return ("%s(%g)"):format(self.name, self:area()) end
function Shape.__lt(a, b) return a:area() < b:area() end
function Shape.__eq(a, b) return a:area() == b:area() end
function Shape.__add(a, b) return a:area() + b:area() end
function Shape.__concat(a, b) return tostring(a) .. tostring(b) end
local Box = class("Box", Shape)
function Box:init(width, height) self.width, self.height = width, height end
function Box:area() return self.width * self.height end
local Square = class("Square", Box, { sides = 4 })
function Square:init(side) Box.init(self, side, side) end

local shapes = {}
for i = 1, 200 do shapes[i] = i % 3 == 0 and Square(i % 4) or Box(i % 5, i % 7) end
table.sort(shapes)
print(unpack(shapes))
print(Square, Square(2) == Box(1, 4), Square(2) <= Box(1, 3), Square(1) + Box(2, 3), "a " .. Square(3), Square.sides)
print(Square(1):is_a(Shape), Box(1, 1):is_a(Square))
try(function() return (Shape()) end)
try(function() table.sort({ Box(1, 1), Box(1) }) end)

local log = {}
for i = 1, 80 do
  scheduler.spawn(function(id, ...)
    local _, why = pcall(function()
      for _ = 1, 3 do scheduler.sleep(id * 7 % 11) end
      if id % 9 == 0 then error("tired") end
    end)
    log[#log + 1] = inspect(id, scheduler.now, why, ...)
    log[#log + 1] = inspect(xpcall(scheduler.wait, print, "dawn"))
    assert(id % 25 ~= 0, "lost")
  end, i, nil, nil)
end
scheduler.spawn(function()
  scheduler.sleep(100)
  scheduler.emit("dawn", nil, "light", nil)
end)
scheduler.run(print)
print(table.concat(log, ";"))
try(function() scheduler.sleep(1) end)

local declare = require("lib.strict")(_G)
try(function() return _G.score end)
try(function() _G.score = 1 end)
declare("score")
try(function() _G.score = (_G.score or 0) + 1 return _G.score end)
