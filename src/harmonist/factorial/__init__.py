"""Factorial typology: the languages that a set of constraints can generate."""
