# What can be picked up. `effect` is one of effects.yaml. `send` is an event for whoever takes it, with the item.
# `emit` is one for everyone, with the place.
ember: { model: game/ember.glb, effect: ember, emit: "ember:taken" }
heart: { model: game/heart.glb, effect: heart, send: heal, points: 1 }
