"""From a formulation and its data to a Pyomo script, and to the model that it builds."""
