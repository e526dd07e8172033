"""What the player does: keys, axes, text and pointers."""
