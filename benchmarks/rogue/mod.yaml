id: rogue
version: 1.0
description: Misbehaves on request, for benchmarks/soak.py
