"""`venus check` on scripts of 200 lines, against luacheck on the same files. Both are whole processes."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import Row, best_seconds

HELPER = """\
local function step{n}(self, scale)
  local offset = Vector3.new(scale, {n}, 0)
  for index = 1, #self.items do
    if self.items[index] > math.abs(scale) then
      offset = offset + Vector3.up * index
    end
  end
  self.object:Translate(offset * Time.DeltaTime())
end

"""
HELPERS = 18


def write_project(root: Path, count: int) -> None:
    helpers = "".join(HELPER.format(n=n) for n in range(HELPERS))
    calls = "".join(f"  step{n}(self, {n})\n" for n in range(HELPERS))
    for folder in ("scripts", "scenes"):
        (root / folder).mkdir(parents=True)
    for number in range(count):
        source = f"local M = {{ id = {number} }}\n{helpers}function M.Update(self)\n{calls}end\nreturn M\n"
        (root / f"scripts/s{number}.lua").write_text(source)
    objects = "".join(f"  - components: [{{type: script, script: s{number}}}]\n" for number in range(count))
    (root / "scenes/main.yaml").write_text("objects:\n" + objects)


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        small, large = Path(folder, "small"), Path(folder, "large")
        write_project(small, 250)
        write_project(large, 1000)
        run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
        check = [sys.executable, "-m", "venus", "check"]
        quarter, whole, luacheck = best_seconds(
            partial(run, [*check, small]),
            partial(run, [*check, large]),
            partial(run, ["luacheck", "--no-config", large, "--read-globals", "Vector3", "Time"]),
            rounds=1,
        )
    yield Row("1,000 scripts, against luacheck", whole / luacheck, 3, "x", f"{whole:.1f} s against {luacheck:.1f} s")
    yield Row("1,000 scripts, against 250", whole / quarter, 4.4, "x", f"{whole:.1f} s against {quarter:.1f} s")
