"""A Pyomo model in, a checked solution out."""
