"""UI layout, which needs no window."""
