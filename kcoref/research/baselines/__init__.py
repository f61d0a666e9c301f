"""Simpler systems to compare with."""
