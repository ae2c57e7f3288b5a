"""The only modules that read Pyomo models: their translation and the check of a point."""
