"""Archives -> bundles."""
