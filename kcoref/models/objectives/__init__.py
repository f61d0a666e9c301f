"""Training objectives, each a loss on one document's options and their labels."""
