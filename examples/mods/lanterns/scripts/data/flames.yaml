# By color. Another mod adds to these with a patch.
amber: { flickers_per_second: 1 }
red: { flickers_per_second: 2 }
