"""Formula queries: reading one, and comparing it with stored formulas by structure. No Django and no I/O."""
