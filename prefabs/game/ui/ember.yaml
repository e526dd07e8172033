size: [32, 32]
components: [{ type: image, image: game/ember.png }]
