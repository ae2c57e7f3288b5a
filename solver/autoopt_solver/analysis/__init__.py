"""What is asked after the optimum: prices, ranges, uniqueness, conflicts and rays."""
