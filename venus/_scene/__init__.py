"""Objects, their transforms and their components. Nothing here knows of Lua."""
