"""The built knowledge tables, installed as `kcoref_tables`."""
