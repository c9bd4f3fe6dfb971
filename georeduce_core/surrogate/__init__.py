"""The networks that stand in for the solver and the best fit, and the file that holds them."""
