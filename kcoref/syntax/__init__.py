"""Parsing, heads, mentions and predicate-argument edges."""
