std = "luajit"
max_line_length = 120
exclude_files = { ".venv" }

-- An unused `...` keeps LuaJIT from beginning a trace in a function. docs/architecture.md says when that is wanted.
files["venus"] = { ignore = { "212/%.%.%." } }

-- Scripts see the sandbox, not LuaJIT's globals.
-- generated: globals
local engine = {
  "Animator", "Application", "Audio", "AudioSource", "Behavior", "Bone", "Button", "Camera", "Collider", "Color",
  "Debug", "Draggable", "DropTarget", "Dropdown", "DynamicCharacter", "Events", "FSM", "FixedRigidBody",
  "FixedUpdateFSM", "Follow", "GameObject", "Image", "Input", "Joint", "KinematicController", "Light", "Locale", "Mesh",
  "Mods", "Nav", "NavAgent", "Net", "Networked", "Panel", "Particles", "Physics", "Prefab", "Prefs", "Progress",
  "Quaternion", "Save", "Scene", "Screen", "Script", "Scroll", "Slider", "Stack", "Task", "Text", "TextField", "Time",
  "Toggle", "Tooltip", "UI", "UIFsm", "UIObject", "Vector2", "Vector3", "VoxelTerrain", "_ENV", "rawlen", "utf8",
}
-- end
engine.math = { fields = { "clamp", "lerp", "round", "sign" } }
for _, folder in ipairs({ "scripts", "examples", "benchmarks", "tests", "venus/_tools/template" }) do
  files[folder] = { read_globals = engine, self = false, ignore = { "212/self" } }
end
files["benchmarks/peers/luanti"] = { read_globals = { "minetest" } }
