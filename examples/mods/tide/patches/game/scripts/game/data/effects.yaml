feather: { sound: game/pickup, volume: 1, count: 30, color: "#bfe9ff" }
