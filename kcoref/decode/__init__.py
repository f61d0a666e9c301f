"""Scores -> entities -> answers, with their probabilities and reasons."""
