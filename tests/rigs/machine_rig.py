"""A script with noisy states, for the state machine tests."""

# States a, b and c, which say what happens to them and then run the hook of that name, if `M` has one.
# It takes up only the first line of a script.
NOISY = """
    local function say(self, what, ...)
      print((self.id and self.id .. " " or "") .. table.concat({ what, ... }, " "))
      if M[what] then return M[what](self, self.fsm) end
      return true
    end
    for _, name in ipairs({ "a", "b", "c" }) do
      M[name] = {
        enter = function(self, fsm, _, from) self.fsm = fsm say(self, "enter_" .. name, from) end,
        update = function(self) say(self, "update_" .. name) end,
        exit = function(self, _, _, to) say(self, "exit_" .. name, to) end,
        can_transition = function(self, to) return (say(self, "can_" .. name, to)) end,
      }
    end
""".replace("\n", " ")
TRANSITION = ["can_a b", "exit_a b", "enter_b a"]
LIFECYCLE = """
    for _, name in ipairs({ "OnCreate", "OnEnable", "OnDisable", "OnDestroy" }) do
      M[name] = function() print(name) end
    end
"""


def menu(game, body, state="a", **options):
    """A world with a machine on the UI object /Menu."""
    game.script("m", body)
    return game.load(f"ui: [{{name: Menu, components: [{{type: script, script: m, fsm: {state}}}]}}]", **options)


def noisy(game, hooks="", **options):
    return menu(game, f"{NOISY} {hooks}", **options)


def step(game, world, frames=1, **options):
    """What those frames print."""
    game.printed()
    world.step(frames=frames, **options)
    return game.printed()
