-- The attaches that were rejected, so that one broken version of a script does not cost a save its behaviors for good.
local failed_attaches = require("venus.behaviors.failed_attaches")
local KEY = require("venus.base.types").KEY
local objects = require("venus.base.objects")
local wire = require("venus.base.wire")

local AS_THEY_ARE = { "name", "enabled", "file", "line", "state", "places", "bare" }

local rejections = {}

rejections.SHAPE = { {
  object = "GameObject|UIObject", name = "string", enabled = "boolean", ["file?"] = "string", ["line?"] = "number",
  ["state?"] = "string", ["places?"] = "string", ["bare?"] = "boolean", ["params?"] = "table", ["passed?"] = "table",
} }

local function copy(from, into)
  for _, key in ipairs(AS_THEY_ARE) do into[key] = from[key] end
  return into
end

-- Params are saved as values, since the wire trusts its bytes.
function rejections.save()
  local list = {}
  for _, each in ipairs(failed_attaches.all()) do
    local params = each.attachment.params and wire.decode(each.attachment.params)
    local record = { object = objects.handle(each.slot), params = params, passed = each.passed }
    list[#list + 1] = copy(each.attachment, record)
  end
  return list[1] and list or nil
end

function rejections.load(list)
  for _, record in ipairs(list or {}) do
    local attachment = copy(record, { params = record.params and wire.try_encode(record.params) })
    attachment.file = attachment.line and attachment.line >= 1 and attachment.line % 1 == 0 and attachment.file or nil
    attachment.line = attachment.file and attachment.line
    if objects.exists(record.object[KEY]) then failed_attaches.add(record.object[KEY], attachment, record.passed) end
  end
end

return rejections
