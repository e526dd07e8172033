"""As a file is run again, each member of the API has to be known for whether it changes the game."""

import re

from venus._vm import luajit

ROLES = b"""
local roles, found = require("venus.base.roles"), {}
for fn, member in pairs(require("venus.base.blame").members) do
  if not require("venus.base.types").FIELDS[member.class.name] and found[member.key] ~= "reads" then
    found[member.key] = roles.of(fn)
  end
end
return found
"""
# Beside those whose names say that they only read. Think before you add to this.
READS = "Exists Axis List Raycast OverlapSphere ScreenPointToRay WorldToScreen TransformPoint"
READS += " InverseTransformPoint Time DeltaTime FixedDeltaTime FrameCount RealTime RealDeltaTime Resolve"
READS += " PointerPosition PointerDelta PointerTarget WaitUntil WaitForEvent Wait Measure Escape Text"
READS += " Inspect Traceback SphereCast RaycastAll OverlapBox FindPath Nearest"


def test_no_member_that_changes_the_game_counts_as_reading_it(project, monkeypatch):
    states, new_runtime = [], luajit.new_runtime
    monkeypatch.setattr(luajit, "new_runtime", lambda **given: states.append(new_runtime(**given)) or states[-1])
    world = project.world()
    project.run_in(world, "")
    world.hash()
    # Others may have been made to compile the engine's files.
    (state,) = (each for each in states if each.eval(b'package.loaded["venus.base.blame"]'))
    roles = {key.decode(): role for key, role in state.execute(ROLES).items()}
    reading = {key for key, role in roles.items() if role == b"reads" and not re.match("Get|Is|Has|Was", key)}
    assert reading == set(READS.split()) and len(roles) > 200
