"""Errors, limits, files and other small services that every layer uses."""
