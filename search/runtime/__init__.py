"""What differs with several hosts or processes: settings, locks, heartbeats, the cache and the model store."""
