"""The models that a site has trained, kept in its database."""
