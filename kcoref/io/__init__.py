"""Files, users' records, and long jobs."""
