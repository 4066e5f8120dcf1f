"""Formulas rebuilt from what a renderer drew, for pages that keep neither their TeX nor their MathML."""
