"""Train the rankers' models. The libraries for that are the `train` extra, imported only when used."""
