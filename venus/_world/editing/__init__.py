"""Reading and changing objects as plain data, and writing the changes back into their file."""
