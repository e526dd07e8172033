id: festival
version: 0.1.0
description: Hangs out a red lantern in each scene
depends: { lanterns: ">=1.2" }
