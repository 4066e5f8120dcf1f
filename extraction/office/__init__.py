"""Readers of the zipped formats: Word, PowerPoint, OpenDocument and EPUB."""
