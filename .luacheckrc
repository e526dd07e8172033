std = "luajit"
max_line_length = 120
exclude_files = { ".venv" }

-- An unused `...` keeps LuaJIT from beginning a trace in a function. docs/architecture.md says when that is wanted.
files["venus"] = { ignore = { "212/%.%.%." } }

-- Scripts see the sandbox, not LuaJIT's globals.
local engine = {
  "Application", "Behavior", "Camera", "Color", "GameObject", "Light", "Mesh", "Quaternion", "Script", "Time",
  "UIObject", "Vector2", "Vector3",
  "Collider", "DynamicCharacter", "FixedRigidBody", "KinematicController", "Physics", "VoxelTerrain",
  "FSM", "FixedUpdateFSM", "Image", "Input", "Panel", "Screen", "Stack", "Text", "UIFsm",
  "Audio", "AudioSource", "Events", "Prefab", "Prefs", "Save", "Scene", "Task",
  "utf8", "rawlen", "_ENV",
}
for _, folder in ipairs({ "scripts", "examples", "benchmarks", "tests", "venus/_tools/template" }) do
  files[folder] = { read_globals = engine, self = false, ignore = { "212/self" } }
end
files["benchmarks/peers/luanti"] = { read_globals = { "minetest" } }
