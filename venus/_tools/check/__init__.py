"""What `venus check` does: it asks the engine to load everything, and reads the Lua that would only run later."""
