"""Labels, and how well the rankers do by them."""
