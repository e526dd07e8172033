id: tide
version: 1.0
description: The tide brings crabs to Ember Isle, and a feather for higher jumps
depends: { game: ">=2" }
