-- The gallery of widgets, driven as a player would.
local tests = {}

---@param t Test
function tests.a_text_field_takes_text_only_while_it_is_selected(t)
  t:LoadScene("widgets")
  local name = UIObject.Find("Name")
  t:Click(UIObject.Find("Hints"))
  t:Type("lost")
  t:Step()
  t:Click(name)
  t:Type("Zoë")
  t:Step()
  t:Equal(TextField.Get(name):GetValue(), "Zoë")
end

---@param t Test
function tests.a_gem_goes_to_the_slot_that_it_is_dropped_on(t)
  t:LoadScene("widgets")
  t:Drag(UIObject.Find("Ruby"), UIObject.Find("Slot 5"))
  t:Equal(UIObject.Find("Ruby"):GetParent():GetName(), "Slot 5")
end

return tests
