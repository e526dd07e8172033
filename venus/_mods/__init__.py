"""Finding mods, and deciding which of them load and in what order."""
