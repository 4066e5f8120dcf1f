"""Who may change a site: its first admin, and the tokens of its staff."""
