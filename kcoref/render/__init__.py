"""Results turned into rewritten text and pages."""
