"""Collections: all the library's documents that are like some examples. See docs/classification.md."""
