"""Readers of lightweight markup, each on a parser that others keep."""
