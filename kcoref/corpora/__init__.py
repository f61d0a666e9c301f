"""One reader for each corpus format, and the CoNLL writer."""
