"""Packets: QUIC connections, over UDP or a simulated network."""
