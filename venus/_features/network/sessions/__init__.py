"""Who is playing: invites, the handshake, reconnects and leaving."""
