"""Pictures and scans: their words by Tesseract, and their formulas by a model and a check. See docs/formats.md."""
