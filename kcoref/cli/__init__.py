"""The `kcoref` program, one module a command."""
