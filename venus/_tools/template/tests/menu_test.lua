local tests = {}

---@param t Test
function tests.a_setting_is_kept(t)
  t:LoadScene("main")
  for _, name in ipairs({ "Open", "Settings", "Hints" }) do t:Click(assert(UIObject.Find(name))) end
  t:Equal(Prefs.Get("hints"), false)
  t:Tap("escape")
  t:Tap("escape")
  t:Equal(UIFsm.GetState(assert(UIObject.Find("Menu"))), "playing")
end

return tests
