"""Each player's input, from its client to the server, and the owner's own simulation of its objects."""
