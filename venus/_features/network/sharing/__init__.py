"""Shared objects: which they are, whose they are, and keeping their copies on the clients."""
