-- What the Text class has beyond a Get and a Set for each field.
local blame = require("venus.base.blame")
local calls = require("venus.limits.calls")
local component = require("venus.api.component")
local expect = require("venus.base.expect")
local python = require("venus.base.python")
local transaction = require("venus.base.transaction")
local types = require("venus.base.types")
local wire = require("venus.base.wire")

local find, gsub, type, KEY = string.find, string.gsub, type, types.KEY
local BRACKETS = { ["["] = "[lb]", ["]"] = "[rb]" }

---@class Text : Component
local Text, receiver, Statics = component.extend("text")
local texts, set_text, set_rich = component.columns("text"), Text.SetText, Text.SetRich

local function check_markup(self)
  calls.warn(python.ask("ui.markup_mistake", (receiver(self))))
end

Text["SetText"] = function(self, value, ...)
  set_text(self, value)
  local is_rich = texts.rows[self[KEY]].rich ~= 0
  if is_rich and type(value) == "string" and find(value, "[", 1, true) then check_markup(self) end
end

Text["SetRich"] = function(self, value, ...)
  local row = select(2, receiver(self))
  local was_rich = texts.rows[row].rich ~= 0
  set_rich(self, value)
  if not was_rich and texts.rows[row].rich ~= 0 then check_markup(self) end
end

transaction.aware[Text.SetText], transaction.aware[Text.SetRich] = true, true

---The width and height that its words need, in pixels and before any `scale`.
---@param width number? where lines break, if `wrap` is on; without it, they break only at line endings
---@return Vector2
function Text:Measure(width, ...)
  local slot = receiver(self)
  if width ~= nil then
    expect.number(1, width)
    if width ~= width or width < 0 then blame.raise("argument 1 must be 0 or more, got " .. width) end
  end
  if slot == 0 then return nil end
  return (wire.decode(python.ask("ui.measure_text", slot, width)))
end

---@class Text
local Class = Statics

---Words that a rich text shows just as they are, whatever tags they hold.
---@param words string|number
---@return string
function Class.Escape(words)
  if type(words) ~= "number" then expect.string(1, words) end
  return (gsub(words, "[][]", BRACKETS))
end
