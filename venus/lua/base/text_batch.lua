-- Texts that wait for Python's next turn; see `_vm/text_batch.py`.
local ffi = require("ffi")
local python = require("venus.base.python")
local config = require("venus.config").text_batch

local copy, find = ffi.copy, string.find
local MOST_TEXTS, MOST_BYTES, CLOSED = config.most_texts, config.most_bytes, config.closed
local Shared = ffi.typeof("struct { int32_t field, count, size, rows[$]; char bytes[$]; } *", MOST_TEXTS, MOST_BYTES)
local shared, set_text = ffi.cast(Shared, config.address), python.quick("set_text")

local text_batch = {}

-- `text` is at most `python.LONGEST_TEXT` long.
function text_batch.set(field, row, text, ...)
  local count, size = shared.count, shared.size
  if shared.field == field and count < MOST_TEXTS and size + #text < MOST_BYTES and not find(text, "\0", 1, true) then
    copy(shared.bytes + size, text, #text + 1)
    shared.rows[count], shared.count, shared.size = row, count + 1, size + #text + 1
  else
    set_text(field, row, python.text(text))
  end
end

-- For a call to Python that is no request.
function text_batch.close()
  if shared.field ~= CLOSED then python.ask("close_texts") end
end

return text_batch
