"""Winner-loser comparisons, and what follows from them in Optimality Theory."""
