"""`venus graph`: a script's state machine as a diagram."""
