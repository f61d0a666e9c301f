"""Parses turned into arrays."""
