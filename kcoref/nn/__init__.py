"""The layers, in torch alone."""
