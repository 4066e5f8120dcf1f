"""How well the rankers do by the labels, and training them."""
