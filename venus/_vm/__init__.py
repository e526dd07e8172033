"""The Python half of scripting, and the only importer of lupa."""
