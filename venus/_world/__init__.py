"""The public `World`, and all that puts features together into one game."""
