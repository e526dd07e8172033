-- The attaches that were rejected, so that one broken version of a script does not cost a save its behaviors for good.
local failed_attaches = require("venus.behaviors.failed_attaches")
local installer = require("venus.behaviors.installer")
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
    local params = each.values or each.attachment.params and wire.decode(each.attachment.params)
    local record = { object = objects.handle(each.slot), params = params, passed = each.passed }
    -- A mod that has not started is started anew after any restore.
    if not (each.attachment.file and each.attachment.name:find(":init$")) then
      list[#list + 1] = copy(each.attachment, record)
    end
  end
  return list[1] and list or nil
end

function rejections.load(list)
  for _, record in ipairs(list or {}) do
    local attachment = copy(record, { params = record.params and wire.try_encode(record.params) })
    attachment.file = attachment.line and attachment.line >= 1 and attachment.line % 1 == 0 and attachment.file or nil
    attachment.line = attachment.file and attachment.line
    attachment.has_handles = true
    local slot = record.object[KEY]
    -- A script may have asked for one only because the object's own was being carried.
    if objects.exists(slot) and (attachment.file or not installer.find(slot, attachment.name)) then
      failed_attaches.add(slot, attachment, record.passed)
    end
  end
end

return rejections
