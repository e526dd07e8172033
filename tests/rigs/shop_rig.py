"""A game in which every sale is written down, and a player who buys."""

from network_rig import heard

SHOP = """
    local function buy(self, player, ticket)
      self.sales[#self.sales + 1] = ticket
      Net.Emit("sold", ticket)
      return #self.sales
    end
    function M.OnCreate(self)
      self.sales = {}
      self.behavior:Handle("buy", buy, {durable = true})
      self.behavior:Handle("browse", buy)
      self.behavior:Handle("echo", function(_, _, it) return GameObject.Exists(it) and it:GetPath() or type(it) end)
      self.behavior:Handle("fail", function(_, _, why) error("because of " .. why) end)
      self.behavior:Handle("spin", function() while true do end end)
    end
"""
LOBBY = """
    local function answered(self, result, failure) Events.Emit("answer", failure or result) end
    function M.OnCreate(self)
      self.behavior:Subscribe("ask", function(self, path, name, ...)
        self.behavior:Ask(GameObject.Find(path), name, {...}, answered)
      end)
    end
"""
SCENE = """
    objects:
      - {name: Shop, components: [{type: networked, sync: [sales]}, {type: script, script: shop}]}
      - {name: Stall, components: [{type: networked, range: 50}, {type: script, script: shop}]}
      - {name: Lobby, components: [{type: script, script: lobby}]}
"""


def write_shop(project):
    project.write("venus.yaml", "network: {player: hero, max_players: 100}")
    project.write("prefabs/hero.yaml", "components: [{type: networked}]")
    project.write("scenes/main.yaml", SCENE)
    project.script("shop", SHOP)
    project.script("lobby", LOBBY)


def sales(world):
    return list(world.find("/Shop").behavior("shop").state["sales"])


class Buyer:
    def __init__(self, world, first=1):
        self.world, self._heard, self._first = world, heard(world, "answer"), first
        self.asked = []
        """The ticket of each request."""

    @property
    def answers(self):
        return [each[0] if each else None for each in self._heard]

    def ask(self, path, name, *arguments):
        self.asked.append(self._first + len(self.asked))
        self.world.emit("ask", path, name, *arguments)

    def buy(self, count=1, name="buy"):
        for _ in range(count):
            self.ask("/Shop", name, self._first + len(self.asked))

    def is_answered(self):
        return len(self._heard) == len(self.asked)
