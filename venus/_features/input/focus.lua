-- The object that `Input.SetFocus` named. A handle, not a slot: it goes stale with its object, and the slot is reused.
---@type { object: UIObject? }
return { object = nil }
