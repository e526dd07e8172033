blue: { flickers_per_second: 0.25 }
