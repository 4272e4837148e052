"""The `bollhav` command."""
