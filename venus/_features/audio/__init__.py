"""What is sounding, for a host to play."""
