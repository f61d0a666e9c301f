"""Only the names that users' scripts and the entry points import."""
