# Plays scenes/game.yaml to a win, with the keyboard alone, at 60 frames a second.

# Play, skip the cutscene, and fire from then on.
- { frame: 10, key: enter }
- { frame: 12, key: enter, down: false }
- { frame: 28, key: enter }
- { frame: 30, key: enter, down: false }
- { frame: 32, key: f }

# The ember in the ruins.
- { frame: 37, key: w }
- { frame: 88, key: w, down: false }
- { frame: 100, key: w }
- { frame: 135, key: w, down: false }

# The west shoal.
- { frame: 147, key: a }
- { frame: 198, key: a, down: false }
- { frame: 210, key: a }
- { frame: 279, key: a, down: false }
- { frame: 291, key: s }
- { frame: 343, key: s, down: false }
- { frame: 355, key: a }
- { frame: 390, key: a, down: false }

# The north-west wood.
- { frame: 402, key: d }
- { frame: 437, key: d, down: false }
- { frame: 449, key: w }
- { frame: 499, key: space }
- { frame: 500, key: space, down: false }
- { frame: 518, key: w, down: false }
- { frame: 538, key: w }
- { frame: 572, key: w, down: false }
- { frame: 584, key: w }
- { frame: 599, key: space }
- { frame: 600, key: space, down: false }
- { frame: 636, key: w, down: false }
- { frame: 648, key: a }
- { frame: 665, key: a, down: false }
- { frame: 677, key: w }
- { frame: 694, key: w, down: false }

# A heart, and south to the stepping stone.
- { frame: 706, key: s }
- { frame: 723, key: s, down: false }
- { frame: 735, key: d }
- { frame: 786, key: d, down: false }
- { frame: 798, key: s }
- { frame: 816, key: s, down: false }
- { frame: 828, key: s }
- { frame: 845, key: s, down: false }
- { frame: 857, key: d }
- { frame: 872, key: space }
- { frame: 873, key: space, down: false }
- { frame: 891, key: d, down: false }
- { frame: 911, key: s }
- { frame: 928, key: s, down: false }
- { frame: 944, key: d }
- { frame: 996, key: d, down: false }
- { frame: 1008, key: s }
- { frame: 1162, key: s, down: false }
- { frame: 1174, key: d }
- { frame: 1225, key: d, down: false }
- { frame: 1237, key: d }
- { frame: 1244, key: space }
- { frame: 1245, key: space, down: false }
- { frame: 1271, key: d, down: false }
- { frame: 1292, key: d }
- { frame: 1300, key: space }
- { frame: 1301, key: space, down: false }
- { frame: 1344, key: d, down: false }

# The east isle.
- { frame: 1356, key: w }
- { frame: 1380, key: space }
- { frame: 1381, key: space, down: false }
- { frame: 1407, key: w, down: false }
- { frame: 1428, key: w }
- { frame: 1428, key: space }
- { frame: 1429, key: space, down: false }
- { frame: 1480, key: w, down: false }
- { frame: 1492, key: d }
- { frame: 1509, key: d, down: false }

# The high ruin.
- { frame: 1521, key: a }
- { frame: 1538, key: a, down: false }
- { frame: 1550, key: w }
- { frame: 1584, key: w, down: false }
- { frame: 1596, key: w }
- { frame: 1603, key: space }
- { frame: 1604, key: space, down: false }
- { frame: 1630, key: w, down: false }
- { frame: 1642, key: w }
- { frame: 1650, key: space }
- { frame: 1651, key: space, down: false }
- { frame: 1677, key: w, down: false }
- { frame: 1695, key: w }
- { frame: 1713, key: w, down: false }

# The beacon.
- { frame: 1725, key: s }
- { frame: 1742, key: s, down: false }
- { frame: 1754, key: a }
- { frame: 1771, key: a, down: false }
- { frame: 1783, key: a }
- { frame: 1791, key: space }
- { frame: 1792, key: space, down: false }
- { frame: 1818, key: a, down: false }
- { frame: 1839, key: a }
- { frame: 1846, key: space }
- { frame: 1847, key: space, down: false }
- { frame: 1873, key: a, down: false }
- { frame: 1894, key: s }
- { frame: 1911, key: s, down: false }
- { frame: 1927, key: a }
- { frame: 1978, key: a, down: false }
- { frame: 1990, key: w }
- { frame: 1990, key: space }
- { frame: 1991, key: space, down: false }
- { frame: 2007, key: w, down: false }
- { frame: 2029, key: w }
- { frame: 2029, key: space }
- { frame: 2030, key: space, down: false }
- { frame: 2046, key: w, down: false }
- { frame: 2068, key: w }
- { frame: 2088, key: w, down: false }
- { frame: 2088, key: f, down: false }
