"""Finds, runs and reports the Lua tests of `venus test`."""
