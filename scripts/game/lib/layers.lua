-- The physics layers that scripts query. The prefabs also use 3 for shots and 4 for triggers.
return { WORLD = 0, PLAYER = 1, ENEMIES = 2 }
