"""What the symbols of a formula mean, in the words of its source. No I/O."""

from search.formulas.meanings.choice import Meaning, symbol_meanings

__all__ = ["Meaning", "symbol_meanings"]
