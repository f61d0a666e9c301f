"""Results and tables for a terminal, a page or a notebook."""
