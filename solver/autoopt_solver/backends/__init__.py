"""HiGHS, SCIP, Ipopt and CasADi. Each module imports its own library and no other."""
