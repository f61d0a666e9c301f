"""Makes the lexicon and the preference table."""
