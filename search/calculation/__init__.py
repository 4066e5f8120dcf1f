"""Calculating with a formula, and checking the handbook by machine. No Django and no I/O."""
