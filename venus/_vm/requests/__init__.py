"""What trusted Lua may ask of Python, whatever the features."""
