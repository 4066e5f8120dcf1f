class ClassifierError(Exception):
    """Data or a model that cannot be used. The message is for the user."""


class NoFeaturesError(ClassifierError):
    """The training documents, or what a cut leaves of them, hold no word."""
