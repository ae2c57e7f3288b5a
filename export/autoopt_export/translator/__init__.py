"""The translator from LaTeX to the Pyomo dialect: its examples, training and export."""
