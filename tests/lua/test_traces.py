"""A script's mistaken call must not spoil the compiled API for the others. That protection goes by chunk names."""

from venus._vm import luajit, trusted
from venus._world.inspector import Inspector

PROBE = b"""
local blame, expect = require("venus.base.blame"), require("venus.base.expect")
local traces = require("venus.base.traces")

return { chunks = function()
  local functions, found = { [expect.wrong] = true }, {}
  for fn in pairs(blame.members) do functions[fn] = true end
  -- No trace begins in one, since it takes `...`.
  for _, guard in pairs(require("venus.base.transaction").guards) do functions[guard] = nil end
  for fn in pairs(functions) do
    local chunk = debug.getinfo(fn, "S").source
    found[chunk] = traces.is_shared(chunk) and true or false
  end
  found.loop = traces.is_shared(debug.getinfo(require("venus.behaviors.phase_runner"), "S").source) and true or false
  return found
end }
"""


def test_it_covers_every_file_that_has_a_member_of_the_api(project, monkeypatch):
    probe = luajit.new_runtime().execute(trusted.source("dump"))(PROBE, b"=probe")
    monkeypatch.setitem(trusted.modules(), b"tools.probe", probe)
    world = project.world()
    world.expose("Shop.Buy")(lambda: 1)
    chunks = Inspector(world).ask("probe.chunks")
    assert chunks.pop("loop") is False
    assert len(chunks) > 20
    assert [chunk for chunk, covered in chunks.items() if not covered] == []
