"""A request, from `Ask` to its answer, offline. Its handler changes a table, a transform and a field."""

from collections.abc import Iterator
from pathlib import Path

from harness import Row, best_seconds, project

import venus

FRAMES, EACH_FRAME, CROWD = 20, 32, 10_000
SHOP = f"""
local function buy(self, player, count)
  self.stock.swords = self.stock.swords - count
  self.object:Translate(Vector3.up)
  Light.Get(self.object):SetIntensity(self.answers % 7)
  if self.rejects then Net.Reject("no") end
  return self.stock.swords
end
local function answered(self) self.answers = self.answers + 1 end
return {{
  OnCreate = function(self)
    self.stock, self.answers = {{ swords = 0 }}, 0
    Light.Attach(self.object)
    self.behavior:Handle("buy", buy)
  end,
  Update = function(self)
    for _ = 1, {EACH_FRAME} do self.behavior:Ask(self.object, "buy", {{ 1 }}, answered) end
  end,
}}
"""


def race(root: Path, rejects: bool) -> Row:
    with venus.World(root) as large, venus.World(root) as small:
        for index in range(CROWD):
            large.create(f"Crate{index}").attach("idle", {"index": index})
        shops = [world.create("Shop").attach("shop", {"rejects": rejects}) for world in (large, small)]
        times = best_seconds(lambda: large.step(frames=FRAMES), lambda: small.step(frames=FRAMES), rounds=10)
        assert all(shop.state["answers"] and (shop.state["stock"]["swords"] == 0) == rejects for shop in shops)
    crowded, alone = (seconds * 1e6 / FRAMES / EACH_FRAME for seconds in times)
    work = f"A request that is {'undone' if rejects else 'committed'} among {CROWD:,} objects, against alone"
    return Row(work, crowded / alone, 1.5, "x", f"{crowded:.0f} µs against {alone:.0f} µs")


def measure() -> Iterator[Row]:
    with project() as root:
        (root / "scripts/shop.lua").write_text(SHOP)
        (root / "scripts/idle.lua").write_text("return {}")
        yield race(root, rejects=False)
        yield race(root, rejects=True)
