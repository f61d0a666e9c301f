"""Baselines, ablations and analyses of both papers' models."""
