"""Saved games: the state of a world as data, its file, and putting it back."""
