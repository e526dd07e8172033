# What `Net.Emit("effect", name, position)` has every player hear and see: a sound, and so many particles of a color.
ember: { sound: game/pickup, volume: 1, count: 40, color: "#ffb02e" }
heart: { sound: game/pickup, volume: 1, count: 24, color: "#ff5d73" }
spark: { sound: game/spark, volume: 0.4 }
thorn: { sound: game/spit, volume: 0.4 }
spark_burst: { count: 8, color: "#ffd166" }
thorn_burst: { count: 8, color: "#ff4fc3" }
hit: { sound: game/hit, volume: 0.9 }
hurt: { sound: game/hurt, volume: 0.9, count: 12, color: "#ff3355" }
death: { sound: game/pop, volume: 1, count: 36, color: "#b08cff" }
hatch: { count: 24, color: "#8f6bd1" }
splash: { sound: game/splash, volume: 0.9, count: 36, color: "#d9f6ff" }
gate: { sound: game/gate, volume: 1, count: 40, color: "#ffd166" }
