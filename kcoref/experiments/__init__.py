"""Commands that train, compare and draw."""
