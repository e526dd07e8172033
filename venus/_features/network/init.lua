-- Plugs multiplayer into the engine.
return {}
