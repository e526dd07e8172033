"""YAML files in, checked plain data out."""
