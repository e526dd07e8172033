id: frost
version: 1.0
description: Winter comes to Ember Isle
optional: { lanterns: ">=1.2" }
