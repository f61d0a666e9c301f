"""Pronouns replaced by names."""
