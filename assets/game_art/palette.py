"""The island's colors: warm for the keeper and what it wants, violet for the gloom, and cool for the land."""

INK, CREAM, SKIN, BLUSH = "#231a3a", "#fff1d6", "#ffcda4", "#ff9785"
RED, BLUE, ROSE = "#e8483f", "#3f8fe8", "#ff5d73"
GOLD, FLAME, HOT = "#ffc04a", "#ff7a24", "#fff2a8"
WOOD, BARK, IRON = "#b97c4c", "#6f4638", "#453a5c"
STONE, SLATE, SHADE = "#e2d3c8", "#a496ad", "#6f6489"
PINE, LEAF, GRASS, LIME = "#17605c", "#35a070", "#66b45c", "#b4d96a"
GLOOM, VIOLET, ORCHID, PINK, MINT = "#33205e", "#7449c4", "#c2409a", "#ff7ad1", "#b8fff0"
