"""Stored documents, their indexes, and who may see them. No processes and no network."""
