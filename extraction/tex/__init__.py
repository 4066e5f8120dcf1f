"""TeX as text: tokens, macros, delimiters, length and the normal form. Nothing here draws."""
