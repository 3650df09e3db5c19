"""Estimating weights: Linear OT for judgments, and MaxEnt for frequencies."""
