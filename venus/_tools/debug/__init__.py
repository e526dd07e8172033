"""`venus debug`: a server of the Debug Adapter Protocol. `lua/tools/debugger/` is its part inside a game."""
