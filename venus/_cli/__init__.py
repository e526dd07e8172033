"""The `venus` command."""
