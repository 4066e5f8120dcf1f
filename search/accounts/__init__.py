"""How a site gets its first admin."""
