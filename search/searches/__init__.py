"""A search from start to answer: its row, its job, and its results."""
