-- What a save has of a script only for the day that it is edited: what its file made before any play, its played
-- locals by name, and the outline of its functions. A restore reads these only then.
local need = require("venus.saving.reader").need
local outline = require("venus.code.outline")
local records = require("venus.saving.records")

---@class Past
---@field locals table<string, Cell>
---@field outline table[] from its second function, since the first is its chunk
---@field base Scope?

---@class Origin
---@field signs table<integer, Sign>? in a save's listing: by site

local pasts = {}

---@param script Script
---@param writer Writer one that has written every frame
---@return Past
function pasts.of(script, writer, locals, base)
  local listing, rows = outline.of(script.code), {}
  for number = 2, #listing do
    local origin, signs = listing[number], {}
    for site, sign in pairs(writer.signs[origin] or signs) do
      signs[#signs + 1] = {
        site = site, line = sign.line, text = sign.text, rough = sign.rough, context = sign.context,
      }
    end
    table.sort(signs, function(a, b) return a.site < b.site end)
    rows[number - 1] = {
      parent = origin.parent, line = origin.line, name = origin.name, place = origin.place, head = origin.head,
      text = origin.text, shape = origin.shape, signs = signs,
    }
  end
  return { locals = locals or {}, outline = rows, base = base }
end

local function line_of(record)
  return need(record.line >= 1 and record.line < 2 ^ 31 and record.line % 1 == 0, "a line is none") and record.line
end

---@param saved Saved
---@param reader Reader
---@return Past, Listing
function pasts.read(saved, reader, id)
  local past = records.check(reader:table(id), records.PAST, "a script's past")
  local listing = { script = saved.name, digest = saved.digest }
  listing[1] = { listing = listing, number = 1, line = 1, signs = {} }
  for index, row in ipairs(past.outline) do
    local origin = { listing = listing, number = index + 1, signs = {} }
    for key, value in pairs(row) do origin[key] = origin[key] or value end
    for _, sign in ipairs(row.signs) do origin.signs[sign.site] = line_of(sign) and sign end
    need(listing[origin.parent] and line_of(origin), "a function lies in none")
    listing[origin.number] = origin
  end
  return past, listing
end

return pasts
