"""Which formulas answer a term. Nothing here touches the database or the network."""
