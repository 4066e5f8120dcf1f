"""The phrases of documents' titles and headings, indexed for suggestions."""
