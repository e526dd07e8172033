"""A whole game, to and from its saved state."""

import hashlib
import math
from collections.abc import Callable, Iterable
from contextlib import suppress

import msgspec

from venus._base.collector import uncollected
from venus._base.errors import Refusal
from venus._features.input import saving as devices
from venus._mods.mod import Mod
from venus._scene.stage import Request
from venus._world.game import Core
from venus._world.saving import objects
from venus._world.saving.state import ClockState, LuaState, SaveState, ScreenState, Token

# A stamp's first item is the script's name.
_STAMP = 5


def capture(core: Core, mods: Iterable[Mod]) -> SaveState:
    """It warns of what it has to leave out."""
    systems = core.systems
    with uncollected():
        lua = LuaState(*core.runtime.capture(loud=True))
        loaded = {name.lower() for name in lua.stamps[::_STAMP] if isinstance(name, bytes)}
        return SaveState(
            graph=objects.capture(systems),
            screen=ScreenState(systems.layout.screen, systems.layout.unreported()),
            clock=ClockState(*systems.clock.state()),
            input=devices.capture(systems),
            physics=systems.physics.capture(),
            lua=lua,
            scene=systems.stage.name,
            next_scene=tuple(request) if (request := systems.stage.request) else None,  # type: ignore[arg-type]
            sounding=systems.audio.looping(),
            mods={mod.id: mod.version for mod in mods if mod.loaded},
            # One whose init.lua did not load gets another chance after a restore.
            started_mods=sorted(mod for mod in core.director.started_mods if f"{mod}:init".lower().encode() in loaded),
        )


def digest(core: Core) -> str:
    """Of the game's own state: not the host's devices, nor the text of a script, which only matters once it runs."""
    systems = core.systems
    with uncollected():
        heap, stamps, _ = core.runtime.capture(loud=False)
        request = systems.stage.request and systems.stage.request.name
        parts = objects.capture(systems), systems.clock.state(), systems.stage.name, request, heap, stamps[::_STAMP]
        return hashlib.sha256(msgspec.msgpack.encode([*parts, systems.physics.digest()])).hexdigest()


def restore(core: Core, state: SaveState, warn: Callable[[str], None]) -> int:
    """Into a core that is new, and after a Refusal fit only to be closed. Gives its behaviors' last serial number."""
    systems, runtime, graph = core.systems, core.runtime, core.systems.graph
    heap, stamps, landmarks = map(_checked, (state.lua.heap, state.lua.stamps, state.lua.landmarks))
    screen = systems.layout.screen
    runtime.begin_restore(stamps)
    core.director.clear(spare_kept=False)  # Whatever the chunks made, the save has too.

    systems.physics.suspend()
    systems.layout.screen = state.screen.size
    with uncollected():
        objects.restore(systems, state.graph, warn)
    unreported = zip(objects.nodes_at(graph, state.screen.unreported), state.screen.unreported.values(), strict=True)
    systems.layout.put_back({node: rect for node, rect in unreported if node.ui})
    systems.layout.screen = screen
    if not systems.physics.restore(state.physics):
        warn("its physics is from another version of Rapier or is damaged, so it is made anew from the components")
    systems.clock.put_back(*msgspec.structs.astuple(state.clock))
    systems.audio.put_back(objects.nodes_at(graph, state.sounding))
    devices.restore(systems, state.input)
    stage = systems.stage
    stage.name, stage.request = state.scene, Request(*state.next_scene) if state.next_scene else None
    with suppress(Refusal):
        stage.path = core.options.project.scene(state.scene) if state.scene else None
    core.director.started_mods.update(state.started_mods)

    runtime.publish(systems.clock.now)
    runtime.events.rejoin()
    return runtime.finish_restore(heap, landmarks)


def _checked(tokens: list[Token]) -> list[Token]:
    # A NaN may carry bits that LuaJIT would take for a pointer. A real one is written another way.
    if any(math.isnan(each) for each in tokens if type(each) is float):
        raise Refusal("it is damaged: it has a number that is none")
    return tokens
