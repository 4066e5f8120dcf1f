"""Suggestions while typing, and "did you mean"."""
