"""Parsing, mentions, quotations and predicate-argument edges."""
