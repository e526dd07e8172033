"""Physics on Rapier. `system.py` is the way in, and imports the rest only when a scene needs it."""
