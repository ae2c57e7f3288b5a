"""Values for parameters: reading them from files and tables, and writing templates."""
