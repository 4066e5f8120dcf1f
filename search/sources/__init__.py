"""The search services, and the guarded fetcher."""
