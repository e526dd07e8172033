"""A small multiplayer project, and what a world shows of its objects."""

from venus import GameObject

HERO = "components: [{type: networked, sync: [gold], sync_owner: [hand]}, {type: script, script: hero}]"
ASKER = """
    function M.OnCreate(self)
      self.behavior:Ask(GameObject.Find("%s"), "%s", {}, function(_, answer, why) print(answer, why) end)
    end
"""


def shared(name, more="", keys="", fields=""):
    return f"{{name: {name}, components: [{{type: networked, {fields}}}, {more}], {keys}}}"


def script(name):
    return f"{{type: script, script: {name}}}"


def game(project, *entries, hero=HERO, settings=""):
    project.write("venus.yaml", f"network: {{player: hero, {settings}}}")
    project.write("prefabs/hero.yaml", hero)
    if not (project.root / "scripts/hero.lua").exists():
        project.script("hero", "function M.OnCreate(self) self.gold, self.hand, self.plan = 1, {'ace'}, 'bluff' end")
    return project.write("scenes/main.yaml", f"objects: [{', '.join(entries)}]")


def state(world, path, name):
    return dict(world.find(path).behavior(name).state)


def objects(world):
    pending, found = [root for root in world.roots if isinstance(root, GameObject)], []
    while pending:
        found.append(pending.pop())
        pending += found[-1].children
    return found


def paths(world):
    return sorted(each.path for each in objects(world))
