"""The members of `World`, a file for each job. It inherits them all."""
