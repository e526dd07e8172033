id: lanterns
version: 1.2
description: A lantern that flickers
