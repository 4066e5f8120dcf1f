"""Formulas as such: their likeness, queries for them, and what their symbols mean. No I/O."""
