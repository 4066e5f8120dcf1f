"""What a document is about and what kind of page it is. See docs/classification.md."""
