"""Stored documents, their formulas and the full-text index."""
