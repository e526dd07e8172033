components: [{ type: particles, rate: 1000, lifetime: 30, size: 0.05, speed: 4, spread: 180 }]
