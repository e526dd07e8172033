-- The shipped widgets, used as a player would.
local tests = {}

---@param t Test
function tests.a_text_field_takes_text_only_after_a_click(t)
  t:LoadScene("text_field")
  local field = assert(UIObject.Find("Name"))
  t:Type("lost")
  t:Step()
  t:Click(field)
  t:Type("Zoë")
  t:Tap("backspace")
  t:Tap("enter")
  t:Equal(assert(Text.Get(field)):GetText(), "Zo")
end

---@param t Test
function tests.a_button_lights_up_under_the_pointer(t)
  t:LoadScene("button")
  t:Pointer(Screen.GetSize() / 2)
  t:Step(2)
  local panel = assert(Panel.Get(assert(UIObject.Find("Play"))))
  t:Near(panel:GetColor(), Color.Hex("#4c566a"))
end

return tests
