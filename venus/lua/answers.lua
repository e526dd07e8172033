-- Python's answers about how the scene is put together. They are kept until that changes, so that a script which
-- looks something up in every `Update` stays in compiled code.
local host = require("venus.host")
local store = require("venus.store")

local MOST, LONGEST_TEXT = 50000, 200
local NONE = {}

local answers = {}

-- By request, then by text, then by subject.
local known, count, revision = {}, 0, 0

function answers.drop()
  known, count, revision = {}, 0, store.revision
end

local function fetch(request, subject, ...)
  local answer, text = host.ask(request, subject, ...), ... or ""
  if revision ~= store.revision or count == MOST then answers.drop() end
  if #text <= LONGEST_TEXT then
    local by_text = known[request] or {}
    local by_subject = by_text[text] or {}
    known[request], by_text[text], by_subject[subject], count = by_text, by_subject, answer, count + 1
  end
  return answer
end

---@param subject integer|boolean a slot, or whether it is about the UI
---@param ... string the request's text, if it has one
function answers.ask(request, subject, ...)
  local answer = ((known[request] or NONE)[... or ""] or NONE)[subject]
  if answer == nil or revision ~= store.revision then answer = fetch(request, subject, ...) end
  return answer
end

return answers
