"""What a host needs to draw a world, as arrays and plain data."""
