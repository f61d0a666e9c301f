"""Runs an exported model, without torch."""
