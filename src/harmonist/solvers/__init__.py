"""Batch methods that find a ranking or weights for winner-loser pairs."""
