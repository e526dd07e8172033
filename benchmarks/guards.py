"""Tight numeric code with its guards, beside the same source in bare LuaJIT."""

from collections.abc import Iterator

from harness import Row, best_seconds, project
from lupa.luajit21 import LuaRuntime

import venus

GOAL, ROUNDS = 1.6, 15

# Each defines `work`, which gives a number that both sides must agree on.
KERNELS = {
    "a sum": """
        local function work()
          local sum = 0
          for i = 1, 1e7 do sum = sum + i end
          return sum
        end""",
    "a matrix product": """
        local N, a, b, c = 160, {}, {}, {}
        for i = 1, N do
          a[i], b[i], c[i] = {}, {}, {}
          for j = 1, N do a[i][j], b[i][j], c[i][j] = i + j, i - j, 0 end
        end
        local function work()
          for i = 1, N do
            for j = 1, N do
              local sum = 0
              for k = 1, N do sum = sum + a[i][k] * b[k][j] end
              c[i][j] = sum
            end
          end
          return c[N][N]
        end""",
    "a sieve": """
        local N, prime = 50000, {}
        local function work()
          local count = 0
          for _ = 1, 30 do
            for i = 1, N do prime[i] = true end
            for i = 2, N do
              if prime[i] then
                count = count + 1
                for multiple = i + i, N, i do prime[multiple] = false end
              end
            end
          end
          return count
        end""",
    "Mandelbrot, with while": """
        local function work()
          local total = 0
          for row = 0, 249 do
            for column = 0, 249 do
              local cx, cy, x, y, turns = column / 125 - 1.5, row / 125 - 1, 0, 0, 0
              while turns < 100 and x * x + y * y <= 4 do
                x, y, turns = x * x - y * y + cx, 2 * x * y + cy, turns + 1
              end
              total = total + turns
            end
          end
          return total
        end""",
    "a loop that calls a small function": """
        local function lerp(a, b, t) return a + (b - a) * t end
        local function work()
          local sum = 0
          for i = 1, 5e6 do sum = sum + lerp(i, 10, 0.25) end
          return sum
        end""",
    "recursive Fibonacci": """
        local function fib(n)
          if n < 2 then return n end
          return fib(n - 1) + fib(n - 2)
        end
        local function work() return (fib(30)) end""",
}


def against_bare(name: str, kernel: str) -> Row:
    source = kernel + "\nreturn { Update = function(self) self.result = work() end }"
    lua = LuaRuntime()
    update, state = lua.execute(source).Update, lua.table()
    with project() as root, venus.World(root) as world:
        (root / "scripts/kernel.lua").write_text(source)
        behavior = world.create("Kernel").attach("kernel")
        ours, bare = best_seconds(world.step, lambda: update(state), rounds=ROUNDS)
        assert not world.errors and behavior.state["result"] == state.result
    return Row(f"Guards in {name}", ours / bare, GOAL, "x", f"{ours * 1e3:.1f} ms against {bare * 1e3:.1f} ms")


def measure() -> Iterator[Row]:
    for name, kernel in KERNELS.items():
        yield against_bare(name, kernel)
