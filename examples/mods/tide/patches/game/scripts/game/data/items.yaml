feather: { model: "tide:feather.glb", effect: feather, send: "tide:feather", lift: 2, seconds: 20 }
