class CollectionError(Exception):
    """Its message is a sentence for people."""
