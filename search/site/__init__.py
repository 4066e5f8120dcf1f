"""Setting up and serving a site: its server, its chores and its health."""
